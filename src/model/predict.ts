import type { Label } from "../table/design.ts";
import type { MatrixInput, TableInput } from "../table/input.ts";
import { badOption, show } from "../table/messages.ts";
import { checkParameters } from "./check-parameters.ts";
import type { Model, RegressionModel } from "./model.ts";
import { modelRows, type PredictOptions } from "./model-rows.ts";
import { chosenClass, hasLogLink, logProbabilities, visitScores } from "./scores.ts";

function mapRows<Result>(
  model: Model,
  data: unknown,
  options: PredictOptions | undefined,
  result: (scores: Float64Array[], row: number) => Result,
): (Result | null)[] {
  for (const name in options) {
    if (name !== "offset")
      throw badOption(`There is no option ${show(name)} here. See predictProbabilities and predictInterval.`);
  }
  const rows = modelRows(model, data, options);
  const results = new Array<Result | null>(rows.count);
  visitScores(model, rows, ({ start, count, scores, block: { weights } }) => {
    for (let row = 0; row < count; row++) results[start + row] = weights[row] === 0 ? null : result(scores, row);
  });
  return results;
}

/**
 * What a model predicts for each new row: a number, or a classifier's label. Columns are matched by name, and a
 * table's row with a missing input gets `null`.
 *
 * @example
 * predict(fit([1, 2, 3], [3, 5, 7]), [4, 5]); // [9, 11]
 */
export function predict(model: RegressionModel, data: MatrixInput, options?: PredictOptions): number[];
export function predict<Data extends TableInput<Data>>(
  model: RegressionModel,
  data: Data,
  options?: PredictOptions,
): (number | null)[];
export function predict(model: Model, data: MatrixInput, options?: PredictOptions): Label[];
export function predict<Data extends MatrixInput | TableInput<Data>>(
  model: Model,
  data: Data,
  options?: PredictOptions,
): (Label | null)[];
export function predict(model: Model, data: unknown, options?: PredictOptions): (Label | null)[] {
  const { classes } = checkParameters(model);
  if (classes) return mapRows(model, data, options, (scores, row) => classes[chosenClass(scores, row)]);
  if (hasLogLink(model)) return mapRows(model, data, options, (scores, row) => Math.exp(scores[0][row]));
  return mapRows(model, data, options, (scores, row) => scores[0][row]);
}

/**
 * For each new row, the probability of each of a logistic model's `classes`, in their order.
 *
 * @example
 * const model = fit([0, 0, 0, 1, 1, 1], ["no", "no", "yes", "no", "yes", "yes"]);
 * predictProbabilities(model, [1]); // [[0.333, 0.667]]
 */
export function predictProbabilities(model: Model, data: MatrixInput, options?: PredictOptions): number[][];
export function predictProbabilities<Data extends MatrixInput | TableInput<Data>>(
  model: Model,
  data: Data,
  options?: PredictOptions,
): (number[] | null)[];
export function predictProbabilities(model: Model, data: unknown, options?: PredictOptions): (number[] | null)[] {
  const { loss } = checkParameters(model);
  if (loss !== "logistic")
    throw badOption(`The ${loss} loss gives no probabilities. Use predict, or the logistic loss.`);
  return mapRows(model, data, options, (scores, row) => {
    const shares = logProbabilities(scores, row);
    for (let position = 0; position < shares.length; position++) shares[position] = Math.exp(shares[position]);
    return shares;
  });
}
