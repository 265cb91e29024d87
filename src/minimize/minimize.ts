import { times, toList } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import { runCourse, type Verdict } from "../solvers/loop.ts";
import { checkStart } from "./check-gradient.ts";
import { Lookout } from "./lookout.ts";
import {
  checkArguments,
  checkMinimizeOptions,
  type Minimizable,
  type MinimizeMethod,
  type MinimizeOptions,
} from "./options.ts";
import { textbookSteps, untunedSteps } from "./steppers.ts";
import { Surface } from "./surface.ts";

/**
 * Where a descent on a function stood after an epoch.
 *
 * @example
 * const [first]: Iterable<MinimizeStep> = minimizeSteps(([x]) => (x - 3) ** 2, [0]);
 */
export interface MinimizeStep {
  epoch: number;
  point: number[];
  value: number;
  gradient: number[];
  /** How many times the function has been called so far. */
  evaluations: number;
}

/**
 * How a descent on a function ended.
 *
 * @example
 * const { point, value, status }: Minimum = minimize(([x]) => (x - 3) ** 2, [0]);
 */
export interface Minimum extends Omit<MinimizeStep, "epoch"> {
  /** `"converged"` at a local minimum, or `"stopped"` where the caller's own `epochs` or signal ended the run. */
  status: "converged" | "stopped";
  method: MinimizeMethod;
  epochs: number;
  notes: string[];
  /** With `trace: true`: the start, as epoch 0, then the steps. */
  trace?: MinimizeStep[];
}

function* minimizing(f: Minimizable, start: Float64Array, options: MinimizeOptions, watch: boolean): Task<Minimum> {
  const { rate, momentum, epochs, tolerance, signal, trace = false } = options;
  const usual = rate === undefined ? "lbfgs" : "batch";
  const method = options.method === undefined || options.method === "auto" ? usual : options.method;
  const surface = new Surface(f, start, options.gradient, tolerance);
  if (options.checkGradient) checkStart(surface);
  const lookout = new Lookout(surface, tolerance);
  const isExhaustive = rate !== undefined && epochs !== undefined && tolerance === undefined;
  const { step, guard } =
    rate === undefined || method === "lbfgs"
      ? untunedSteps(surface, lookout, method)
      : textbookSteps(surface, lookout, method, { rate, momentum, isExhaustive });
  let isStuck = false;

  function describe({ point, value, gradient }: Evaluation): Omit<MinimizeStep, "epoch"> {
    const { scale, evaluations } = surface;
    return { point: toList(point), value: value * scale, gradient: toList(times(scale, gradient)), evaluations };
  }

  const ending = yield* runCourse<MinimizeStep>({
    start: surface.start,
    *step(current: Evaluation): Task<Evaluation | undefined> {
      const next = yield* step(current);
      if (next) lookout.follow(next);
      isStuck = !next;
      return next;
    },
    judge(_current: Evaluation, _epoch: number, isLast: boolean): Task<Verdict> {
      if (isLast) lookout.lookLast();
      return ready(isLast && lookout.minimum ? "done" : "far");
    },
    guard,
    epochs,
    isExhaustive,
    limit: method === "lbfgs" ? 10_000 + 20 * start.length : Math.max(20_000, Math.round(2e6 / (start.length + 2))),
    failure: () => lookout.failure(method, options, isStuck),
    signal,
    record:
      watch || trace ? { describe: (current, _, epoch) => ({ epoch, ...describe(current) }), watch, trace } : undefined,
  });
  const notes: string[] = [];
  if (!surface.hasGradient && options.gradient === undefined)
    notes.push("The function gave no gradient, so it was estimated by differences, at two or more calls a coordinate.");
  if (lookout.minimum?.survey.flatCount)
    notes.push("The function is level in some direction here, so other points are as low as this one.");
  const result = { ...describe(ending.last), status: ending.status, method, epochs: ending.epochs, notes };
  return ending.trace ? { ...result, trace: ending.trace } : result;
}

/**
 * Finds a local minimum of any smooth function, or throws a `FallLineError` that says why not.
 *
 * @param f Returns its value at a point. If it leaves its second argument alone, the gradient is found by differences.
 * @example
 * const { point } = minimize(([x, y]) => (1 - x) ** 2 + 100 * (y - x * x) ** 2, [-1.2, 1]); // [1, 1]
 */
export function minimize(f: Minimizable, start: ArrayLike<number>, options?: MinimizeOptions): Minimum {
  const task = minimizing(f, checkArguments(f, start), checkMinimizeOptions(options), false);
  for (;;) {
    const next = task.next();
    if (next.done) return next.value;
  }
}

/**
 * Takes `minimize`'s arguments, yields the step after each epoch, and returns its result. Leave the loop to stop early.
 *
 * @example
 * for (const { epoch, point, value } of minimizeSteps(([x]) => (x - 3) ** 2, [0], { rate: 0.1, epochs: 5 })) {
 *   console.log(epoch, point, value);
 * }
 */
export function minimizeSteps(
  f: Minimizable,
  start: ArrayLike<number>,
  options?: MinimizeOptions,
): Generator<MinimizeStep, Minimum, void> {
  const task = minimizing(f, checkArguments(f, start), checkMinimizeOptions(options), true);
  return (function* (): Generator<MinimizeStep, Minimum, void> {
    for (;;) {
      const next = task.next();
      if (next.done) return next.value;
      if (next.value.kind === "pause") yield next.value.step as MinimizeStep;
    }
  })();
}
