import { contour, type Markish } from "@observablehq/plot";
import { pairs, range, sum } from "d3";
import { formatNumber } from "../../statistics/format.ts";
import type { Figure, Key } from "../draw/figure.ts";
import type { Point } from "../draw/labels.ts";
import { cloud, polyline, spread } from "../draw/marks.ts";
import { ink, referenceStroke, seriesShape, seriesStroke } from "../draw/theme.ts";
import { gridExtent } from "./contour.ts";
import { type Progress, type Scatter, stepAt } from "./data.ts";

/** The classes of some rows. */
export interface Classes {
  names: string[];
  /** For each row, the position of its class among `names`. */
  actual: number[];
}

/** For each class, how far its score is ahead of the best of the others in each cell of a grid over the scatter. */
export type Leads = (parameters: readonly number[]) => Float64Array[];

const mostKeys = 12;

/** The points of each class, over the regions that a run gives to each as it goes. */
export function boundaryPlot(scatter: Scatter, classes: Classes, run: Progress, leads: Leads): Figure {
  const { x, y, points, notes } = scatter;
  const keys = classes.names.map(
    (text, at): Key => ({ text, stroke: seriesStroke(at).stroke, shape: seriesShape(at) }),
  );
  const region = (lead: Float64Array, at: number): Markish => {
    if (!lead.some((value) => value > 0) || !lead.every(Number.isFinite)) return null;
    const look = { fill: keys[at].stroke, fillOpacity: 0.13, stroke: ink, strokeOpacity: 0.5, strokeWidth: 0.8 };
    return contour(lead, { ...gridExtent({ x, y, size: Math.sqrt(lead.length) }), thresholds: [0], ...look });
  };
  const members = (at: number): Point[] => points.filter((_, row) => classes.actual[row] === at);
  return {
    title: "Decision boundary",
    x,
    y,
    legend: keys.slice(0, mostKeys),
    notes: keys.length > mostKeys ? [...notes, `The legend names ${mostKeys} of ${keys.length} classes.`] : notes,
    grid: false,
    layers: [
      { moving: (_, epoch) => leads(stepAt(run, epoch).parameters).map(region) },
      { still: () => keys.map(({ stroke, shape }, at) => cloud(members(at), stroke, shape, points.length)) },
    ],
  };
}

/** A class's ROC curve, against all the other classes. */
export interface Roc {
  name: string;
  points: readonly Point[];
  area: number;
}

/** The shares of false and of true positives as a threshold falls through the scores. Tied scores make one step. */
export function rocCurve(
  name: string,
  scores: readonly number[],
  positive: readonly boolean[],
  weights: readonly number[],
): Roc | undefined {
  const order = range(scores.length).sort((a, b) => scores[b] - scores[a]);
  const counts: Point[] = [[0, 0]];
  let [wrong, right] = [0, 0];
  for (const [rank, row] of order.entries()) {
    if (positive[row]) right += weights[row];
    else wrong += weights[row];
    if (scores[order[rank + 1]] !== scores[row]) counts.push([wrong, right]);
  }
  if (wrong === 0 || right === 0) return undefined;
  const points = counts.map(([x, y]): Point => [x / wrong, y / right]);
  return {
    name,
    points: spread(points, 600),
    area: sum(pairs(points), ([a, b]) => ((b[0] - a[0]) * (a[1] + b[1])) / 2),
  };
}

/** ROC curves, each with the area under it. */
export function rocPlot(curves: readonly Roc[], notes: string[]): Figure {
  const keys = curves.map(({ name, area }, at) => ({
    text: `${name} (area ${formatNumber(area, 3)})`,
    ...seriesStroke(at),
  }));
  const chance = [0, 1].map((end): Point => [end, end]);
  return {
    title: "ROC curve",
    x: { label: "false positive rate", domain: [-0.02, 1.02] },
    y: { label: "true positive rate", domain: [-0.02, 1.02] },
    legend: [...keys, { text: "chance", ...referenceStroke }],
    notes,
    layers: [
      {
        still: (frame) => [
          polyline(chance, frame, { ...referenceStroke, strokeWidth: 1.2 }),
          ...curves.map(({ points }, at) => polyline(points, frame, seriesStroke(at))),
        ],
      },
    ],
  };
}
