import type { FitOptions } from "../../src/base/options.ts";
import type { Accuracy, Call, Peer } from "../case.ts";

type Options = Record<string, unknown>;
type Extras = Pick<Call, "input" | "scale" | "predict" | "threads" | "blasThreads">;

/** The hinge has a kink, and no solver of it goes much further than this. */
export const hingeAccuracy: Accuracy = { peer: 1e-4, tie: 1e-4 };

export const scaled: Extras = { scale: "timed" };
export const columnMajor: Extras = { input: "column-major" };

export function ours(options: FitOptions = {}, input?: Call["input"], call = "fit"): Call {
  return { runner: "javascript", call, options: { ...options }, input };
}

/** `settings` are the choices that were tuned, and are shown in the report. `problem` states what is to be solved. */
export function python(
  library: string,
  call: string,
  problem: Options,
  settings: Options = {},
  extras: Extras = {},
): Peer {
  const setting = [
    ...Object.entries(settings).map(([name, value]) => (name === "solver" ? value : `${name}=${value}`)),
    extras.input === "column-major" && extras.input,
    extras.scale && "scaled",
    extras.threads === 1 && "one thread",
    extras.blasThreads === 1 && "one BLAS thread",
    extras.predict && "predict",
  ]
    .filter(Boolean)
    .join(", ");
  return { runner: "python", library, setting, call, options: { ...problem, ...settings }, ...extras };
}

export function scikitLearn(name: string, problem: Options, settings?: Options, extras?: Extras): Peer {
  const module = name === "LinearSVC" ? "svm" : "linear_model";
  return python(`scikit-learn ${name}`, `sklearn.${module}.${name}`, problem, settings, extras);
}

export function ridge(extras?: Extras): Peer {
  return scikitLearn("Ridge", { alpha: 0, copy_X: false }, { solver: "cholesky" }, extras);
}

/** With no penalty. */
export function logistic(solver: string, tol: number, extras?: Extras): Peer {
  return scikitLearn("LogisticRegression", { C: 1e30, max_iter: 1000 }, { solver, tol }, extras);
}

/** With no penalty. */
export function regressor(family: "Poisson" | "Gamma", solver: string, tol: number, extras?: Extras): Peer {
  return scikitLearn(`${family}Regressor`, { alpha: 0, max_iter: 1000 }, { solver, tol }, extras);
}

/** With no penalty. */
export function glum(family: string, settings: Options, extras?: Extras): Peer {
  return python("glum", "glum.GeneralizedLinearRegressor", { family, alpha: 0, drop_first: true }, settings, extras);
}

export function glmnet(problem: Options, thresh: number, call = "glmnet"): Peer {
  return {
    runner: "r",
    library: call,
    setting: `thresh=${thresh}`,
    call,
    options: { ...problem, control: { thresh } },
  };
}

/** LIBLINEAR's `C` for an `l2` of ours. */
export function cost(l2: number, rows: number): number {
  return 1 / (2 * l2 * rows);
}
