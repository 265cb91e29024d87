import { FallLineError } from "../../src/base/error.ts";
import type { FitOptions } from "../../src/base/options.ts";
import type { FailedRun } from "../../src/plot/scene/run.ts";

/** Called now and then during a long run. It throws once the run is no longer wanted. */
export type Pause = (progress: string) => Promise<void>;

type Ending<Result> = { result: Result; failure?: undefined } | { result?: undefined; failure: FailedRun };

const millisecondsBetweenPauses = 40;
const firstStepsKept = 300;
const mostStepsKept = 4000;

/** What a blank rate stands for: half the stable limit, in round figures. */
export function usualRateFor(limit: number | undefined): number {
  return limit ? Number((limit / 2).toPrecision(2)) : 0.01;
}

/** Runs a descent to its end, pausing so that newer settings can take over. A long run's steps are thinned evenly. */
export async function follow<Step extends { epoch: number }, Result>(
  begin: () => Generator<Step, Result>,
  { method = "auto", rate, epochs }: FitOptions,
  pause: Pause,
): Promise<{ steps: Step[] } & Ending<Result>> {
  let steps: Step[] = [];
  let stride = 1;
  const isKept = ({ epoch }: Step): boolean => epoch <= firstStepsKept || epoch % stride === 0;
  let paused = performance.now();
  try {
    const descent = begin();
    for (let next = descent.next(); ; next = descent.next()) {
      if (next.done) return { result: next.value, steps };
      // The newest step is always there, since it may be the last.
      if (steps.length > 0 && !isKept(steps[steps.length - 1])) steps.pop();
      if (steps.length >= mostStepsKept) {
        stride *= 2;
        steps = steps.filter(isKept);
      }
      steps.push(next.value);
      if (performance.now() - paused < millisecondsBetweenPauses) continue;
      // Throwing into the descent lets it put away what it holds.
      await pause(`Running ${method}: epoch ${next.value.epoch}${epochs ? ` of ${epochs}` : ""}`).catch((reason) =>
        descent.throw(reason),
      );
      paused = performance.now();
    }
  } catch (error) {
    if (!(error instanceof FallLineError)) throw error;
    return { steps, failure: { method, rate, error: error.message, code: error.code } };
  }
}
