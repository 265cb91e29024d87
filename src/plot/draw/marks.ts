import { dot, type Markish } from "@observablehq/plot";
import type { Frame, Point, Shape } from "./figure.ts";

/** Points are the smaller and fainter the more there are in a figure. */
export function pointLook(count: number): [radius: number, opacity: number] {
  return count <= 60 ? [3.5, 0.95] : count <= 400 ? [2.8, 0.65] : [2, 0.4];
}

/** Points that stand still, out of `count` in the figure. */
export function cloud(
  points: readonly Point[],
  fill: string,
  shape: Shape = "circle",
  count: number = points.length,
): Markish {
  const [r, fillOpacity] = pointLook(count);
  return dot(points, { fill, r, fillOpacity, symbol: shape });
}

/** Where points fall in the frame. */
export function toPixels(points: readonly Point[], frame: Frame): Point[] {
  return points.map(([x, y]) => [frame.x(x), frame.y(y)]);
}

/** Pairs two lists into points. */
export function pair(xs: readonly number[], ys: readonly number[]): Point[] {
  return xs.map((x, at) => [x, ys[at]]);
}
