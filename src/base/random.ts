/** Scrambles the bits of a 32-bit integer, so that neighbouring inputs give unrelated outputs. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** The number in [0, 1) at a position of the sequence that a seed names. */
export function randomAt(seed: number, position: number): number {
  return scramble(scramble(seed ^ 0x5bd1e995) + Math.imul(position + 1, 0x9e3779b9)) / 2 ** 32;
}

/** A seeded source of numbers in [0, 1). */
export function seededRandom(seed: number): () => number {
  let position = 0;
  return () => randomAt(seed, position++);
}

/** Fills `order` with 0, 1, 2, ... in a random order. */
export function shuffleInto(order: Int32Array, random: () => number): Int32Array {
  for (let next = 0; next < order.length; next++) {
    const place = Math.floor(random() * (next + 1));
    order[next] = order[place];
    order[place] = next;
  }
  return order;
}
