import { zeros } from "../base/vector.ts";
import type { Rows } from "../compute/rows.ts";
import { checkParameters } from "../model/check-parameters.ts";
import type { Model, Score } from "../model/model.ts";
import { modelRows, type Outcomes, type PredictOptions } from "../model/model-rows.ts";
import { hasLogLink, visitScores } from "../model/scores.ts";
import type { Label } from "../table/design.ts";
import { isList, isTable, type MatrixInput, type TableInput, type TargetInput } from "../table/input.ts";
import { readLabel, readWeights } from "../table/matrix.ts";
import { badCell, badData, badOption, listSome, locateRow, show } from "../table/messages.ts";
import { checkLength, readVector } from "../table/numbers.ts";
import { checkTarget, checkWeight } from "../table/targets.ts";
import { type Runs, scoreClasses } from "./score-classes.ts";

/**
 * Options of `score`.
 *
 * @example
 * const options: ScoreOptions = { weights: "count" };
 */
export interface ScoreOptions extends PredictOptions {
  /** A column, or one number a row. Default: all rows count the same, however the model was fitted. */
  weights?: string | ArrayLike<number>;
}

/** Twice the log-likelihood that is lost by predicting e^score in place of the target itself. */
function deviance(isPoisson: boolean, target: number, score: number, predicted: number): number {
  if (isPoisson) return 2 * ((target === 0 ? 0 : target * (Math.log(target) - score)) - target + predicted);
  return 2 * (score - Math.log(target) + target / predicted - 1);
}

function scoreAmounts(model: Model, runs: Runs): Score {
  const logLink = hasLogLink(model);
  const sums = { rows: 0, weight: 0, squares: 0, sizes: 0, deviance: 0, mean: 0, spread: 0 };
  runs.visit(({ start, count, scores: [scores], block: { targets, weights } }) => {
    for (let row = 0; row < count; row++) {
      const weight = weights[row];
      if (weight === 0) continue;
      const target = targets[row];
      const predicted = logLink ? Math.exp(scores[row]) : scores[row];
      sums.rows++;
      sums.weight += weight;
      sums.squares += weight * (target - predicted) * (target - predicted);
      sums.sizes += weight * Math.abs(target - predicted);
      // West's update, which keeps its digits however far the mean is from 0.
      const fromMean = target - sums.mean;
      sums.mean += fromMean * (weight / sums.weight);
      sums.spread += weight * fromMean * (target - sums.mean);
      if (!logLink) continue;
      checkTarget(target, model.loss, model.target, start + row, locateRow);
      sums.deviance += weight * deviance(model.loss === "poisson", target, scores[row], predicted);
    }
  });
  return {
    rows: sums.rows,
    rmse: Math.sqrt(sums.squares / sums.weight),
    mae: sums.sizes / sums.weight,
    rSquared: 1 - sums.squares / sums.spread,
    meanDeviance: logLink ? sums.deviance / sums.weight : Number.NaN,
  };
}

/** How well a model does on `count` rows in its own terms, which come in parts. Those of weight 0 are skipped. */
export function scoreParts(model: Model, count: number, parts: Iterable<Rows>): Score {
  const visit: Runs["visit"] = (each) => {
    let first = 0;
    for (const rows of parts) {
      visitScores(model, rows, (scored) => {
        const start = first + scored.start;
        for (let row = 0; row < scored.count; row++)
          checkWeight(scored.block.weights[row], "weights", start + row, locateRow);
        each({ ...scored, start });
      });
      first += rows.count;
    }
  };
  const runs = { count, visit };
  const measures = model.classes ? scoreClasses(model, model.classes, runs) : scoreAmounts(model, runs);
  if (measures.rows === 0) throw badData("There is no row to score: each needs its target and all of its inputs.");
  const defined = Object.entries(measures).filter(([, value]) => typeof value !== "number" || Number.isFinite(value));
  return { rows: measures.rows, ...Object.fromEntries(defined) };
}

export function scoreRows(model: Model, rows: Rows): Score {
  return scoreParts(model, rows.count, [rows]);
}

function classPositions(y: unknown, classes: readonly Label[], count: number, first: number): Float64Array {
  checkLength(y, "y", count);
  const positions = new Map<unknown, number>();
  for (const [position, label] of classes.entries()) positions.set(label, position).set(String(label), position);
  const found = zeros(count);
  for (let row = 0; row < count; row++) {
    const cell = y[row];
    const position = positions.get(cell) ?? positions.get(String(readLabel(cell, first + row)));
    if (position === undefined)
      throw badCell(locateRow(first + row), "y", `one of ${listSome(classes.map(show))}`, cell);
    found[row] = position;
  }
  return found;
}

/** `first` is the number of rows that come before these. */
export function targetOutcome({ target, targetReading, classes }: Model, y: unknown, first = 0): Outcomes["target"] {
  if (y !== undefined)
    return (count) => (classes ? classPositions(y, classes, count, first) : readVector(y, "y", count));
  const kind = typeof classes?.[0] === "string" ? "text" : "number";
  return { name: target, kind, ...targetReading, levels: classes };
}

export function weightsOutcome(data: unknown, weights: ScoreOptions["weights"]): Outcomes["weights"] {
  if (typeof weights !== "string") return weights && ((count) => readWeights(weights, count));
  if (!isTable(data)) throw badOption("The rows have no named columns, so `weights` cannot name one.");
  return { name: weights, kind: "number" };
}

/**
 * How well a model does on rows whose targets are known. Rows of a table with a missing cell are skipped.
 *
 * @example
 * const model = fit([1, 2, 3], [3, 5, 7]);
 * score(model, [4, 5], [9, 12]); // { rows: 2, rmse: 0.707, mae: 0.5, rSquared: 0.778 }
 */
export function score(model: Model, x: MatrixInput, y: TargetInput, options?: ScoreOptions): Score;
export function score<Data extends TableInput<Data>>(model: Model, table: Data, options?: ScoreOptions): Score;
export function score(model: Model, data: unknown, second?: TargetInput | ScoreOptions, third?: ScoreOptions): Score {
  checkParameters(model);
  const y = isList(second) ? second : undefined;
  const options = (y ? third : (second as ScoreOptions | undefined)) ?? {};
  const { weights } = options;
  if (!isTable(data) && !y) throw badData("Scoring needs the targets: call score(model, x, y) or score(model, table).");
  const outcomes = { weights: weightsOutcome(data, weights), target: targetOutcome(model, y) };
  return scoreRows(model, modelRows(model, data, options, outcomes));
}
