// From a design to the problem that the solvers are given.

import { isFullBuild } from "../base/build.ts";
import { FallLineError } from "../base/error.ts";
import type { FitOptions } from "../base/options.ts";
import { range, times, zeros } from "../base/vector.ts";
import type { Costs } from "../compute/requests.ts";
import type { Task } from "../compute/task.ts";
import { losses } from "../objective/losses.ts";
import { type PenaltySettings, standardPenalty } from "../objective/penalty.ts";
import { Problem, Quadratic, quadraticFrom } from "../objective/problem.ts";
import { analyseRank, fullRank, type Rank } from "../objective/rank.ts";
import { Scaling, spreadOf, type TargetScale } from "../objective/scaling.ts";
import { glimpse, type Survey, surveyRows } from "../objective/survey.ts";
import { type LeastSquares, leastSquares } from "../solvers/exact.ts";
import { factorOf } from "../solvers/newton.ts";
import { sampleShare } from "../solvers/sampling.ts";
import type { Design } from "../table/design.ts";
import { badOption, counted, listSome, show } from "../table/messages.ts";
import { type Plan, planMethod } from "./methods.ts";

/** A fit to make. */
export interface Job {
  design: Design;
  options: FitOptions;
  costs: Costs;
}

/** What the first passes show of the data, whatever the penalty's strength. */
export interface Setup extends Job, Plan {
  survey: Survey;
  scaling: Scaling;
  /** Present with a matrix and no penalty. */
  rank: Rank | undefined;
  notes: string[];
}

/** A fit smaller than this many multiplications gets every digit, since that takes no time that anyone would notice. */
const smallWork = 2e6;

export function outputsOf({ description: { classes } }: Design): number {
  return classes && classes.length > 2 ? classes.length : 1;
}

function isSmall({ costs }: Job): boolean {
  return costs.rowCount * (costs.entriesPerRow + 2) ** 2 < smallWork && !costs.isRemote;
}

export function illConditioned(what: string): FallLineError {
  const cure =
    "Subtract a round value near its middle from each column that has powers or products, lower the degree, or leave one out.";
  return new FallLineError("ill-conditioned", `${what} ${cure}`);
}

function targetScale(survey: Survey, hasIntercept: boolean): TargetScale {
  const { frame, means } = survey;
  const column = means.length - 1;
  const shift = hasIntercept ? frame.shift[column] + means[column] / frame.scale[column] : 0;
  return { shift, unit: spreadOf(survey, column, hasIntercept) / frame.scale[column] || Math.abs(shift) || 1 };
}

/** @param what What they all are, such as "constant". */
function leftOutNote(columns: number[], features: string[], what: string): string[] {
  const count = columns.length;
  const names = listSome(
    columns.slice(0, 8).map((column) => show(features[column - 1])),
    8,
    count,
  );
  if (count > 1) return [`${names} are ${what.replace("a combination", "combinations")}, so their coefficients are 0.`];
  return count > 0 ? [`${names} is ${what}, so its coefficient is 0.`] : [];
}

/**
 * With no penalty, the answer does not depend on how the columns are scaled. So for the losses whose statistics all come
 * from their last pass, a sample can stand in for the survey.
 */
function* setUpFromSample(job: Job): Task<Setup | undefined> {
  const { design, options, costs } = job;
  const isPlain = !options.l1 && !options.l2 && options.reduction !== "sum" && options.method !== "newton";
  const width = design.description.features.length + 1;
  const outputs = outputsOf(design);
  const sample = isPlain && losses[design.loss].canRunAway && !design.derived && sampleShare(costs, width, outputs);
  const hasIntercept = options.intercept !== false;
  const survey = sample ? yield* glimpse(sample, hasIntercept) : undefined;
  const rank = survey && fullRank(survey, range(width).slice(Number(!hasIntercept)));
  if (!rank) return undefined;
  const scaling = new Scaling(survey, rank.kept, outputs, hasIntercept, { shift: 0, unit: 1 });
  return { ...job, method: "newton", withMatrix: true, survey, scaling, rank, notes: [] };
}

