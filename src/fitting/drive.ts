// The two drivers. Each answers a task's requests, and counts the passes over the rows.
import { refuseIfAborted } from "../base/abort.ts";
import type { Answer, LossRequest, Request } from "../compute/requests.ts";
import { trimScratch } from "../compute/scratch.ts";
import type { Pause, Task } from "../compute/task.ts";

function passesIn(request: Request | Pause): number {
  if (request.kind === "pause") return request.passes ?? 0;
  if (request.kind === "rows") return 0;
  return (request as LossRequest).sample || 1;
}

/** A task's result, and how many passes it took. */
export interface Driven<Result> {
  result: Result;
  passes: number;
}

/** Runs a task, and yields each step that it shows. */
export function* drive<Result>(
  task: Task<Result>,
  answer: (request: Request) => Answer,
): Generator<unknown, Driven<Result>, void> {
  let passes = 0;
  try {
    for (let next = task.next(); ; ) {
      if (next.done) return { result: next.value, passes: Math.round(passes) };
      const asked = next.value;
      passes += passesIn(asked);
      if (asked.kind === "pause" && asked.step) yield asked.step;
      next = task.next(asked.kind === "pause" ? undefined : answer(asked));
    }
  } finally {
    trimScratch();
  }
}

/** Runs a task to its end. */
export function driveToEnd<Result>(task: Task<Result>, answer: (request: Request) => Answer): Driven<Result> {
  const steps = drive(task, answer);
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}

const turnMilliseconds = 30;

/** Makes a function that lets timers and signals run, if it has been a while since they last could. */
export function turnTaker(): () => Promise<void> {
  let last = performance.now();
  return async () => {
    if (performance.now() - last < turnMilliseconds) return;
    await new Promise((resolve) => setTimeout(resolve));
    last = performance.now();
  };
}

/**
 * Runs a task whose answers take time. Once the signal is aborted nothing more is asked: the abort is thrown into the
 * task, where a descent ends at the point it had reached, and anything else fails.
 */
export async function driveAsync<Result>(
  task: Task<Result>,
  answer: (request: Request, pass: number) => Promise<Answer>,
  signal: AbortSignal | undefined,
): Promise<Driven<Result>> {
  const giveWay = turnTaker();
  let passes = 0;
  try {
    for (let next = task.next(); ; ) {
      if (next.done) return { result: next.value, passes: Math.round(passes) };
      const asked = next.value;
      await giveWay();
      let answered: Answer | undefined;
      try {
        if (asked.kind !== "pause") {
          refuseIfAborted(signal);
          answered = await answer(asked, Math.floor(passes) + 1);
        }
      } catch (error) {
        next = task.throw(error);
        continue;
      }
      passes += passesIn(asked);
      next = task.next(answered);
    }
  } finally {
    trimScratch();
  }
}
