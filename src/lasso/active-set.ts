// Minimises a smooth loss and a lasso over a working set of parameters. Each step is Newton's on the support, the
// parameters that are not 0, with their signs held. The curvature is summed once and then only gains and loses
// parameters. That is exact for least squares, and for other losses it is summed afresh when steps have grown poor.
import { addTo, copy, dot, largest, plus, times, zeros } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import { losses as lossFacts } from "../objective/losses.ts";
import { type Evaluation, lassoChange, steepestSlope } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import { lineSearch } from "../solvers/line-search.ts";
import type { Columns } from "./columns.ts";
import { emptyFactor } from "./factor.ts";
import type { RowLosses } from "./row-losses.ts";

/** The most parameters in a support. Their factor takes 17 MB, and about a second to find. */
export const mostSupport = 2048;
const mostRounds = 2000;

export function pick(vector: Float64Array, places: number[]): Float64Array {
  const picked = zeros(places.length);
  for (let at = 0; at < places.length; at++) picked[at] = vector[places[at]];
  return picked;
}

/**
 * The minimum over `members`, or nothing if it is out of reach. Its vectors cover the members alone.
 *
 * @param aim The error to allow, as a share of the largest coefficient.
 */
type Minimiser = (
  problem: Problem,
  members: number[],
  start: Float64Array,
  lasso: Float64Array,
  aim: number,
) => Task<Evaluation | undefined>;

