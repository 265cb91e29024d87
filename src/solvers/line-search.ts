import { dot, plus } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { type Evaluation, growth, lassoChange, type Objective } from "../objective/objective.ts";

export interface Search {
  /** The share of the direction to try first. */
  length?: number;
  /** Go on until the slope has eased, further than at first if need be, as a quasi-Newton update requires. */
  untilEased?: boolean;
  withCurvature?: boolean;
  /** Changes a trial point in place. */
  project?(point: Float64Array): void;
}

interface Trial {
  length: number;
  change: number;
  slope: number;
}

const enoughFall = 1e-4;
const enoughEasing = 0.9;
const mostTrials = 60;

/** The lowest point of the cubic through two trials' values and slopes, or NaN. */
function cubicMinimum(a: Trial, b: Trial): number {
  const span = b.length - a.length;
  const bend = a.slope + b.slope - (3 * (b.change - a.change)) / span;
  const root = Math.sign(span) * Math.sqrt(bend * bend - a.slope * b.slope);
  return b.length - (span * (b.slope + root - bend)) / (b.slope - a.slope + 2 * root);
}

/** The next length between the best trial and one past the minimum, kept clear of both. */
function between(best: Trial, past: Trial): number {
  const span = past.length - best.length;
  const cubic = (cubicMinimum(best, past) - best.length) / span;
  const parabola = (-best.slope * span) / (2 * (past.change - best.change - best.slope * span));
  const share = past.change > best.change && parabola < cubic ? (cubic + parabola) / 2 : cubic;
  return best.length + span * (Number.isNaN(share) ? 0.1 : Math.min(Math.max(share, 0.01), 0.9));
}

/** A point along a direction that is low enough (Armijo), and if asked level enough (strong Wolfe). */
export function* lineSearch(
  objective: Objective,
  from: Evaluation,
  direction: Float64Array,
  search: Search,
): Task<{ reached: Evaluation; length: number } | undefined> {
  const { lasso } = objective;
  let length = search.length ?? 1;
  let best: Trial = { length: 0, change: 0, slope: dot(from.gradient, direction) };
  const firstSlope = best.slope;
  let past: Trial | undefined;
  let found: { reached: Evaluation; length: number } | undefined;
  for (let count = 0; count < mostTrials; count++) {
    const point = plus(from.point, length, direction);
    search.project?.(point);
    const foreseen = dot(from.gradient, plus(point, -1, from.point)) + lassoChange(lasso, from.point, point);
    if (!(foreseen < 0)) {
      if (!search.project || point.every((value, index) => value === from.point[index])) break;
      length /= 4;
      continue;
    }
    const reached = yield* objective.evaluate(point, search.withCurvature);
    const trial = { length, change: growth(from, reached, lasso), slope: dot(reached.gradient, direction) };
    if (trial.change > enoughFall * foreseen || trial.change >= best.change) {
      past = trial;
    } else {
      found = { reached, length };
      if (!search.untilEased || Math.abs(trial.slope) <= -enoughEasing * firstSlope) break;
      if (trial.slope * (past ? past.length - length : 1) >= 0) past = best;
      const further = cubicMinimum(best, trial);
      best = trial;
      if (!past) length = further > 1.1 * length ? Math.min(further, 5 * length) : 5 * length;
    }
    if (past) length = lasso ? length / 3 : between(best, past);
  }
  return found;
}
