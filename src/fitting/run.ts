// Runs a method on a problem, from its start to its ending.

import { isFullBuild } from "../base/build.ts";
import type { FitOptions } from "../base/options.ts";
import { isNewton, isStochastic } from "../base/options.ts";
import { toList, zeros } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import { lassoFor } from "../lasso/lasso.ts";
import type { Step } from "../model/model.ts";
import { conditioning } from "../objective/conditioning.ts";
import { inCoordinates, userCoordinates } from "../objective/coordinates.ts";
import { losses } from "../objective/losses.ts";
import type { Evaluation } from "../objective/objective.ts";
import { valueUnit } from "../objective/penalty.ts";
import type { Problem } from "../objective/problem.ts";
import { textbookDescent } from "../solvers/first-order.ts";
import { type Goal, Judge } from "../solvers/judge.ts";
import { type Course, type Ending, runCourse, type Verdict } from "../solvers/loop.ts";
import { factorOf, type Thrift } from "../solvers/newton.ts";
import { defaultInertia, type RuleName, rules } from "../solvers/rules.ts";
import { checkSample, sampledStart } from "../solvers/sampling.ts";
import { textbookStochastic } from "../solvers/stochastic.ts";
import type { Description } from "../table/design.ts";
import { badOption, counted } from "../table/messages.ts";
import { divergenceGuard } from "./divergence.ts";
import { type Method, wideMethod } from "./methods.ts";
import type { Job } from "./setup.ts";
import { constantStart, givenStart } from "./start.ts";
import { batchingOf, untunedStepper } from "./steppers.ts";

export interface Run {
  problem: Problem;
  method: Method;
  options: FitOptions;
  description: Description;
  /** Where to begin, in standard coordinates, when the caller gave no start. */
  warm?: Float64Array;
  isWatched?: boolean;
}

export interface Outcome extends Ending<Step> {
  /** In the user's units. */
  parameters: Float64Array;
  /** The last point in standard coordinates, with its curvature if that was measured there. */
  standard: Evaluation;
  notes: string[];
}

/** A run with no budget of its own gives up after about this many multiplications, or some seconds. */
const patientWork = 4e10;
/** An evaluation this cheap is not worth saving. */
const cheapWork = 3e7;

/** Whether the caller counts or watches epochs. */
function isStepwise({ isWatched, options }: Run): boolean {
  return Boolean(isWatched || options.trace) || options.epochs !== undefined;
}

function goalOf(run: Run): Goal {
  const { problem, method } = run;
  const { tolerance } = run.options;
  const isCheap = problem.work < cheapWork && !problem.parts.costs.isRemote;
  if (isStochastic(method) || problem.parts.loss === "hinge") {
    const promise = tolerance ?? 1e-4;
    // Each further digit of the hinge narrows its corner, and that slows any method that follows the gradient alone.
    const margin = problem.parts.loss !== "hinge" || isNewton(method) || method === "dual" ? 50 : 3;
    return { measure: "objective", promise, aim: promise / (tolerance === undefined && isCheap ? margin : 2) };
  }
  if (tolerance !== undefined) return { measure: "coefficients", promise: tolerance, aim: tolerance / 2 };
  const isSmooth = isNewton(method) && problem.hasMatrix && !losses[problem.parts.loss].isPiecewise && !problem.lasso;
  if (isFullBuild && isSmooth && !isCheap && !isStepwise(run) && !problem.parts.costs.isRemote) {
    return { measure: "coefficients", promise: 1e-6, aim: 1e-7, leap: 2e-5 };
  }
  const isQuick = isCheap && problem.hasMatrix && (isNewton(method) || problem.parts.quadratic !== undefined);
  // With no matrix, a direction that no penalty bends shows how flat it is only once the steeper ones are spent.
  const blindAim = problem.isPenalised ? 1e-6 : 1e-11;
  return { measure: "coefficients", promise: 1e-6, aim: isQuick ? 1e-10 : problem.hasMatrix ? 1e-7 : blindAim };
}

function limitOf({ problem, method, options }: Run): number {
  if (isNewton(method) && problem.hasMatrix) return 500;
  // An epoch of the dual is up to fifty passes, and one that was asked for by name never gives way to another method.
  if (options.method === "dual") return Math.round(Math.min(Math.max(patientWork / (200 * problem.work), 500), 5000));
  const { rowCount, entriesPerRow } = problem.parts.costs;
  const epochWork = isStochastic(method) ? 16 * rowCount * (entriesPerRow + 16) + 50_000 : 0;
  return Math.round(
    Math.min(Math.max(patientWork / (8 * problem.work + epochWork), isStochastic(method) ? 500 : 5000), 1e6),
  );
}

