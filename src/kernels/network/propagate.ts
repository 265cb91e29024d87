// Backpropagation through layers of rectified linear units, in single precision. Losses and updates are in double.
import { lossOfPair } from "../losses";
import { both, clamp, multiplyAdd, total } from "../math";
import { address, at, word, wordAt } from "../memory";
import { adamStep } from "../updates";
import {
  AVERAGE,
  CHUNK,
  DENSE,
  END_ENTRY,
  FIRST_ENTRY,
  GRADIENT,
  LAYER_WORDS,
  MEANS,
  OFFSET,
  POINT,
  RATES,
  RIDGES,
  ROW_BYTES,
  SINGLES,
  SLOPES,
  SQUARES,
  TARGET,
  UNITS,
  VALUES,
  WEIGHT,
  WEIGHTS,
} from "./layout";
import { addRow, multiply } from "./products";

const NEXT: usize = 4 * LAYER_WORDS;

// Each fit has an instance of its own.
let inputs: usize = 0;
let outputs: usize = 0;
let lists: usize = 0;
let size: i32 = 0;
let records: usize = 0;
let scratch: usize = 0;
let loss: i32 = 0;
let delta: f64 = 0;
let hasSparse = false;

/** @param room Holds the scores of a pair of rows, or the transpose of any layer's weights. */
export function configure(
  firstLayer: usize,
  lastLayer: usize,
  firstList: usize,
  parameterCount: i32,
  firstRecord: usize,
  room: usize,
  lossCode: i32,
  lossDelta: f64,
  sparseColumns: i32,
): void {
  inputs = firstLayer;
  outputs = lastLayer;
  lists = firstList;
  size = parameterCount;
  records = firstRecord;
  scratch = room;
  loss = lossCode;
  delta = lossDelta;
  hasSparse = sparseColumns > 0;
}

function recordOf(order: usize, row: usize): usize {
  return records + address(order, <i32>row) * (DENSE + address(inputs, ROW_BYTES));
}

/** Starts each row from the biases and its sparse entries' weights or, going back, adds to those weights' sums. */
function addSparse(order: usize, rows: usize, isBack: bool): void {
  const width = address(inputs + NEXT, ROW_BYTES);
  const first = address(inputs + NEXT, WEIGHTS) + (1 + (address(inputs, ROW_BYTES) >> 2)) * width;
  for (let row: usize = 0; row < rows; row++) {
    const record = recordOf(order, row);
    const own = address(inputs + NEXT, isBack ? SLOPES : VALUES) + row * width;
    if (!isBack) copyRow(own, address(inputs + NEXT, WEIGHTS), width);
    for (let entry = load<usize>(record, FIRST_ENTRY); entry < load<usize>(record, END_ENTRY); entry += 8) {
      const weights = first + load<usize>(entry) * width;
      addRow(isBack ? wordAt(weights, size) : own, isBack ? own : weights, load<f32>(entry, 4), width);
    }
  }
}

function copyRow(into: usize, from: usize, width: usize): void {
  for (let byte: usize = 0; byte < width; byte += 16) v128.store(into + byte, v128.load(from + byte));
}

function forward(order: usize, rows: usize): void {
  const denseWidth = address(inputs, ROW_BYTES);
  const dense = address(inputs, VALUES);
  for (let row: usize = 0; row < rows; row++) {
    copyRow(dense + row * denseWidth, inline.always(recordOf(order, row)) + DENSE, denseWidth);
  }
  if (hasSparse) addSparse(order, rows, false);
  for (let before = inputs; before < outputs; before += NEXT) {
    const layer = before + NEXT;
    const width = address(layer, ROW_BYTES);
    const values = address(layer, VALUES);
    const biases = address(layer, WEIGHTS);
    const isBegun = hasSparse && before === inputs;
    multiply(
      values,
      isBegun ? values : biases,
      isBegun ? width : 0,
      address(before, VALUES),
      address(before, ROW_BYTES),
      4,
      biases + width,
      rows,
      address(before, UNITS),
      width,
      layer === outputs ? -Infinity : 0,
    );
  }
}

function pairAt(one: usize, other: usize): v128 {
  return v128.load64_lane(other, v128.load64_zero(one), 1);
}

