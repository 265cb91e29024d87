import { dot, type LineOptions, line, type Markish } from "@observablehq/plot";
import type { Frame, Shape } from "./figure.ts";
import type { Point } from "./labels.ts";
import { paper } from "./theme.ts";

/** Renderers lose lines whose ends are further off than this many pixels, as a divergent run's are. */
const reach = 1e6;

/** A line through the points, with a gap at any that cannot be drawn. */
export function polyline(points: readonly Point[], frame: Frame, look: LineOptions): Markish {
  const drawable = points.map(([x, y]) =>
    Math.abs(frame.x(x)) < reach && Math.abs(frame.y(y)) < reach ? [x, y] : [Number.NaN, Number.NaN],
  );
  return line(drawable, { strokeWidth: 1.75, ...look });
}

/** Points, the smaller and fainter the more there are in the figure. */
export function cloud(
  points: readonly Point[],
  fill: string,
  shape: Shape = "circle",
  count: number = points.length,
): Markish {
  const [r, fillOpacity] = count <= 60 ? [3.5, 0.95] : count <= 400 ? [2.8, 0.65] : [2, 0.4];
  return dot(points, { fill, r, fillOpacity, symbol: shape });
}

/** A point that stands out, such as where a descent is now. Nothing, if it is out of the frame. */
export function marker([x, y]: Point, frame: Frame, fill: string, shape: Shape = "circle"): Markish {
  const inside = Math.abs(frame.x(x) / frame.width - 0.5) < 0.51 && Math.abs(frame.y(y) / frame.height - 0.5) < 0.51;
  return inside ? dot([[x, y]], { fill, r: 4.5, stroke: paper, strokeWidth: 1.25, symbol: shape }) : null;
}

/** Where points fall in the frame. */
export function toPixels(points: readonly Point[], frame: Frame): Point[] {
  return points.map(([x, y]) => [frame.x(x), frame.y(y)]);
}

/** Pairs two lists into points. */
export function pair(xs: readonly number[], ys: readonly number[]): Point[] {
  return xs.map((x, at) => [x, ys[at]]);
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
