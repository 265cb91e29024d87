// Which method can solve which problem, and which to use when the caller leaves it open.

import { FallLineError } from "../base/error.ts";
import type { FitOptions, LossName, MethodName } from "../base/options.ts";
import { isNewton, isStochastic } from "../base/options.ts";
import type { Costs } from "../compute/requests.ts";
import { mostResident } from "../lasso/lasso.ts";
import { losses } from "../objective/losses.ts";
import { badOption } from "../table/messages.ts";

export type Method = Exclude<MethodName, "auto">;

/** The most parameters whose curvature is held as a matrix: 32 MB of it, and a second or so to factorise. */
export const mostForMatrix = 2048;

export interface Plan {
  method: Method;
  /** Whether the columns' products are summed. Without them there are no standard errors. */
  withMatrix: boolean;
}

/** Whether the method that was asked for cannot run without the curvature as a matrix. */
function needsMatrix({ method = "auto", l1 }: FitOptions): boolean {
  return isNewton(method) && !(method === "coordinate" && l1);
}

function refusePairing(loss: LossName, { method = "auto", l1, l2 }: FitOptions, size: number): void {
  function refuse(what: string, instead: string): never {
    throw badOption(`Method "${method}" cannot ${what}. Use ${instead}, or leave the method out.`);
  }
  if (losses[loss].needsPenalty && !l1 && !l2) {
    throw badOption(
      `The "${loss}" loss needs a penalty, or it has no single minimum. Add one such as l2: 0.001, or l2: "auto".`,
    );
  }
  if (method === "exact" && loss !== "squared") refuse(`fit the "${loss}" loss, which has no closed form`, '"newton"');
  if (method === "exact" && l1) refuse("fit an l1 penalty, which has no closed form", '"coordinate"');
  if (method === "rk4" && l1) refuse("follow an l1 penalty, which has no gradient at zero", '"nesterov"');
  if (method === "dual" && loss !== "hinge") refuse(`fit the "${loss}" loss`, '"newton"');
  if (method === "dual" && l1) refuse("fit an l1 penalty", '"coordinate"');
  if (size > mostForMatrix && needsMatrix({ method, l1 })) {
    throw new FallLineError(
      "too-large",
      `Method "${method}" takes at most ${mostForMatrix} parameters, and this fit has ${size}. Use "lbfgs", or leave the method out.`,
    );
  }
}

/** Whether a few matrices of curvature cost less than the hundred or more gradients that they save. */
function isMatrixQuicker(loss: LossName, size: number, { rowCount, entriesPerRow }: Costs): boolean {
  const matrices = loss === "squared" ? 1 : 5;
  return matrices * (rowCount * entriesPerRow ** 2 + 2 * size ** 3) < 2400 * (rowCount * entriesPerRow + 20_000);
}

/**
 * An active set's cost grows with the square of its support or faster. Many sparse rows make the support large and a
 * gradient cheap, and a firm ridge leaves few gradients to take.
 */
function suitsActiveSet({ l2 = 0, method }: FitOptions, { rowCount, entriesPerRow }: Costs): boolean {
  const isEased = l2 === "auto" || l2 >= 0.01;
  return method === "coordinate" || rowCount <= (isEased ? 4 * entriesPerRow : 2000 + 20 * entriesPerRow);
}

/** The quickest method when there are too many parameters for a matrix. */
export function wideMethod(loss: LossName, options: FitOptions, costs: Costs): Method {
  const { l1, start } = options;
  const isResident = !costs.isRemote && costs.rowCount * (costs.entriesPerRow + 4) <= mostResident;
  if (l1 && isResident && suitsActiveSet(options, costs)) return "coordinate";
  return loss === "hinge" && !l1 && !start && isResident ? "dual" : "lbfgs";
}

/** @param isWatched Whether the caller wants steps to look at, which a direct solution has none of. */
export function planMethod(loss: LossName, options: FitOptions, size: number, costs: Costs, isWatched: boolean): Plan {
  refusePairing(loss, options, size);
  const { method = "auto", l1, l2 } = options;
  const withMatrix =
    method !== "dual" &&
    size <= mostForMatrix &&
    (needsMatrix(options) || costs.isRemote || !(l1 || l2) || isMatrixQuicker(loss, size, costs));
  if (loss === "hinge" && isStochastic(method) && !withMatrix && options.epochs === undefined) {
    throw badOption(
      `Method "${method}" cannot reach the minimum of the hinge with this many parameters. Give epochs to stop at, or leave the method out.`,
    );
  }
  if (method !== "auto") return { method, withMatrix };
  if (options.rate !== undefined) return { method: "batch", withMatrix };
  if (!withMatrix) return { method: wideMethod(loss, options, costs), withMatrix };
  if (loss === "squared" && isWatched) return { method: "batch", withMatrix };
  const isDirect = loss === "squared" && options.epochs !== 0;
  return { method: l1 ? "coordinate" : isDirect ? "exact" : "newton", withMatrix };
}
