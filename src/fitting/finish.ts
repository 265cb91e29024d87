// From where a method ended to the model that the user gets.
import { solve, type Triangle } from "../algebra/cholesky.ts";
import { conditionOf } from "../algebra/eigenvalues.ts";
import { isFullBuild } from "../base/build.ts";
import { dot, largest, toList } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Model, ModelBase } from "../model/model.ts";
import { conditioning } from "../objective/conditioning.ts";
import { type PenaltySettings, valueUnit } from "../objective/penalty.ts";
import { type Problem, quadraticFrom } from "../objective/problem.ts";
import { factorOf } from "../solvers/newton.ts";
import { type Fitted, measureFit, noteOverdispersion } from "../statistics/fit-statistics.ts";
import { addUncertainty, centreClasses } from "../statistics/uncertainty.ts";
import { counted, listSome, show } from "../table/messages.ts";
import { showLimit } from "./divergence.ts";
import { mostForMatrix } from "./methods.ts";
import { modelOf, outOfRange } from "./model-of.ts";
import type { Outcome } from "./run.ts";
import { illConditioned, type Setup } from "./setup.ts";

export interface Result {
  setup: Setup;
  problem: Problem;
  penalty: PenaltySettings;
  outcome: Outcome;
}

/** Refuses a right answer that doubles cannot hold, or could not predict with. */
function checkRepresentable({ setup: { design, scaling }, outcome: { parameters, standard } }: Result): void {
  const { kept, width, means, units, target } = scaling;
  let isLost = !Number.isFinite(largest(parameters));
  let cancelled = 0;
  for (let index = 0; index < standard.point.length; index++) {
    const place = index % kept.length;
    const coefficient = parameters[((index - place) / kept.length) * width + kept[place]];
    isLost ||= place > 0 && Math.abs(standard.point[index]) > 1e-9 && Math.abs(coefficient) < 1e-303;
    cancelled += Math.abs(coefficient) * (Math.abs(means[place]) + units[place]);
  }
  if (isLost) throw outOfRange();
  if (design.derived && Number.EPSILON * (cancelled - Math.abs(target.shift)) > 1e-4 * target.unit) {
    throw illConditioned("The terms cancel so nearly that rounding would spoil the predictions.");
  }
}

/** Why there are no standard errors, if there are none. */
function whyNoErrors({ setup, problem, outcome }: Result, residualDegrees: number): string | undefined {
  const { design, options, scaling } = setup;
  const isRobust = options.errors === "robust";
  if (problem.isPenalised) return "a penalty pulls the coefficients toward 0";
  if (outcome.status === "stopped") return "the run stopped before it converged";
  if (design.loss === "huber") return "the Huber loss is not a likelihood";
  if (!setup.rank) return `there are more than ${mostForMatrix} parameters`;
  if (residualDegrees === 0 && design.loss !== "poisson" && design.loss !== "logistic")
    return "there are no more rows than unknowns";
  if (isRobust && scaling.outputs > 1) return "robust ones are not available above two classes";
  if (options.classWeight && !isRobust)
    return 'balanced classes are not a sample of the data (errors: "robust" allows for that)';
  return undefined;
}

function addConditioning(model: ModelBase, { setup, penalty }: Result, factor: Triangle): void {
  const { survey, scaling, rank } = setup;
  // The curvature of plain least squares is twice the columns' mean products.
  const isProducts = factor === rank?.factor;
  const multiple =
    (valueUnit(survey, scaling, penalty.reduction) / scaling.target.unit ** 2 || 1) * (isProducts ? 2 : 1);
  const { stableRateLimit, conditionNumber } = conditioning(factor, multiple, scaling);
  const scaled = isProducts ? rank.condition : conditionOf(factor);
  if (stableRateLimit !== undefined) model.stableRateLimit = stableRateLimit;
  if (conditionNumber !== undefined) model.conditionNumber = conditionNumber;
  if (Number.isFinite(scaled)) model.scaledConditionNumber = scaled;
  const { rate } = setup.options;
  if (
    rate !== undefined &&
    stableRateLimit !== undefined &&
    rate > stableRateLimit &&
    model.method === "batch" &&
    model.status === "stopped"
  ) {
    model.notes.push(
      `Rate ${rate} is above the stable limit of ${showLimit(stableRateLimit, rate)}, so more epochs would diverge.`,
    );
  }
}

