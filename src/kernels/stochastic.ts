// Stochastic descent through a block, in a random order. With an anchor, a row contributes the change in its gradient
// since the anchor, and the drift is the whole gradient there (SVRG, Johnson and Zhang 2013): noise then fades as the
// descent settles, at a constant rate.
import { firstEntry, isResidual, offsetOf, roomOf, scaleRow, scoresOf, targetOf, weightOf } from "./chunk";
import {
  ANCHOR_LIST,
  BATCH_FILL,
  BATCH_SIZE,
  DELTA,
  DESCENT,
  DESCENT_HEADER,
  DRIFT_LIST,
  INDICES,
  IS_ADAM,
  IS_ANCHORED,
  IS_LAST,
  IS_PENALISED,
  IS_SUMMED,
  LASSO_LIST,
  LOSS,
  MEAN_LIST,
  OFFSETS,
  OUTPUT_LISTS,
  OUTPUTS,
  PENDING_LIST,
  POINT_LIST,
  RATE_LIST,
  RIDGE_LIST,
  ROW_COUNT,
  SCALE,
  SEED,
  SPARSE_COLUMNS,
  SQUARE_LIST,
  STEP_COUNT,
  STRIDE,
  VALUES,
  WEIGHT_SCALE,
  WIDTH,
} from "./layout";
import { lossOfPair } from "./losses";
import { both, first, multiplyAdd, total } from "./math";
import { add, addPair, address, at, clear, get, getPair, set, setPair, setWord, word, wordAt } from "./memory";
import { shuffle } from "./random";
import { sparseAdd } from "./scores";
import { adamStep, power, shrink } from "./updates";

/** A parameter's entry in one of the descent's lists, which are `gap` bytes apart. */
function listed(parameter: usize, gap: usize, list: i32): usize {
  return parameter + gap * <usize>(list - POINT_LIST);
}

/** One plain step on `count` parameters, along factor * direction + share * (drift + penalty). */
function plainStep(
  point: usize,
  gap: usize,
  direction: usize,
  factor: f64,
  share: f64,
  count: i32,
  isPenalised: bool,
): void {
  const rates = listed(point, gap, RATE_LIST);
  const drifts = listed(point, gap, DRIFT_LIST);
  for (let byte: usize = 0; byte < at(0, count); byte += 16) {
    const before = v128.load(point + byte);
    const rate = v128.load(rates + byte);
    const slope = multiplyAdd(both(factor), v128.load(direction + byte), v128.load(drifts + byte));
    if (isPenalised) {
      const ridge = f64x2.mul(both(share), v128.load(listed(point, gap, RIDGE_LIST) + byte));
      const lasso = f64x2.mul(both(share), v128.load(listed(point, gap, LASSO_LIST) + byte));
      v128.store(
        point + byte,
        shrink(f64x2.sub(before, f64x2.mul(rate, multiplyAdd(ridge, before, slope))), f64x2.mul(rate, lasso)),
      );
    } else {
      v128.store(point + byte, f64x2.sub(before, f64x2.mul(rate, slope)));
    }
  }
}

/** Gives a sparse parameter, all at once, the drift and penalty of the steps since it was last touched. */
function catchUp(parameter: usize, gap: usize, step: f64, push: f64): void {
  const missed = step - load<f64>(listed(parameter, gap, PENDING_LIST));
  const rate = load<f64>(listed(parameter, gap, RATE_LIST));
  const decay = rate * load<f64>(listed(parameter, gap, RIDGE_LIST));
  const kept = decay === 0 ? 1 : power(1 - decay, missed);
  const reach = rate * (decay * missed < 1e-8 ? missed : (1 - kept) / decay);
  const moved = load<f64>(parameter) * kept - reach * load<f64>(listed(parameter, gap, DRIFT_LIST)) - rate * push;
  store<f64>(parameter, first(shrink(both(moved), both(reach * load<f64>(listed(parameter, gap, LASSO_LIST))))));
  store<f64>(listed(parameter, gap, PENDING_LIST), step);
}

