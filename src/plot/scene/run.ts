import type { Model, Step } from "../../model/model.ts";
import { allLayers, flatParameters } from "../../model/scores.ts";
import { linearScores } from "../../statistics/linear-scores.ts";
import { isRecord } from "../../table/input.ts";
import { thin } from "../draw/few.ts";
import type { Descent } from "../figures/descent.ts";

/**
 * A run that threw instead of giving a model.
 *
 * @example
 * const failed: FailedRun = { method: "batch", rate: 1, error: "Descent diverged at epoch 14.", code: "diverged" };
 */
export interface FailedRun {
  method: string;
  /** The error's message. */
  error: string;
  /** The error's code. */
  code?: string;
  rate?: number;
  /** The steps that `descend` yielded before it threw. */
  trace?: Step[];
}

/**
 * How one method fared on some data.
 *
 * @example
 * const runs: Run[] = [fit(x, y, { method: "batch", trace: true }), fit(x, y, { method: "adam", trace: true })];
 */
export type Run = Model | FailedRun;

export function hasFailed(run: Run): run is FailedRun {
  return isRecord(run) && "error" in run;
}

/** A model's numbers, laid out like a step's. */
export function parametersOf(model: Model): number[] {
  return flatParameters(allLayers(model));
}

/** The runs' methods, told apart by their rates, or else by number, where one is used twice. */
export function runNames(runs: readonly Pick<Run, "method" | "rate">[]): string[] {
  const twice = (names: string[], at: number): boolean => names.indexOf(names[at]) !== names.lastIndexOf(names[at]);
  const methods = runs.map(({ method }) => method);
  const names = runs.map(({ method, rate }, at) => (twice(methods, at) && rate ? `${method} at ${rate}` : method));
  return names.map((name, at) => (twice(names, at) ? `${name} (${at + 1})` : name));
}

/** What each of a step's parameters is called. An intercept that is fixed at 0 has no name. */
export function parameterNames(model: Model): (string | undefined)[] {
  return linearScores(model).flatMap((score) => {
    const names = [model.hasIntercept ? "intercept" : undefined].concat(model.features);
    return "class" in score ? names.map((name) => name && `${score.class}: ${name}`) : names;
  });
}

/** Whether a run has steps to show. */
export function isTraced({ method, trace = [] }: Run): boolean {
  return method !== "exact" && trace.length > 1;
}

/** The runs that have steps to show. A failed run's come unthinned, so they are thinned here. */
export function descentsOf(runs: readonly Run[]): Descent[] {
  const names = runNames(runs);
  return runs.flatMap((run, at) => (isTraced(run) ? { name: names[at], steps: thin(run.trace ?? [], 1001) } : []));
}
