import type { Rows } from "../compute/rows.ts";
import type { Model, Score } from "../model/model.ts";
import { chosenClass, logProbabilities, visitScores } from "../model/scores.ts";
import type { Label } from "../table/design.ts";
import { locateRow } from "../table/messages.ts";
import { checkWeight } from "../table/targets.ts";

/** Scores with their weights. */
interface Sample {
  scores: number[];
  weights: number[];
}

/** The first position in a sorted list whose entry is not below `value`. */
function firstNotBelow(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The chance that a row of the class outscores a row of another, with a tie as half. NaN if either is absent. */
function areaUnderCurve(inside: Sample, outside: Sample): number {
  if (inside.scores.length > outside.scores.length) return 1 - areaUnderCurve(outside, inside);
  // The smaller side is sorted, and the weight of each of its scores is gathered at that score's first position.
  const sorted = Float64Array.from(inside.scores).sort();
  const tied = new Float64Array(sorted.length + 1);
  inside.scores.forEach((score, row) => {
    tied[firstNotBelow(sorted, score)] += inside.weights[row];
  });
  const notBelow = tied.slice();
  for (let at = sorted.length - 1; at >= 0; at--) notBelow[at] += notBelow[at + 1];
  let wins = 0;
  let total = 0;
  outside.scores.forEach((score, row) => {
    const at = firstNotBelow(sorted, score);
    wins += outside.weights[row] * (notBelow[at] - (sorted[at] === score ? tied[at] / 2 : 0));
    total += outside.weights[row];
  });
  return wins / total / notBelow[0];
}

/** Accuracy, log loss, AUC and the confusion matrix. A measure that does not apply is NaN. */
export function scoreClasses(model: Model, classes: Label[], rows: Rows): Score {
  const confusion = classes.map(() => classes.map(() => 0));
  const isLogistic = model.loss === "logistic";
  const sample = (): Sample => ({ scores: [], weights: [] });
  const ranked = (classes.length > 2 ? [...classes.keys()] : [1]).map((position) => ({
    position,
    inside: sample(),
    outside: sample(),
  }));
  let scored = 0;
  let total = 0;
  let right = 0;
  let logLoss = isLogistic ? 0 : Number.NaN;
  visitScores(model, rows, ({ start, count, scores, block: { targets, weights } }) => {
    for (let row = 0; row < count; row++) {
      const weight = weights[row];
      if (weight === 0) continue;
      checkWeight(weight, "weights", start + row, locateRow);
      const actual = targets[row];
      const chosen = chosenClass(scores, row);
      const logs = isLogistic ? logProbabilities(scores, row) : undefined;
      scored++;
      total += weight;
      confusion[actual][chosen]++;
      if (chosen === actual) right += weight;
      if (logs) logLoss -= weight * logs[actual];
      for (let run = 0; run < ranked.length; run++) {
        const side = ranked[run].position === actual ? ranked[run].inside : ranked[run].outside;
        side.scores.push(logs && ranked.length > 1 ? logs[run] : scores[run][row]);
        side.weights.push(weight);
      }
    }
  });
  const areas = ranked.map(({ inside, outside }) => areaUnderCurve(inside, outside)).filter(Number.isFinite);
  const auc = areas.reduce((sum, area) => sum + area, 0) / areas.length;
  return { rows: scored, accuracy: right / total, logLoss: logLoss / total, auc, classes: [...classes], confusion };
}
