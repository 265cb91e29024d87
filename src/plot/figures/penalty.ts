import { areaY, dot, ruleX, ruleY } from "@observablehq/plot";
import { max } from "d3";
import type { PenaltyPath, Validation } from "../../model/model.ts";
import { formatCount, formatNumber } from "../../statistics/format.ts";
import { linearAxis, logAxis } from "../draw/axis.ts";
import { largestFew } from "../draw/few.ts";
import type { Axis, Figure } from "../draw/figure.ts";
import { pair } from "../draw/marks.ts";
import { polyline } from "../draw/outlines.ts";
import { mutedInk, referenceStroke, seriesStroke } from "../draw/theme.ts";
import { rankedLooks } from "./descent.ts";

const mostLines = 40;

function strengthAxis({ penalty, strengths }: PenaltyPath | Validation, chosen?: number): Axis {
  return logAxis(`${penalty} (log scale)`, chosen ? [...strengths, chosen] : strengths, 0.02);
}

function markChosen(figure: Figure, chosen: number | undefined): Figure {
  if (!chosen) return figure;
  return {
    ...figure,
    legend: [...figure.legend, { text: `this fit: ${formatNumber(chosen, 3)}`, ...referenceStroke }],
    layers: [...figure.layers, { still: () => [ruleX([chosen], referenceStroke)] }],
  };
}

/**
 * Options of `penaltyPathPlot`.
 *
 * @example
 * const options: PenaltyPathOptions = { chosen: 0.05 };
 */
export interface PenaltyPathOptions {
  /** A strength to mark. */
  chosen?: number;
  /** Each feature's standard deviation. Given, coefficients are multiplied by them, so that they can be compared. */
  spreads?: ArrayLike<number>;
  /** Above two classes, their labels. */
  classes?: readonly unknown[];
}

/**
 * Each coefficient as the penalty changes.
 *
 * @example
 * toSvg(penaltyPathPlot(penaltyPath(table, { target: "y" }), { chosen: 0.1 }));
 */
export function penaltyPathPlot(path: PenaltyPath, { chosen, spreads, classes }: PenaltyPathOptions = {}): Figure {
  const { features, strengths, parameters } = path;
  const scores = (parameters[0]?.length ?? 0) / (features.length + 1);
  const count = scores * features.length;
  const score = (at: number): number => Math.floor(at / features.length);
  const value = (fit: number[], at: number): number => fit[at + score(at) + 1] * (spreads?.[at % features.length] ?? 1);
  const name = (at: number): string =>
    (scores > 1 ? `${classes?.[score(at)] ?? `class ${score(at) + 1}`}: ` : "") + features[at % features.length];
  const shown = largestFew(count, mostLines, (at) => max(parameters, (fit) => Math.abs(value(fit, at))) ?? 0);
  const { looks, legend } = rankedLooks(shown, name);
  const lines = shown.map((at) => parameters.map((fit) => value(fit, at)));
  const figure: Figure = {
    title: "Penalty path",
    x: strengthAxis(path, chosen),
    y: linearAxis(spreads ? "coefficient × its term's standard deviation" : "coefficient", [0, ...lines.flat()]),
    legend,
    notes: shown.length < count ? [`The largest ${shown.length} of ${formatCount(count, "coefficient")}.`] : [],
    layers: [
      {
        still: (frame) => [
          ruleY([0], { stroke: mutedInk }),
          ...lines.map((values, rank) => polyline(pair(strengths, values), frame, looks[rank])).reverse(),
        ],
      },
    ],
  };
  return markChosen(figure, chosen);
}

/** The loss on held-out rows at each strength of a penalty, within one standard error. */
export function validationPlot(validation: Validation, chosen: number): Figure {
  const { strengths, losses, standardErrors, folds } = validation;
  const [y1, y2] = [-1, 1].map((side) => losses.map((loss, at) => loss + side * standardErrors[at]));
  const { stroke } = seriesStroke(0);
  const points = pair(strengths, losses);
  const figure: Figure = {
    title: `Cross-validation, ${folds} folds`,
    x: strengthAxis(validation),
    y: linearAxis("mean loss on held-out rows", [...y1, ...y2]),
    legend: [{ text: "mean, within one standard error", stroke }],
    notes: [],
    layers: [
      {
        still: (frame) => [
          areaY(strengths, { x: strengths, y1, y2, fill: stroke, fillOpacity: 0.16 }),
          polyline(points, frame, { stroke }),
          dot(points, { fill: stroke, r: 1.8 }),
        ],
      },
    ],
  };
  return markChosen(figure, chosen);
}