/** The weighted sum of the rows' losses, each at most `cap`. It leaves their slopes in the last layer. */
function scoreRows(order: usize, rows: usize, cap: f64): f64 {
  const count = <i32>address(outputs, UNITS);
  const width = address(outputs, ROW_BYTES);
  const values = address(outputs, VALUES);
  const toSlopes = address(outputs, SLOPES) - values;
  let sum = both(0);
  for (let row: usize = 0; row < rows; row += 2) {
    // An odd row at the end is paired with a copy of itself that has no weight.
    const step: usize = row + 1 < rows ? 1 : 0;
    const one = inline.always(recordOf(order, row));
    const other = inline.always(recordOf(order, row + step));
    const weights = f64x2.mul(pairAt(one + WEIGHT, other + WEIGHT), f64x2(1, <f64>step));
    for (let output = 0, place = values + row * width; output < count; output++, place += 4) {
      const scores = f64x2.promote_low_f32x4(v128.load32_lane(place + step * width, v128.load32_zero(place), 1));
      v128.store(at(scratch, 8 * output), f64x2.add(scores, pairAt(one + OFFSET, other + OFFSET)));
    }
    const losses = lossOfPair(loss, delta, count, pairAt(one + TARGET, other + TARGET), scratch, 2);
    sum = multiplyAdd(weights, f64x2.pmin(losses, both(cap)), sum);
    for (let output = 0, place = values + toSlopes + row * width; output < count; output++, place += 4) {
      // A slope too small to matter would make subnormal floats, which are slow, and a huge one would overflow.
      const slopes = clamp(f64x2.mul(weights, v128.load(at(scratch, 8 * output + 2))), both(-1e20), both(1e20));
      const singles = f32x4.demote_f64x2_zero(v128.and(slopes, f64x2.gt(f64x2.abs(slopes), both(1e-20))));
      v128.store32_lane(place, singles, 0);
      v128.store32_lane(place + width, singles, 1);
    }
  }
  return total(sum);
}

function backward(order: usize, rows: usize): void {
  for (let layer = outputs; layer > inputs; layer -= NEXT) {
    const before = layer - NEXT;
    const width = address(layer, ROW_BYTES);
    const beforeWidth = address(before, ROW_BYTES);
    const slopes = address(layer, SLOPES);
    const weights = address(layer, WEIGHTS) + width;
    const sums = wordAt(weights, size);
    const values = address(layer, VALUES);
    const floor = f32x4.splat(layer === outputs ? -Infinity : 0);
    for (let column: usize = 0; column < width; column += 16) {
      let sum = v128.load(sums - width + column);
      for (let byte = column; byte < rows * width; byte += width) {
        const slope = v128.and(v128.load(slopes + byte), f32x4.gt(v128.load(values + byte), floor));
        v128.store(slopes + byte, slope);
        sum = f32x4.add(sum, slope);
      }
      v128.store(sums - width + column, sum);
    }
    const beforeUnits = address(before, UNITS);
    multiply(sums, sums, width, address(before, VALUES), 4, beforeWidth, slopes, beforeUnits, rows, width, -Infinity);
    if (before === inputs) break;
    // The transpose of the weights follows a row of zeros.
    const units = address(layer, UNITS);
    for (let into = scratch, from = weights; into < scratch + beforeWidth; into += 4, from += width) {
      store<f32>(into, 0);
      for (let unit: usize = 0; unit < units; unit++)
        store<i32>(into + (unit + 1) * beforeWidth, word(from, <i32>unit));
    }
    multiply(
      address(before, SLOPES),
      scratch,
      0,
      slopes,
      width,
      4,
      scratch + beforeWidth,
      rows,
      units,
      beforeWidth,
      -Infinity,
    );
  }
  if (hasSparse) addSparse(order, rows, true);
}

/** The weighted sum of the losses of the rows that `order` lists. With `isLearning` it adds to the sums of slopes. */
export function propagate(order: usize, count: usize, isLearning: bool, cap: f64): f64 {
  let sum: f64 = 0;
  for (let first: usize = 0; first < count; first += CHUNK) {
    const rows = count - first < <usize>CHUNK ? count - first : <usize>CHUNK;
    forward(order + 4 * first, rows);
    sum += scoreRows(order + 4 * first, rows, cap);
    if (isLearning) backward(order + 4 * first, rows);
  }
  return sum;
}

function list(index: i32): usize {
  return at(lists, index * size);
}

/**
 * A step of Adam on `scale` times the sums of slopes, which it clears. The point is then multiplied by `kept`, and the
 * average moves `share` of the way to it.
 */
export function update(scale: f64, step: f64, share: f64, kept: f64): void {
  const point = list(POINT);
  const gradient = list(GRADIENT);
  const ridges = list(RIDGES);
  const average = list(AVERAGE);
  const singles = list(SINGLES);
  const sums = wordAt(singles, size);
  const end = at(0, size);
  for (let byte: usize = 0; byte < end; byte += 16) {
    // The constant keeps the running mean of a unit that never fires from decaying into subnormal numbers.
    const penalty = multiplyAdd(v128.load(ridges + byte), v128.load(point + byte), both(1e-30));
    const slopes = f64x2.promote_low_f32x4(v128.load64_zero(sums + (byte >> 1)));
    v128.store(gradient + byte, multiplyAdd(slopes, both(scale), penalty));
    store<i64>(sums + (byte >> 1), 0);
  }
  adamStep(point, gradient, list(MEANS), list(SQUARES), list(RATES), 0, size, step);
  for (let byte: usize = 0; byte < end; byte += 16) {
    const moved = f64x2.mul(v128.load(point + byte), both(kept));
    v128.store(point + byte, moved);
    const before = v128.load(average + byte);
    v128.store(average + byte, multiplyAdd(f64x2.sub(moved, before), both(share), before));
    v128.store64_lane(singles + (byte >> 1), f32x4.demote_f64x2_zero(moved), 0);
  }
}
