import { checkOptions } from "../fitting/options.ts";
import { isList, isRecord } from "../table/input.ts";
import { badData, badOption, show } from "../table/messages.ts";
import { nearestName } from "../table/nearest-name.ts";

/**
 * A function to minimise. It returns its value at `point`, and may write its derivatives into `gradient`, which
 * arrives filled with zeros.
 *
 * @example
 * const bowl: Minimizable = ([x], gradient) => {
 *   gradient[0] = 2 * (x - 3);
 *   return (x - 3) ** 2;
 * };
 */
export type Minimizable = (point: Float64Array, gradient: Float64Array) => number;

const methods = ["lbfgs", "batch", "momentum", "nesterov", "adam", "rk4"] as const;

/**
 * The methods that need only a value and a gradient.
 *
 * @example
 * const method: MinimizeMethod = "lbfgs";
 */
export type MinimizeMethod = (typeof methods)[number];

/**
 * The options of `minimize`.
 *
 * @example
 * const options: MinimizeOptions = { method: "momentum", rate: 0.001, epochs: 200, trace: true };
 */
export interface MinimizeOptions {
  /** Default: `"lbfgs"`, or `"batch"` with a `rate`. */
  method?: MinimizeMethod | "auto";
  /** Given: the method's rule exactly as a textbook has it. Left out: steps are found as it goes. */
  rate?: number;
  /** The share of the last step that `momentum` and `nesterov` keep, with `rate`. Default: 0.9. */
  momentum?: number;
  /** A budget of steps. With `rate`, all of them are run unless `tolerance` is given too. */
  epochs?: number;
  /** How far each coordinate may be from the minimum, as a share of its size or of 1. Default: 1e-6. */
  tolerance?: number;
  /** Whether the function fills in its gradient. Default: seen from its first call. `false` takes differences. */
  gradient?: boolean;
  /** Compares the function's gradient with differences at the start, and throws if a component is wrong. */
  checkGradient?: boolean;
  /** Keeps the steps in the result's `trace`, thinned to at most 1,000. */
  trace?: boolean;
  /** Ends the descent early, with the status `"stopped"`. */
  signal?: AbortSignal;
}

const names = ["method", "rate", "momentum", "epochs", "tolerance", "gradient", "checkGradient", "trace", "signal"];

export function checkMinimizeOptions(options: unknown = {}): MinimizeOptions {
  if (!isRecord(options))
    throw badOption(`The options must be an object, such as { epochs: 50 }; found ${show(options)}.`);
  for (const name of Object.keys(options).filter((key) => !names.includes(key))) {
    const nearest = nearestName(name, names);
    const cure = nearest ? `Did you mean "${nearest}"?` : `Its options are ${names.join(", ")}.`;
    throw badOption(`minimize has no option ${show(name)}. ${cure}`);
  }
  const { gradient, checkGradient, ...shared } = options;
  if (![undefined, "auto", ...methods].some((method) => method === shared.method)) {
    throw badOption(
      `Method ${show(shared.method)} does not apply to minimize. Use one of ${methods.map(show).join(", ")}.`,
    );
  }
  for (const [name, value] of Object.entries({ gradient, checkGradient })) {
    if (value !== undefined && typeof value !== "boolean")
      throw badOption(`Option ${name} must be true or false; found ${show(value)}.`);
  }
  checkOptions(shared);
  return options;
}

/** Checks a function and a point, and returns a copy of the point. */
export function checkArguments(f: unknown, point: unknown): Float64Array {
  if (typeof f !== "function") throw badData(`The first argument must be a function; found ${show(f)}.`);
  if (!isList(point) || point.length === 0)
    throw badData(
      `The point must be a list of one or more numbers, such as [0, 0]; found ${isList(point) ? "none" : show(point)}.`,
    );
  return Float64Array.from(point, (value, index) => {
    if (Number.isFinite(value)) return value as number;
    throw badData(`Coordinate ${index} of the point must be a finite number; found ${show(value)}.`);
  });
}
