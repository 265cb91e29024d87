// Decides whether a point is the minimum, from an estimate of the way that is left. It never trusts a method's progress.

import { solve } from "../algebra/cholesky.ts";
import { isFullBuild } from "../base/build.ts";
import { dot, largest, plus, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { losses } from "../objective/losses.ts";
import { type Evaluation, lassoChange, steepestSlope } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Description } from "../table/design.ts";
import type { Verdict } from "./loop.ts";
import { factorOf, newtonStep } from "./newton.ts";
import { runawayDirection, runawayError } from "./runaway.ts";

/** What converged is to mean. */
export interface Goal {
  /** Coefficients are measured against the largest, on standardised columns. The objective is measured against itself. */
  measure: "coefficients" | "objective";
  /** What must hold. */
  promise: number;
  /** What to go on to, while that is cheap. */
  aim: number;
  /** From this close, Newton's step on a fresh curvature squares the error, so it is taken without a pass to check it. */
  leap?: number;
}

/** A far-out row can change the curvature over a tiny step. It shows in how badly that foretells the last step. */
function isSteady(before: Evaluation | undefined, current: Evaluation, step: Float64Array): boolean {
  if (!before) return false;
  const moved = plus(before.point, -1, current.point);
  const foretold = solve(factorOf(current.curvature as Float64Array), plus(before.gradient, -1, current.gradient));
  return largest(step) * largest(plus(foretold, -1, moved)) <= 5e-5 * largest(moved) ** 2;
}

/**
 * Where classes are separable, the penalty is held up by rows that fall just short of the margin. A step that is long
 * beside their shortfalls lets one of them go, and the curvature does not show how far the way runs on from there.
 */
function mayLetRowsGo({ parts: { loss } }: Problem, { sums, point }: Evaluation, gap: number): boolean {
  if (!sums || !losses[loss].needsPenalty) return false;
  // The hinge's shortfalls end up lost in rounding, but by then its rows were settled at a wider corner.
  const rounding = loss === "hinge" ? sums.curvatureTotal * (1e-14 * largest(point)) ** 2 : 0;
  return gap * sums.weight > 0.01 * sums.value + rounding;
}

export class Judge {
  /** The last estimate of how far the objective is above its minimum, leaving out the hinge's rounding. */
  gap = Infinity;
  /** Whether the last estimate rests on rows that may be about to leave the margin. */
  isLoose = false;
  /** The last evaluation with curvature. */
  measured: Evaluation | undefined;
  /** A value that the minimum is known not to be under, from a method that can prove one. */
  lowerBound: number | undefined;
  /** Where the last leap landed. */
  landing: Evaluation | undefined;
  readonly goal: Goal;
  private readonly problem: Problem;
  private readonly description: Description;
  private measuredEpoch = 0;
  private previous: Evaluation | undefined;
  private flattest = 1;
  private diagonal: Float64Array | undefined;

  constructor(problem: Problem, goal: Goal, description: Description) {
    this.problem = problem;
    this.goal = goal;
    this.description = description;
  }

  /** Forgets what it knew of the curvature, for when the objective has changed. */
  reset(): void {
    this.measured = undefined;
    this.previous = undefined;
    this.gap = Infinity;
  }

  /** The error that the way left implies, over the aim. */
  distance(step: Float64Array, from: Evaluation): number {
    return this.error(step, from) / (this.goal.leap ?? this.goal.aim);
  }

  /** @param mayMeasure Whether it may spend a pass on the curvature. */
  *verdict(current: Evaluation, epoch: number, isLast: boolean, mayMeasure: boolean): Task<Verdict> {
    const { problem } = this;
    if (!Number.isFinite(current.value)) return "far";
    // A hinge this close to 0 is a perfect fit, whose margins are down to their last digits.
    if (isLast && problem.parts.loss === "hinge" && problem.trueValue(current) < 1e-11) return "close";
    if (this.lowerBound !== undefined)
      return this.grade((current.value - this.lowerBound) / (Math.abs(this.lowerBound) || Number.MIN_VALUE));
    if (!problem.hasMatrix) return this.weigh(this.stepFromSecants(current), current);
    const before = this.previous;
    this.previous = current;
    if (!current.curvature && !isLast) {
      const isStale = epoch >= 1.3 * this.measuredEpoch + 2 * problem.curvatureCost;
      if (!mayMeasure || !(isStale || this.measured)) return "far";
      if (!isStale) {
        const step = newtonStep(current, this.measured?.curvature as Float64Array, problem.lasso);
        if (this.weigh(step, current) !== "done") return "far";
      }
    }
    this.measured = current.curvature ? current : yield* problem.evaluate(current.point, true);
    this.measuredEpoch = epoch;
    const curvature = this.measured.curvature as Float64Array;
    const step = newtonStep(current, curvature, problem.lasso);
    const error = this.error(step, current);
    this.isLoose = mayLetRowsGo(problem, current, this.gap);
    let verdict = this.isLoose ? "far" : this.grade(error);
    // The step must also be short as a change of scores, since that is what the curvature changes with.
    if (isFullBuild && error <= (this.goal.leap ?? -1)) {
      if (!isSteady(before, this.measured, step)) verdict = this.grade(Math.max(error, this.goal.promise));
      else if (this.gap < 1e-8 * problem.typical.curvature) {
        verdict = "done";
        this.landing = { ...this.measured, point: plus(current.point, 1, step), value: current.value - this.gap };
      }
    }
    if (this.mayRunAway && (verdict !== "far" || this.gap < 1e-12 * problem.typical.curvature)) {
      const isMarching = this.coefficientError(step, current) > 1e-3;
      const direction = yield* runawayDirection(problem, this.measured, isMarching ? step : undefined);
      if (direction) throw runawayError(problem, direction, this.description);
    }
    return verdict;
  }