export function activeSet(columns: Columns, losses: RowLosses, parameterCount: number): Minimiser {
  const factor = emptyFactor(columns.space);
  const support = factor.parameters;
  /** Where each parameter stands in the working set. */
  const places = new Int32Array(parameterCount);
  /** For each pair of outputs, each row's second derivative when the curvature was last summed. */
  let bends: Float64Array[][] | undefined;
  /** Steps since then that a fresh curvature would have saved. */
  let wasted = 0;
  /** Curvature that is added to every parameter, where the rows' own foretells little. */
  let caution = 0;

  function* minimise(
    problem: Problem,
    members: number[],
    start: Float64Array,
    lasso: Float64Array,
    aim: number,
  ): Task<Evaluation | undefined> {
    const ridge = problem.parts.ridge && pick(problem.parts.ridge, members);
    const noise = 1e-13 * problem.typical.curvature;
    const origin = zeros(members.length);
    function evaluate(point: Float64Array): Task<Evaluation> {
      columns.combine(members, point);
      const pull = ridge ? ridge.map((weight, at) => weight * point[at]) : origin;
      const value = losses(problem) + dot(pull, point) / 2 + lassoChange(lasso, origin, point);
      return ready({ point, value, gradient: addTo(columns.products(members), 1, pull) });
    }
    for (let at = 0; at < members.length; at++) places[members[at]] = at;
    let current = yield* evaluate(start);
    let lastSize = 0;

    for (let round = 0; round < mostRounds; round++) {
      const { point } = current;
      const slope = steepestSlope(current, lasso);
      const isFresh = !bends || wasted > support.length / 8 + 1;
      if (isFresh) measureBends(problem, members, point);
      const isHeld = new Uint8Array(members.length);
      for (let place = support.length - 1; place >= 0; place--) {
        const at = places[support[place]];
        if (members[at] !== support[place] || (point[at] === 0 && lasso[at] > 0)) factor.remove(place);
        else isHeld[at] = 1;
      }
      let unsolved = 0;
      let coefficient = 1e-6;
      let entering: number[] = [];
      for (let at = 0; at < members.length; at++) {
        if (point[at] === 0 && lasso[at] > 0) {
          entering.push(at);
          continue;
        }
        unsolved = Math.max(unsolved, Math.abs(slope[at]));
        if (lasso[at] > 0) coefficient = Math.max(coefficient, Math.abs(point[at]));
        if (!isHeld[at]) enter(problem, members[at], true);
      }
      // A slope no steeper than the support's own may be gone once that is solved, as a duplicate column's will.
      entering = entering
        .filter((at) => Math.abs(slope[at]) > 1.01 * unsolved + noise)
        .sort((a, b) => Math.abs(slope[b]) - Math.abs(slope[a]))
        .slice(0, 4 + support.length / 8);
      if (entering.length === 0 && unsolved <= noise) return current;
      for (const at of entering) enter(problem, members[at], at === entering[0]);
      if (support.length > mostSupport) return undefined;

      const held = support.length;
      const direction = plus(headFor(point, slope, lasso), -1, point);
      const size = largest(direction) / coefficient;
      const isSteady = entering.length === 0 && support.length === held;
      // Steps that shrink by a ratio r add up to the first over 1 - r.
      if (isSteady && size <= aim * (1 - size / lastSize)) return current;
      const found = yield* lineSearch({ lasso, evaluate }, current, direction, {});
      if (!found && size <= aim) return current;
      if (!found && isFresh && caution >= 1) return undefined;
      if (!found || found.length < 0.2) {
        wasted = Infinity;
        if (isFresh) caution = Math.max(100 * caution, 1e-3);
      } else if (found.length < 1) wasted += 3;
      else if (isSteady && round > 0 && size > lastSize / 20) wasted++;
      current = found?.reached ?? current;
      lastSize = size;
      yield { kind: "pause", passes: members.length / places.length };
    }
    return undefined;
  }

  /** Second derivatives are differences of slopes, which is near enough to steer by. */
  function measureBends(problem: Problem, members: number[], point: Float64Array): void {
    // A row may rest very near the place where its curvature jumps.
    const nudge = lossFacts[problem.parts.loss].isPiecewise ? 1e-11 : 1e-6;
    function slopesAfter(nudged?: Float64Array): Float64Array[] {
      columns.combine(members, point);
      for (let row = 0; nudged && row < nudged.length; row++) nudged[row] += nudge;
      losses(problem);
      return columns.vectors.map((slopes) => times(1 / nudge, slopes));
    }
    const before = slopesAfter();
    bends = columns.vectors.map((own) => slopesAfter(own).map((after, other) => addTo(after, -1, before[other])));
    support.length = 0;
    wasted = 0;
    caution /= 10;
  }

  function enter({ scaling, parts, typical }: Problem, parameter: number, mayDepend: boolean): void {
    const output = Math.floor(parameter / scaling.kept.length);
    columns.combine([parameter], [1]);
    const column = copy(columns.vectors[output]);
    for (const [other, bend] of (bends as Float64Array[][])[output].entries()) {
      const vector = columns.vectors[other];
      for (let row = 0; row < column.length; row++) vector[row] = bend[row] * column[row];
    }
    const products = columns.products([...support, parameter]);
    const own = support.length;
    // The softmax is flat along the sum of its classes, where the differences' error must not make it bend down.
    if (scaling.outputs > 1) products[own] *= 1 + 1e-5;
    products[own] += (parts.ridge?.[parameter] ?? 0) + caution * typical.curvature;
    factor.add(parameter, products, mayDepend);
  }

  /** Heads for the minimum of the quadratic. A parameter that reaches 0 on the way stays there, and leaves the support. */
  function headFor(point: Float64Array, slope: Float64Array, lasso: Float64Array): Float64Array {
    const target = copy(point);
    for (let left = 1; ; ) {
      const held = support.map((parameter) => places[parameter]);
      const step = factor.solve(pick(slope, held));
      let share = left;
      let blocking = -1;
      for (let place = 0; place < support.length; place++) {
        const at = held[place];
        const reach = target[at] / step[place];
        if (lasso[at] > 0 && step[place] * (point[at] || -slope[at]) > 0 && reach < share) {
          share = Math.max(reach, 0);
          blocking = place;
        }
      }
      for (let place = 0; place < support.length; place++) target[held[place]] -= share * step[place];
      if (blocking < 0) return target;
      target[held[blocking]] = 0;
      factor.remove(blocking);
      left -= share;
    }
  }

  return minimise;
}