export function* setUp(job: Job, isWatched: boolean): Task<Setup> {
  const { design, options, costs } = job;
  if (options.hidden) throw badOption("Option hidden applies only to fit and descend. Leave it out.");
  const { description, loss } = design;
  const { features } = description;
  const outputs = outputsOf(design);
  const hasIntercept = options.intercept !== false;
  const isPenalised = Boolean(options.l1 || options.l2);
  const { method, withMatrix } = planMethod(loss, options, outputs * (features.length + 1), costs, isWatched);
  const glimpsed = isFullBuild && method === "newton" && !isWatched ? yield* setUpFromSample(job) : undefined;
  if (glimpsed) return glimpsed;
  const survey = yield* surveyRows(withMatrix, hasIntercept, (column) =>
    show(features[column - 1] ?? description.target),
  );
  const unknowns = features.length + Number(hasIntercept);
  if (!isPenalised && survey.rowCount < unknowns) {
    const cure = "Give more rows, use fewer features, or add a penalty such as l2: 0.1.";
    throw new FallLineError(
      "too-few-rows",
      `There are too few rows: ${counted(survey.rowCount, "row")} cannot settle ${unknowns} unknowns. ${cure}`,
    );
  }

  const varying = hasIntercept ? [0] : [];
  const constant: number[] = [];
  for (let column = 1; column <= features.length; column++) {
    (spreadOf(survey, column, hasIntercept) > 0 ? varying : constant).push(column);
  }
  const notes = leftOutNote(constant, features, hasIntercept ? "constant" : "always 0");
  let rank: Rank | undefined;
  if (withMatrix && !isPenalised) {
    rank = yield* analyseRank(survey, varying, isSmall(job) && loss === "squared" ? 1e4 : 1e9, design.derived);
    if (design.derived && rank.blurred.length > 0) {
      throw illConditioned(
        `Term ${show(features[rank.blurred[0] - 1])} differs from the terms before it by less than its rounding.`,
      );
    }
    if (rank.kept.length < varying.length) {
      const kept = new Set(rank.kept);
      const dependent = varying.filter((column) => !kept.has(column));
      notes.push(...leftOutNote(dependent, features, "a combination of earlier terms"));
    }
  }
  const target = losses[loss].isResidual ? targetScale(survey, hasIntercept) : { shift: 0, unit: 1 };
  const { shift: mean, unit } = target;
  if (!options.loss && hasIntercept && loss === "squared" && Math.abs(unit ** 2 / (mean * (1 - mean)) - 1) < 1e-12) {
    notes.push(
      `${show(description.target)} looks like 0 or 1, and was fitted by least squares. For probabilities, use loss: "logistic".`,
    );
  }
  const scaling = new Scaling(survey, rank?.kept ?? varying, outputs, hasIntercept, target);
  return { design, options, costs, method, withMatrix, survey, scaling, rank, notes };
}

/** The width at which the hinge's corner is first rounded. */
const firstRounding = 0.5;

/** @param delta The Huber loss's, in the user's units. */
export function makeProblem(
  { design: { loss }, options, survey, scaling, costs }: Setup,
  penalty: PenaltySettings,
  delta = 0,
): Problem {
  const rounding = loss === "hinge" && options.rate === undefined ? firstRounding : 0;
  const { ridge, lasso } = standardPenalty(survey, scaling, penalty);
  const quadratic =
    loss === "squared" && survey.matrix && (ridge || lasso) ? quadraticFrom(survey.matrix, survey, scaling) : undefined;
  return new Problem({
    loss,
    survey,
    scaling,
    costs,
    delta: rounding || delta / scaling.target.unit,
    ridge,
    lasso,
    quadratic,
  });
}

/**
 * Plain least squares as a quadratic about its own minimum. About any other point its value is a small difference of
 * large numbers, and a close fit would have no digits left.
 */
export function* leastSquaresProblem(setup: Setup, rank: Rank): Task<{ problem: Problem; solution: LeastSquares }> {
  const { survey, scaling, costs, options } = setup;
  const solution = yield* leastSquares(
    survey,
    scaling,
    rank,
    options.method === "exact" || isSmall(setup),
    costs.isRemote,
  );
  function curvature(): Float64Array {
    const matrix = scaling.matrixFromFrame(rank.matrix, 2 / survey.weight);
    factorOf(matrix, { ...rank.factor, entries: times(Math.SQRT2, rank.factor.entries) });
    return matrix;
  }
  const quadratic = new Quadratic(solution.point, solution.value, zeros(scaling.size), curvature);
  return { problem: new Problem({ loss: "squared", survey, scaling, costs, delta: 0, quadratic }), solution };
}
