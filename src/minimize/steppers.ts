// Each method's steps on a function, with a lookout to end them.
import { FallLineError } from "../base/error.ts";
import { randomAt } from "../base/random.ts";
import { dot, largest, plus, times } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import { divergenceGuard } from "../fitting/divergence.ts";
import { type Evaluation, growth } from "../objective/objective.ts";
import { textbookDescent, untunedDescent } from "../solvers/first-order.ts";
import { lbfgs } from "../solvers/lbfgs.ts";
import { lineSearch } from "../solvers/line-search.ts";
import type { Course, Stepper } from "../solvers/loop.ts";
import { defaultInertia, rules } from "../solvers/rules.ts";
import { textbookAdam, untunedAdam } from "./adam.ts";
import type { Lookout } from "./lookout.ts";
import type { MinimizeMethod } from "./options.ts";
import { isFiniteAt, type Surface, showPoint } from "./surface.ts";
import type { Survey } from "./survey.ts";

type Steps = Pick<Course<unknown>, "step" | "guard">;

/** A method that is stuck this many times, with only surveys to move it on, is lost in rounding or at a corner. */
const mostRescues = 100;

/** 2 over the steepest curvature at a point, by the power method on differences of the gradient. */
export function stableLimit(surface: Surface, { point, gradient }: Evaluation): number | undefined {
  const length = 1e-6 * (largest(point) || 1);
  let direction: Float64Array = point.map((_, index) => randomAt(1, index) - 0.5);
  let steepest = 0;
  for (let round = 0; round < 30; round++) {
    const step = times(length / largest(direction), direction);
    direction = plus(surface.at(plus(point, 1, step)).gradient, -1, gradient);
    steepest = dot(step, direction) / dot(step, step);
    if (!(largest(direction) > 0)) break;
  }
  return steepest > 0 && steepest < Infinity ? 2 / steepest : undefined;
}

/** The rule exactly as written. With `isExhaustive`, it goes on at a minimum too. */
export function textbookSteps(
  surface: Surface,
  lookout: Lookout,
  method: Exclude<MinimizeMethod, "lbfgs">,
  { rate, momentum = defaultInertia, isExhaustive }: { rate: number; momentum?: number; isExhaustive: boolean },
): Steps {
  const { start } = surface;
  const rule = method === "adam" ? textbookAdam(surface, rate) : textbookDescent(surface, method, rate, momentum);
  function* step(current: Evaluation): Task<Evaluation | undefined> {
    if (!isExhaustive && lookout.isDue) lookout.look();
    if (lookout.minimum) return undefined;
    const next = (yield* rule(current)) as Evaluation;
    if (Number.isNaN(next.value) || (next.value < Infinity && !isFiniteAt(next))) {
      const message = `A step at rate ${rate} led to ${showPoint(next.point)}, where the function ${surface.faultAt(next)}. Lower the rate, or leave it out.`;
      throw new FallLineError("diverged", message);
    }
    const isStill = largest(next.gradient) === 0 && largest(plus(next.point, -1, current.point)) === 0;
    return isStill && !isExhaustive ? undefined : next;
  }
  const guard = divergenceGuard(start, {
    rate,
    reach: method === "adam" ? undefined : rules[method].reach(momentum),
    scale: largest(start.gradient) * Math.max(1, largest(start.point)),
    isQuadratic: false,
    subject: "function",
    limitAt: (at) => ready(stableLimit(surface, at)),
  });
  return { step, guard };
}

/** Goes where a survey points. A saddle has no slope to search by, so the way off it is tried at shorter and shorter lengths. */
function* followSurvey(surface: Surface, from: Evaluation, { way, exit }: Survey): Task<Evaluation | undefined> {
  for (let length = 1; exit && length > 1e-9; length /= 4) {
    const next = yield* surface.evaluate(plus(from.point, length, exit));
    if (growth(from, next, undefined) < 0) return next;
  }
  return (yield* lineSearch(surface, from, way, {}))?.reached;
}

function untunedRule(surface: Surface, method: MinimizeMethod): Stepper {
  const { point, gradient } = surface.start;
  if (method === "lbfgs") return lbfgs(surface, false, point.length <= 1000 ? 30 : 10);
  if (method === "adam") return untunedAdam(surface);
  const firstRate = (0.1 * (largest(point) || 1)) / (Math.sqrt(dot(gradient, gradient)) || 1);
  return untunedDescent(surface, method, firstRate, false);
}

/** With nothing to tune. L-BFGS takes every step that a survey finds, and the others only those they cannot do without. */
export function untunedSteps(surface: Surface, lookout: Lookout, method: MinimizeMethod): Steps {
  surface.normalise();
  let rule = untunedRule(surface, method);
  let rescues = 0;
  function* step(current: Evaluation): Task<Evaluation | undefined> {
    if (lookout.minimum) return undefined;
    const survey = lookout.isDue ? lookout.look() : undefined;
    if (survey && lookout.minimum) {
      const last = method === "lbfgs" ? yield* surface.evaluate(plus(current.point, 1, survey.way)) : current;
      return growth(current, last, undefined) < 0 ? last : undefined;
    }
    const led =
      survey && method === "lbfgs" && !survey.exit ? yield* followSurvey(surface, current, survey) : undefined;
    const next = led ?? (yield* rule(current));
    if (next || rescues++ >= mostRescues) return next;
    const rescue = lookout.look();
    rule = untunedRule(surface, method);
    return lookout.minimum ? undefined : yield* followSurvey(surface, current, rescue);
  }
  return { step };
}
