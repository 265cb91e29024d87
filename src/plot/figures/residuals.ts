import { deviation, mean, quantileSorted, range } from "d3";
import { criticalValue } from "../../statistics/distributions.ts";
import { linearAxis } from "../draw/axis.ts";
import type { Figure, Layer, Point } from "../draw/figure.ts";
import { cloud, pair, pointLook } from "../draw/marks.ts";
import { polyline, stipple } from "../draw/outlines.ts";
import { referenceStroke, seriesStroke } from "../draw/theme.ts";
import { labelLayer, type Scatter } from "./data.ts";

/** What a regression made of some rows. */
export interface Outcomes {
  target: string;
  actual: number[];
  predicted: number[];
  residuals: number[];
  /** What kind of residual they are, such as "Pearson residual". */
  residualName: string;
  labels?: readonly string[];
  notes: string[];
}

/** Points beside the straight line on which they would lie if all were well. */
function againstLine(title: string, scatter: Scatter, text: string, height: (x: number) => number): Figure {
  const { x, y, points } = scatter;
  const ideal = x.domain.map((end): Point => [end, height(end)]);
  const { layers, notes } = labelLayer(
    scatter,
    points.map(([across, up]) => up - height(across)),
    [ideal],
  );
  return {
    title,
    x,
    y,
    notes,
    legend: [{ text, ...referenceStroke }],
    layers: [
      { still: () => [cloud(points, seriesStroke(0).stroke)] },
      { still: (frame) => [polyline(ideal, frame, { ...referenceStroke, strokeWidth: 1.2 })] },
      ...layers,
    ],
  };
}

/** How predictions changed along a descent. */
export interface Approach {
  lastEpoch: number;
  predictedAt(epoch: number): number[];
}

/** Each row's prediction against its actual value. With an approach, the points move as the descent is played. */
export function predictedPlot({ target, actual, predicted, labels, notes }: Outcomes, approach?: Approach): Figure {
  const x = linearAxis(`actual ${target}`, actual, 0.07);
  // It holds the actual values too, so that all of the perfect line is in view.
  const y = linearAxis(`predicted ${target}`, [...actual, ...predicted], 0.07);
  const scatter = { x, y, points: pair(actual, predicted), labels, notes };
  const figure = againstLine("Predicted against actual", scatter, "a perfect prediction", (value) => value);
  if (!approach) return figure;
  const [points, ideal, ...labelled] = figure.layers;
  const [radius, strokeOpacity] = pointLook(actual.length);
  const look = { ...seriesStroke(0), strokeWidth: 2 * radius, strokeOpacity };
  const moving: Layer["moving"] = (frame) => (epoch) => stipple(pair(actual, approach.predictedAt(epoch)), frame, look);
  const settles = approach.lastEpoch;
  return {
    ...figure,
    layers: [{ ...points, moving, settles }, ideal, ...labelled.map((layer) => ({ ...layer, settles }))],
  };
}

/** Residuals against predictions, where a curve or a funnel shows what the model has missed. */
export function residualPlot({ target, predicted, residuals, residualName, labels, notes }: Outcomes): Figure {
  const x = linearAxis(`predicted ${target}`, predicted, 0.07);
  const y = linearAxis(residualName, [0, ...residuals], 0.07);
  return againstLine("Residuals", { x, y, points: pair(predicted, residuals), labels, notes }, "no error", () => 0);
}

/** The value below which a share of the standard normal distribution lies. */
function normalQuantile(share: number): number {
  return Math.sign(share - 0.5) * criticalValue(Math.abs(2 * share - 1), Number.POSITIVE_INFINITY);
}

/** Sorted residuals against the normal distribution's, at Blom's positions, with the line through the quartiles. */
export function quantilePlot({ residuals, residualName, notes }: Outcomes): Figure {
  const sorted = residuals.toSorted((a, b) => a - b);
  const expected = range(sorted.length).map((rank) => normalQuantile((rank + 0.625) / (sorted.length + 0.25)));
  const [low, high] = [0.25, 0.75].map((share) => quantileSorted(sorted, share) ?? 0);
  const slope = (high - low) / (2 * normalQuantile(0.75)) || (deviation(sorted) ?? 0);
  const middle = mean([low, high]) ?? 0;
  const x = linearAxis("standard normal quantile", expected);
  const scatter = { x, y: linearAxis(residualName, sorted), points: pair(expected, sorted), notes };
  return againstLine("Normal quantiles of the residuals", scatter, "normal errors", (value) => middle + slope * value);
}
