import { descentMethods } from "../../base/options.ts";
import { fit, objectiveSurface } from "../../fitting/fit.ts";
import { checkParameters } from "../../model/check-parameters.ts";
import type { Model, PenaltyPath } from "../../model/model.ts";
import { formatCount } from "../../statistics/format.ts";
import { badOption } from "../../table/messages.ts";
import type { Terrain } from "../figures/contour.ts";
import { followPenalty } from "./path.ts";
import { attempt, type Problem, readProblem } from "./problem.ts";
import { descentsOf, hasFailed, parametersOf, type Run } from "./run.ts";
import { type Surface, sliceObjective } from "./slice.ts";
import { describeSubject, isOwn, rowsGiven, type Subject } from "./subject.ts";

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

/** A problem's answer, which is the same whatever is run on it. */
export type Solved = Pick<Scene, "path"> & { best: Model };

/** Whether the data and options give a model the objective that it reports. */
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

/** Says so where the rows cannot be those that a model was fitted on. */
function otherRows(subject: Subject): string[] {
  if (isOwn(subject)) return [];
  const { model, rowCount } = subject;
  return [
    `The plots, and any accuracy or confusion matrix, are of the ${formatCount(rowCount, "row")} given here, and not of the ${rowsGiven(model).toLocaleString("en")} that the model was fitted on.`,
  ];
}

/**
 * Gathers what there is to show of some runs, given the arguments of `fit` that they share.
 *
 * @param isScored Whether there will be tables, as well as plots.
 * @param known The answer, from a caller who made the runs from these very arguments.
 */
export function buildScene(
  given: Run | readonly Run[],
  fitArguments: readonly unknown[],
  isScored: boolean,
  known?: Solved,
): Scene {
  const runs = [given].flat();
  if (runs.length === 0) throw badOption("There is no run to show. Give a model, or a list of them.");
  const models = runs
    .flatMap((run) => (hasFailed(run) ? [] : [checkParameters(run)]))
    .sort((a, b) => Number(isPrecise(b)) - Number(isPrecise(a)) || a.objective - b.objective);
  const problem = readProblem(models[0], fitArguments);
  const subject = models[0] && describeSubject(problem, models[0], isScored);
  const notes = subject ? otherRows(subject) : [];
  // A network has no exact answer to compare with, and no surface that two parameters could show.
  if (models.some(({ layers }) => layers)) return { runs, subject, notes };
  const precise = known?.best ?? models.find(isPrecise);
  const scene: Scene = { runs, subject, best: precise, notes };
  const descents = descentsOf(runs);
  const needsData = !precise || descents.length > 0 || precise.l1 > 0 || precise.l2 > 0;
  if (!needsData) return scene;
  if (!known && subject && !reproduces(problem, subject.model)) {
    notes.push(
      "These rows and options do not give the model's objective, so its contours and exact answer are left out. Pass the data that it was fitted on, and any list of weights or offsets.",
    );
    return scene;
  }
  const best = precise ?? attempt<Model>(fit, problem.data, problem.options);
  if (!best) return scene;
  const described = subject ?? describeSubject(problem, best, isScored);
  const terrain = sliceObjective(problem, described, best, descents);
  return { ...scene, best, subject: described, terrain, path: known ? known.path : followPenalty(problem, best) };
}
