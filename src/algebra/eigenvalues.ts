import { dot, dotFrom, zeros } from "../base/vector.ts";
import { multiplyLower, multiplyUpper, solveLower, solveUpper, type Triangle } from "./cholesky.ts";

const mostSteps = 96;

/** Room that every call shares, since a small fit makes four and would spend most of them allocating. */
const bands = /* @__PURE__ */ new Float64Array(2 * mostSteps);
const smallBasis = /* @__PURE__ */ new Float64Array(256);

/**
 * The largest eigenvalue of a symmetric tridiagonal matrix, by Laguerre's method, which falls to it from above without
 * overshooting. `bands` holds each diagonal entry, then the entry that links it to the next.
 */
function largestOfTridiagonal(size: number): number {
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
    if (step < 1e-14) break;
  }
  return scaled * x;
}

/** The largest eigenvalue of L L', or of its inverse (Lanczos 1950). It leaves `steps` rows in the bands, where it is `top`. */
function largestEigenvalue(
  factor: Triangle,
  isInverse: boolean,
  tolerance: number,
): { value: number; steps: number; top: number } {
  const { size } = factor;
  const steps = Math.min(size, mostSteps);
  const basis = steps * size <= smallBasis.length ? smallBasis : zeros(steps * size);
  const next = zeros(size);
  // Any start will do, so long as no eigenvector of a patterned matrix is square to it.
  for (let index = 0, spin = 0.5; index < size; index++, spin += spin > 0.745 ? -0.245122333753307 : 0.754877666246693)
    next[index] = spin;
  let length = Math.sqrt(dot(next, next));
  let unit = 1;
  let estimate = 0;
  for (let step = 0; ; step++) {
    for (let index = 0, shrink = 1 / length; index < size; index++) basis[step * size + index] = next[index] *= shrink;
    if (isInverse) solveUpper(factor, solveLower(factor, next));
    else multiplyLower(factor, multiplyUpper(factor, next));
    // Measuring in units of the first product keeps squares from overflowing.
    if (step === 0) unit = 1 / dotFrom(basis, 0, next, 0, size);
    for (let index = 0; index < size; index++) next[index] *= unit;
    for (let earlier = step; earlier >= 0; earlier--) {
      const share = dotFrom(basis, earlier * size, next, 0, size);
      if (earlier === step) bands[2 * step] = share;
      for (let index = 0; index < size; index++) next[index] -= share * basis[earlier * size + index];
    }
    length = Math.sqrt(dot(next, next));
    bands[2 * step + 1] = length;
    const isSpent = step === steps - 1 || !(length > 1e-8 * Math.max(1, bands[2 * step]));
    if (!isSpent && (step < 7 || step % 4 !== 3)) continue;
    const previous = estimate;
    estimate = largestOfTridiagonal(step + 1);
    if (isSpent || estimate - previous < tolerance * estimate)
      return { value: estimate / unit, steps: step + 1, top: estimate };
  }
}

/** The largest and the smallest eigenvalue of L L'. */
export function extremeCurvatures(factor: Triangle): { steepest: number; flattest: number } {
  const { size } = factor;
  const isSmall = size <= mostSteps;
  const { value: steepest, steps, top } = largestEigenvalue(factor, false, isSmall ? 1e-13 : 1e-8);
  if (steps === size) {
    // The bands then have every eigenvalue, and the smallest is the largest of their mirror image.
    for (let row = 0; row < size; row++) bands[2 * row] = 2 * top - bands[2 * row];
    const share = 2 - largestOfTridiagonal(size) / top;
    if (share > 1e-11) return { steepest, flattest: share * steepest };
  }
  // From the inverse, it keeps its digits however small it is.
  return { steepest, flattest: 1 / largestEigenvalue(factor, true, isSmall ? 1e-10 : 3e-3).value };
}

export function conditionOf(factor: Triangle): number {
  if (factor.size < 2) return 1;
  const { steepest, flattest } = extremeCurvatures(factor);
  return Math.max(1, steepest / flattest);
}
