import { isFullBuild } from "../base/build.ts";
import { copy, dotFrom, range, zeros } from "../base/vector.ts";
import { ExtendedSum } from "./extended.ts";
import { type FourAtOnce, fourAtOnce, leastForKernels } from "./four-at-once.ts";

/** A lower triangular matrix, row-major, whose rows are `stride` apart. As a factor L, it stands for L L'. */
export interface Triangle {
  size: number;
  stride: number;
  entries: Float64Array;
}

/**
 * Chooses the pivot for a column, from what is left of its diagonal once the columns before it are taken out. 0 leaves
 * the column out. Row `factor.size` of the factor holds the column's own row so far.
 */
export type Pivoting = (left: number, column: number, factor: Triangle, kept: readonly number[]) => number;

export interface Factorisation {
  factor: Triangle;
  /** The columns that the factor covers. */
  kept: number[];
}

/**
 * Solves L x = b in place up to row `end`, where x stands in `b` from `at`, is 0 before `first`, and is known before
 * `known`. Four rows at a time share each read of x.
 */
function substitute(
  { stride, entries }: Triangle,
  b: Float64Array,
  at: number,
  first: number,
  end: number,
  known = first,
): void {
  for (let top = known; top < end; top += 4) {
    const from = top + 4 <= end ? top : first;
    let sum0 = 0;
    let sum1 = 0;
    let sum2 = 0;
    let sum3 = 0;
    for (let column = first, index = top * stride + first; column < from; column++, index++) {
      const x = b[at + column];
      sum0 += entries[index] * x;
      sum1 += entries[index + stride] * x;
      sum2 += entries[index + 2 * stride] * x;
      sum3 += entries[index + 3 * stride] * x;
    }
    for (let row = top; row < top + 4 && row < end; row++) {
      let sum = row === top ? sum0 : row === top + 1 ? sum1 : row === top + 2 ? sum2 : sum3;
      for (let column = from; column < row; column++) sum += entries[row * stride + column] * b[at + column];
      b[at + row] = (b[at + row] - sum) / entries[row * stride + row];
    }
  }
}

/** Takes the columns that are kept so far out of the next four, and returns how many that is. */
function solveAhead(
  { vectors, solve }: FourAtOnce,
  matrix: Float64Array,
  next: readonly number[],
  kept: readonly number[],
): number {
  const width = Math.sqrt(matrix.length);
  for (const [place, column] of next.entries()) {
    const own = (place * vectors.length) / 4;
    for (let row = 0; row < kept.length; row++) vectors[own + row] = matrix[column * width + kept[row]];
  }
  solve(0, kept.length);
  return kept.length;
}

/** Cholesky's method, a row at a time, on some columns of a full square matrix. */
export function factorise(matrix: Float64Array, columns: readonly number[], pivoting: Pivoting): Factorisation {
  const width = Math.sqrt(matrix.length);
  const stride = columns.length;
  const quick = isFullBuild && stride >= leastForKernels ? fourAtOnce(stride) : undefined;
  const entries = quick?.entries ?? zeros(stride * stride);
  const factor = { size: 0, stride, entries };
  const kept: number[] = [];
  for (let place = 0, known = 0; place < stride; place++) {
    const column = columns[place];
    const own = kept.length * stride;
    if (quick) {
      if (place % 4 === 0) known = solveAhead(quick, matrix, columns.slice(place, place + 4), kept);
      entries.set(quick.vectors.subarray((place % 4) * stride, (place % 4) * stride + known), own);
    }
    for (let row = known; row < kept.length; row++) entries[own + row] = matrix[column * width + kept[row]];
    substitute(factor, entries, own, 0, kept.length, known);
    const left = matrix[column * width + column] - dotFrom(entries, own, entries, own, kept.length);
    const pivot = pivoting(left, column, factor, kept);
    if (!(pivot > 0)) continue;
    entries[own + kept.length] = Math.sqrt(pivot);
    factor.size = kept.push(column);
  }
  if (quick) factor.entries = entries.slice();
  return { factor, kept };
}

