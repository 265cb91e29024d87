import { dot, zeros } from "../base/vector.ts";
import type { LossSums } from "../compute/requests.ts";
import type { Task } from "../compute/task.ts";

/** What is known of an objective at a point. */
export interface Evaluation {
  point: Float64Array;
  /** With every penalty. */
  value: number;
  /** Of the smooth part, which is all but the lasso. */
  gradient: Float64Array;
  /** The second derivatives, as a full square matrix, if they were asked for or cost nothing. */
  curvature?: Float64Array;
  /** The sums over rows that it came from. */
  sums?: LossSums;
  /** The same place before a change of coordinates. */
  original?: Evaluation;
}

/** A smooth function, plus the sum of lasso[j] * |point[j]|. */
export interface Objective {
  lasso?: Float64Array;
  evaluate(point: Float64Array, withCurvature?: boolean): Task<Evaluation>;
}

/** How much the lasso's part grows from one point to another. Taken term by term, it keeps its digits. */
export function lassoChange(lasso: Float64Array | undefined, from: Float64Array, to: Float64Array): number {
  let change = 0;
  for (let index = 0; lasso && index < lasso.length; index++) {
    change += lasso[index] * (Math.abs(to[index]) - Math.abs(from[index]));
  }
  return change;
}

/** Moves a value toward zero by `threshold`, and stops there. */
export function shrink(value: number, threshold: number): number {
  return Math.abs(value) <= threshold ? 0 : value - Math.sign(value) * threshold;
}

/** The steepest slope, the lasso's included. It is 0 at the minimum and nowhere else. */
export function steepestSlope({ point, gradient }: Evaluation, lasso: Float64Array | undefined): Float64Array {
  if (!lasso) return gradient;
  const slope = zeros(point.length);
  for (let index = 0; index < point.length; index++) {
    const value = point[index];
    slope[index] =
      value === 0 ? shrink(gradient[index], lasso[index]) : gradient[index] + Math.sign(value) * lasso[index];
  }
  return slope;
}

/**
 * How much the objective grew. Near the minimum the difference of two values is only rounding, and there the mean of
 * the two gradients, times the step, still tells.
 */
export function growth(from: Evaluation, to: Evaluation, lasso: Float64Array | undefined): number {
  const difference = to.value - from.value;
  if (!Number.isFinite(difference) || !Number.isFinite(dot(to.gradient, to.gradient))) return Infinity;
  if (Math.abs(difference) > 1e-11 * Math.abs(from.value)) return difference;
  let sum = 0;
  for (let index = 0; index < from.point.length; index++) {
    sum += (from.gradient[index] + to.gradient[index]) * (to.point[index] - from.point[index]);
  }
  return sum / 2 + lassoChange(lasso, from.point, to.point);
}
