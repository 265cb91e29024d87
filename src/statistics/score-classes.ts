import { zeros } from "../base/vector.ts";
import type { Model, Score } from "../model/model.ts";
import { chosenClass, logProbabilities, type Scored } from "../model/scores.ts";
import type { Label } from "../table/design.ts";

/** Gives each run of rows to be scored, of which there are `count` in all. Those of weight 0 are to be skipped. */
export interface Runs {
  count: number;
  visit(each: (scored: Scored) => void): void;
}

/** Weights of the rows of a class and of the others, and of the pairs of them in which the first has the higher score. */
interface Tally {
  inside: number;
  outside: number;
  wins: number;
}

/**
 * Adds some rows to a tally of rows with lower scores. `from` has each row's score and then its weight, which is
 * negative outside the class. Rows are dealt into bands of score, and a band again until it is short or its order does
 * not matter.
 */
function addRows(tally: Tally, from: Float64Array, spare: Float64Array, start: number, end: number): void {
  let low = Infinity;
  let high = -Infinity;
  let inside = 0;
  let outside = 0;
  for (let at = start; at < end; at += 2) {
    // Halves, since their difference cannot overflow.
    if (from[at] / 2 < low) low = from[at] / 2;
    if (from[at] / 2 > high) high = from[at] / 2;
    inside += (Math.abs(from[at + 1]) + from[at + 1]) / 2;
    outside += (Math.abs(from[at + 1]) - from[at + 1]) / 2;
  }
  const isMixed = low < high && inside > 0 && outside > 0;
  if (isMixed && end - start > 32) {
    const bands = Math.min((end - start) >> 3, 1024);
    const next = new Int32Array(bands + 2);
    next[0] = start;
    for (let at = start; at < end; at += 2) next[(((from[at] / 2 - low) / (high - low)) * bands + 1) | 0] += 2;
    for (let band = 0; band <= bands; band++) next[band + 1] += next[band];
    for (let at = start; at < end; at += 2) {
      const band = ((((from[at] / 2 - low) / (high - low)) * bands + 1) | 0) - 1;
      spare[next[band]++] = from[at];
      spare[next[band]++] = from[at + 1];
    }
    for (let band = 0; band <= bands; band++) addRows(tally, spare, from, band ? next[band - 1] : start, next[band]);
    return;
  }
  let wins = inside * (tally.outside + outside / 2);
  for (let one = start; isMixed && one < end; one += 2) {
    for (let other = start; from[one + 1] > 0 && other < end; other += 2) {
      const order = +(from[one] > from[other]) - +(from[one] < from[other]);
      wins += (order * from[one + 1] * (Math.abs(from[other + 1]) - from[other + 1])) / 4;
    }
  }
  tally.wins += wins;
  tally.inside += inside;
  tally.outside += outside;
}

/** The chance that a row of the class outscores a row of another, with a tie as half. NaN if either is absent. */
function areaUnderCurve(pairs: Float64Array, spare: Float64Array): number {
  const tally = { inside: 0, outside: 0, wins: 0 };
  addRows(tally, pairs, spare, 0, spare.length);
  return tally.wins / tally.inside / tally.outside;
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
  const [pairs, spare] = [zeros(2 * scored), zeros(2 * scored)];
  const areas = ranked
    .map(({ position, values }) => {
      for (let row = 0; row < scored; row++) {
        pairs[2 * row] = values[row];
        pairs[2 * row + 1] = rowWeights[row] * (2 * +(actuals[row] === position) - 1);
      }
      return areaUnderCurve(pairs, spare);
    })
    .filter(Number.isFinite);
  const auc = areas.reduce((sum, area) => sum + area, 0) / areas.length;
  return { rows: scored, accuracy: right / total, logLoss: logLoss / total, auc, classes: [...classes], confusion };
}
