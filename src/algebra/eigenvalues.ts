import { dot, dotFrom, zeros } from "../base/vector.ts";
import { multiplyLower, multiplyUpper, solveLower, solveUpper, type Triangle } from "./cholesky.ts";

const mostSteps = 96;

/**
 * The largest eigenvalue of a symmetric tridiagonal matrix, by Laguerre's method, which falls to it from above without
 * overshooting. `bands` holds each diagonal entry, then the entry that links it to the next.
 */
function largestOfTridiagonal(bands: Float64Array, size: number): number {
  let x = 0;
  for (let row = 0; row < size; row++) {
    x = Math.max(x, bands[2 * row] + (row > 0 ? bands[2 * row - 1] : 0) + (row < size - 1 ? bands[2 * row + 1] : 0));
  }
  const unit = 1 / x;
  let scaled = 1;
  for (let round = 0; round < 100; round++) {
    // The determinant of x - T is the product of the pivots. These sum its logarithm's first two derivatives.
    let slope = 0;
    let bend = 0;
    for (let row = 0, inverse = 0, first = 0, second = 0; row < size; row++) {
      const link = row > 0 ? (bands[2 * row - 1] * unit) ** 2 * inverse : 0;
      const pivot = scaled - bands[2 * row] * unit - link;
      if (!(pivot > 0)) return scaled * x;
      inverse = 1 / pivot;
      second = link * (second - 2 * first * first) * inverse;
      first = (1 + link * first) * inverse;
      slope += first;
      bend += first * first - second;
    }
    const step = size / (slope + Math.sqrt(Math.max(0, (size - 1) * (size * bend - slope * slope))));
    scaled -= step;
    if (step < 1e-15) break;
  }
  return scaled * x;
}

/** The largest eigenvalue of a positive symmetric map, which `apply` performs in place (Lanczos 1950). */
function largestEigenvalue(size: number, apply: (vector: Float64Array) => void): number {
  const steps = Math.min(size, mostSteps);
  const basis = zeros(steps * size);
  const bands = zeros(2 * steps);
  const next = zeros(size);
  // Any start will do, so long as no eigenvector of a patterned matrix is square to it.
  for (let index = 0; index < size; index++) next[index] = 0.5 + ((index * 0.7548776662466927) % 1);
  let length = Math.sqrt(dot(next, next));
  let estimate = 0;
  for (let step = 0; ; step++) {
    for (let index = 0; index < size; index++) basis[step * size + index] = next[index] /= length;
    apply(next);
    let widest = 0;
    for (let earlier = step; earlier >= 0; earlier--) {
      const share = dotFrom(basis, earlier * size, next, 0, size);
      if (earlier === step) bands[2 * step] = share;
      for (let index = 0; index < size; index++) next[index] -= share * basis[earlier * size + index];
    }
    for (let index = 0; index < size; index++) widest = Math.max(widest, Math.abs(next[index]));
    let squares = 0;
    for (let index = 0; index < size; index++) squares += (next[index] / widest) ** 2;
    length = widest * Math.sqrt(squares);
    bands[2 * step + 1] = length;
    const isSpent = step === steps - 1 || !(length > 1e-8 * Math.max(bands[0], bands[2 * step]));
    if (!isSpent && step % 8 !== 7) continue;
    const previous = estimate;
    estimate = largestOfTridiagonal(bands, step + 1);
    if (isSpent || estimate - previous < 1e-13 * estimate) return estimate;
  }
}

/** The largest eigenvalue of L L'. */
export function steepestCurvature(factor: Triangle): number {
  return largestEigenvalue(factor.size, (vector) => multiplyLower(factor, multiplyUpper(factor, vector)));
}

/** The smallest eigenvalue of L L', found from the inverse so that it keeps its digits however small it is. */
export function flattestCurvature(factor: Triangle): number {
  return 1 / largestEigenvalue(factor.size, (vector) => solveUpper(factor, solveLower(factor, vector)));
}