/** Takes the step that the batch has gathered. */
function finishBatch(descent: usize, gap: usize): void {
  const point = at(descent, DESCENT_HEADER);
  const gradient = listed(point, gap, PENDING_LIST);
  const count = <i32>(gap >> 3);
  const fill = get(descent, BATCH_FILL);
  const share = get(descent, IS_SUMMED) ? fill : 1;
  add(descent, STEP_COUNT, 1);
  if (get(descent, IS_ADAM)) {
    for (let index = 0; index < count; index += 2) {
      const ridge = f64x2.mul(getPair(listed(point, gap, RIDGE_LIST), index), getPair(point, index));
      const rest = multiplyAdd(both(share), ridge, getPair(listed(point, gap, DRIFT_LIST), index));
      setPair(gradient, index, multiplyAdd(both(share / fill), getPair(gradient, index), rest));
    }
    const means = listed(point, gap, MEAN_LIST);
    const squares = listed(point, gap, SQUARE_LIST);
    const lasso = listed(point, gap, LASSO_LIST);
    adamStep(point, gradient, means, squares, listed(point, gap, RATE_LIST), lasso, count, get(descent, STEP_COUNT));
  } else {
    plainStep(point, gap, gradient, share / fill, share, count, true);
  }
  clear(gradient, count);
  set(descent, BATCH_FILL, 0);
}

/** Leaves a row's scores at the point and at the anchor as a pair. Returns how far a step of 1 along it moves them. */
function scoreRow(task: usize, u: usize, point: usize, gap: usize, scores: usize): f64 {
  const anchor = listed(point, gap, ANCHOR_LIST);
  const rates = listed(point, gap, RATE_LIST);
  let now = both(0);
  let then = both(0);
  let reach = both(0);
  for (let byte: usize = 0, end = at(0, word(task, WIDTH)); byte < end; byte += 32) {
    const left = v128.load(u + byte);
    const right = v128.load(u + byte, 16);
    now = f64x2.add(now, multiplyAdd(left, v128.load(point + byte), f64x2.mul(right, v128.load(point + byte, 16))));
    then = f64x2.add(then, multiplyAdd(left, v128.load(anchor + byte), f64x2.mul(right, v128.load(anchor + byte, 16))));
    const leftReach = f64x2.mul(f64x2.mul(left, left), v128.load(rates + byte));
    reach = f64x2.add(reach, multiplyAdd(f64x2.mul(right, right), v128.load(rates + byte, 16), leftReach));
  }
  v128.store(scores, f64x2(total(now), total(then)));
  return total(reach);
}

/** Adds the sparse entries `start` up to `end` to what `scoreRow` found. */
function scoreEntries(task: usize, start: i32, end: i32, point: usize, gap: usize, scores: usize, step: f64): f64 {
  let sums = v128.load(scores);
  let reach: f64 = 0;
  for (let entry = start; entry < end; entry++) {
    const parameter = at(point, word(task, WIDTH) + word(address(task, INDICES), entry));
    const u = get(address(task, VALUES), entry);
    if (step >= 0) catchUp(parameter, gap, step, 0);
    sums = multiplyAdd(both(u), f64x2(load<f64>(parameter), load<f64>(listed(parameter, gap, ANCHOR_LIST))), sums);
    reach += u * u * load<f64>(listed(parameter, gap, RATE_LIST));
  }
  v128.store(scores, sums);
  return reach;
}

