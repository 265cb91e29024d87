import { least, min, quantileSorted, range } from "d3";
import { paddedDomain } from "../draw/axis.ts";
import type { Axis, Figure, Point } from "../draw/figure.ts";
import { marker, region, stipple, track } from "../draw/outlines.ts";
import { ink, mutedInk, seriesStroke } from "../draw/theme.ts";
import { reached, runKeys } from "./descent.ts";
import { type Grid, gridPoints, ringsAt } from "./grid.ts";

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

/** A function's values and the paths across it, as plain data. */
export interface Terrain extends Grid, Pick<ContourOptions, "paths" | "minimum" | "title"> {
  notes: string[];
}

type Height = (point: number[]) => number;

const levelCount = 13;

/** The points that the frame must hold: all but those that a divergent path reaches once it is far up the sides. */
function pointsToHold(f: Height, { paths = [], minimum }: ContourOptions): { point: number[]; height: number }[] {
  const measure = (point: readonly number[]): { point: number[]; height: number } => ({
    point: [...point],
    height: f([...point]),
  });
  const lowest = minimum ? [measure(minimum)] : [];
  const held = paths.flatMap(({ points }) => {
    const measured = points.map(measure);
    const floor = min([...lowest, ...measured], ({ height }) => height) ?? 0;
    const ceiling = floor + 8 * (measured[0]?.height - floor || Math.abs(floor));
    return measured.filter(({ height }) => height <= ceiling);
  });
  return [...held, ...lowest];
}

/** A path along one axis says nothing of the other, so that one is widened until the surface rises along it too. */
function chooseDomains(f: Height, options: ContourOptions): [number, number][] {
  const held = pointsToHold(f, options);
  const domains = [0, 1].map((axis) =>
    paddedDomain(
      held.map(({ point }) => point[axis]),
      0.22,
    ),
  );
  const lowest = least(held, ({ height }) => height)?.point ?? [0, 0];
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
 * The rings of each contour, from the outermost. Each encloses a set share of the frame, which spaces them evenly
 * whatever the function's range. The square root makes a bowl a cone, which a coarse grid follows more closely.
 */
function contourRings(grid: Grid): Point[][][] {
  const { values } = grid;
  const sorted = [...values.filter(Number.isFinite).sort()];
  const depth = (value: number): number =>
    -Math.sqrt((Number.isFinite(value) ? value : (sorted.at(-1) ?? 0)) - sorted[0]);
  const levels = range(levelCount).map((ring) =>
    depth(quantileSorted(sorted, ((ring + 1.2) / (levelCount + 0.6)) ** 2) ?? 0),
  );
  const depths = { ...grid, values: values.map(depth) };
  const found = [...new Set(levels.filter(Number.isFinite))].map((level) => ringsAt(depths, level));
  // In a valley that is narrower than a cell, the lowest contours break into beads that the function does not have.
  const sound = found.filter((pieces, ring) => ring > 2 || pieces.length <= 4);
  return sound.length > 1 ? sound.reverse().map((pieces) => pieces.flat()) : [];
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
  const levels = contourRings(terrain);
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
      { still: (frame) => levels.map((rings) => region(rings, frame, look)) },
      {
        moving(frame) {
          const tracks = ways.map(({ points, look }) => track(points, frame, look));
          return (epoch) => {
            const sofar = ways.map(({ points, epochs }) => points.slice(0, reached(epochs, epoch)));
            const dotted = (points: Point[]): Point[] => points.slice(0, points.length <= 40 ? 40 : 1);
            return [
              ...sofar.map((points, at) => tracks[at](points.length)),
              ...sofar.flatMap((points, at) =>
                stipple(dotted(points), frame, { stroke: ways[at].look.stroke, strokeWidth: 4.4 }),
              ),
              ...sofar.flatMap((points, at) => marker(points.at(-1), frame, ways[at].look.stroke)),
            ];
          };
        },
      },
      { still: (frame) => marker(minimum && [minimum[0], minimum[1]], frame, ink, "star") },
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
