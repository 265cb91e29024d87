// Sums to about 32 digits. Each number is a double and a remainder, and the remainders of the sums follow the sums.
import { countRows, denseRow, firstEntry, gather, offsetOf, roomOf, rowAt, weightsOf } from "./chunk";
import {
  CHUNK,
  DENSE_COLUMNS,
  INDICES,
  PARAMETERS,
  REMAINDERS,
  RESIDUAL_ROWS,
  ROW_COUNT,
  SCALE,
  SHIFT,
  SPARSE_COLUMNS,
  STRIDE,
  SUM_COUNT,
  SUMS,
  TARGETS,
  TOTALS,
  VALUE,
  VALUES,
  WIDTH,
} from "./layout";
import { both, first, multiplyAdd } from "./math";
import { address, at, clear, get, getPair, set, setPair, word } from "./memory";

/** What rounding took from sum = a + b. */
function sumError(a: v128, b: v128, sum: v128): v128 {
  const fromB = f64x2.sub(sum, a);
  return f64x2.add(f64x2.sub(a, f64x2.sub(sum, fromB)), f64x2.sub(b, fromB));
}

/** The nearest number of 26 bits, found by rounding the bits themselves. */
function upperHalf(value: v128): v128 {
  return v128.and(i64x2.add(value, i64x2.splat(1 << 26)), i64x2.splat(-1 << 27));
}

/** What product = a * b lacks of (a + aRest) * (b + bRest). */
function productError(a: v128, aRest: v128, b: v128, bRest: v128, product: v128): v128 {
  const aUpper = upperHalf(a);
  const bUpper = upperHalf(b);
  const aLower = f64x2.sub(a, aUpper);
  const bLower = f64x2.sub(b, bUpper);
  const leading = multiplyAdd(
    aLower,
    bUpper,
    multiplyAdd(aUpper, bLower, f64x2.sub(f64x2.mul(aUpper, bUpper), product)),
  );
  return f64x2.add(multiplyAdd(aLower, bLower, leading), multiplyAdd(a, bRest, f64x2.mul(aRest, b)));
}

/** Adds a pair, with its remainders, to the pair at `sums`, whose remainders are `gap` bytes later. */
function addExtended(sums: usize, gap: usize, value: v128, rest: v128): void {
  const before = v128.load(sums);
  const after = f64x2.add(before, value);
  v128.store(sums, after);
  v128.store(
    sums + gap,
    f64x2.add(v128.load(sums + gap), f64x2.add(inline.always(sumError(before, value, after)), rest)),
  );
}

function addProduct(sums: usize, gap: usize, a: v128, aRest: v128, b: v128, bRest: v128): void {
  const product = f64x2.mul(a, b);
  inline.always(addExtended(sums, gap, product, inline.always(productError(a, aRest, b, bRest, product))));
}

/** A value for the first of a pair, which leaves the second as it is when added. */
function alone(value: f64): v128 {
  return f64x2(value, 0);
}

/** Adds one list of `count` sums, with their remainders, to another. */
export function addExtendedSums(total: usize, sums: usize, count: i32): void {
  const half = count >> 1;
  for (let index = 0; index < half; index += 2) {
    addExtended(at(total, index), at(0, half), getPair(sums, index), getPair(sums, half + index));
  }
}

/** Writes a row's dense part, constant and target, shifted and scaled with no loss, then their remainders. */
function scaleExactly(task: usize, row: i32, u: usize): void {
  const columns = word(task, DENSE_COLUMNS);
  const width = word(task, WIDTH);
  const shifts = address(task, SHIFT);
  const scales = address(task, SCALE);
  const x = denseRow(task, row);
  const remainders = address(task, REMAINDERS);
  for (let column = 0; column < columns; column += 2) {
    const value = getPair(x, column);
    const shift = f64x2.neg(getPair(shifts, column));
    let shifted = f64x2.add(value, shift);
    let rest = inline.always(sumError(value, shift, shifted));
    if (remainders) {
      const leading = shifted;
      const trailing = f64x2.add(rest, getPair(remainders, row * columns + column));
      shifted = f64x2.add(leading, trailing);
      rest = inline.always(sumError(leading, trailing, shifted));
    }
    setPair(u, column, f64x2.mul(shifted, getPair(scales, column)));
    setPair(u, width + column, f64x2.mul(rest, getPair(scales, column)));
  }
  const target = both(get(address(task, TARGETS), row));
  const shift = both(-get(shifts, columns + 1));
  const offset = both(-offsetOf(task, row));
  const shifted = f64x2.add(target, shift);
  const less = f64x2.add(shifted, offset);
  const rest = f64x2.add(
    inline.always(sumError(target, shift, shifted)),
    inline.always(sumError(shifted, offset, less)),
  );
  set(u, columns, 1);
  set(u, width + columns, 0);
  set(u, columns + 1, first(less) * get(scales, columns + 1));
  set(u, width + columns + 1, first(rest) * get(scales, columns + 1));
}

