import type { Markish } from "@observablehq/plot";
import { bisector, range } from "d3";
import type { Step } from "../../model/model.ts";
import { formatCount } from "../../statistics/format.ts";
import { largestFew, thin } from "../draw/few.ts";
import type { Axis, Figure, Frame, Key, Layer, Point } from "../draw/figure.ts";
import { labelMarks } from "../draw/labels.ts";
import { cloud, toPixels } from "../draw/marks.ts";
import { polyline } from "../draw/outlines.ts";
import { mutedInk, referenceStroke, seriesStroke } from "../draw/theme.ts";
import { runKeys } from "./descent.ts";

/** Points to draw, with their axes and, where rows have names, each one's label. */
export interface Scatter {
  x: Axis;
  y: Axis;
  points: Point[];
  labels?: readonly string[];
  notes: string[];
}

/** A run as the plots of the data need it. A model with no trace has one step: its end. */
export interface Progress {
  name: string;
  steps: readonly Pick<Step, "epoch" | "parameters">[];
}

const labelAllUpTo = 60;
export const outliersLabelled = 10;

/** The step at which a run stood after an epoch. */
export function stepAt<Kept extends { epoch: number }>({ steps }: { steps: readonly Kept[] }, epoch: number): Kept {
  return steps[Math.max(bisector((step: Kept) => step.epoch).right(steps, epoch) - 1, 0)];
}

/** Pixels a few apart along a line, for labels to keep off. */
function traced(points: readonly Point[], frame: Frame): Point[] {
  const pixels = toPixels(points, frame);
  return pixels.slice(1).flatMap(([x, y], at) => {
    const [fromX, fromY] = pixels[at];
    const count = Math.min(Math.ceil(Math.hypot(x - fromX, y - fromY) / 4), 400) || 0;
    return range(count).map(
      (part): Point => [fromX + ((x - fromX) * part) / count, fromY + ((y - fromY) * part) / count],
    );
  });
}

/** The labels of a scatter: all of a few rows, or else those that the fit misses by most. */
export function labelLayer(
  scatter: Scatter,
  misses: readonly number[],
  lines: Point[][],
): Pick<Figure, "layers" | "notes"> {
  const { points, labels, notes } = scatter;
  if (!labels) return { layers: [], notes };
  const all = points.length <= labelAllUpTo;
  const chosen = largestFew(points.length, all ? labelAllUpTo : outliersLabelled, (row) => Math.abs(misses[row]));
  const still = (frame: Frame): Markish[] => {
    const pixels = toPixels(points, frame);
    const wanted = chosen.filter((row) => labels[row]).map((row) => ({ text: labels[row], point: pixels[row] }));
    return labelMarks(
      wanted,
      pixels,
      lines.flatMap((points) => traced(points, frame)),
      frame,
    );
  };
  return {
    layers: [{ still }],
    notes: all ? notes : [...notes, "Only the points furthest from the fit are labelled."],
  };
}

/** What `dataPlot` draws over the points. */
export interface Fits {
  runs: readonly Progress[];
  /** The parameters at the minimum. */
  exact?: readonly number[];
  curve(parameters: readonly number[]): Point[];
  /** How far each point is from the fit. */
  misses: readonly number[];
}

/** The data, under the faint trail of lines that each descent went through, its last line and the exact one. */
export function dataPlot(scatter: Scatter, { runs, exact, curve, misses }: Fits): Figure {
  const ends = runs.map((run) => curve(stepAt(run, Number.POSITIVE_INFINITY).parameters));
  const exactLines = exact ? [curve(exact)] : [];
  const limit = Math.max(6, Math.floor((ends[0]?.length === 2 ? 330 : 60) / runs.length));
  const trails = runs.map((run) =>
    thin(run.steps, limit).map(({ epoch, parameters }) => ({ epoch, points: curve(parameters) })),
  );
  const trail = (lines: (typeof trails)[number], at: number): Layer => ({
    moving(frame) {
      const { stroke } = seriesStroke(at);
      const outlines = lines.map(({ epoch, points }) => {
        // Later lines lie close together and add up, so they are fainter.
        const strokeOpacity = Number(Math.max(0.06, 0.4 / Math.sqrt(runs.length * (1 + epoch / 6))).toFixed(2));
        return polyline(points, frame, { stroke, strokeWidth: 0.8, strokeOpacity });
      });
      return (now) => outlines.filter((_, step) => lines[step].epoch < now);
    },
  });
  const current: Layer = {
    moving: (frame) => (epoch) => [
      ...runs.map((run, at) =>
        polyline(curve(stepAt(run, epoch).parameters), frame, { ...seriesStroke(at), strokeWidth: 2.5 }),
      ),
      ...exactLines.map((points) => polyline(points, frame, { ...referenceStroke, strokeWidth: 1.4 })),
    ],
  };
  const points: Layer = { still: () => [cloud(scatter.points, mutedInk)] };
  const labelled = labelLayer(scatter, misses, [...ends, ...exactLines]);
  const legend: Key[] = runKeys(runs);
  const trailed = trails.some((lines) => lines.length > 1);
  if (trailed && runs.length === 1) legend.push({ text: "earlier steps", ...seriesStroke(0), strokeOpacity: 0.3 });
  if (exact) legend.push({ text: "exact", ...referenceStroke });
  const cut = runs.some(({ steps }) => steps.length > limit);
  return {
    title: trailed ? "The data and the descent" : "The data and the fit",
    x: scatter.x,
    y: scatter.y,
    legend,
    notes: [...labelled.notes, ...(cut ? [`The trail shows ${formatCount(limit, "step")} of a longer run.`] : [])],
    layers: [
      ...(trailed ? trails.map(trail) : []),
      ...(scatter.points.length <= labelAllUpTo ? [current, points] : [points, current]),
      ...labelled.layers,
    ],
  };
}
