// The lasso where there are too many columns for a matrix of curvature. It is solved on a working set of them, and
// the optimality conditions of all the rest are then checked.
import { copy, times, zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { ActiveSet, mostSupport, pick } from "./active-set.ts";
import { type Columns, holdColumns } from "./columns.ts";
import { type RowLosses, rowLosses } from "./row-losses.ts";

/** Rows are kept in memory only up to this many values, or about 1 GB. */
export const mostResident = 8e7;
/** A penalty far below the steepest slope is reached in stages, each this share of the last, so that few columns enter at once. */
const easing = 0.8;
/** Columns whose slope is above this share of their penalty are likely to enter, and join the working set. */
const likely = 0.97;

export interface Reached extends Pick<Evaluation, "point" | "value"> {
  isSolved: boolean;
}

function supportOf(point: Float64Array): number[] {
  const support: number[] = [];
  for (let index = 0; index < point.length; index++) if (point[index] !== 0) support.push(index);
  return support;
}

/** Solves one problem after another on the same rows, each from what the last left behind. */
class Lasso {
  private readonly columns: Columns;
  private readonly losses: RowLosses;
  private readonly activeSet: ActiveSet;
  /** At least the size of each parameter's slope at the point, for those that are 0 there. */
  private readonly bounds: Float64Array;
  /** The parameters that are not 0, or could be in the next stage's working set. */
  private near: number[] = [];
  private point: Float64Array | undefined;
  /** The last stage's penalty over the problem's. */
  private multiple = 1;
  private hasFailed = false;

  constructor(columns: Columns, losses: RowLosses, size: number) {
    this.columns = columns;
    this.losses = losses;
    this.activeSet = new ActiveSet(columns, losses, size);
    this.bounds = zeros(size);
  }

  /**
   * The minimum or, with `isStepwise`, the next stage on the way. Once a support has outgrown its limit, or no way down
   * was found, it gives the point that it had reached and then nothing.
   */
  *solve(problem: Problem, start: Float64Array, tolerance = 1e-6, isStepwise = false): Task<Reached | undefined> {
    if (this.hasFailed) return undefined;
    const { bounds, activeSet } = this;
    const lasso = problem.lasso as Float64Array;
    const point = copy(start);
    if (start !== this.point) {
      if (supportOf(point).length > mostSupport) point.fill(0);
      this.multiple = 1;
      this.check(problem, point, supportOf(point));
    }
    this.point = point;
    for (let round = 0; ; round++) {
      // The first check may find steeper slopes than were known. After that the stages only fall.
      const ceiling = this.multiple > 1 || round > 1 ? this.multiple : Infinity;
      const steepest = this.near.reduce(
        (most, index) => (point[index] === 0 && lasso[index] > 0 ? Math.max(most, bounds[index] / lasso[index]) : most),
        0,
      );
      const multiple = Math.max(1, easing * Math.min(steepest, ceiling));
      const members = this.near.filter(
        (index) => point[index] !== 0 || bounds[index] >= likely * multiple * lasso[index],
      );
      const penalties = times(multiple, pick(lasso, members));
      const aim = multiple > 1 ? 0.03 : tolerance / 100;
      const found = yield* activeSet.minimise(problem, members, pick(point, members), penalties, aim);
      this.hasFailed = !found;
      if (!found) return { point, value: Number.NaN, isSolved: false };
      for (let at = 0; at < members.length; at++) point[members[at]] = found.point[at];
      this.multiple = multiple;
      const isSolved = this.check(problem, point, members) && multiple === 1;
      yield { kind: "pause", passes: 1 };
      if (isSolved) centreIntercepts(problem, point);
      if (isSolved || (isStepwise && multiple > 1)) return { point, value: found.value, isSolved };
    }
  }

  /** Whether no slope outside `members` is above its penalty. Only those that their bounds cannot clear are summed. */
  private check(problem: Problem, point: Float64Array, members: number[]): boolean {
    const { bounds, columns, multiple } = this;
    const lasso = problem.lasso as Float64Array;
    columns.combine(members, pick(point, members));
    this.losses(problem);
    columns.bound(bounds);
    const near: number[] = [];
    const share = likely * easing * multiple;
    for (let index = 0; index < point.length; index++)
      if (bounds[index] >= share * lasso[index] || point[index] !== 0) near.push(index);
    const isBreached = (index: number): boolean => point[index] === 0 && bounds[index] > multiple * lasso[index];
    const suspects = near.filter(isBreached);
    const slopes = columns.products(suspects);
    for (let at = 0; at < suspects.length; at++) bounds[suspects[at]] = Math.abs(slopes[at]);
    this.near = near;
    return suspects.every((index) => !isBreached(index) || members.includes(index));
  }
}

/** Adding one number to every class's score changes no softmax, so its intercepts are made to sum to 0. */
function centreIntercepts({ parts, scaling: { outputs, kept, hasIntercept } }: Problem, point: Float64Array): void {
  if (parts.loss !== "logistic" || outputs === 1 || !hasIntercept) return;
  let sum = 0;
  for (let index = 0; index < point.length; index += kept.length) sum += point[index];
  for (let index = 0; index < point.length; index += kept.length) point[index] -= sum / outputs;
}

/** A fit's problems share its survey, and those of one fold their choice of rows. */
const held = new WeakMap<object, [Columns, RowLosses]>();
const solvers = new WeakMap<object, Lasso>();

/** A problem's mean loss at a point, if its columns are already in memory. */
export function heldLoss(problem: Problem, point: Float64Array): number | undefined {
  const shared = held.get(problem.parts.survey);
  if (!shared) return undefined;
  const [columns, losses] = shared;
  const support = supportOf(point);
  columns.combine(support, pick(point, support));
  return losses(problem);
}

/** The solver for a problem's rows, unless it has no lasso, has a corner, or is too large to hold. */
export function* lassoFor(problem: Problem): Task<Lasso | undefined> {
  const { scaling, parts } = problem;
  const { survey, costs, keep = survey } = parts;
  const values = costs.rowCount * (costs.entriesPerRow + 4 * scaling.outputs ** 2);
  if (!problem.lasso || parts.loss === "hinge" || costs.isRemote || values > mostResident) return undefined;
  let shared = held.get(survey);
  if (!shared) {
    const columns = holdColumns(yield* ask({ kind: "rows" }), scaling);
    shared = [columns, rowLosses(columns, problem)];
    held.set(survey, shared);
  }
  if (!solvers.has(keep)) solvers.set(keep, new Lasso(...shared, scaling.size));
  return solvers.get(keep);
}
