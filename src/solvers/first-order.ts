// The two ways to run an update rule.
import { addTo, plus } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { type Evaluation, growth, type Objective } from "../objective/objective.ts";
import type { Stepper } from "./loop.ts";
import { type RuleName, rules } from "./rules.ts";

function coast({ point }: Evaluation, before: Float64Array | undefined, inertia: number): Float64Array {
  if (!before || inertia === 0) return point;
  const last = plus(point, -1, before);
  return addTo(
    last.map((change) => inertia * change),
    1,
    point,
  );
}

/** The rule exactly as written, whatever comes of it. */
export function textbookDescent(objective: Objective, name: RuleName, rate: number, inertia: number): Stepper {
  const rule = rules[name];
  let before: Float64Array | undefined;
  return function* (current: Evaluation): Task<Evaluation> {
    const coasting = coast(current, before, rule.hasInertia ? inertia : 0);
    before = current.point;
    return yield* objective.evaluate(yield* rule.propose(objective, { current, coasting, rate }));
  };
}

/**
 * The rule with nothing to tune. Inertia builds as k / (k + 3) and is dropped when the objective rises (O'Donoghue and
 * Candes 2015). If it rises with none, the rate is halved.
 *
 * @param isRateKnown Whether `firstRate` is 1 over the steepest curvature everywhere. If not, the rate creeps up.
 */
export function untunedDescent(objective: Objective, name: RuleName, firstRate: number, isRateKnown: boolean): Stepper {
  const rule = rules[name];
  let rate = firstRate;
  let before: Float64Array | undefined;
  let run = 0;
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    for (let attempt = 0; attempt < 1100; attempt++) {
      const coasting = coast(current, before, rule.hasInertia ? run / (run + 3) : 0);
      const point = yield* rule.propose(objective, { current, coasting, rate });
      if (coasting === current.point && point.every((value, index) => value === current.point[index])) break;
      const next = yield* objective.evaluate(point);
      if (growth(current, next, objective.lasso) < 0) {
        before = current.point;
        if (!isRateKnown && (!rule.hasInertia || run < 4)) rate *= 1.1;
        run++;
        return next;
      }
      if (coasting === current.point || run < 4) rate /= 2;
      run = 0;
    }
    return undefined;
  };
}