/** Least squares makes it plain when some features add up to the target. Through a log link, the fit looks ordinary. */
function noteGiveaways({ design: { loss, description }, survey, scaling, rank }: Setup): string[] {
  if (!rank || (loss !== "poisson" && loss !== "gamma") || survey.rowCount < 30 + scaling.size) return [];
  const { value, gradient } = quadraticFrom(rank.matrix, survey, scaling);
  const shares = solve(rank.factor, gradient);
  if (value - dot(shares, gradient) / 4 > 1e-12 * value) return [];
  const names = description.features.filter((_, at) => shares[scaling.kept.indexOf(at + 1)] ** 2 > 1e-6 * value);
  if (names.length === 0) return [];
  return [`The target is an exact sum of ${listSome(names.map(show))}. If they give it away, name them in \`ignore\`.`];
}

export function* finish(result: Result): Task<Model> {
  const { setup, problem, penalty, outcome } = result;
  const { design, options, scaling, rank } = setup;
  const { standard, parameters, status } = outcome;
  // The survey may have been of a sample, and the last pass never is.
  const last = standard.sums;
  const survey = last?.rowCount ? { ...setup.survey, rowCount: last.rowCount, weight: last.weight } : setup.survey;
  const { loss } = design;
  const { outputs, width } = scaling;
  const objective = problem.trueValue(standard) * valueUnit(survey, scaling, penalty.reduction);
  checkRepresentable(result);
  // Standard errors are those of classes that sum to 0, and a start or Adam's steps may have left them otherwise.
  const isLoose = outputs > 1 && !problem.isPenalised && status === "converged";
  if (isLoose && options.rate === undefined) centreClasses(parameters, outputs, width);
  const firsts = outputs > 1 ? Array.from({ length: outputs }, (_, output) => output * width) : undefined;
  const coefficientsFrom = (first: number): number[] => toList(parameters, first + 1, first + width);
  const model = modelOf(setup, penalty, outcome, {
    method: setup.method,
    intercept: firsts ? firsts.map((first) => parameters[first]) : parameters[0],
    coefficients: firsts ? firsts.map(coefficientsFrom) : coefficientsFrom(0),
    objective,
    rows: survey.rowCount,
    notes: outcome.notes,
  });
  if (loss === "huber") model.delta = options.delta ?? problem.delta * scaling.target.unit;
  const factor = loss === "squared" && rank ? rank.factor : standard.curvature && factorOf(standard.curvature);
  if (factor && factor.size > 0 && loss !== "hinge") addConditioning(model, result, factor);

  const { point, sums } = standard;
  const fitted: Fitted = {
    loss,
    survey,
    scaling,
    point,
    value: Math.max(standard.value - problem.penaltyAt(point), loss === "squared" ? 0 : -Infinity),
    sums,
  };
  model.statistics = measureFit(fitted, status === "converged" && !problem.isPenalised);
  const reason = whyNoErrors(result, model.statistics.residualDegrees);
  const information = loss === "gamma" ? rank?.factor : factor;
  if (reason) model.notes.push(`There are no standard errors, since ${reason}.`);
  else if (information && information.size > 0) {
    const lone = yield* addUncertainty(model.statistics, fitted, information, options.errors ?? "classical");
    if (lone > 0)
      model.notes.push(
        `The robust errors use the common variance for ${counted(lone, "row")} that the fit is bound to pass through.`,
      );
  }
  if (isFullBuild) model.notes.push(...noteGiveaways(setup));
  model.notes.push(...noteOverdispersion(model));
  return model;
}
