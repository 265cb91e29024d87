// Sums over the rows that a learner holds. Each column is a list of `length` doubles, an even number.
import { lossOfPair } from "../losses";
import { both, multiplyAdd, total } from "../math";
import { add, addPair, at, getPair, setPair } from "../memory";

/** The weighted sum of the rows' losses. It leaves their derivatives after the scores, as `lossOfPair` does. */
export function lossOfRows(
  loss: i32,
  delta: f64,
  outputs: i32,
  targets: usize,
  weights: usize,
  scores: usize,
  length: i32,
): f64 {
  let sum = both(0);
  for (let row = 0; row < length; row += 2) {
    const value = lossOfPair(loss, delta, outputs, getPair(targets, row), at(scores, row), length);
    sum = multiplyAdd(value, getPair(weights, row), sum);
  }
  return total(sum);
}

/** Adds a multiple of a column to the scores. */
export function addScores(scores: usize, column: usize, coefficient: f64, length: i32): void {
  for (let row = 0; row < length; row += 2) addPair(scores, row, f64x2.mul(both(coefficient), getPair(column, row)));
}

export function weightedSum(column: usize, weights: usize, length: i32): f64 {
  let sum = both(0);
  for (let row = 0; row < length; row += 2) sum = multiplyAdd(getPair(column, row), getPair(weights, row), sum);
  return total(sum);
}

/**
 * Adds the lower triangle of X' diag(weights) X to a square of `width`, a multiple of four, in tiles of two by four.
 * `spare` has room for two columns.
 */
export function addProducts(columns: usize, width: i32, weights: usize, length: i32, spare: usize, sums: usize): void {
  const lower = at(spare, length);
  for (let one = 0; one < width; one += 2) {
    for (let row = 0; row < length; row += 2) {
      const weight = getPair(weights, row);
      setPair(spare, row, f64x2.mul(weight, getPair(columns, one * length + row)));
      setPair(lower, row, f64x2.mul(weight, getPair(columns, (one + 1) * length + row)));
    }
    for (let other = 0; other <= one; other += 4)
      addTile(spare, at(columns, other * length), length, at(sums, one * width + other), width);
  }
}

function addTile(weighted: usize, columns: usize, length: i32, sums: usize, width: i32): void {
  let a0 = both(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  for (let row = 0; row < length; row += 2) {
    const a = getPair(weighted, row);
    const b = getPair(weighted, length + row);
    let column = getPair(columns, row);
    a0 = multiplyAdd(a, column, a0);
    b0 = multiplyAdd(b, column, b0);
    column = getPair(columns, length + row);
    a1 = multiplyAdd(a, column, a1);
    b1 = multiplyAdd(b, column, b1);
    column = getPair(columns, 2 * length + row);
    a2 = multiplyAdd(a, column, a2);
    b2 = multiplyAdd(b, column, b2);
    column = getPair(columns, 3 * length + row);
    a3 = multiplyAdd(a, column, a3);
    b3 = multiplyAdd(b, column, b3);
  }
  addTotals(sums, a0, a1, a2, a3);
  addTotals(at(sums, width), b0, b1, b2, b3);
}

function addTotals(sums: usize, a: v128, b: v128, c: v128, d: v128): void {
  add(sums, 0, total(a));
  add(sums, 1, total(b));
  add(sums, 2, total(c));
  add(sums, 3, total(d));
}
