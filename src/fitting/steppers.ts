// Builds each method for a problem, with nothing left for the caller to tune.

import { factoriseFloored } from "../algebra/cholesky.ts";
import { extremeCurvatures } from "../algebra/eigenvalues.ts";
import type { FitOptions } from "../base/options.ts";
import { isNewton, isStochastic } from "../base/options.ts";
import { plus } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { lassoStepper } from "../lasso/stepper.ts";
import {
  type Coordinates,
  diagonalCoordinates,
  inCoordinates,
  spikedCoordinates,
  whitenedCoordinates,
} from "../objective/coordinates.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { dual } from "../solvers/dual.ts";
import { untunedDescent } from "../solvers/first-order.ts";
import type { Judge } from "../solvers/judge.ts";
import { lbfgs } from "../solvers/lbfgs.ts";
import type { Stepper } from "../solvers/loop.ts";
import { factorOf, newton, type Thrift } from "../solvers/newton.ts";
import type { RuleName } from "../solvers/rules.ts";
import { type Batching, untunedStochastic } from "../solvers/stochastic.ts";
import type { Method } from "./methods.ts";

const defaultSeed = 1;

export function seedOf(options: FitOptions): number {
  return options.seed ?? defaultSeed;
}

export function batchingOf(method: Batching["method"], options: FitOptions): Batching {
  return { method, batchSize: options.batchSize, seed: seedOf(options) };
}

/** The extremes of the expected curvature, once its diagonal is 1. */
function scaledCurvatures(problem: Problem): { steepest: number; flattest: number } | undefined {
  if (!problem.hasMatrix) return undefined;
  const roots = problem.expectedDiagonal().map(Math.sqrt);
  const size = roots.length;
  const scaled = problem
    .expectedCurvature()
    .map((entry, index) => entry / roots[Math.floor(index / size)] / roots[index % size]);
  const factor = factoriseFloored(scaled);
  return extremeCurvatures(factor);
}

/** With no intercept to centre them, the columns' means make one direction far steeper than the rest. */
function scaledCoordinates(problem: Problem, diagonal: Float64Array): Coordinates {
  const { hasIntercept, outputs, kept, spreads } = problem.scaling;
  if (problem.hasMatrix || problem.lasso || hasIntercept || outputs > 1) return diagonalCoordinates(diagonal);
  const root = Math.sqrt(problem.typical.curvature);
  const { means } = problem.parts.survey;
  return spikedCoordinates(
    diagonal,
    spreads.map((spread, place) => (root * means[kept[place]]) / spread),
  );
}

/**
 * A full-batch method on scaled columns. The steps that it needs grow with the condition number, so where they would
 * take long, the columns are decorrelated as well. A lasso rules that out, as it would no longer be a sum over parameters.
 *
 * @param bends A measured curvature. At the hinge's corner, one class's can be thousands of times another's.
 */
function preconditioned(
  problem: Problem,
  method: RuleName | "lbfgs",
  notes: Set<string>,
  bends?: Float64Array,
): Stepper {
  const curvatures = scaledCurvatures(problem);
  const bearable = Math.min(Math.max(3e6 / problem.work, 10), 5000);
  const isWhitened = curvatures !== undefined && !problem.lasso && curvatures.steepest / curvatures.flattest > bearable;
  if (isWhitened) notes.add("The columns are strongly correlated, so the descent ran on decorrelated ones.");
  const diagonal = problem.expectedDiagonal();
  for (let index = 0; bends && index < diagonal.length; index++)
    diagonal[index] += bends[index * (diagonal.length + 1)];
  const coordinates = isWhitened
    ? whitenedCoordinates(factorOf(bends ? plus(bends, 1, problem.expectedCurvature()) : problem.expectedCurvature()))
    : scaledCoordinates(problem, diagonal);
  const moved = inCoordinates(problem, coordinates);
  const rate = isWhitened || !curvatures ? 1 : 1 / curvatures.steepest;
  const step =
    method === "lbfgs"
      ? lbfgs(moved, true)
      : untunedDescent(moved, method, rate, problem.parts.quadratic !== undefined);
  let inner: Evaluation | undefined;
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    inner = yield* step(inner?.original === current ? inner : moved.enter(current));
    return inner?.original;
  };
}

export interface StepperParts {
  problem: Problem;
  method: Method;
  options: FitOptions;
  judge: Judge;
  notes: Set<string>;
  thrift?: Thrift;
  /** Whether the caller counts or watches epochs, so that each must be one pass. */
  isStepwise: boolean;
}

function* smoothStepper(
  { problem, method, options, judge, notes, thrift, isStepwise }: StepperParts,
  bends?: Float64Array,
): Task<Stepper> {
  if (isStochastic(method))
    return yield* untunedStochastic(problem, batchingOf(method, options), scaledCurvatures(problem));
  if (method === "coordinate" && !problem.hasMatrix) {
    const streamed = preconditioned(problem, "lbfgs", notes);
    return lassoStepper(problem, judge, options.tolerance, isStepwise || options.signal !== undefined, streamed, notes);
  }
  if (isNewton(method)) return newton(problem, thrift);
  return preconditioned(problem, method as RuleName | "lbfgs", notes, bends);
}

/** The hinge is solved with its corner rounded, and the rounding is narrowed whenever it is what holds the fit back. */
function sharpening(parts: StepperParts, first: Stepper): Stepper {
  const { problem, judge } = parts;
  // Where many rows sit in the corner, Newton's step is short however far the minimum is. It soon gets out, if let.
  const share = isNewton(parts.method) ? 1e-4 : 0.5;
  let step = first;
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    const next = judge.isLoose || judge.gap > share * problem.roundingGap(current) ? yield* step(current) : undefined;
    if (next || problem.delta < 1e-9) return next;
    problem.delta /= 4;
    step = yield* smoothStepper(parts, judge.measured?.curvature);
    judge.reset();
    const from = yield* problem.evaluate(current.point, current.curvature !== undefined);
    return (yield* step(from)) ?? from;
  };
}

/** The dual takes a few epochs on most rows, and thousands where a column in large units swamps the others. */
const patienceWithDual = 12;

/** The dual, and L-BFGS on the rounded hinge from where that has got to if it proves slow. */
function* dualAtFirst(parts: StepperParts): Task<Stepper> {
  const { problem, options, judge, notes, isStepwise } = parts;
  const { delta } = problem;
  let step = yield* dual(problem, judge, seedOf(options), isStepwise);
  if (options.method === "dual") return step;
  let left = patienceWithDual * (isStepwise ? 50 : 1);
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    if (left-- !== 0) return yield* step(current);
    notes.add('The dual was slow on these columns, so "lbfgs" finished the fit.');
    problem.delta = delta / 16;
    judge.lowerBound = undefined;
    step = yield* untunedStepper({ ...parts, method: "lbfgs" });
    return yield* problem.evaluate(current.point);
  };
}

export function* untunedStepper(parts: StepperParts): Task<Stepper> {
  const { problem, method } = parts;
  if (method === "dual") return yield* dualAtFirst(parts);
  const step = yield* smoothStepper(parts);
  return problem.parts.loss === "hinge" ? sharpening(parts, step) : step;
}
