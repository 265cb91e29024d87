// The two products of a chunk with a vector. Both work on x - shift, and leave scaling to the caller.
import { denseRow, firstEntry, isResidual, offsetOf, rowAt, scoresOf } from "./chunk";
import { DENSE_COLUMNS, INDICES, OUTPUTS, PARAMETERS, SHIFT, SPARSE_COLUMNS, STRIDE, VALUES, WIDTH } from "./layout";
import { both, multiplyAdd, total } from "./math";
import { add, addPair, address, at, get, getPair, setPair, word } from "./memory";

/** The sums of the two halves of `a` and of `b`, as one pair. */
function totals(a: v128, b: v128): v128 {
  return f64x2.add(v128.shuffle<f64>(a, b, 0, 2), v128.shuffle<f64>(a, b, 1, 3));
}

/** The scores of four rows at a time, which share each load of the shifts and the slopes. */
function denseScores(task: usize, count: i32, slopes: usize, scores: usize): void {
  const columns = word(task, DENSE_COLUMNS);
  const shifts = address(task, SHIFT);
  const whole = at(0, columns & ~1);
  const intercept = both(get(slopes, columns));
  for (let place = 0; place < count; place += 4) {
    const x0 = denseRow(task, rowAt(task, place));
    const x1 = denseRow(task, rowAt(task, place + 1));
    const x2 = denseRow(task, rowAt(task, place + 2));
    const x3 = denseRow(task, rowAt(task, place + 3));
    let z0 = both(0);
    let z1 = both(0);
    let z2 = both(0);
    let z3 = both(0);
    if (columns & 1) {
      const shift = v128.load64_zero(shifts + whole);
      const slope = v128.load64_zero(slopes + whole);
      z0 = f64x2.mul(f64x2.sub(v128.load64_zero(x0 + whole), shift), slope);
      z1 = f64x2.mul(f64x2.sub(v128.load64_zero(x1 + whole), shift), slope);
      z2 = f64x2.mul(f64x2.sub(v128.load64_zero(x2 + whole), shift), slope);
      z3 = f64x2.mul(f64x2.sub(v128.load64_zero(x3 + whole), shift), slope);
    }
    for (let byte: usize = 0; byte < whole; byte += 16) {
      const shift = v128.load(shifts + byte);
      const slope = v128.load(slopes + byte);
      z0 = multiplyAdd(f64x2.sub(v128.load(x0 + byte), shift), slope, z0);
      z1 = multiplyAdd(f64x2.sub(v128.load(x1 + byte), shift), slope, z1);
      z2 = multiplyAdd(f64x2.sub(v128.load(x2 + byte), shift), slope, z2);
      z3 = multiplyAdd(f64x2.sub(v128.load(x3 + byte), shift), slope, z3);
    }
    setPair(scores, place, f64x2.add(totals(z0, z1), intercept));
    setPair(scores, place + 2, f64x2.add(totals(z2, z3), intercept));
  }
}

/** The dot product of the sparse entries `start` up to `end` with a vector. */
export function sparseDot(indices: usize, values: usize, start: i32, end: i32, vector: usize): f64 {
  let sum = both(0);
  let entry = start;
  for (; entry + 1 < end; entry += 2) {
    const pair = v128.load64_lane(
      at(vector, word(indices, entry + 1)),
      v128.load64_zero(at(vector, word(indices, entry))),
      1,
    );
    sum = multiplyAdd(getPair(values, entry), pair, sum);
  }
  return entry < end ? total(sum) + get(values, entry) * get(vector, word(indices, entry)) : total(sum);
}

/** Adds `factor` times the sparse entries `start` up to `end` to a vector. */
export function sparseAdd(indices: usize, values: usize, start: i32, end: i32, factor: f64, vector: usize): void {
  for (let entry = start; entry < end; entry++) add(vector, word(indices, entry), factor * get(values, entry));
}

/** Fills each output's list of scores for the chunk. */
export function scoreChunk(task: usize, count: i32): void {
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  for (let output = 0; output < word(task, OUTPUTS); output++) {
    const slopes = at(address(task, PARAMETERS), output * word(task, STRIDE));
    const scores = scoresOf(task, output);
    denseScores(task, count, slopes, scores);
    if (word(task, SPARSE_COLUMNS) > 0) {
      const sparse = at(slopes, word(task, WIDTH));
      for (let place = 0; place < count; place++) {
        const row = rowAt(task, place);
        add(scores, place, sparseDot(indices, values, firstEntry(task, row), firstEntry(task, row + 1), sparse));
      }
    }
    if (isResidual(task)) continue;
    for (let place = 0; place < count; place++) add(scores, place, offsetOf(task, rowAt(task, place)));
  }
}

/** Adds factor * (x - shift) to a vector of sums, for each row of the chunk and its entry in `factors`. */
export function addScaledRows(task: usize, count: i32, factors: usize, sums: usize): void {
  const columns = word(task, DENSE_COLUMNS);
  const shifts = address(task, SHIFT);
  let constant = both(0);
  for (let place = 0; place < count; place += 4) {
    const x0 = denseRow(task, rowAt(task, place));
    const x1 = denseRow(task, rowAt(task, place + 1));
    const x2 = denseRow(task, rowAt(task, place + 2));
    const x3 = denseRow(task, rowAt(task, place + 3));
    const f0 = v128.load64_splat(at(factors, place));
    const f1 = v128.load64_splat(at(factors, place), 8);
    const f2 = v128.load64_splat(at(factors, place), 16);
    const f3 = v128.load64_splat(at(factors, place), 24);
    constant = f64x2.add(constant, f64x2.add(getPair(factors, place), getPair(factors, place + 2)));
    for (let byte: usize = 0, end = at(0, columns); byte < end; byte += 16) {
      const shift = v128.load(shifts + byte);
      const near = multiplyAdd(
        f64x2.sub(v128.load(x0 + byte), shift),
        f0,
        f64x2.mul(f64x2.sub(v128.load(x1 + byte), shift), f1),
      );
      const far = multiplyAdd(
        f64x2.sub(v128.load(x2 + byte), shift),
        f2,
        f64x2.mul(f64x2.sub(v128.load(x3 + byte), shift), f3),
      );
      addPair(sums + byte, 0, f64x2.add(near, far));
    }
  }
  // An odd number of columns spills into the constant's place, so its sum is kept in the target's.
  add(sums, columns + 1, total(constant));
  store<f64>(at(sums, columns), get(sums, columns + 1));
  if (word(task, SPARSE_COLUMNS) === 0) return;
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const sparse = at(sums, word(task, WIDTH));
  for (let place = 0; place < count; place++) {
    const factor = get(factors, place);
    if (factor === 0) continue;
    const row = rowAt(task, place);
    sparseAdd(indices, values, firstEntry(task, row), firstEntry(task, row + 1), factor, sparse);
  }
}
