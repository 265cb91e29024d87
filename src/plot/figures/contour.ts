import { type ContourOptions as ContourMarkOptions, contour, dot } from "@observablehq/plot";
import { contours, least, quantileSorted, range } from "d3";
import { paddedDomain } from "../draw/axis.ts";
import type { Axis, Figure } from "../draw/figure.ts";
import type { Point } from "../draw/labels.ts";
import { marker, polyline } from "../draw/marks.ts";
import { ink, mutedInk, seriesStroke } from "../draw/theme.ts";
import { reached, runKeys } from "./descent.ts";

/**
 * A way across a surface.
 *
 * @example
 * const path: Path = { name: "batch", points: [[-1, 1], [0, 0.5], [1, 1]] };
 */
export interface Path {
  name: string;
  /** Each is `[x, y]`. */
  points: readonly (readonly number[])[];
  /** The epoch of each point. Default: 0, 1, 2 and so on. */
  epochs?: readonly number[];
}

/**
 * Options of `contourPlot`.
 *
 * @example
 * const options: ContourOptions = { minimum: [1, 1], xDomain: [-2, 2], yDomain: [-1, 3] };
 */
export interface ContourOptions {
  paths?: readonly Path[];
  /** Where the function is least, to mark. */
  minimum?: readonly number[];
  /** The range of each axis. Default: enough to hold the paths and the minimum. */
  xDomain?: readonly [number, number];
  yDomain?: readonly [number, number];
  xLabel?: string;
  yLabel?: string;
  title?: string;
}

/** Values at the middles of a square grid's cells, row after row from the least `y`. */
interface Grid {
  x: Axis;
  y: Axis;
  size: number;
  values: Float64Array;
}

/** A function's values and the paths across it, as plain data. */
export interface Terrain extends Grid, Pick<ContourOptions, "paths" | "minimum" | "title"> {
  notes: string[];
}

type Height = (point: number[]) => number;

const levelCount = 13;

/** A grid reaches a cell past each side of the frame, so that the contours' closing edges are out of sight. */
function gridRange({ domain }: Axis, size: number): [number, number] {
  return paddedDomain(domain, 1 / (size - 2));
}

/** The middle of each cell of a grid, in the order of its values. */
export function gridPoints(x: Axis, y: Axis, size: number): Point[] {
  const [xs, ys] = [x, y].map((axis) => {
    const [low, high] = gridRange(axis, size);
    return range(size).map((cell) => low + ((high - low) * (cell + 0.5)) / size);
  });
  return ys.flatMap((up) => xs.map((across): Point => [across, up]));
}

/** The options that lay a grid's values over its axes. */
export function gridExtent({ x, y, size }: Omit<Grid, "values">): ContourMarkOptions {
  const [[x1, x2], [y1, y2]] = [gridRange(x, size), gridRange(y, size)];
  return { width: size, height: size, x1, x2, y1, y2, interpolate: "none" };
}

/** The points that the frame must hold: all but those that a divergent path reaches once it is far up the sides. */
function pointsToHold(f: Height, { paths = [], minimum }: ContourOptions): number[][] {
  const held = paths.flatMap(({ points }) => {
    const measured = points.map((point) => ({ point: [...point], height: f([...point]) }));
    const floor = Math.min(
      minimum ? f([...minimum]) : Number.POSITIVE_INFINITY,
      least(measured, ({ height }) => height)?.height ?? 0,
    );
    const ceiling = floor + 8 * (measured[0]?.height - floor || Math.abs(floor));
    return measured.filter(({ height }) => height <= ceiling).map(({ point }) => point);
  });
  return minimum ? [...held, [...minimum]] : held;
}

/** A path along one axis says nothing of the other, so that one is widened until the surface rises along it too. */
function chooseDomains(f: Height, options: ContourOptions): [number, number][] {
  const held = pointsToHold(f, options);
  const domains = [0, 1].map((axis) =>
    paddedDomain(
      held.map((point) => point[axis]),
      0.22,
    ),
  );
  const lowest = least(held, (point) => f(point)) ?? [0, 0];
  const rise = (axis: number): number => Math.max(...domains[axis].map((end) => f(lowest.with(axis, end)))) - f(lowest);
  const flat = rise(0) < rise(1) ? 0 : 1;
  const narrow = domains[flat];
  const wanted = 0.03 * rise(1 - flat);
  for (let tries = 0; tries < 60 && rise(flat) < wanted; tries++) domains[flat] = paddedDomain(domains[flat], 0.25);
  // A surface that never rises along an axis, such as that of a constant column, gains nothing from the width.
  if (!(rise(flat) >= wanted)) domains[flat] = narrow;
  return domains;
}