  get mayRunAway(): boolean {
    return losses[this.problem.parts.loss].canRunAway === true && !this.problem.isPenalised;
  }

  private weigh(step: Float64Array, from: Evaluation): Verdict {
    return this.grade(this.error(step, from));
  }

  private grade(error: number): Verdict {
    return error <= this.goal.aim ? "done" : error <= this.goal.promise ? "close" : "far";
  }

  private error(step: Float64Array, from: Evaluation): number {
    const { problem } = this;
    const { lasso } = problem;
    const fall = -dot(from.gradient, step) - (lasso ? lassoChange(lasso, from.point, plus(from.point, 1, step)) : 0);
    this.gap = lasso ? Math.abs(fall) : Math.abs(fall) / 2;
    if (this.goal.measure === "coefficients") return this.coefficientError(step, from);
    const { loss } = problem.parts;
    // A perfect fit has nothing to be relative to, so it is held to a share of the constant model's loss, which is 1.
    const floor = losses[loss].isResidual ? 1e-4 * Math.min(1, loss === "huber" ? problem.delta : 1) : 0;
    const lowest = Math.abs(problem.trueValue(from) - this.gap);
    const size = lowest < 1e-5 * floor ? floor : lowest;
    // The loss of counts and amounts has no natural zero, so a value that is large only by a constant excuses nothing.
    const scale = loss === "poisson" || loss === "gamma" ? Math.min(size, problem.typical.curvature) : size;
    return ((problem.parts.quadratic ? 1 : 2) * this.gap + problem.roundingGap(from)) / scale;
  }

  private coefficientError(step: Float64Array, { point }: Evaluation): number {
    const { scaling } = this.problem;
    // Where every coefficient is 0 there is no largest, and rounding is all that is left to measure against.
    let greatest = 1e-6;
    let worst = 0;
    for (let index = 0; index < step.length; index++) {
      if (scaling.isIntercept(index)) continue;
      greatest = Math.max(greatest, Math.abs(point[index]));
      worst = Math.max(worst, Math.abs(step[index]));
    }
    let error = worst / greatest;
    for (let index = 0; scaling.hasIntercept && index < step.length; index += scaling.kept.length) {
      error = Math.max(error, Math.abs(step[index]) / Math.max(greatest, Math.abs(point[index])));
    }
    return error;
  }

  /**
   * With too many parameters for a matrix, the way left is the slope over the flattest curvature. The flattest met
   * between any two points stands in for that, with a margin, since late steps run along the flattest directions.
   */
  private stepFromSecants(current: Evaluation): Float64Array {
    const { problem, previous } = this;
    this.diagonal ??= problem.expectedDiagonal();
    const { diagonal } = this;
    if (previous) {
      let bend = 0;
      let length = 0;
      for (let index = 0; index < diagonal.length; index++) {
        const moved = current.point[index] - previous.point[index];
        bend += moved * (current.gradient[index] - previous.gradient[index]);
        length += moved * moved * diagonal[index];
      }
      if (bend > 0) this.flattest = Math.min(this.flattest, bend / length);
      if (this.mayRunAway && this.flattest < 1e-9)
        throw runawayError(problem, plus(current.point, -1, previous.point), this.description);
    }
    this.previous = current;
    const slope = steepestSlope(current, problem.lasso);
    const { ridge } = problem.parts;
    const step = zeros(slope.length);
    const flattest = (previous ? this.flattest / 5 : 1e-6) * this.uncentredFlatness();
    for (let index = 0; index < step.length; index++) {
      step[index] = -slope[index] / Math.max(flattest * diagonal[index], ridge ? ridge[index] : 0);
    }
    return step;
  }

  /** With no intercept, two columns that barely vary about their means are nearly one, which no step may have shown yet. */
  private uncentredFlatness(): number {
    const { scaling, parts } = this.problem;
    let least = 1;
    let second = 1;
    for (let place = 0; !scaling.hasIntercept && place < scaling.kept.length; place++) {
      const share = parts.survey.deviations[scaling.kept[place]] / scaling.spreads[place];
      second = Math.min(second, Math.max(share, least));
      least = Math.min(least, share);
    }
    return Math.max(second ** 2, 1e-32);
  }
}