export function stochastic(task: usize): void {
  const descent = address(task, DESCENT);
  const outputs = word(task, OUTPUTS);
  const width = word(task, WIDTH);
  const stride = word(task, STRIDE);
  const rowCount = word(task, ROW_COUNT);
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const hasEntries = word(task, SPARSE_COLUMNS) > 0;
  const points = at(descent, DESCENT_HEADER);
  const gap = at(0, outputs * stride);
  const batchSize = get(descent, BATCH_SIZE);
  const isSingle = batchSize === 1 && !get(descent, IS_ADAM);
  const isAnchored = get(descent, IS_ANCHORED) !== 0;
  const isPenalised = get(descent, IS_PENALISED) !== 0;
  const scores = scoresOf(task, 0);
  const loss = word(task, LOSS);
  const delta = load<f64>(wordAt(task, DELTA));
  const scaled = roomOf(task);
  const order = at(scaled, rowCount * width);
  // Reading the block in order brings it into this core's cache far sooner than reading it shuffled would.
  for (let row = 0; row < rowCount; row++) {
    setWord(order, row, row);
    setPair(scaled, (row + 1) * width - 2, both(0));
    setPair(scaled, (row + 1) * width - 4, both(0));
    scaleRow(task, row, at(scaled, row * width));
  }
  shuffle(order, rowCount, <u64>word(task, SEED));
  for (let entry = 0, end = hasEntries ? firstEntry(task, rowCount) : 0; entry < end; entry++) {
    set(values, entry, get(values, entry) * get(address(task, SCALE), width + word(indices, entry)));
  }

  for (let place = 0; place < rowCount; place++) {
    const row = word(order, place);
    const weight = inline.always(weightOf(task, row)) * get(descent, WEIGHT_SCALE);
    if (weight === 0) continue;
    const start = hasEntries ? firstEntry(task, row) : 0;
    const end = hasEntries ? firstEntry(task, row + 1) : 0;
    const step = get(descent, STEP_COUNT);
    const u = at(scaled, row * width);
    let reach: f64 = 0;
    for (let output = 0; output < outputs; output++) {
      const point = at(points, output * stride);
      const own = at(scores, 2 * OUTPUT_LISTS * output);
      reach = inline.always(scoreRow(task, u, point, gap, own));
      if (start < end) reach += scoreEntries(task, start, end, point, gap, own, isSingle ? step : -1);
      if (address(task, OFFSETS) && !isResidual(task)) addPair(own, 0, both(offsetOf(task, row)));
    }
    const target = both(inline.always(targetOf(task, row)));
    lossOfPair(loss, delta, outputs, target, scores, 2);
    // A far-out row may take its scores back to the anchor's and no further, which keeps any rate stable for it.
    let moved: f64 = 0;
    let pushed: f64 = 0;
    for (let output = 0; isAnchored && output < outputs; output++) {
      const own = at(scores, 2 * OUTPUT_LISTS * output);
      set(own, 2, get(own, 2) - get(own, 3));
      moved += abs(get(own, 0) - get(own, 1));
      pushed += abs(get(own, 2)) * weight * reach;
    }
    const damped =
      pushed > moved * batchSize && !get(descent, IS_ADAM) ? (weight * moved * batchSize) / pushed : weight;
    for (let output = 0; output < outputs; output++) {
      const point = at(points, output * stride);
      const factor = damped * get(scores, 2 * OUTPUT_LISTS * output + 2);
      if (isSingle) {
        plainStep(point, gap, u, factor, 1, width, isPenalised);
        for (let entry = start; entry < end; entry++) {
          catchUp(at(point, width + word(indices, entry)), gap, step + 1, factor * get(values, entry));
        }
      } else {
        const gradient = listed(point, gap, PENDING_LIST);
        for (let index = 0; index < width; index += 2)
          addPair(gradient, index, f64x2.mul(both(factor), getPair(u, index)));
        sparseAdd(indices, values, start, end, factor, at(gradient, width));
      }
    }
    add(descent, isSingle ? STEP_COUNT : BATCH_FILL, 1);
    if (get(descent, BATCH_FILL) === batchSize) finishBatch(descent, gap);
  }

  if (!word(task, IS_LAST)) return;
  if (get(descent, BATCH_FILL) > 0) finishBatch(descent, gap);
  for (let output = 0; isSingle && output < outputs; output++) {
    for (let column = width; column < stride; column++) {
      catchUp(at(points, output * stride + column), gap, get(descent, STEP_COUNT), 0);
    }
  }
}
