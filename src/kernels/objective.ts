import { gather, scoresOf, targetsOf, weightsOf } from "./chunk";
import {
  CHUNK,
  CURVATURE,
  DELTA,
  LOGISTIC,
  LOSS,
  NORMALISER,
  OUTPUTS,
  POISSON,
  ROW_COUNT,
  SATURATED,
  SLOPE_SIZES,
  SLOPE_SQUARES,
  STRIDE,
  SUMS,
  TOTALS,
  USED_ROWS,
  VALUE,
  WEIGHT,
  WITH_CURVATURE,
  WITH_SATURATED,
} from "./layout";
import { lossOfPair, poissonNormaliser, saturatedLoss } from "./losses";
import { both, multiplyAdd, total } from "./math";
import { add, address, at, getPair, setPair, word, wordAt } from "./memory";
import { addProducts } from "./products";
import { addScaledRows, scoreChunk } from "./scores";

/** Scores the chunk, fills each output's slopes and curvatures, and returns the weighted sum of the losses. */
export function lossOfChunk(task: usize, count: i32): f64 {
  const loss = word(task, LOSS);
  const delta = load<f64>(wordAt(task, DELTA));
  const outputs = word(task, OUTPUTS);
  const scores = scoresOf(task, 0);
  const weights = weightsOf(task);
  const targets = targetsOf(task);
  scoreChunk(task, count);
  let sum = both(0);
  let weightSum = both(0);
  for (let place = 0; place < ((count + 3) & ~3); place += 2) {
    const value = lossOfPair(loss, delta, outputs, getPair(targets, place), at(scores, place), CHUNK);
    const weight = getPair(weights, place);
    sum = f64x2.add(sum, v128.and(f64x2.mul(value, weight), f64x2.gt(weight, both(0))));
    weightSum = f64x2.add(weightSum, weight);
  }
  add(address(task, SUMS), WEIGHT, total(weightSum));
  return total(sum);
}

/** Weights an output's slopes in place, and adds them and its curvatures to the totals. */
function weighSlopes(task: usize, count: i32, slopes: usize, isSoftmax: bool): void {
  const sums = address(task, SUMS);
  const weights = weightsOf(task);
  let sizes = both(0);
  let squares = both(0);
  let curvatures = both(0);
  for (let place = 0; place < ((count + 3) & ~3); place += 2) {
    const weight = getPair(weights, place);
    const slope = getPair(slopes, place);
    const weighted = f64x2.mul(weight, slope);
    const curvature = getPair(slopes, CHUNK + place);
    setPair(slopes, place, weighted);
    sizes = f64x2.add(sizes, f64x2.abs(weighted));
    squares = multiplyAdd(weighted, slope, squares);
    curvatures = multiplyAdd(
      weight,
      isSoftmax ? f64x2.mul(curvature, f64x2.sub(both(1), curvature)) : curvature,
      curvatures,
    );
  }
  add(sums, SLOPE_SIZES, total(sizes));
  add(sums, SLOPE_SQUARES, total(squares));
  add(sums, CURVATURE, total(curvatures));
}

/** Adds w a b u u' to a matrix, where a and b are lists for the chunk. */
function addCurvature(task: usize, count: i32, a: usize, b: usize, matrix: usize): void {
  const spare = at(scoresOf(task, 0), 3 * CHUNK);
  for (let place = 0; place < count; place += 2) {
    const factor = f64x2.mul(getPair(weightsOf(task), place), getPair(a, place));
    setPair(spare, place, b ? f64x2.mul(factor, getPair(b, place)) : factor);
  }
  addProducts(task, count, spare, matrix);
}

function addSaturated(task: usize, count: i32): void {
  const loss = word(task, LOSS);
  let saturated = both(0);
  let normaliser = both(0);
  for (let place = 0; place < count; place += 2) {
    const weight = getPair(weightsOf(task), place);
    const y = getPair(targetsOf(task), place);
    saturated = multiplyAdd(weight, saturatedLoss(loss, y), saturated);
    if (loss === POISSON) normaliser = multiplyAdd(weight, poissonNormaliser(y), normaliser);
  }
  add(address(task, SUMS), SATURATED, total(saturated));
  add(address(task, SUMS), NORMALISER, total(normaliser));
}

/**
 * Sums: the totals, each output's gradient, then if asked a matrix of curvature for each output. For the softmax
 * there is one for each pair of classes a > b, weighted by p_a p_b.
 */
export function objective(task: usize): void {
  const outputs = word(task, OUTPUTS);
  const stride = word(task, STRIDE);
  const isSoftmax = outputs > 1 && word(task, LOSS) === LOGISTIC;
  const sums = address(task, SUMS);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    const value = lossOfChunk(task, count);
    add(sums, VALUE, value);
    add(sums, USED_ROWS, <f64>count);
    if (word(task, WITH_SATURATED)) addSaturated(task, count);
    let matrix = at(sums, TOTALS + outputs * stride);
    for (let output = 0; output < outputs; output++) {
      const slopes = at(scoresOf(task, output), CHUNK);
      weighSlopes(task, count, slopes, isSoftmax);
      addScaledRows(task, count, slopes, at(sums, TOTALS + output * stride));
      if (!word(task, WITH_CURVATURE)) continue;
      for (let other = 0, end = isSoftmax ? output : 1; other < end; other++) {
        addCurvature(task, count, at(slopes, CHUNK), isSoftmax ? at(scoresOf(task, other), 2 * CHUNK) : 0, matrix);
        matrix = at(matrix, stride * stride);
      }
    }
  }
}
