// Fits along a range of penalties, each starting from the one before.
import { refuseIfAborted } from "../base/abort.ts";
import { largest, toList } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { PenaltyPath } from "../model/model.ts";
import { type PenaltySettings, standardPenalty, valueUnit } from "../objective/penalty.ts";
import type { Problem } from "../objective/problem.ts";
import { solveNext, solveQuietly } from "./run.ts";
import { makeProblem, type Setup } from "./setup.ts";

/** One problem for each strength of one penalty. */
export class Family {
  readonly name: "l1" | "l2";
  private readonly setup: Setup;
  private readonly fixed: PenaltySettings;
  /** The problem at a strength of 1. */
  readonly base: Problem;

  constructor(setup: Setup, fixed: PenaltySettings, delta: number | undefined) {
    this.name = setup.options.l2 === "auto" ? "l2" : "l1";
    this.setup = setup;
    this.fixed = fixed;
    this.base = makeProblem(setup, this.settings(1), delta);
  }

  settings(strength: number): PenaltySettings {
    return { ...this.fixed, [this.name]: strength };
  }

  /** The given problem, or one on part of its rows, at another strength. */
  at(strength: number, problem: Problem = this.base): Problem {
    return problem.with(standardPenalty(this.setup.survey, this.setup.scaling, this.settings(strength)));
  }

  /**
   * Strengths evenly spaced in their logarithm. For `l1` they start where the first coefficient leaves 0, and fall as
   * glmnet's do. For `l2` they span from where it swamps the loss's curvature to where that swamps it.
   */
  *strengths(count: number): Task<number[]> {
    const { base, setup } = this;
    const weights = (this.name === "l1" ? base.lasso : base.parts.ridge) as Float64Array;
    const isWide = setup.survey.rowCount < weights.length;
    let highest: number;
    let lowest: number;
    if (this.name === "l1") {
      const { gradient } = (yield* solveQuietly(
        base.with({ lasso: weights.map((weight) => (weight > 0 ? 1e300 : 0)) }),
        setup,
        undefined,
      )).standard;
      highest =
        largest(gradient.map((slope, index) => (weights[index] > 0 ? slope / weights[index] : 0))) * (1 + 1e-9) || 1;
      lowest = highest * (isWide ? 1e-2 : 1e-4);
    } else {
      const logs = weights.filter((weight) => weight > 0).map(Math.log);
      const even = base.typical.curvature / Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length || 0);
      highest = even * 1e2 * Math.max(1, weights.length / setup.survey.rowCount);
      lowest = even * (isWide ? 1e-3 : 1e-6);
    }
    return Array.from({ length: count }, (_, index) => highest * (lowest / highest) ** (index / (count - 1)));
  }
}

const pathLength = 100;

export function* followPath(setup: Setup, family: Family, given: readonly number[] | undefined): Task<PenaltyPath> {
  const { scaling, survey, options, design } = setup;
  const strengths = given ? [...given].sort((a, b) => b - a) : yield* family.strengths(pathLength);
  const unit = valueUnit(survey, scaling, options.reduction ?? "mean");
  const path: PenaltyPath = {
    penalty: family.name,
    features: design.description.features,
    strengths,
    parameters: [],
    objectives: [],
  };
  let warm: Float64Array | undefined;
  for (const strength of strengths) {
    const { point, value } = yield* solveNext(family.at(strength), setup, options.tolerance, warm);
    refuseIfAborted(options.signal);
    path.parameters.push(toList(scaling.toUser(point)));
    path.objectives.push(value * unit);
    warm = point;
  }
  return path;
}
