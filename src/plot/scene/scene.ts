import { range } from "d3";
import { FallLineError } from "../../base/error.ts";
import type { FitOptions } from "../../base/options.ts";
import { descentMethods } from "../../base/options.ts";
import type { Rows } from "../../compute/rows.ts";
import { fit, objectiveSurface, penaltyPath } from "../../fitting/fit.ts";
import { checkParameters } from "../../model/check-parameters.ts";
import type { Model, PenaltyPath, Score } from "../../model/model.ts";
import { logProbabilities, visitScores } from "../../model/scores.ts";
import { formatCount } from "../../statistics/format.ts";
import { scoreRows } from "../../statistics/score.ts";
import { badOption } from "../../table/messages.ts";
import { type Roc, rocCurve } from "../figures/classes.ts";
import type { Terrain } from "../figures/contour.ts";
import { openRows, type Problem, readProblem } from "./problem.ts";
import { descentsOf, hasFailed, parameterNames, parametersOf, type Run } from "./run.ts";
import { type Sample, sampleRows } from "./sample.ts";
import { rowsOf } from "./scores.ts";
import { sliceObjective } from "./slice.ts";

/** What the plots show of a model's data. */
export interface Subject {
  /** The run that the tables and the residuals describe: the lowest that did not fail, or else `best`. */
  model: Model;
  sample: Sample;
  /** The name of each row of the sample. */
  labels?: string[];
  /** How the rows were sampled, if they were. */
  notes: string[];
  /** For a classifier. */
  score?: Score;
  roc?: { curves: Roc[]; notes: string[] };
}

/** Everything that the plots and the report need, as plain data of bounded size, which a worker can send. */
export interface Scene {
  runs: readonly Run[];
  /** A converged fit of the same problem, unless there is none to be had. */
  best?: Model;
  subject?: Subject;
  terrain?: Terrain;
  path?: PenaltyPath;
  notes: string[];
}

type Surface = (parameters: number[]) => number;

const mostSurveyedFeatures = 100;
const mostRankedScores = 200_000;
const mostRocCurves = 12;
const mostPathValues = 1_000_000;
const mostPathFeatures = 20_000;

/** Calls something that takes `fit`'s arguments. A refusal only costs a picture, so it gives `undefined`. */
function attempt<Result>(task: unknown, data: readonly unknown[], options: FitOptions): Result | undefined {
  try {
    return (task as (...fitArguments: unknown[]) => Result)(...data, options);
  } catch (error) {
    if (error instanceof FallLineError) return undefined;
    throw error;
  }
}

function rocCurves(model: Model, rows: Rows): Roc[] {
  const { classes = [] } = model;
  const shown = classes.length === 2 ? [1] : range(Math.min(classes.length, mostRocCurves));
  const [actual, weights, ranks]: [number[], number[], number[][]] = [[], [], shown.map(() => [])];
  visitScores(model, rows, ({ count, scores, block }) => {
    for (let row = 0; row < count; row++) {
      if (block.weights[row] === 0) continue;
      actual.push(block.targets[row]);
      weights.push(block.weights[row]);
      const values =
        scores.length > 1 && model.loss === "logistic" ? logProbabilities(scores, row) : scores.map((run) => run[row]);
      for (const [at, rank] of ranks.entries()) rank.push(values[at]);
    }
  });
  return shown.flatMap(
    (position, at) =>
      rocCurve(
        `${classes[position]}`,
        ranks[at],
        actual.map((label) => label === position),
        weights,
      ) ?? [],
  );
}

function describeSubject(problem: Problem, model: Model): Subject {
  const { rows, labels } = openRows(problem, model);
  const sample = sampleRows(rows);
  const total = model.rows + (model.holdout?.rows ?? 0);
  const notes = sample.whole
    ? []
    : [`Drawn from a random sample: ${sample.terms.rows.toLocaleString("en")} of ${formatCount(total, "row")}.`];
  if (model.holdout) notes.push("Held-out rows are included.");
  const subject: Subject = {
    model,
    sample,
    notes,
    labels: labels && sample.positions.map((row) => labels.label(row) ?? ""),
  };
  if (!model.classes) return subject;
  const ranksAll = rows.count * Math.min(model.classes.length - 1, mostRocCurves) <= mostRankedScores;
  const roc = {
    curves: rocCurves(model, ranksAll ? rows : rowsOf(sample)),
    notes: notes.slice(ranksAll && !sample.whole ? 1 : 0),
  };
  if (model.classes.length > mostRocCurves)
    roc.notes.push(`The first ${mostRocCurves} of ${model.classes.length} classes.`);
  return { ...subject, roc, score: scoreRows(model, rows) };
}