/** Measures a function over the part of the plane that the options call for. */
export function survey(f: Height, options: ContourOptions, size = 110): Terrain {
  const { xDomain, yDomain, xLabel = "x", yLabel = "y", paths, minimum, title } = options;
  const chosen = xDomain && yDomain ? [] : chooseDomains(f, options);
  const x: Axis = { label: xLabel, domain: xDomain ? [...xDomain] : chosen[0] };
  const y: Axis = { label: yLabel, domain: yDomain ? [...yDomain] : chosen[1] };
  const values = Float64Array.from(gridPoints(x, y, size), (point) => f([...point]));
  return { x, y, size, values, paths, minimum, title, notes: [] };
}

/**
 * Depths whose contours are the function's, and the levels to draw. Each level encloses a set share of the frame,
 * which spaces the rings evenly whatever the function's range. The square root makes a bowl a cone, which a
 * coarse grid follows more closely.
 */
function depthsAndLevels({ values, size }: Grid): [number[], number[]] {
  const sorted = [...values.filter(Number.isFinite).sort()];
  const depth = (value: number): number =>
    -Math.sqrt((Number.isFinite(value) ? value : (sorted.at(-1) ?? 0)) - sorted[0]);
  const levels = range(levelCount).map((ring) =>
    depth(quantileSorted(sorted, ((ring + 1.2) / (levelCount + 0.6)) ** 2) ?? 0),
  );
  const depths = Array.from(values, depth);
  // In a valley that is narrower than a cell, the lowest contours break into beads that the function does not have.
  const pieces = (level: number): number => contours().size([size, size]).contour(depths, level).coordinates.length;
  const sound = [...new Set(levels.filter(Number.isFinite))].filter((level, ring) => ring > 2 || pieces(level) <= 4);
  return [depths, sound.reverse()];
}

function isInside(point: readonly number[], { x, y }: Grid): boolean {
  return [x, y].every(({ domain: [low, high] }, axis) => point[axis] >= low && point[axis] <= high);
}

/** A path up to where it leaves the frame for good. Its later swings across it would only blot out the contours. */
function untilLost(points: Path["points"], grid: Grid): Point[] {
  const last = points.findLastIndex((point) => isInside(point, grid));
  return points.slice(0, last + 3).map(([across, up]) => [across, up]);
}

/** Draws a surveyed function. */
export function terrainPlot(terrain: Terrain): Figure {
  const { x, y, paths = [], minimum, notes, title = "Contours of the objective" } = terrain;
  const [depths, thresholds] = depthsAndLevels(terrain);
  const look = { fill: "#808080", fillOpacity: 0.024, stroke: mutedInk, strokeOpacity: 0.4, strokeWidth: 0.7 };
  const ways = paths.map(({ points, epochs }, at) => ({
    points: untilLost(points, terrain),
    epochs: epochs ?? range(points.length),
    look: { ...seriesStroke(at), strokeWidth: points.length > 150 ? 1.2 : 1.75 },
  }));
  return {
    title,
    x,
    y,
    notes,
    grid: false,
    legend: [...runKeys(paths), ...(minimum ? [{ text: "minimum", stroke: ink, shape: "star" as const }] : [])],
    layers: [
      {
        still: () => (thresholds.length > 1 ? [contour(depths, { ...gridExtent(terrain), thresholds, ...look })] : []),
      },
      {
        moving(frame, epoch) {
          const sofar = ways.map(({ points, epochs, look }) => ({
            points: points.slice(0, reached(epochs, epoch)),
            look,
          }));
          const dotted = (points: Point[]): Point[] =>
            points.slice(0, points.length <= 40 ? 40 : 1).filter((point) => isInside(point, terrain));
          return [
            ...sofar.map(({ points, look }) => polyline(points, frame, look)),
            ...sofar.map(({ points, look }) => dot(dotted(points), { fill: look.stroke, r: 2.2 })),
            ...sofar.flatMap(({ points, look }) => points.slice(-1).map((point) => marker(point, frame, look.stroke))),
          ];
        },
      },
      { still: (frame) => (minimum ? [marker([minimum[0], minimum[1]], frame, ink, "star")] : []) },
    ],
  };
}

/**
 * The contours of any function of two variables, with paths across them.
 *
 * @example
 * const bowl = ([x, y]: number[]) => x * x + 10 * y * y;
 * const points = [[4, 1], [3.2, -1], [2.6, 0.8], [2, -0.5]];
 * toSvg(contourPlot(bowl, { paths: [{ name: "batch", points }], minimum: [0, 0] }));
 */
export function contourPlot(f: (point: number[]) => number, options: ContourOptions = {}): Figure {
  return terrainPlot(survey(f, options));
}
