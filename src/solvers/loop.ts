// The one outer loop. It owns the budget, stopping, the trace and the status, for every method.
import { FallLineError } from "../base/error.ts";
import type { Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";

/** One epoch of a method. It gives nothing when it can find no way down. */
export type Stepper = (current: Evaluation) => Task<Evaluation | undefined>;

/** `"close"` keeps the promise of convergence, and `"done"` is as close as is worth getting. */
export type Verdict = "far" | "close" | "done";

export interface Course<Step> {
  start: Evaluation;
  step: Stepper;
  /** With `isLast` there will be no other chance, so it should spare no pass. */
  judge(current: Evaluation, epoch: number, isLast: boolean): Task<Verdict>;
  /** Throws if the run has diverged. */
  guard?(current: Evaluation, epoch: number, isLast: boolean): Task<void>;
  /** The caller's own budget. Running out of it is no error. */
  epochs?: number;
  /** Run every one of `epochs`, converged or not. */
  isExhaustive?: boolean;
  /** The budget when the caller gave none. */
  limit: number;
  /** The message for a run that neither converged nor was stopped. */
  failure(epochs: number): string;
  signal?: AbortSignal;
  /** Present when steps are wanted: one by one as they come, as a trace, or both. */
  record?: { describe(current: Evaluation, previous: Evaluation, epoch: number): Step; watch: boolean; trace: boolean };
}

export interface Ending<Step> {
  last: Evaluation;
  status: "converged" | "stopped";
  epochs: number;
  trace?: Step[];
}

const wholeSteps = 100;
const mostSteps = 1000;

/** Keeps the first steps whole and the rest at a spacing that triples as needed. It is odd, so that a zigzag shows. */
class Trace<Step> {
  steps: Step[] = [];
  private spacing = 1;

  wants(epoch: number): boolean {
    return epoch <= wholeSteps || (epoch - wholeSteps) % this.spacing === 0;
  }

  add(step: Step): void {
    if (this.steps.push(step) < mostSteps) return;
    this.steps = this.steps.filter((_, index) => index <= wholeSteps || (index - wholeSteps) % 3 === 0);
    this.spacing *= 3;
  }
}

/** An abort may cut a pass short. The run then ends where it stood. */
function* unlessAborted<Result>(task: Task<Result>): Task<Result | undefined> {
  try {
    return yield* task;
  } catch (error) {
    if (error instanceof FallLineError && error.code === "aborted") return undefined;
    throw error;
  }
}

export function* runCourse<Step>(course: Course<Step>): Task<Ending<Step>> {
  const { record, signal, isExhaustive } = course;
  const budget = course.epochs ?? course.limit;
  const trace = record?.trace ? new Trace<Step>() : undefined;
  let current = course.start;
  let previous = current;
  let epoch = 0;
  let tracedEpoch = 0;
  let verdict: Verdict = "far";
  let nextJudged = 1;
  /** Once close, a run gets as long again to be done, since rounding may keep it from ever being so. */
  let deadline = Infinity;
  let isStuck = false;
  if (record) trace?.add(record.describe(current, current, 0));

  while (verdict !== "done" && epoch < budget && !signal?.aborted) {
    const next = yield* unlessAborted(course.step(current));
    if (!next) {
      isStuck = true;
      break;
    }
    previous = current;
    current = next;
    epoch++;
    if (course.guard) yield* course.guard(current, epoch, false);
    const isTraced = trace?.wants(epoch);
    const step = record && (record.watch || isTraced) ? record.describe(current, previous, epoch) : undefined;
    if (step && isTraced) {
      trace?.add(step);
      tracedEpoch = epoch;
    }
    if (record?.watch || epoch % 256 === 0) yield { kind: "pause", step: record?.watch ? step : undefined };
    if (isExhaustive || epoch < nextJudged || epoch === budget) continue;
    nextJudged = epoch + 1 + Math.floor(epoch / 32);
    verdict = (yield* unlessAborted(course.judge(current, epoch, false))) ?? "far";
    if (verdict === "close") deadline = Math.min(deadline, 2 * epoch + 4);
    if (verdict === "close" && epoch >= deadline) verdict = "done";
  }

  if (verdict !== "done" && !signal?.aborted) verdict = yield* course.judge(current, epoch, true);
  if (verdict === "far" && course.guard) yield* course.guard(current, epoch, true);
  const isOwnEnding = signal?.aborted || (course.epochs !== undefined && !isStuck);
  if (verdict === "far" && !isOwnEnding) throw new FallLineError("not-converged", course.failure(epoch));
  if (record && tracedEpoch !== epoch) trace?.steps.push(record.describe(current, previous, epoch));
  return { last: current, status: verdict === "far" ? "stopped" : "converged", epochs: epoch, trace: trace?.steps };
}
