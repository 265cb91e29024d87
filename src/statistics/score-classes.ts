import { zeros } from "../base/vector.ts";
import type { Model, Score } from "../model/model.ts";
import { chosenClass, logProbabilities, type Scored } from "../model/scores.ts";
import type { Label } from "../table/design.ts";
import { areaUnderCurve } from "./area-under-curve.ts";

/** Gives each run of rows to be scored, of which there are `count` in all. Those of weight 0 are to be skipped. */
export interface Runs {
  count: number;
  visit(each: (scored: Scored) => void): void;
}

/** Accuracy, log loss, AUC and the confusion matrix. A measure that does not apply is NaN. */
export function scoreClasses(model: Model, classes: Label[], runs: Runs): Score {
  const confusion = classes.map(() => classes.map(() => 0));
  const isLogistic = model.loss === "logistic";
  const ranked = (classes.length > 2 ? [...classes.keys()] : [1]).map((position) => ({
    position,
    values: zeros(runs.count),
  }));
  const [actuals, rowWeights] = [new Int32Array(runs.count), zeros(runs.count)];
  let scored = 0;
  let total = 0;
  let right = 0;
  let logLoss = isLogistic ? 0 : Number.NaN;
  runs.visit(({ count, scores, block: { targets, weights } }) => {
    for (let row = 0; row < count; row++) {
      const weight = weights[row];
      if (weight === 0) continue;
      const actual = targets[row];
      const chosen = chosenClass(scores, row);
      const logs = isLogistic ? logProbabilities(scores, row) : undefined;
      total += weight;
      confusion[actual][chosen]++;
      if (chosen === actual) right += weight;
      if (logs) logLoss -= weight * logs[actual];
      for (let run = 0; run < ranked.length; run++) {
        ranked[run].values[scored] = logs && ranked.length > 1 ? logs[run] : scores[run][row];
      }
      actuals[scored] = actual;
      rowWeights[scored] = weight;
      scored++;
    }
  });
  const pairs = zeros(2 * scored);
  const areas = ranked
    .map(({ position, values }) => {
      for (let row = 0; row < scored; row++) {
        pairs[2 * row] = values[row];
        pairs[2 * row + 1] = rowWeights[row] * (2 * +(actuals[row] === position) - 1);
      }
      return areaUnderCurve(pairs);
    })
    .filter(Number.isFinite);
  const auc = areas.reduce((sum, area) => sum + area, 0) / areas.length;
  return { rows: scored, accuracy: right / total, logLoss: logLoss / total, auc, classes: [...classes], confusion };
}
