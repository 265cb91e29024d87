// Minimises a summary of the rows that are gone, plus the true loss of the rows that are held, plus the penalties.
import { factorise, solve, type Triangle } from "../algebra/cholesky.ts";
import { copy, dot, plus, zeros } from "../base/vector.ts";
import { lassoStep } from "../solvers/coordinate.ts";
import { type Summary, summaryAt } from "./summary.ts";
import type { Window } from "./window.ts";

export interface Posed {
  summary: Summary;
  window: Window;
  /** The parameters that may differ from 0. Of some that depend on each other, the last is left out. */
  free: number[];
  /** The penalty is the sum of ridge * b^2 / 2 + lasso * |b|. */
  ridge: Float64Array;
  lasso?: Float64Array;
  /** A fall in the objective that is too small to go on for. */
  negligible: number;
}

export interface Settled extends Omit<Summary, "centre"> {
  kept: number[];
  /** The least share of a kept column's curvature that those before it do not explain. */
  independence: number;
}

const mostSteps = 60;
const mostHalvings = 40;
/** Rounding in the sums leaves up to about this share of a column that depends on others. */
const dependentShare = 1e-13;

interface Quadratic {
  curvature: Float64Array;
  penalised: Float64Array;
  factor: Triangle;
  kept: number[];
  independence: number;
}

function quadraticOf({ summary, window, free, ridge, lasso }: Posed): Quadratic {
  const size = ridge.length;
  const curvature = window.curvature(summary.curvature);
  const penalised = copy(curvature);
  for (let index = 0; index < size; index++) penalised[index * (size + 1)] += ridge[index];
  let independence = 1;
  const { factor, kept } = factorise(penalised, free, (left, column) => {
    const diagonal = penalised[column * (size + 1)];
    if (!(diagonal > 1e-280)) return 0;
    // The lasso chooses among dependent columns itself, and does not use this factor.
    if (lasso) return Math.max(left, diagonal);
    if (!(left > dependentShare * diagonal)) return 0;
    independence = Math.min(independence, left / diagonal);
    return left;
  });
  return { curvature, penalised, factor, kept, independence };
}

function pick(vector: Float64Array, places: readonly number[], into = zeros(places.length), from = 0): Float64Array {
  for (let place = 0; place < places.length; place++) into[from + place] = vector[places[place]];
  return into;
}

function newtonStep(
  { ridge, lasso }: Posed,
  { penalised, factor, kept }: Quadratic,
  point: Float64Array,
  gradient: Float64Array,
): Float64Array {
  const size = point.length;
  const slope = zeros(kept.length);
  for (let place = 0; place < kept.length; place++)
    slope[place] = gradient[kept[place]] + ridge[kept[place]] * point[kept[place]];
  const step = zeros(size);
  let moves: Float64Array;
  if (lasso) {
    const matrix = zeros(kept.length ** 2);
    for (const [place, index] of kept.entries())
      pick(penalised.subarray(index * size), kept, matrix, place * kept.length);
    moves = lassoStep({ point: pick(point, kept), value: 0, gradient: slope }, matrix, pick(lasso, kept));
  } else moves = solve(factor, slope);
  for (let place = 0; place < kept.length; place++) step[kept[place]] = lasso ? moves[place] : -moves[place];
  return step;
}

function penaltyAt({ ridge, lasso }: Posed, point: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < point.length; index++) {
    sum += (ridge[index] * point[index] ** 2) / 2 + (lasso ? lasso[index] * Math.abs(point[index]) : 0);
  }
  return sum;
}

/** The loss of all rows at a point, and with the penalty. The gradient is the summary's alone. */
export function evaluate(
  posed: Posed,
  point: Float64Array,
  delta: number,
): { point: Float64Array; value: number; total: number; gradient: Float64Array } {
  const { value: gone, gradient } = summaryAt(posed.summary, point);
  const value = gone + posed.window.valueAt(point, delta);
  return { point, value, total: value + penaltyAt(posed, point), gradient };
}

/** Newton's method, with halving. `isQuadratic` takes a whole step, then a second that corrects its rounding. */
export function settle(posed: Posed, start: Float64Array, delta: number, isQuadratic: boolean): Settled {
  const { window } = posed;
  let here = evaluate(posed, start, delta);
  let quadratic = quadraticOf(posed);
  for (let count = 0, isDone = false; ; count++) {
    const allowed = zeros(start.length);
    for (const index of quadratic.kept) allowed[index] = here.point[index];
    if (allowed.some((value, index) => value !== here.point[index])) {
      here = evaluate(posed, allowed, delta);
      isDone &&= isQuadratic;
    }
    const { point, value, total, gradient } = here;
    window.addGradient(gradient);
    const { curvature, kept, independence } = quadratic;
    const settled = { point, value, gradient, curvature, kept, independence };
    if (isDone || count === mostSteps) return settled;

    const step = newtonStep(posed, quadratic, point, gradient);
    here = evaluate(posed, plus(point, 1, step), delta);
    const promised = penaltyAt(posed, point) - penaltyAt(posed, here.point) - dot(gradient, step);
    isDone = isQuadratic ? count === 1 : promised <= posed.negligible + 1e-13 * Math.abs(total);
    for (let halvings = 1; !isQuadratic && !(here.total <= total); halvings++) {
      if (isDone || halvings > mostHalvings) return settled;
      here = evaluate(posed, plus(point, 2 ** -halvings, step), delta);
    }
    if (!isQuadratic && window.isStale()) quadratic = quadraticOf(posed);
  }
}
