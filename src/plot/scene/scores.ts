import { range } from "d3";
import type { Rows } from "../../compute/rows.ts";
import type { Model } from "../../model/model.ts";
import { hasLogLink, visitScores } from "../../model/scores.ts";
import type { Term } from "../../table/design.ts";
import { matrixRows, openMatrix } from "../../table/matrix-rows.ts";
import { sparseMatrix } from "../../table/sparse-matrix.ts";
import type { Sample } from "./sample.ts";

/** A sample, to be scored. */
export function rowsOf({ terms, targets, weights, offsets }: Sample): Rows {
  return matrixRows(openMatrix(terms, sparseMatrix), targets, weights, offsets);
}

/** Points in the space of a model's numeric inputs, to be scored. */
export function rowsAt(points: readonly (readonly number[])[], terms: readonly Term[]): Rows {
  const value = (point: readonly number[], term: Term): number =>
    term.reduce((product, { input, power = 1 }) => product * point[input] ** power, 1);
  const data = Float64Array.from(points.flatMap((point) => terms.map((term) => value(point, term))));
  return matrixRows(openMatrix({ data, rows: points.length, columns: terms.length }, sparseMatrix));
}

/** A regression's residual, scaled to the spread that the loss and the weight expect of its row, so that rows compare. */
export function residualOf(model: Model): (target: number, score: number, weight: number) => number {
  if (!hasLogLink(model)) return (target, score, weight) => (target - score) * Math.sqrt(weight);
  const power = model.loss === "poisson" ? 0.5 : 1;
  return (target, score, weight) => ((target - Math.exp(score)) * Math.sqrt(weight)) / Math.exp(power * score);
}

function withParameters(model: Model, parameters: readonly number[]): Model {
  // A network is only ever drawn where it ended.
  if (model.layers) return model;
  const runs = range(0, parameters.length, model.features.length + 1).map((start) => ({
    intercept: parameters[start],
    coefficients: parameters.slice(start + 1, start + 1 + model.features.length),
  }));
  if (runs.length === 1) return { ...model, ...runs[0] };
  return { ...model, intercept: runs.map((run) => run.intercept), coefficients: runs.map((run) => run.coefficients) };
}

/** The scores that a model would give with other parameters: one list, or above two classes one for each. */
export function scoresAt(model: Model, parameters: readonly number[], rows: Rows): Float64Array[] {
  const all = [model.intercept].flat().map(() => new Float64Array(rows.count).fill(Number.NaN));
  // The last steps of a divergent run would overflow, and are far outside any plot.
  if (!parameters.every((value) => Math.abs(value) < 1e150)) return all;
  visitScores(withParameters(model, parameters), rows, ({ start, count, scores }) => {
    for (const [run, values] of scores.entries()) all[run].set(values.subarray(0, count), start);
  });
  return all;
}

/** Each class's score less the best of the others', which is positive where that class is predicted. */
export function classLeads(scores: readonly Float64Array[]): Float64Array[] {
  if (scores.length === 1) return [scores[0].map((score) => -score), scores[0]];
  const [best, second] = [0, 1].map(() => new Float64Array(scores[0].length).fill(Number.NEGATIVE_INFINITY));
  for (const run of scores) {
    for (const [row, score] of run.entries()) {
      second[row] = Math.max(second[row], Math.min(best[row], score));
      best[row] = Math.max(best[row], score);
    }
  }
  return scores.map((run) => run.map((score, row) => score - (score === best[row] ? second[row] : best[row])));
}