function failureOf({ problem, method, options }: Run, epochs: number): string {
  const opening = `Method "${method}" did not converge in ${counted(epochs, "epoch")}`;
  if (options.rate !== undefined)
    return `${opening} at rate ${options.rate}. Leave the rate out, or give epochs to stop at.`;
  if (options.tolerance !== undefined && options.tolerance < 1e-9)
    return `${opening}: tolerance ${options.tolerance} is finer than rounding allows here. Raise it.`;
  if (options.method && options.method !== "auto" && !isNewton(method))
    return `${opening}, as it is too slow on this problem. Leave the method out, or give epochs to stop at.`;
  const cure = problem.isPenalised ? "Raise the penalty" : "Add a penalty such as l2: 0.001";
  return `${opening}, as the objective is almost flat in some direction. ${cure}, or leave out columns that nearly repeat others.`;
}

/** The run's start and its steps, exactly as a textbook has them. */
function* textbook(run: Run, rate: number): Task<Pick<Course<Step>, "start" | "step" | "guard">> {
  const { problem, method, options, description } = run;
  const { scaling, parts } = problem;
  const reduction = options.reduction ?? "mean";
  const unit = valueUnit(parts.survey, scaling, reduction);
  const objective = inCoordinates(problem, userCoordinates(scaling, unit));
  const start = yield* objective.evaluate(
    options.start ? givenStart(options.start, description.features, scaling) : zeros(scaling.outputs * scaling.width),
  );
  const inertia = options.momentum ?? defaultInertia;
  const step = isStochastic(method)
    ? yield* textbookStochastic(problem, objective, batchingOf(method, options), rate, reduction)
    : textbookDescent(objective, method as RuleName, rate, inertia);
  function* limitAt({ original }: Evaluation): Task<number | undefined> {
    const { curvature } = yield* problem.evaluate((original as Evaluation).point, true);
    return conditioning(factorOf(curvature as Float64Array), unit / scaling.target.unit ** 2, scaling).stableRateLimit;
  }
  const guard = divergenceGuard(start, {
    rate,
    reach: isStochastic(method) || parts.loss === "hinge" ? undefined : rules[method as RuleName].reach(inertia),
    scale: unit * Math.max(1, problem.typical.curvature) * scaling.outputs,
    isQuadratic: parts.quadratic !== undefined,
    // The hinge has a corner and no curvature, so no rate is stable or unstable by any limit.
    limitAt: parts.loss === "hinge" ? () => ready(Number.NaN) : problem.hasMatrix ? limitAt : undefined,
  });
  return { start, step, guard };
}

function* untuned(run: Run, judge: Judge, notes: Set<string>): Task<Pick<Course<Step>, "start" | "step">> {
  const { problem, method, options, description } = run;
  const { scaling, parts } = problem;
  const given = options.start && scaling.fromUser(givenStart(options.start, description.features, scaling));
  let point = given ?? run.warm ?? (yield* constantStart(problem, options.offset !== undefined));
  const isFullNewton =
    options.method === "newton" || parts.costs.isRemote || problem.work < 1e6 || parts.loss === "hinge";
  let thrift: Thrift | undefined;
  let sampled: Evaluation | undefined;
  if (isNewton(method) && problem.hasMatrix && !parts.quadratic) {
    const isCold = !given && !run.warm && options.epochs !== 0 && options.method !== "newton";
    sampled = isFullBuild && isCold ? yield* sampledStart(problem, point) : undefined;
    point = sampled?.point ?? point;
    const curvature =
      sampled?.curvature ?? (isCold && problem.curvatureCost > 4 ? problem.expectedCurvature() : undefined);
    if (!isFullNewton) thrift = { curvature, distance: (step, from) => judge.distance(step, from) };
  }
  const start = yield* problem.evaluate(point, isNewton(method) && problem.hasMatrix && !thrift?.curvature);
  if (isFullBuild) checkSample(parts.survey, sampled, start);
  if (!(start.value < 1e100 * problem.typical.curvature) && (given || options.offset !== undefined)) {
    const cure = given
      ? "Leave the start out"
      : "An offset is added to the logarithm of the mean, so give log(exposure)";
    throw badOption(`Option ${given ? "start" : "offset"} puts the objective out of range. ${cure}.`);
  }
  return {
    start,
    step: yield* untunedStepper({ problem, method, options, judge, notes, thrift, isStepwise: isStepwise(run) }),
  };
}