/** Least squares costs nothing for each point once it has read the rows. Other losses read them again, so get the sample. */
function surveyObjective(
  problem: Problem,
  { sample, notes }: Subject,
  best: Model,
  runs: readonly Run[],
): Terrain | undefined {
  const descents = descentsOf(runs);
  if (descents.length === 0 || Array.isArray(best.intercept) || best.features.length > mostSurveyedFeatures)
    return undefined;
  const { loss, l1, l2, delta, standardize, reduction, hasIntercept } = best;
  const sampled = loss !== "squared" && !sample.whole;
  const weights = sample.weights.map((weight) => (weight * best.rows) / sample.terms.rows);
  const options = {
    loss,
    l1,
    l2,
    delta,
    standardize,
    reduction,
    intercept: hasIntercept,
    weights,
    offset: sample.offsets,
  };
  const objective = sampled
    ? attempt<Surface>(objectiveSurface, [sample.terms, sample.targets], options)
    : attempt<Surface>(objectiveSurface, problem.data, { ...problem.options, l1, l2, delta });
  const size = loss === "squared" ? 110 : 56;
  const terrain = objective && sliceObjective(objective, parametersOf(best), descents, parameterNames(best), size);
  if (sampled) terrain?.notes.push(notes[0]);
  return terrain;
}

/** The path costs a hundred fits, so it is followed only where they are quick, or cross-validation has made as many. */
function followPenalty({ data, options }: Problem, best: Model): PenaltyPath | undefined {
  const { l1, l2, loss, rows, features, validation } = best;
  const isQuick =
    rows * features.length <= mostPathValues || (loss === "squared" && features.length <= mostSurveyedFeatures);
  if (!(l1 || l2) || features.length > mostPathFeatures || !(validation || isQuick)) return undefined;
  const varied = validation?.penalty ?? (l1 ? "l1" : "l2");
  return attempt(penaltyPath, data, { ...options, holdout: undefined, [varied]: "auto" });
}

/** Whether the data and options give a model the objective that it reports. With its weights left out they do not. */
function reproduces({ data, options }: Problem, model: Model): boolean {
  const objective = attempt<Surface>(objectiveSurface, data, options);
  if (!objective) return false;
  const parameters = parametersOf(model);
  const rounding = 1e-12 * Math.abs(objective(parameters.map(() => 0)));
  return Math.abs(objective(parameters) - model.objective) <= 1e-6 * Math.abs(model.objective) + rounding;
}

/** Whether a model can stand for the exact answer. A descent converges less closely. */
function isPrecise({ status, method }: Model): boolean {
  return status === "converged" && !descentMethods.includes(method);
}

/** Gathers what there is to show of some runs, given the arguments of `fit` that they share and its answer if known. */
export function buildScene(given: Run | readonly Run[], fitArguments: readonly unknown[], known?: Model): Scene {
  const runs = [given].flat();
  if (runs.length === 0) throw badOption("There is no run to show. Give a model, or a list of them.");
  const models = runs
    .flatMap((run) => (hasFailed(run) ? [] : [checkParameters(run)]))
    .sort((a, b) => Number(isPrecise(b)) - Number(isPrecise(a)) || a.objective - b.objective);
  const problem = readProblem(models[0], fitArguments);
  const subject = models[0] && describeSubject(problem, models[0]);
  // A network has no exact answer to compare with, and no surface that two parameters could show.
  if (models.some(({ layers }) => layers)) return { runs, subject, notes: [] };
  const precise = known ?? models.find(isPrecise);
  const scene: Scene = { runs, subject, best: precise, notes: [] };
  const needsData = !precise || descentsOf(runs).length > 0 || precise.l1 > 0 || precise.l2 > 0;
  if (!needsData) return scene;
  if (subject && !reproduces(problem, subject.model)) {
    scene.notes.push(
      "These rows and options do not give the model's objective, so its contours and exact answer are left out. Pass the data and options that it was fitted with, such as its weights.",
    );
    return scene;
  }
  const best = precise ?? attempt<Model>(fit, problem.data, problem.options);
  if (!best) return scene;
  const described = subject ?? describeSubject(problem, best);
  const terrain = surveyObjective(problem, described, best, runs);
  return { ...scene, best, subject: described, terrain, path: followPenalty(problem, best) };
}
