import { checkParameters } from "../model/check-parameters.ts";
import type { Model, Uncertainty } from "../model/model.ts";
import { modelRows, type PredictOptions } from "../model/model-rows.ts";
import { hasLogLink, visitScores } from "../model/scores.ts";
import { isTable, type MatrixInput, type TableInput } from "../table/input.ts";
import { badOption, locateRow, show } from "../table/messages.ts";
import { isTyped, namedCells } from "../table/named-cells.ts";
import { checkWeight } from "../table/targets.ts";
import { checkLevel, criticalValue } from "./distributions.ts";
import { weightsOutcome } from "./score.ts";
import { scoreVariance } from "./score-variance.ts";
import { testDegrees } from "./summary.ts";

/**
 * Options of `predictInterval`.
 *
 * @example
 * const options: IntervalOptions = { interval: "confidence", level: 0.9 };
 */
export interface IntervalOptions extends PredictOptions {
  /**
   * `"confidence"` bounds the mean of rows like this one, and `"prediction"` bounds the row's own target.
   * Default: `"prediction"` for least squares, and `"confidence"` for other losses, which have no other.
   */
  interval?: "confidence" | "prediction";
  /** Default: 0.95. */
  level?: number;
  /**
   * For a prediction interval: a column, or one number a row, which divides the variance of the row's noise.
   * Default: the column that weighted the fit, if the rows have it, and otherwise 1.
   */
  weights?: string | ArrayLike<number>;
}

/**
 * A prediction with its bounds. For a logistic model all three are probabilities of the last class.
 *
 * @example
 * const { prediction, lower, upper }: Interval = predictInterval(fit([1, 2, 3], [3, 5, 8]), [4])[0];
 */
export interface Interval {
  prediction: number;
  lower: number;
  upper: number;
}

function whyNoIntervals({ classes, l1, l2, status, loss, statistics, layers }: Model): string {
  if (layers) return "it is a network";
  if (classes && classes.length > 2) return "it has more than two classes";
  if (l1 || l2) return "a penalty biases its coefficients. Fit it without one";
  if (status === "stopped") return "its run was stopped early. Let it converge";
  if (statistics?.residualDegrees === 0) return "it has no more rows than unknowns. Give it more rows";
  return `this fit of the ${loss} loss has no standard errors. Its notes say why`;
}

/** What intervals of a model need, or an error that says why there can be none. */
export function planIntervals(
  model: Model,
  options: IntervalOptions,
): { uncertainty: Uncertainty; reach: number; noise: number } {
  const { loss, statistics } = checkParameters(model);
  const { interval = loss === "squared" ? "prediction" : "confidence" } = options;
  const level = checkLevel(options.level);
  if (interval !== "confidence" && interval !== "prediction") {
    throw badOption(`\`interval\` must be "confidence" or "prediction", found ${show(interval)}.`);
  }
  const uncertainty = statistics?.uncertainty;
  if (!uncertainty?.factor.length || !statistics || testDegrees(statistics) <= 0) {
    throw badOption(`The model has no intervals, since ${whyNoIntervals(model)}.`);
  }
  if (interval === "prediction" && loss !== "squared") {
    throw badOption(
      `Only least squares has prediction intervals. For the ${loss} loss, set \`interval\` to "confidence".`,
    );
  }
  const noise = interval === "prediction" ? (statistics.residualSd ?? 0) : 0;
  return { uncertainty, reach: criticalValue(level, testDegrees(statistics)), noise };
}

/** The column that weighted the fit, if some new rows have it too. */
function fittedWeights({ weights }: Model, data: unknown): string | undefined {
  if (typeof weights !== "string" || !isTable(data)) return undefined;
  if (Array.isArray(data)) return data.some((row) => row?.[weights] !== undefined) ? weights : undefined;
  const columns: readonly { name: string }[] = isTyped(data) ? data.columns : namedCells(data);
  return columns.find(({ name }) => name === weights)?.name;
}

function inverseLink(model: Model): (score: number) => number {
  if (model.loss === "logistic") return (score) => 1 / (1 + Math.exp(-score));
  return hasLogLink(model) ? Math.exp : (score) => score;
}

/**
 * A prediction and its interval for each new row, as R's `predict` gives them. With a logistic, Poisson or gamma loss
 * the interval is found for the score and carried to the target's scale. A row with a missing input gets `null`, as
 * does the prediction interval of one with no weight.
 *
 * @example
 * const model = fit([1, 2, 3, 4], [3.1, 4.9, 7.2, 8.8]);
 * predictInterval(model, [5], { interval: "confidence" }); // [{ prediction: 10.85, lower: 9.78, upper: 11.92 }]
 */
export function predictInterval(model: Model, data: MatrixInput, options?: IntervalOptions): Interval[];
export function predictInterval<Data extends MatrixInput | TableInput<Data>>(
  model: Model,
  data: Data,
  options?: IntervalOptions,
): (Interval | null)[];
export function predictInterval(model: Model, data: unknown, options: IntervalOptions = {}): (Interval | null)[] {
  const { uncertainty, reach, noise } = planIntervals(model, options);
  const weights = noise > 0 ? (options.weights ?? fittedWeights(model, data)) : undefined;
  const locate = isTable(data) && isTyped(data) ? data.locate : locateRow;
  const outcomes = { weights: weightsOutcome(data, weights) };
  // Without `flat`, the terms are copied into the block, where the variance reads them.
  const rows = { ...modelRows(model, data, options, outcomes), flat: undefined };
  const variance = scoreVariance(uncertainty, rows);
  const toTarget = inverseLink(model);
  const intervals = new Array<Interval | null>(rows.count).fill(null);
  visitScores(model, rows, ({ start, count, scores: [scores], block }) => {
    for (let row = 0; row < count; row++) {
      if (block.weights[row] === 0) continue;
      checkWeight(block.weights[row], typeof weights === "string" ? weights : "weights", start + row, locate);
      const score = scores[row];
      const margin = reach * Math.sqrt(variance(block, row) + (noise * noise) / block.weights[row]);
      intervals[start + row] = {
        prediction: toTarget(score),
        lower: toTarget(score - margin),
        upper: toTarget(score + margin),
      };
    }
  });
  return intervals;
}
