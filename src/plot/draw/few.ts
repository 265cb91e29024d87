// Choosing a few things to draw, out of too many.

/** Keeps the largest few of any number of sizes. Of equal ones, the first offered come first. */
export class Largest {
  /** Largest first. */
  readonly positions: number[] = [];
  private readonly sizes: number[] = [];
  private readonly limit: number;

  constructor(limit: number) {
    this.limit = limit;
  }

  offer(position: number, size: number): void {
    const { positions, sizes, limit } = this;
    if (sizes.length === limit && size <= sizes[limit - 1]) return;
    const place = sizes.findLastIndex((other) => other >= size) + 1;
    positions.splice(place, 0, position);
    sizes.splice(place, 0, size);
    positions.length = sizes.length = Math.min(sizes.length, limit);
  }
}

/** The positions of the largest few sizes, largest first. It takes one pass, since there may be millions. */
export function largestFew(count: number, limit: number, size: (position: number) => number): number[] {
  const largest = new Largest(limit);
  for (let position = 0; position < count; position++) largest.offer(position, size(position) || 0);
  return largest.positions;
}

/** At most `limit` of the items, evenly spread, with the first and the last. */
export function spread<Item>(items: readonly Item[], limit: number): readonly Item[] {
  if (items.length <= limit) return items;
  return Array.from({ length: limit }, (_, at) => items[Math.round((at * (items.length - 1)) / (limit - 1))]);
}

/** At most `limit` steps: the first ones, where most happens, and an even spread of the rest. */
export function thin<Item>(steps: readonly Item[], limit: number): readonly Item[] {
  const first = Math.ceil(limit / 3);
  return [...steps.slice(0, first), ...spread(steps.slice(first), limit - first)];
}
