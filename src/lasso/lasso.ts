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

function lossAt(columns: Columns, losses: RowLosses, problem: Problem, point: Float64Array): number {
  const support: number[] = [];
  for (let index = 0; index < point.length; index++) if (point[index] !== 0) support.push(index);
  columns.combine(support, pick(point, support));
  return losses(problem);
}

/** Solves one problem after another on the same rows, each from what the last left behind. */
export class Lasso {
  private readonly columns: Columns;
  private readonly losses: RowLosses;
  private readonly activeSet: ActiveSet;
  /** At least the size of each parameter's slope at the point, for those that are 0 there. */
  private readonly bounds: Float64Array;
  private point: Float64Array | undefined;
  /** The last stage's penalty over the problem's. */
  private multiple = Infinity;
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
    const isNew = start !== this.point;
    const point = copy(start);
    this.point = point;
    if (isNew) {
      if (point.filter(Boolean).length > mostSupport) point.fill(0);
      this.check(problem, point);
    }
    if (isNew || this.multiple === 1) this.multiple = Infinity;
    for (;;) {
      let steepest = 0;
      for (let index = 0; index < point.length; index++)
        if (point[index] === 0 && lasso[index] > 0) steepest = Math.max(steepest, bounds[index] / lasso[index]);
      const multiple = Math.max(1, easing * Math.min(steepest, this.multiple));
      for (const index of activeSet.factor.parameters) bounds[index] = Infinity;
      const members: number[] = [];
      for (let index = 0; index < point.length; index++)
        if (point[index] !== 0 || bounds[index] >= likely * multiple * lasso[index]) members.push(index);
      const penalties = times(multiple, pick(lasso, members));
      const aim = multiple > 1 ? 0.03 : tolerance / 100;
      const found = yield* activeSet.minimise(problem, members, pick(point, members), penalties, aim);
      this.hasFailed = !found;
      if (!found) return { point, value: Number.NaN, isSolved: false };
      for (const [at, index] of members.entries()) point[index] = found.point[at];
      const breaches = this.check(problem, point);
      const isSolved = multiple === 1 && breaches.every((index) => members.includes(index));
      this.multiple = multiple;
      yield { kind: "pause", passes: 1 };
      if (isSolved) centreIntercepts(problem, point);
      if (isSolved || (isStepwise && multiple > 1)) return { point, value: found.value, isSolved };
    }
  }

  /** Lists the parameters at 0 whose slope is above their penalty. Only those that the bounds cannot clear are summed. */
  private check(problem: Problem, point: Float64Array): number[] {
    const { bounds, columns } = this;
    const lasso = problem.lasso as Float64Array;
    lossAt(columns, this.losses, problem, point);
    columns.bound(bounds);
    const suspects: number[] = [];
    for (let index = 0; index < point.length; index++)
      if (bounds[index] > lasso[index] && point[index] === 0) suspects.push(index);
    const slopes = columns.products(suspects);
    for (let at = 0; at < suspects.length; at++) bounds[suspects[at]] = Math.abs(slopes[at]);
    return suspects.filter((index) => bounds[index] > lasso[index]);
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
  return shared && lossAt(...shared, problem, point);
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
