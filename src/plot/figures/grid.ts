import { contours, range } from "d3";
import { paddedDomain } from "../draw/axis.ts";
import type { Axis, Point } from "../draw/figure.ts";

/** Values at the middles of a square grid's cells, row after row from the least `y`. */
export interface Grid {
  x: Axis;
  y: Axis;
  size: number;
  values: Float64Array;
}

/**
 * Where a count of cells falls along an axis. A grid reaches a cell past each side of the frame, so that the contours'
 * closing edges are out of sight.
 */
function cellScale({ domain }: Axis, size: number): (cells: number) => number {
  const [low, high] = paddedDomain(domain, 1 / (size - 2));
  return (cells) => low + ((high - low) * cells) / size;
}

/** The middle of each cell of a grid, in the order of its values. */
export function gridPoints(x: Axis, y: Axis, size: number): Point[] {
  const middles = range(0.5, size);
  const [xs, ys] = [x, y].map((axis) => middles.map(cellScale(axis, size)));
  return ys.flatMap((up) => xs.map((across): Point => [across, up]));
}

/** The rings around each piece of a grid whose values are at least some level. */
export function ringsAt({ x, y, size, values }: Grid, level: number): Point[][][] {
  const [across, up] = [cellScale(x, size), cellScale(y, size)];
  const { coordinates } = contours()
    .size([size, size])
    .contour([...values], level);
  return coordinates.map((piece) => piece.map((ring) => ring.map((cells): Point => [across(cells[0]), up(cells[1])])));
}
