// A whole fit, as a task that any holder of rows can drive.

import { conditionOf } from "../algebra/eigenvalues.ts";
import { isFullBuild } from "../base/build.ts";
import type { FallLineError } from "../base/error.ts";
import type { FitOptions } from "../base/options.ts";
import { toList, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Model, Step } from "../model/model.ts";
import { type PenaltySettings, valueUnit } from "../objective/penalty.ts";
import type { Problem } from "../objective/problem.ts";
import type { LeastSquares } from "../solvers/exact.ts";
import { factorOf } from "../solvers/newton.ts";
import { misled } from "../solvers/sampling.ts";
import { type Choice, crossValidate } from "./cross-validation.ts";
import { refuseFarOut } from "./far-out.ts";
import { finish } from "./finish.ts";
import { fitNetwork } from "./fit-network.ts";
import { type HuberSetup, prepareHuber } from "./huber.ts";
import { type Outcome, runMethod } from "./run.ts";
import { illConditioned, type Job, leastSquaresProblem, makeProblem, type Setup, setUp } from "./setup.ts";
import { givenStart } from "./start.ts";

/** Past this condition number, doubles cannot place a minimum to six digits by any method but the exact one. */
const hopelessCondition = 1e13;
/** Past this, the columns' products have lost too much for a penalised fit, and it goes back to the rows. */
const trustedCondition = 1e8;

/** The penalty that the options give, with 0 for one that is still to be chosen. */
export function givenPenalty({ l1 = 0, l2 = 0, standardize = true, reduction = "mean" }: FitOptions): PenaltySettings {
  return { l1: l1 === "auto" ? 0 : l1, l2: l2 === "auto" ? 0 : l2, standardize, reduction };
}

/** The exact answer, as a run of one step. */
function* exactOutcome({ survey, scaling, options }: Setup, solution: LeastSquares, isWatched: boolean): Task<Outcome> {
  const { point, parameters, value } = solution;
  const standard = { point, value, gradient: zeros(point.length) };
  const outcome: Outcome = { last: standard, standard, parameters, status: "converged", epochs: 1, notes: [] };
  if (!isWatched && !options.trace) return outcome;
  const objective = value * valueUnit(survey, scaling, options.reduction ?? "mean");
  const step: Step = {
    epoch: 1,
    parameters: toList(parameters),
    objective,
    relativeChange: 0,
    gradient: toList(parameters).fill(0),
  };
  if (isWatched) yield { kind: "pause", step };
  return options.trace ? { ...outcome, trace: [step] } : outcome;
}

function trusted(problem: Problem): Problem {
  if (!problem.parts.quadratic) return problem;
  const isSound = conditionOf(factorOf(problem.expectedCurvature())) < trustedCondition;
  return isSound ? problem : problem.with({ quadratic: undefined });
}

/** A problem, ready for a method. */
interface Posed extends HuberSetup {
  problem: Problem;
  penalty: PenaltySettings;
  solution?: LeastSquares;
  choice?: Choice;
}

/** Surveys the rows, and settles whatever the options leave to the data. */
export function* pose(job: Job, isWatched: boolean): Task<Posed> {
  const first = yield* setUp(job, isWatched);
  const { design, options, method, rank } = first;
  const given = givenPenalty(options);
  if (rank && rank.condition > hopelessCondition && method !== "exact" && options.rate === undefined) {
    const other = design.loss === "squared" ? ' Method "exact" can fit them.' : "";
    throw illConditioned(
      `The terms are too nearly dependent for method "${method}" (condition number ${rank.condition.toPrecision(2)}).${other}`,
    );
  }
  if (rank && design.loss === "squared") {
    const { problem, solution } = yield* leastSquaresProblem(first, rank);
    return { setup: first, problem, penalty: given, solution };
  }
  const { setup, delta, warm } = yield* prepareHuber(first, given);
  const choice = options.l1 === "auto" || options.l2 === "auto" ? yield* crossValidate(setup, given, delta) : undefined;
  const penalty = choice?.penalty ?? given;
  return { setup, problem: trusted(makeProblem(setup, penalty, delta)), penalty, warm, choice };
}

function* attempt(job: Job, isWatched: boolean): Task<Model> {
  if (job.options.hidden) return yield* fitNetwork(job, job.options.hidden, isWatched);
  const { setup, problem, penalty, solution, warm, choice } = yield* pose(job, isWatched);
  const { method, options, design } = setup;
  const { description } = design;
  // The exact answer needs no start, but one that fits no model is still a mistake.
  if (options.start && method === "exact") givenStart(options.start, description.features, setup.scaling);
  let outcome: Outcome;
  try {
    const start = (options.method ?? "auto") === "auto" ? warm : undefined;
    outcome = yield* solution && method === "exact"
      ? exactOutcome(setup, solution, isWatched)
      : runMethod({ problem, method, options, description, isWatched, warm: start });
  } catch (error) {
    const { code } = error as FallLineError;
    if (code === "separable" || code === "not-converged") yield* refuseFarOut(setup);
    throw error;
  }
  const model = yield* finish({ setup, problem, penalty, outcome });
  if (choice) {
    model.validation = choice.validation;
    model.notes.push(choice.note);
  }
  return model;
}

/** @param isWatched Whether to yield every step. */
export function* fitting(job: Job, isWatched: boolean): Task<Model> {
  try {
    return yield* attempt(job, isWatched);
  } catch (error) {
    if (!isFullBuild || error !== misled) throw error;
    return yield* attempt({ ...job, options: { ...job.options, method: "newton" } }, isWatched);
  }
}