/** `factorise` to about 32 digits. Rounded to doubles, the factor is then as good as one from QR or better. */
export function factoriseExtended(
  matrix: Float64Array,
  remainders: Float64Array,
  columns: readonly number[],
  pivoting: Pivoting,
): Factorisation {
  const width = Math.sqrt(matrix.length);
  const stride = columns.length;
  const entries = zeros(stride * stride);
  const rests = zeros(stride * stride);
  const factor = { size: 0, stride, entries };
  const kept: number[] = [];
  function reduced(index: number, own: number, other: number, count: number): ExtendedSum {
    const sum = new ExtendedSum().add(matrix[index]).add(remainders[index]);
    for (let k = 0; k < count; k++)
      sum.addProduct(-entries[own + k], -rests[own + k], entries[other + k], rests[other + k]);
    return sum;
  }
  function store(index: number, value: number, correction: number): void {
    const sum = new ExtendedSum(value).add(correction);
    entries[index] = sum.value;
    rests[index] = sum.remainder;
  }
  for (const column of columns) {
    const own = kept.length * stride;
    for (let row = 0; row < kept.length; row++) {
      const left = reduced(column * width + kept[row], own, row * stride, row);
      const diagonal = row * stride + row;
      const quotient = left.value / entries[diagonal];
      store(
        own + row,
        quotient,
        left.addProduct(-quotient, 0, entries[diagonal], rests[diagonal]).value / entries[diagonal],
      );
    }
    const left = reduced(column * width + column, own, own, kept.length);
    if (!(pivoting(left.value, column, factor, kept) > 0)) continue;
    const root = Math.sqrt(left.value);
    store(own + kept.length, root, left.addProduct(-root, 0, root, 0).value / (2 * root));
    factor.size = kept.push(column);
  }
  return { factor, kept };
}

/** The factor of a matrix that may be singular. A column with at most `least` of its diagonal left is given `floor` of it. */
export function factoriseFloored(
  matrix: Float64Array,
  columns: readonly number[] = range(Math.sqrt(matrix.length)),
  floor = 1e-8,
  least = 1e-15,
): Triangle {
  const width = Math.sqrt(matrix.length);
  let steepest = 1e-290;
  for (const column of columns) steepest = Math.max(steepest, matrix[column * width + column]);
  return factorise(matrix, columns, (left, column) => {
    const diagonal = matrix[column * width + column];
    return left > least * diagonal ? left : floor * (diagonal > 0 ? diagonal : Math.min(steepest, 1));
  }).factor;
}

/** Solves L x = b in place. */
export function solveLower(factor: Triangle, b: Float64Array): Float64Array {
  substitute(factor, b, 0, 0, factor.size);
  return b;
}

/** Solves L' x = b in place. */
export function solveUpper({ size, stride, entries }: Triangle, b: Float64Array): Float64Array {
  for (let row = size - 1; row >= 0; row--) {
    const value = b[row] / entries[row * stride + row];
    b[row] = value;
    for (let column = 0; column < row; column++) b[column] -= value * entries[row * stride + column];
  }
  return b;
}

/** The x for which L L' x = b. */
export function solve(factor: Triangle, b: Float64Array): Float64Array {
  return solveUpper(factor, solveLower(factor, copy(b)));
}

/** Replaces x with L x. */
export function multiplyLower({ size, stride, entries }: Triangle, x: Float64Array): Float64Array {
  for (let row = size - 1; row >= 0; row--) x[row] = dotFrom(entries, row * stride, x, 0, row + 1);
  return x;
}

/** Replaces x with L' x. */
export function multiplyUpper({ size, stride, entries }: Triangle, x: Float64Array): Float64Array {
  for (let row = 0; row < size; row++) {
    const value = x[row];
    for (let column = 0; column < row; column++) x[column] += value * entries[row * stride + column];
    x[row] = value * entries[row * stride + row];
  }
  return x;
}

/** The inverse of L, which is lower triangular too. */
export function invert(factor: Triangle): Triangle {
  const { size, stride } = factor;
  const entries = zeros(size * size);
  const quick = isFullBuild && size >= leastForKernels ? fourAtOnce(stride) : undefined;
  quick?.entries.set(factor.entries);
  const solved = quick?.vectors ?? zeros(stride);
  const step = quick ? 4 : 1;
  for (let first = 0; first < size; first += step) {
    solved.fill(0);
    for (let next = 0; next < step && first + next < size; next++) solved[next * stride + first + next] = 1;
    if (quick) quick.solve(first, size);
    else substitute(factor, solved, 0, first, size);
    for (let row = first; row < size; row++) {
      for (let next = 0; next < step && first + next <= row; next++)
        entries[row * size + first + next] = solved[next * stride + row];
    }
  }
  return { size, stride: size, entries };
}

/** A full square matrix times a vector. */
export function multiply(matrix: Float64Array, x: Float64Array): Float64Array {
  const product = zeros(x.length);
  for (let row = 0; row < x.length; row++) product[row] = dotFrom(matrix, row * x.length, x, 0, x.length);
  return product;
}
