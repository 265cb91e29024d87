// The lasso where there are too many columns for a matrix of curvature. It is solved on a working set of them, and
// the optimality conditions of all the rest are then checked.
import { FallLineError } from "../base/error.ts";
import { copy, times, zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { centreClasses } from "../statistics/uncertainty.ts";
import { activeSet, mostSupport, pick } from "./active-set.ts";
import { type Columns, holdColumns } from "./columns.ts";
import { type RowLosses, rowLosses } from "./row-losses.ts";

/** Rows are kept in memory only up to this many values, or about 1 GB. */
export const mostResident = 8e7;
/** A penalty far below the steepest slope is reached in stages, each this share of the last, so that few columns enter at once. */
const easing = 0.8;
/** Columns whose slope is above this share of their penalty are likely to enter, and join the working set. */
const likely = 0.98;

interface Reached extends Pick<Evaluation, "point" | "value"> {
  isSolved: boolean;
}

function supportOf(point: Float64Array): number[] {
  const support: number[] = [];
  for (let index = 0; index < point.length; index++) if (point[index] !== 0) support.push(index);
  return support;
}

/**
 * The minimum or, with `isStepwise`, the next stage on the way. Once a support has outgrown its limit, or no way down
 * was found, it gives the point that it had reached and then nothing.
 */
type Solver = (
  problem: Problem,
  start: Float64Array,
  tolerance?: number,
  isStepwise?: boolean,
) => Task<Reached | undefined>;

/** Solves one problem after another on the same rows, each from what the last left behind. */
function makeSolver(columns: Columns, losses: RowLosses, size: number): Solver {
  const minimise = activeSet(columns, losses, size);
  /** At least the size of each parameter's slope at the point, for those that are 0 there. */
  const bounds = zeros(size);
  /** The parameters that are not 0, or could be in the next stage's working set. */
  let near: number[] = [];
  let last: Float64Array | undefined;
  /** The last stage's penalty over the problem's. */
  let multiple = 1;
  let hasFailed = false;

  function* solve(
    problem: Problem,
    start: Float64Array,
    tolerance = 1e-6,
    isStepwise = false,
  ): Task<Reached | undefined> {
    if (hasFailed) return undefined;
    const lasso = problem.lasso as Float64Array;
    const point = copy(start);
    if (start !== last) {
      if (supportOf(point).length > mostSupport) point.fill(0);
      multiple = 1;
      check(problem, point, supportOf(point));
    }
    last = point;
    for (let round = 0; ; round++) {
      // The first check may find steeper slopes than were known. After that the stages only fall.
      const ceiling = multiple > 1 || round > 1 ? multiple : Infinity;
      const steepest = near.reduce(
        (most, index) => (point[index] === 0 && lasso[index] > 0 ? Math.max(most, bounds[index] / lasso[index]) : most),
        0,
      );
      multiple = Math.max(1, easing * Math.min(steepest, ceiling));
      const members = near.filter((index) => point[index] !== 0 || bounds[index] >= likely * multiple * lasso[index]);
      const penalties = times(multiple, pick(lasso, members));
      const aim = multiple > 1 ? 0.03 : tolerance / 100;
      const found = yield* minimise(problem, members, pick(point, members), penalties, aim);
      hasFailed = !found;
      if (!found) return { point, value: Number.NaN, isSolved: false };
      for (let at = 0; at < members.length; at++) point[members[at]] = found.point[at];
      const isSolved = check(problem, point, members) && multiple === 1;
      yield { kind: "pause", passes: 1 };
      const { outputs, kept, hasIntercept } = problem.scaling;
      if (isSolved && problem.parts.loss === "logistic" && outputs > 1 && hasIntercept)
        centreClasses(point, outputs, kept.length, 1);
      if (isSolved || (isStepwise && multiple > 1)) return { point, value: found.value, isSolved };
    }
  }

  /** Whether no slope outside `members` is above its penalty. Only those that their bounds cannot clear are summed. */
  function check(problem: Problem, point: Float64Array, members: number[]): boolean {
    const lasso = problem.lasso as Float64Array;
    columns.combine(members, pick(point, members));
    losses(problem);
    columns.bound(bounds);
    near = [];
    const share = likely * easing * multiple;
    for (let index = 0; index < point.length; index++)
      if (bounds[index] >= share * lasso[index] || point[index] !== 0) near.push(index);
    const isBreached = (index: number): boolean => point[index] === 0 && bounds[index] > multiple * lasso[index];
    const suspects = near.filter(isBreached);
    const slopes = columns.products(suspects);
    for (let at = 0; at < suspects.length; at++) bounds[suspects[at]] = Math.abs(slopes[at]);
    return suspects.every((index) => !isBreached(index) || members.includes(index));
  }

  return solve;
}

/** With no intercept to centre them, columns that hardly vary are so alike that doubles cannot tell their slopes apart. */
function refuseLevelColumns({ parts: { survey }, scaling: { kept, spreads } }: Problem): void {
  const level = kept.filter((column, place) => survey.deviations[column] < 5e-7 * spreads[place]);
  if (level.length > 1 && level.some((column) => survey.deviations[column] > 0)) {
    throw new FallLineError(
      "ill-conditioned",
      `${level.length} columns vary by less than a millionth of their size. Centre them, or fit an intercept.`,
    );
  }
}

/** A fit's problems share its survey, and those of one fold their choice of rows. */
const held = new WeakMap<object, [Columns, RowLosses]>();
const solvers = new WeakMap<object, Solver>();

/** A problem's mean loss at a point, if its columns are already in memory. */
export function heldLoss(problem: Problem, point: Float64Array): number | undefined {
  const shared = held.get(problem.parts.survey);
  if (!shared) return undefined;
  const [columns, losses] = shared;
  const support = supportOf(point);
  columns.combine(support, pick(point, support));
  return losses(problem);
}

/** The solver for a problem's rows, unless it has no lasso or is too large to hold. */
export function* lassoFor(problem: Problem): Task<Solver | undefined> {
  const { scaling, parts } = problem;
  const { survey, costs, keep = survey } = parts;
  const values = costs.rowCount * (costs.entriesPerRow + 4 * scaling.outputs ** 2);
  if (!problem.lasso || costs.isRemote || values > mostResident) return undefined;
  let shared = held.get(survey);
  if (!shared) {
    refuseLevelColumns(problem);
    const columns = holdColumns(yield* ask({ kind: "rows" }), scaling);
    shared = [columns, rowLosses(columns, problem)];
    held.set(survey, shared);
  }
  if (!solvers.has(keep)) solvers.set(keep, makeSolver(...shared, scaling.size));
  return solvers.get(keep);
}
