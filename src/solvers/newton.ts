// Newton's method with a line search. Under a lasso each step is found by coordinate descent (proximal Newton).
import { factoriseFloored, multiply, solve, type Triangle } from "../algebra/cholesky.ts";
import { addTo, copy, dot, plus, times, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { losses } from "../objective/losses.ts";
import { type Evaluation, steepestSlope } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { lassoStep } from "./coordinate.ts";
import { lineSearch } from "./line-search.ts";
import type { Stepper } from "./loop.ts";

const factors = new WeakMap<Float64Array, Triangle>();
const steps = new WeakMap<Evaluation, { curvature: Float64Array; step: Float64Array }>();

/** A curvature's factor, found once. One that is known more exactly can be given. */
export function factorOf(curvature: Float64Array, known?: Triangle): Triangle {
  const factor = known ?? factors.get(curvature) ?? factoriseFloored(curvature);
  factors.set(curvature, factor);
  return factor;
}

/** The way to the minimum of the quadratic with this curvature. The method and its judge share the work. */
export function newtonStep(from: Evaluation, curvature: Float64Array, lasso: Float64Array | undefined): Float64Array {
  const known = steps.get(from);
  if (known?.curvature === curvature) return known.step;
  const step = lasso ? lassoStep(from, curvature, lasso) : solve(factorOf(curvature), times(-1, from.gradient));
  steps.set(from, { curvature, step });
  return step;
}

/** The BFGS update: the nearest curvature that agrees with how the gradient changed. */
function updated(curvature: Float64Array, from: Evaluation, to: Evaluation): Float64Array {
  const step = plus(to.point, -1, from.point);
  const change = plus(to.gradient, -1, from.gradient);
  const foreseen = multiply(curvature, step);
  const bend = dot(step, change);
  const foreseenBend = dot(step, foreseen);
  if (!(bend > 1e-3 * foreseenBend && foreseenBend > 0)) return curvature;
  const size = step.length;
  const result = copy(curvature);
  for (let row = 0; row < size; row++) {
    addTo(
      addTo(result.subarray(row * size, (row + 1) * size), change[row] / bend, change),
      -foreseen[row] / foreseenBend,
      foreseen,
    );
  }
  return result;
}

export interface Thrift {
  /** A curvature to start with. */
  curvature?: Float64Array;
  /** How far from done a step of this size shows a point to be. 1 is just done. */
  distance(step: Float64Array, from: Evaluation): number;
}

/**
 * @param thrift Given, the curvature is summed afresh only where that saves passes, or the next point should be the
 * last. In between it is corrected from the gradients.
 */
export function newton(problem: Problem, thrift?: Thrift): Stepper {
  const { lasso } = problem;
  const { isPiecewise } = losses[problem.parts.loss];
  let estimate = thrift?.curvature;
  let expected: Float64Array | undefined;
  let caution = 0;
  let lastDistance = Infinity;

  /** Where few rows bend, the curvature foretells little, so some of the expected one is mixed in, less as the slope eases. */
  function damped(curvature: Float64Array, from: Evaluation): Float64Array {
    if (caution === 0) return curvature;
    expected ??= problem.expectedCurvature();
    const slope = steepestSlope(from, lasso);
    return plus(curvature, (caution * Math.sqrt(dot(slope, slope))) / problem.typical.curvature, expected);
  }

  return function* step(current: Evaluation): Task<Evaluation | undefined> {
    const from = current.curvature || estimate ? current : yield* problem.evaluate(current.point, true);
    const curvature = from.curvature ?? (estimate as Float64Array);
    if (isPiecewise && from.sums?.curvatureTotal === 0) caution = Math.max(caution, 1);
    const direction = newtonStep(from, damped(curvature, from), lasso);
    let withCurvature = true;
    if (thrift) {
      const distance = thrift.distance(direction, from);
      const easing = Math.min(from.curvature ? 0.1 : lastDistance < Infinity ? distance / lastDistance : 0.1, 0.99);
      const passesLeft = Math.log(distance) / -Math.log(easing);
      withCurvature = passesLeft <= 1 || (easing > 0.15 && passesLeft > 2 * problem.curvatureCost + 3);
      lastDistance = distance;
    }
    const found = yield* lineSearch(problem, from, direction, { withCurvature });
    if (!found) {
      if (from.curvature && caution >= 1) return undefined;
      caution = from.curvature ? 1 : caution;
      estimate = undefined;
      return yield* step(from);
    }
    if (found.length < 0.2) caution = Math.max(4 * caution, 0.01);
    else if (found.length === 1) caution = caution > 1e-4 ? caution / 8 : 0;
    estimate = thrift && !withCurvature ? updated(curvature, from, found.reached) : undefined;
    return found.reached;
  };
}

/** Rows that a sample needs for each parameter, for its curvature to be within about a tenth of the whole's. */
const rowsPerParameter = 500;

/** A start from a fit to a sample of the rows, and the curvature there. There is none if the rows are too few to repay it. */
export function* sampledStart(problem: Problem, start: Float64Array): Task<Evaluation | undefined> {
  const { costs, ridge } = problem.parts;
  const { size, kept } = problem.scaling;
  const wanted = Math.max(rowsPerParameter * Math.min(kept.length, 10 * (costs.entriesPerRow + 1)), 8192);
  const sample = Math.max(Math.min(wanted / costs.rowCount, 1 / 8), 1 / 64);
  const rowCount = sample * costs.rowCount;
  if (costs.isRemote || rowCount < Math.max(2048, 20 * size)) return undefined;
  // A sample may be separable, or miss a rare level. One row's worth of ridge keeps it from running away.
  const pull = zeros(size).fill(problem.typical.curvature / rowCount);
  for (let index = 0; index < size; index++) if (problem.scaling.isIntercept(index)) pull[index] = 0;
  const small = problem.with({ sample, ridge: ridge ? addTo(pull, 1, ridge) : pull });
  const step = newton(small);
  let current = yield* small.evaluate(start, true);
  for (let round = 0; round < 12 && Number.isFinite(current.value); round++) {
    const next = yield* step(current);
    if (!next) break;
    const fall = current.value - next.value;
    current = next;
    if (fall < (10 * size * (current.sums?.slopeSquares ?? 0)) / ((current.sums?.curvatureTotal ?? 1) * rowCount))
      break;
  }
  return Number.isFinite(current.value) ? current : undefined;
}
