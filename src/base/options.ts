export const dateOrders = ["dmy", "mdy", "ymd"] as const;

export const lossNames = ["squared", "huber", "logistic", "hinge", "squared-hinge", "poisson", "gamma"] as const;

/**
 * What is minimised for each row.
 *
 * @example
 * const loss: LossName = "huber";
 */
export type LossName = (typeof lossNames)[number];

export const methodNames = [
  "auto",
  "batch",
  "stochastic",
  "minibatch",
  "momentum",
  "nesterov",
  "adam",
  "rk4",
  "lbfgs",
  "newton",
  "coordinate",
  "dual",
  "exact",
] as const;

/**
 * How the minimum is found.
 *
 * @example
 * const method: MethodName = "newton";
 */
export type MethodName = (typeof methodNames)[number];

/** The methods that step down the gradient, and so take a `rate` and have a stable limit. */
export const descentMethods: readonly MethodName[] = [
  "batch",
  "stochastic",
  "minibatch",
  "momentum",
  "nesterov",
  "adam",
  "rk4",
];

/** Whether a method takes the rows a few at a time. */
export function isStochastic(method: MethodName): method is "stochastic" | "minibatch" | "adam" {
  return method === "stochastic" || method === "minibatch" || method === "adam";
}

/** Whether a method steps by the full curvature. */
export function isNewton(method: MethodName): boolean {
  return method === "newton" || method === "coordinate" || method === "exact";
}

/** What other libraries call our options. */
export const otherNames: ReadonlyMap<string, string> = /* @__PURE__ */ new Map([
  ["learningRate", "rate"],
  ["lr", "rate"],
  ["iterations", "epochs"],
  ["maxIterations", "epochs"],
  ["alpha", "l2"],
  ["lambda", "l2"],
  ["lasso", "l1"],
  ["ridge", "l2"],
  ["exclude", "ignore"],
  ["solver", "method"],
  ["fitIntercept", "intercept"],
]);

/** Options that say how columns become terms. `Name` is the table's column names. */
export interface DataOptions<Name extends string = string> {
  /** The column to predict. Default: the last. */
  target?: Name;
  /** The columns to predict from, and interactions such as `"a:b"`. Default: the rest, less those that only name rows. */
  features?: readonly (Name | `${Name}:${string}`)[];
  /** Columns to leave out of the default target and features. */
  ignore?: readonly Name[];
  /** Columns of numbers to read as categories. */
  categorical?: readonly Name[];
  /** What to do with a row of a table that has a missing cell. Default: `"drop"`, counted and reported. */
  missing?: "drop" | "error" | "mean";
  /** `3` adds the square and the cube of each numeric feature. */
  degree?: number;
  /** A column, or one number a row. They count as in R's `lm`. */
  weights?: Name | ArrayLike<number>;
  /** A column, or one number a row, added to the score with no coefficient. */
  offset?: Name | ArrayLike<number>;
  /** `"balanced"` gives every class the same total weight. */
  classWeight?: "balanced";
  /** Default: `"squared"`, or `"logistic"` for a target of text. */
  loss?: LossName;
  /** `false` forces the fit through the origin. */
  intercept?: boolean;
  /** Settles dates such as 01/02/2024 and 24-01-15. */
  dateOrder?: (typeof dateOrders)[number];
  /** The decimal mark. Settles numbers such as 1,234. */
  decimal?: "." | ",";
}

/** Options that say what is minimised, and how. */
interface SolverOptions {
  /** The sizes of hidden layers, such as `[64, 32]`. It fits a neural network in place of a linear model. */
  hidden?: readonly number[];
  /** Default: `"auto"`, the fastest that reaches `tolerance`. */
  method?: MethodName;
  /** Given: exactly `theta -= rate * gradient` in the data's own units. Left out: chosen from the data. */
  rate?: number;
  /** A budget of passes. With `rate`, all of them are run unless `tolerance` is given too. */
  epochs?: number;
  /** `[intercept, ...coefficients]`, or a model to continue from. */
  start?: readonly number[] | StartingModel;
  /** How close counts as converged. It has no units. */
  tolerance?: number;
  /** Rows to a step of `minibatch` and `adam`. */
  batchSize?: number;
  /** The share of the last step that `momentum` and `nesterov` keep, with `rate`. Default: 0.9. */
  momentum?: number;
  /** Fixes every shuffle and split. */
  seed?: number;
  /** Where the Huber loss turns from square to straight. Default: 1.345 times a robust residual scale. */
  delta?: number;
  /** Strength of the lasso penalty. `"auto"` chooses it by cross-validation. */
  l1?: number | "auto";
  /** Strength of the ridge penalty. `"auto"` chooses it by cross-validation. */
  l2?: number | "auto";
  /** Folds of the cross-validation. Default: 5. */
  folds?: number;
  /** `false` penalises coefficients in the data's own units. */
  standardize?: boolean;
  /** Whether the losses of the rows are averaged or added. Default: `"mean"`. */
  reduction?: "mean" | "sum";
  /** `"robust"` gives sandwich standard errors: HC3 for least squares. */
  errors?: "classical" | "robust";
  /** The share of rows to leave out of the fit and score it on. */
  holdout?: number;
  /** Keeps the steps in `model.trace`, thinned to at most 1,000. */
  trace?: boolean;
  /** How many threads to use. Default: the machine's, once the work repays them. */
  threads?: number;
  /** Ends a descent early, with the status `"stopped"`. */
  signal?: AbortSignal;
}

/** What `start` reads of a model. */
export interface StartingModel {
  features: readonly string[];
  intercept: number | readonly number[];
  coefficients: readonly number[] | readonly (readonly number[])[];
}

/**
 * Every option of `fit`.
 *
 * @example
 * const options: FitOptions = { target: "survived", loss: "logistic", holdout: 0.2 };
 */
export interface FitOptions<Name extends string = string> extends DataOptions<Name>, SolverOptions {}
