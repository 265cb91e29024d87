import { FallLineError } from "../base/error.ts";
import { dot, plus } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";

export interface Stability {
  rate: number;
  /** The method's stable limit over batch descent's. Absent for one that takes rows a few at a time. */
  reach: number | undefined;
  /** How much the objective varies between sensible points. */
  scale: number;
  /** Whether the curvature is the same everywhere, so that a rate under the limit cannot diverge. */
  isQuadratic: boolean;
  /** What messages call the thing that is descended. Default: "data". */
  subject?: string;
  /** Batch descent's stable limit near a point, if it can be found. */
  limitAt?(evaluation: Evaluation): Task<number | undefined>;
}

/** Three digits, or as many more as it takes to tell the limit from the rate. */
export function showLimit(limit: number, rate: number): string {
  let digits = 3;
  while (digits < 17 && Number(limit.toPrecision(digits)) >= rate && limit < rate) digits++;
  return String(Number(limit.toPrecision(digits)));
}

/** Watches a descent at a given rate, and throws once it has blown up, or if it ends while it is doing so. */
export function divergenceGuard(
  start: Evaluation,
  stability: Stability,
): (current: Evaluation, epoch: number, isLast: boolean) => Task<void> {
  const { rate, reach, scale, isQuadratic, subject = "data" } = stability;
  let lowest = start.value;
  let previous = start;
  let steepest = 0;

  function* limitAt(evaluation: Evaluation): Task<number | undefined> {
    const batch = (stability.limitAt && (yield* stability.limitAt(evaluation))) ?? 2 / steepest;
    return Number.isFinite(batch) ? batch * (reach ?? 1) : undefined;
  }

  function diverged(epoch: number, limit: number | undefined): FallLineError {
    let cause = `rate ${rate} is too large for this ${subject}`;
    if (limit !== undefined && rate > limit)
      cause = `rate ${rate} is above the stable limit of ${showLimit(limit, rate)} for this ${subject}`;
    else if (limit !== undefined) {
      const lower = reach === undefined ? "a few rows at a time need less" : "it is lower on the way";
      cause += `, since the stable limit of ${showLimit(limit, rate)} is for all rows at the start, and ${lower}`;
    }
    return new FallLineError("diverged", `Descent diverged at epoch ${epoch}: ${cause}. Lower it, or leave it out.`);
  }

  return function* (current: Evaluation, epoch: number, isLast: boolean): Task<void> {
    if (!stability.limitAt && current !== previous) {
      const step = plus(current.point, -1, previous.point);
      steepest = Math.max(steepest, dot(step, plus(current.gradient, -1, previous.gradient)) / dot(step, step) || 0);
      previous = current;
    }
    const excess = current.value - start.value;
    const isBlown = !(excess <= (isLast && reach === undefined ? 1 : 1e6) * Math.max(scale, Math.abs(start.value)));
    const hasRisen = isLast && reach !== undefined && current.value - lowest > 1e-12 * Math.abs(lowest);
    lowest = Math.min(lowest, current.value);
    if (!isBlown && !hasRisen) return;
    const limit = yield* limitAt(isBlown || excess > 0 ? start : current);
    const isUnstable = limit !== undefined && rate > limit;
    if (isQuadratic && reach !== undefined && !isUnstable && Number.isFinite(excess)) return;
    if (isBlown || isUnstable || excess > scale) throw diverged(epoch, limit);
  };
}