/** Adds weight * (value + rest) * u to a vector of sums, as far as the stored column `last`. */
function addRow(task: usize, row: i32, u: usize, weight: f64, value: f64, rest: f64, sums: usize, last: i32): void {
  const width = word(task, WIDTH);
  const gap = at(0, word(task, SUM_COUNT) >> 1);
  const factor = both(weight * value);
  const factorRest = weight === 1 ? both(rest) : productError(both(weight), both(0), both(value), both(rest), factor);
  for (let column = 0, end = min(width, last + 1); column < end; column += 2) {
    inline.always(
      addProduct(at(sums, column), gap, factor, factorRest, getPair(u, column), getPair(u, width + column)),
    );
  }
  if (word(task, SPARSE_COLUMNS) === 0) return;
  for (let entry = firstEntry(task, row); entry < firstEntry(task, row + 1); entry++) {
    const column = entryColumn(task, entry);
    if (column <= last) addProduct(at(sums, column), gap, factor, factorRest, alone(entryValue(task, entry)), both(0));
  }
}

function entryColumn(task: usize, entry: i32): i32 {
  return word(task, WIDTH) + word(address(task, INDICES), entry);
}

function entryValue(task: usize, entry: i32): f64 {
  return get(address(task, VALUES), entry) * get(address(task, SCALE), entryColumn(task, entry));
}

/** Sums: the totals, then the lower triangle of w u u'. */
export function extendedProducts(task: usize): void {
  const u = roomOf(task);
  const width = word(task, WIDTH);
  const stride = word(task, STRIDE);
  const matrix = at(address(task, SUMS), TOTALS);
  clear(u, 2 * width);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    countRows(task, count);
    for (let place = 0; place < count; place++) {
      const row = rowAt(task, place);
      const weight = get(weightsOf(task), place);
      scaleExactly(task, row, u);
      for (let column = 0; column < word(task, DENSE_COLUMNS) + 2; column++) {
        addRow(task, row, u, weight, get(u, column), get(u, width + column), at(matrix, column * stride), column);
      }
      if (word(task, SPARSE_COLUMNS) === 0) continue;
      for (let entry = firstEntry(task, row); entry < firstEntry(task, row + 1); entry++) {
        const column = entryColumn(task, entry);
        addRow(task, row, u, weight, entryValue(task, entry), 0, at(matrix, column * stride), column);
      }
    }
  }
}

/** Leaves r = u . b at `result`, and its remainder after it. The remainders of b follow b. */
function combine(task: usize, row: i32, u: usize, result: usize): void {
  const width = word(task, WIDTH);
  const b = address(task, PARAMETERS);
  const bRest = at(b, word(task, STRIDE));
  let sum = both(0);
  let rest = both(0);
  for (let column = 0; column < width; column += 2) {
    const left = getPair(u, column);
    const right = getPair(b, column);
    const product = f64x2.mul(left, right);
    const error = inline.always(productError(left, getPair(u, width + column), right, getPair(bRest, column), product));
    const before = sum;
    sum = f64x2.add(before, product);
    rest = f64x2.add(rest, f64x2.add(inline.always(sumError(before, product, sum)), error));
  }
  setPair(result, 0, sum);
  setPair(result, 2, rest);
  if (word(task, SPARSE_COLUMNS) > 0) {
    for (let entry = firstEntry(task, row); entry < firstEntry(task, row + 1); entry++) {
      const column = entryColumn(task, entry);
      addProduct(result, 16, alone(entryValue(task, entry)), both(0), both(get(b, column)), both(get(bRest, column)));
    }
  }
  const left = both(get(result, 0));
  const right = both(get(result, 1));
  const leading = f64x2.add(left, right);
  const trailing = f64x2.add(inline.always(sumError(left, right, leading)), both(get(result, 2) + get(result, 3)));
  const rounded = f64x2.add(leading, trailing);
  set(result, 0, first(rounded));
  set(result, 1, first(inline.always(sumError(leading, trailing, rounded))));
}

/** Sums: the totals, with w r^2 as the value, then w r u. */
export function residuals(task: usize): void {
  const width = word(task, WIDTH);
  const room = roomOf(task);
  const length = 2 * width + 4;
  const sums = address(task, SUMS);
  clear(room, RESIDUAL_ROWS * length);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    let squares: f64 = 0;
    // Each stage of a row waits on the one before, so a few rows go through each stage together.
    for (let from = 0; from < count; from += RESIDUAL_ROWS) {
      const end = min(from + RESIDUAL_ROWS, count);
      for (let place = from, u = room; place < end; place++, u = at(u, length)) {
        scaleExactly(task, rowAt(task, place), u);
      }
      for (let place = from, u = room; place < end; place++, u = at(u, length)) {
        combine(task, rowAt(task, place), u, at(u, 2 * width));
      }
      for (let place = from, u = room; place < end; place++, u = at(u, length)) {
        const weight = get(weightsOf(task), place);
        const r = get(u, 2 * width);
        squares += weight * r * r;
        addRow(task, rowAt(task, place), u, weight, r, get(u, 2 * width + 1), at(sums, TOTALS), word(task, STRIDE));
      }
    }
    addExtended(at(sums, VALUE), at(0, word(task, SUM_COUNT) >> 1), alone(squares), both(0));
  }
}