export function* runMethod(run: Run): Task<Outcome> {
  const { problem, method, options, description } = run;
  const { scaling } = problem;
  const { rate, epochs, signal } = options;
  const unit = valueUnit(problem.parts.survey, scaling, options.reduction ?? "mean");
  const judge = new Judge(problem, goalOf(run), description);
  const notes = new Set<string>();
  const standardOf = (evaluation: Evaluation): Evaluation => evaluation.original ?? evaluation;
  const parametersOf = ({ point }: Evaluation): Float64Array => (rate === undefined ? scaling.toUser(point) : point);
  const mayScout = !isNewton(method) && problem.hasMatrix;
  const scout = (on: Problem, tolerance?: number): Task<Outcome> =>
    runMethod({ problem: on, method: "newton", options: { offset: options.offset, tolerance, signal }, description });
  let hasProbed = !mayScout || !judge.mayRunAway;
  const hasFewCorners = losses[problem.parts.loss].needsPenalty && problem.work < cheapWork;
  let lowest: number | undefined;

  function* judgeAt(current: Evaluation, epoch: number, isLast: boolean): Task<Verdict> {
    const verdict = yield* judge.verdict(standardOf(current), epoch, isLast, !isNewton(method));
    const isEnding = isLast || verdict !== "far";
    // Only Newton's method runs away fast enough to show that there is no minimum, so it scouts ahead of the others.
    const isWorthIt = epoch >= 32 || (isEnding && (verdict !== "far" || problem.work < cheapWork));
    if (!hasProbed && isWorthIt && epoch > 0) {
      hasProbed = true;
      yield* scout(problem, 1e-4);
    }
    if (verdict === "far" || !mayScout || !hasFewCorners || judge.goal.measure !== "objective") return verdict;
    // Among few rows, one that leaves the margin can open a long way down that no curvature foretells.
    if (lowest === undefined) {
      const fresh = problem.with({ delta: problem.parts.delta });
      lowest = fresh.trueValue((yield* scout(fresh)).standard);
    }
    const excess = problem.trueValue(standardOf(current)) - lowest;
    return excess > 0.97 * judge.goal.promise * lowest + 1e-11 ? "far" : verdict;
  }

  function describe(current: Evaluation, previous: Evaluation, epoch: number): Step {
    const objective = problem.trueValue(standardOf(current)) * unit;
    const before = problem.trueValue(standardOf(previous)) * unit;
    return {
      epoch,
      parameters: toList(parametersOf(current)),
      objective,
      relativeChange:
        objective === before ? 0 : Math.abs(objective - before) / (Math.abs(before) || Math.abs(objective)),
      gradient: toList(scaling.gradientToUser(standardOf(current).gradient, unit)),
    };
  }

  const watch = run.isWatched === true;
  const ending = yield* runCourse<Step>({
    ...(rate === undefined ? yield* untuned(run, judge, notes) : yield* textbook(run, rate)),
    judge: judgeAt,
    epochs,
    isExhaustive: rate !== undefined && epochs !== undefined && options.tolerance === undefined,
    limit: limitOf(run),
    failure: (count) => failureOf(run, count),
    signal,
    record: watch || options.trace ? { describe, watch, trace: options.trace === true } : undefined,
  });
  const last = judge.landing ?? ending.last;
  const standard = judge.measured?.point === standardOf(last).point ? judge.measured : standardOf(last);
  return { ...ending, parameters: parametersOf(last), standard, notes: [...notes] };
}

/** The minimum by the quickest method, for the fits that a larger one is made of. */
export function* solveQuietly(
  problem: Problem,
  { design, options }: Job,
  tolerance: number | undefined,
  warm?: Float64Array,
): Task<Outcome> {
  const { offset, signal, reduction } = options;
  const method = problem.hasMatrix ? "newton" : wideMethod(design.loss, options, problem.parts.costs);
  return yield* runMethod({
    problem,
    method,
    options: { offset, signal, reduction, tolerance },
    description: design.description,
    warm,
  });
}

/** The minimum of one problem among many on the same rows. A wide lasso finds it without another pass over them. */
export function* solveNext(
  problem: Problem,
  setup: Job,
  tolerance: number | undefined,
  warm?: Float64Array,
): Task<Pick<Evaluation, "point" | "value">> {
  const { design, options, costs } = setup;
  const isHeld =
    !problem.hasMatrix && design.loss !== "hinge" && wideMethod(design.loss, options, costs) === "coordinate";
  const solver = isHeld ? yield* lassoFor(problem) : undefined;
  const reached =
    solver &&
    (yield* solver(problem, warm ?? (yield* constantStart(problem, options.offset !== undefined)), tolerance));
  if (reached?.isSolved) return reached;
  const { standard } = yield* solveQuietly(problem, setup, tolerance, reached?.point ?? warm);
  return { point: standard.point, value: problem.trueValue(standard) };
}
