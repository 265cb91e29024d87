import { FallLineError } from "../../src/base/error.ts";
import type { FitOptions } from "../../src/base/options.ts";
import type { Step } from "../../src/model/model.ts";
import type { FailedRun } from "../../src/plot/scene/run.ts";

/** Called now and then during a long run. It throws once the run is no longer wanted. */
export type Pause = (progress: string) => Promise<void>;

const millisecondsBetweenPauses = 40;

/** The steps of a run that may yet fail. Past a few thousand, every other one of the later steps is let go. */
function keep(steps: Step[], step: Step): Step[] {
  steps.push(step);
  return steps.length < 4000 ? steps : steps.filter((_, at) => at < 300 || at % 2 === 1);
}

/** Runs a descent to its end, pausing so that newer settings can take over. A failure keeps its steps. */
export async function follow<Result>(
  begin: () => Generator<Step, Result>,
  { method = "auto", rate, epochs }: FitOptions,
  pause: Pause,
): Promise<{ result: Result; steps: Step[] } | FailedRun> {
  let steps: Step[] = [];
  let paused = performance.now();
  try {
    const descent = begin();
    for (let next = descent.next(); ; next = descent.next()) {
      if (next.done) return { result: next.value, steps };
      steps = keep(steps, next.value);
      if (performance.now() - paused < millisecondsBetweenPauses) continue;
      // Closing the generator lets go of what it holds, if the pause ends the run.
      await pause(`Running ${method}: epoch ${next.value.epoch}${epochs ? ` of ${epochs}` : ""}`).catch((reason) =>
        descent.throw(reason),
      );
      paused = performance.now();
    }
  } catch (error) {
    if (!(error instanceof FallLineError)) throw error;
    return { method, rate, error: error.message, code: error.code, trace: steps };
  }
}
