// Newton's method with a line search. Under a lasso each step is found by coordinate descent (proximal Newton).
import { factoriseFloored, solve, type Triangle } from "../algebra/cholesky.ts";
import { dot, plus, times } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { losses } from "../objective/losses.ts";
import { type Evaluation, steepestSlope } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { lassoStep } from "./coordinate.ts";
import { lineSearch } from "./line-search.ts";
import type { Stepper } from "./loop.ts";
import { Secants } from "./secants.ts";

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
  const secants = new Secants();
  let caution = 0;
  let lastDistance = Infinity;
  let staleFor = 1;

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
    const isStraight = isPiecewise && from.sums?.curvatureTotal === 0;
    if (isStraight) caution ||= 1;
    const guess = damped(curvature, from);
    if (from.curvature) secants.clear();
    const direction = secants.isEmpty
      ? newtonStep(from, guess, lasso)
      : secants.direction(from.gradient, (rest) => solve(factorOf(guess), rest));
    let withCurvature = true;
    if (thrift) {
      const distance = thrift.distance(direction, from);
      const easing =
        from.curvature || lastDistance === Infinity ? 0.1 : Math.min(Math.max(distance / lastDistance, 0.02), 0.9);
      const passesLeft = Math.log(distance) / -Math.log(easing);
      // A curvature that is summed too early has to be summed again, so the dearer it is, the surer the end must be.
      const isLast = distance * Math.min(1, easing * Math.max(1, problem.curvatureCost / 4)) <= 1;
      const isSlow = easing > 0.15 && Math.min(passesLeft, 4 * staleFor) > 2 * problem.curvatureCost + 3;
      withCurvature = isLast || isSlow;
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
    else if (found.length === 1) caution = caution > 1e-4 || isStraight ? caution / 8 : 0;
    estimate = withCurvature ? undefined : curvature;
    staleFor = withCurvature ? 0 : staleFor + 1;
    if (!lasso) secants.add(from, found.reached, false);
    return found.reached;
  };
}
