import { range } from "d3";
import { formatNumber } from "../../statistics/format.ts";
import type { Figure, Frame, Key, Outline, Point } from "../draw/figure.ts";
import { cloud, spread } from "../draw/marks.ts";
import { polyline, region } from "../draw/outlines.ts";
import { ink, referenceStroke, seriesShape, seriesStroke } from "../draw/theme.ts";
import { type Progress, type Scatter, stepAt } from "./data.ts";
import { ringsAt } from "./grid.ts";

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
  const regionOf = (lead: Float64Array, at: number, frame: Frame): Outline[] => {
    if (!lead.some((value) => value > 0) || !lead.every(Number.isFinite)) return [];
    const look = { fill: keys[at].stroke, fillOpacity: 0.13, stroke: ink, strokeOpacity: 0.5, strokeWidth: 0.8 };
    return [region(ringsAt({ x, y, size: Math.sqrt(lead.length), values: lead }, 0).flat(), frame, look)];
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
      {
        moving: (frame) => (epoch) =>
          leads(stepAt(run, epoch).parameters).flatMap((lead, at) => regionOf(lead, at, frame)),
      },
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
  const [wrongs, rights] = [[0], [0]];
  let [wrong, right, area] = [0, 0, 0];
  for (let rank = 0; rank < order.length; rank++) {
    const row = order[rank];
    if (positive[row]) right += weights[row];
    else wrong += weights[row];
    if (rank + 1 < order.length && scores[order[rank + 1]] === scores[row]) continue;
    area += ((wrong - wrongs[wrongs.length - 1]) * (right + rights[rights.length - 1])) / 2;
    wrongs.push(wrong);
    rights.push(right);
  }
  if (wrong === 0 || right === 0) return undefined;
  const points = spread(range(wrongs.length), 600).map((at): Point => [wrongs[at] / wrong, rights[at] / right]);
  return { name, points, area: area / wrong / right };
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
