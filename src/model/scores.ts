import { isFullBuild } from "../base/build.ts";
import { copy, zeros } from "../base/vector.ts";
import { emptyBlock } from "../compute/blocks.ts";
import type { Block } from "../compute/rows.ts";
import { badData, locateRow } from "../table/messages.ts";
import type { Layer, Model } from "./model.ts";
import type { ModelRows } from "./model-rows.ts";

/** The scores of a run of rows, which are valid only during the visit. */
export interface Scored {
  start: number;
  count: number;
  /** One list, or above two classes one for each class. The offset is included. */
  scores: Float64Array[];
  /** Its weights and targets belong to these rows. */
  block: Block;
}

/** About as many values as stay in the cache. */
const blockValues = 1 << 15;

/**
 * A row from each quarter of the run at a time, so that the additions overlap and memory is read in four long streams.
 * Each row is still added up from left to right, so its score does not depend on the rows around it.
 */
function addQuarters(scores: Float64Array, quarter: number, dense: ArrayLike<number>, slopes: Float64Array): void {
  const width = slopes.length;
  const gap = (quarter * width) | 0;
  // The `| 0` spares each index a check for overflow. `dense` is one run of rows, so none is near it.
  for (let row = 0, at = 0; row < quarter; row++) {
    let a = scores[row];
    let b = scores[row + quarter];
    let c = scores[row + 2 * quarter];
    let d = scores[row + 3 * quarter];
    for (let column = 0; column < width; column++, at = (at + 1) | 0) {
      const slope = slopes[column];
      a += slope * dense[at];
      b += slope * dense[(at + gap) | 0];
      c += slope * dense[(at + gap + gap) | 0];
      d += slope * dense[(at + gap + gap + gap) | 0];
    }
    scores[row] = a;
    scores[row + quarter] = b;
    scores[row + 2 * quarter] = c;
    scores[row + 3 * quarter] = d;
  }
}

function addDense(scores: Float64Array, count: number, dense: ArrayLike<number>, slopes: Float64Array): void {
  const width = slopes.length;
  if (isFullBuild) addQuarters(scores, count >> 2, dense, slopes);
  for (let row = isFullBuild ? count & ~3 : 0; row < count; row++) {
    for (let column = 0; column < width; column++) scores[row] += slopes[column] * dense[row * width + column];
  }
}

function addSparse(
  scores: Float64Array,
  count: number,
  { starts, indices, values }: Block,
  slopes: ArrayLike<number>,
): void {
  for (let row = 0; row < count; row++) {
    let sum = scores[row];
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) sum += slopes[indices[entry]] * values[entry];
    scores[row] = sum;
  }
}

/** Writes the positive part of each sum into a column of a matrix. It takes no branch, which would be a coin toss. */
function rectify(sums: Float64Array, count: number, matrix: Float64Array, column: number, width: number): void {
  for (let row = 0; row < count; row++) matrix[row * width + column] = (sums[row] + Math.abs(sums[row])) / 2;
}

/** A model's hidden layers, if it has any, and then its scores in the same form. */
export function allLayers({ layers = [], intercept, coefficients }: Model): Layer[] {
  const runs = (typeof intercept === "number" ? [coefficients] : coefficients) as number[][];
  return [...layers, { intercept: [intercept].flat(), coefficients: runs }];
}

/** The numbers of some layers, laid out like a step's: each unit's intercept and then its coefficients. */
export function flatParameters(layers: Layer[]): number[] {
  return layers.flatMap(({ intercept, coefficients }) =>
    coefficients.flatMap((run, unit) => [intercept[unit], ...run]),
  );
}

/** Scores every row, a run at a time. It is the only place that applies a model's parameters. */
export function visitScores(model: Model, rows: ModelRows, visit: (scored: Scored) => void): void {
  const { denseColumns, sparseColumns, places, flat } = rows;
  const layers = allLayers(model);
  const runs = layers[0].coefficients;
  const stored = runs.map((run) => (places ? Array.from(places, (place) => run[place]) : run));
  const denseSlopes = layers.map(({ coefficients }, depth) =>
    depth > 0 ? coefficients.map(copy) : stored.map((run) => zeros(denseColumns).map((_, column) => run[column])),
  );
  const sparseSlopes = stored.map((run) => (denseColumns > 0 ? run.slice(denseColumns) : run));

  const perRow = denseColumns + rows.entries(0, rows.count) / rows.count + runs.length;
  const step = Math.min(rows.count, Math.max(rows.grain, 4 * Math.ceil(blockValues / 4 / perRow))) || 0;
  const sums = denseSlopes.map((slopes) => slopes.map(() => zeros(step)));
  const scores = sums[layers.length - 1];
  const units = sums.map((lists) => zeros(lists === scores ? 0 : step * lists.length));
  const block = emptyBlock(step, flat ? 0 : step * denseColumns, 0);

  for (let start = 0; start < rows.count; start += step) {
    const count = Math.min(step, rows.count - start);
    const entries = rows.entries(start, start + count);
    if (entries > block.indices.length) {
      block.indices = new Int32Array(2 * entries);
      block.values = zeros(2 * entries);
    }
    if (!flat) rows.read(start, start + count, block, 0);
    const dense = flat?.subarray(start * denseColumns, (start + count) * denseColumns) ?? block.dense;
    sums.forEach((lists, depth) => {
      lists.forEach((into, run) => {
        const intercept = layers[depth].intercept[run];
        for (let row = 0; row < count; row++) into[row] = intercept + (lists === scores ? block.offsets[row] : 0);
        addDense(into, count, depth > 0 ? units[depth - 1] : dense, denseSlopes[depth][run]);
        if (sparseColumns > 0 && depth === 0) addSparse(into, count, block, sparseSlopes[run]);
        if (lists !== scores) rectify(into, count, units[depth], run, lists.length);
        for (let row = 0; row < count; row++) {
          if (Number.isFinite(into[row]) || block.weights[row] === 0) continue;
          rows.checkFinite();
          throw badData(`${locateRow(start + row)}: the prediction is too large for a double. Check the row's values.`);
        }
      });
    });
    visit({ start, count, scores, block });
  }
}

/** The position of the class that a row's scores choose. Of two classes, the last needs a score above 0. */
export function chosenClass(scores: readonly Float64Array[], row: number): number {
  if (scores.length === 1) return Number(scores[0][row] > 0);
  let best = 0;
  for (let other = 1; other < scores.length; other++) if (scores[other][row] > scores[best][row]) best = other;
  return best;
}

/** The logarithm of each class's probability under the logistic loss. It stays finite at any score. */
export function logProbabilities(scores: readonly Float64Array[], row: number): number[] {
  const logs = scores.length === 1 ? [0, scores[0][row]] : scores.map((run) => run[row]);
  const best = chosenClass(scores, row);
  const top = logs[best];
  let rest = 0;
  for (let position = 0; position < logs.length; position++)
    if (position !== best) rest += Math.exp(logs[position] - top);
  const logTotal = Math.log1p(rest);
  for (let position = 0; position < logs.length; position++) logs[position] = logs[position] - top - logTotal;
  return logs;
}

/** Whether a regression's prediction is e to the power of its score. */
export function hasLogLink({ loss }: Model): boolean {
  return loss === "poisson" || loss === "gamma";
}
