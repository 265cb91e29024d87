// The full-batch update rules. Each proposes the next point, for a rate that is given to it.
import { addTo, plus } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import { type Evaluation, type Objective, shrink } from "../objective/objective.ts";

export const defaultInertia = 0.9;

/** Where a descent stands. `coasting` is where the last step would carry it with no gradient. */
interface Position {
  current: Evaluation;
  coasting: Float64Array;
  rate: number;
}

interface Rule {
  propose(objective: Objective, position: Position): Task<Float64Array>;
  hasInertia: boolean;
  /** Its stable limit over batch descent's, when it keeps this share of the last step. */
  reach(inertia: number): number;
}

/** from - rate * gradient, then the lasso's proximal step. */
function downhill({ lasso }: Objective, from: Float64Array, rate: number, gradient: Float64Array): Float64Array {
  const next = plus(from, -rate, gradient);
  for (let index = 0; lasso && index < next.length; index++) next[index] = shrink(next[index], rate * lasso[index]);
  return next;
}

/** theta -= rate * gradient(theta): Euler's method on the gradient flow. */
const batch: Rule = {
  propose: (objective, { current, rate }) => ready(downhill(objective, current.point, rate, current.gradient)),
  hasInertia: false,
  reach: () => 1,
};

/** v = inertia * v - rate * gradient(theta); theta += v (Polyak 1964). */
const momentum: Rule = {
  propose: (objective, { current, coasting, rate }) => ready(downhill(objective, coasting, rate, current.gradient)),
  hasInertia: true,
  reach: (inertia) => 1 + inertia,
};

/** v = inertia * v - rate * gradient(theta + inertia * v); theta += v (Nesterov 1983). */
const nesterov: Rule = {
  *propose(objective: Objective, { current, coasting, rate }: Position): Task<Float64Array> {
    const ahead = coasting === current.point ? current : yield* objective.evaluate(coasting);
    return downhill(objective, coasting, rate, ahead.gradient);
  },
  hasInertia: true,
  reach: (inertia) => (1 + inertia) / (1 + 2 * inertia),
};

/** Follows d(theta)/dt = -gradient(theta) for a time `rate`, by the classical fourth-order Runge-Kutta method. */
const rk4: Rule = {
  *propose(objective: Objective, { current: { point, gradient }, rate }: Position): Task<Float64Array> {
    const second = (yield* objective.evaluate(plus(point, -rate / 2, gradient))).gradient;
    const third = (yield* objective.evaluate(plus(point, -rate / 2, second))).gradient;
    const fourth = (yield* objective.evaluate(plus(point, -rate, third))).gradient;
    return plus(point, -rate / 6, addTo(addTo(plus(gradient, 2, second), 2, third), 1, fourth));
  },
  hasInertia: false,
  reach: () => 2.785293563405282 / 2,
};

export const rules: Record<"batch" | "momentum" | "nesterov" | "rk4", Rule> = { batch, momentum, nesterov, rk4 };

export type RuleName = keyof typeof rules;
