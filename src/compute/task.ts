import type { Answer, Answers, Request } from "./requests.ts";

/** Gives the driver a turn. It carries a step when somebody is watching. */
export interface Pause {
  kind: "pause";
  step?: unknown;
  /** Passes that the task has made by itself, over rows that it asked for. */
  passes?: number;
}

/** A computation that never sees rows: it yields requests for sums over them, and a driver sends back the answers. */
export type Task<Result> = Generator<Request | Pause, Result, Answer | undefined>;

export function* ask<Asked extends Request>(request: Asked): Task<Answers[Asked["kind"]]> {
  return (yield request) as Answers[Asked["kind"]];
}

/** A task that needs to ask nothing. */
// biome-ignore lint/correctness/useYield: its callers delegate to it as they do to tasks that yield.
export function* ready<Result>(result: Result): Task<Result> {
  return result;
}
