import { bisectRight, sum } from "d3";
import { formatNumber } from "../../statistics/format.ts";
import type { Figure, Frame, Key, Outline, Point } from "../draw/figure.ts";
import { cloud } from "../draw/marks.ts";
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

/** The weights of the positive and the negative rows between some thresholds. Rows between the same two count as tied. */
export class RocCounts {
  private readonly thresholds: Float64Array;
  private readonly positives: Float64Array;
  private readonly negatives: Float64Array;

  constructor(thresholds: readonly number[]) {
    this.thresholds = Float64Array.from(thresholds).sort();
    this.positives = new Float64Array(thresholds.length + 1);
    this.negatives = new Float64Array(thresholds.length + 1);
  }

  add(score: number, isPositive: boolean, weight: number): void {
    (isPositive ? this.positives : this.negatives)[bisectRight(this.thresholds, score)] += weight;
  }

  /** The shares of false and of true positives as the threshold falls. There is none without rows of both kinds. */
  curve(name: string): Roc | undefined {
    const { positives, negatives } = this;
    const [allWrong, allRight] = [sum(negatives), sum(positives)];
    if (allWrong === 0 || allRight === 0) return undefined;
    const points: Point[] = [[0, 0]];
    let [wrong, right, area] = [0, 0, 0];
    for (let bin = positives.length - 1; bin >= 0; bin--) {
      area += (negatives[bin] / allWrong) * ((right + positives[bin] / 2) / allRight);
      wrong += negatives[bin];
      right += positives[bin];
      points.push([wrong / allWrong, right / allRight]);
    }
    return { name, points, area };
  }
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
