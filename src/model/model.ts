import type { LossName, MethodName } from "../base/options.ts";
import type { Description, Label } from "../table/design.ts";
import type { ClassifierLoss } from "../table/labels.ts";

/**
 * Where a descent stood after an epoch, in the data's own units.
 *
 * @example
 * const steps: Step[] = [...descend([1, 2, 3], [3, 5, 7], { epochs: 5 })];
 */
export interface Step {
  epoch: number;
  /**
   * `[intercept, ...coefficients]`. Above two classes, one such run for each class. A network has one for each unit, or
   * none with `trace`.
   */
  parameters: number[];
  objective: number;
  /** How much the objective moved in this epoch, as a share of what it was. */
  relativeChange: number;
  /** Laid out like `parameters`. It leaves out the `l1` penalty, which has no slope at zero. Empty for a network. */
  gradient: number[];
  /** For a network that holds rows back to decide when to stop: their mean loss, with that of wild rows capped. */
  heldBackLoss?: number;
}

/**
 * A network's hidden layer. Unit u has the value max(0, intercept[u] + coefficients[u] . inputs).
 *
 * @example
 * const layer: Layer = { intercept: [0, -1], coefficients: [[1], [2]] }; // one input, two units
 */
export interface Layer {
  intercept: number[];
  coefficients: number[][];
}

/** How well the coefficients are known. Absent where that would be invalid, and a note says why. */
export interface Uncertainty {
  errors: "classical" | "robust";
  /** What an estimate over its standard error follows. Student's t has `residualDegrees` degrees of freedom. */
  distribution: "t" | "normal";
  /** Laid out like a step's `parameters`. `null` for a term that was left out, or an intercept that was. */
  standardErrors: (number | null)[];
  /** Variance inflation of each feature, `null` for one that was left out. Absent without an intercept. */
  inflation?: (number | null)[];
  /** With `factor`, the variance of a new row's score: the sum over k of (factor[k] . [1, ...(terms - centre)])^2. */
  centre: number[];
  /** Each list stops at its last entry that is not zero. Empty above two classes. */
  factor: number[][];
}

/** Measures of the fit on its own rows. Each is present where it applies and is finite. */
export interface FitStatistics {
  /** How many parameters were estimated, the intercept among them. */
  rank: number;
  residualDegrees: number;
  rSquared?: number;
  residualSd?: number;
  /** Tests all features at once. With robust errors it is the Wald form. */
  fStatistic?: number;
  deviance?: number;
  aic?: number;
  uncertainty?: Uncertainty;
}

/** The curve from which `l1: "auto"` or `l2: "auto"` chose. */
export interface Validation {
  penalty: "l1" | "l2";
  folds: number;
  /** From the strongest down. */
  strengths: number[];
  /** The mean loss on held-out rows, at each strength. */
  losses: number[];
  standardErrors: number[];
}

/**
 * How well a model does on some rows. Each measure is present where it applies and is finite, and is weighted if the
 * rows are.
 *
 * @example
 * const scored: Score = score(fit([1, 2, 3], [3, 5, 7]), [4, 5], [9, 12]);
 */
export interface Score {
  /** How many rows were scored. */
  rows: number;
  /** The root of the mean squared error. */
  rmse?: number;
  /** The mean absolute error. */
  mae?: number;
  /** The share of these rows' variance about their own mean that is explained. It can be negative. */
  rSquared?: number;
  /** For the poisson and gamma losses. */
  meanDeviance?: number;
  accuracy?: number;
  /** The mean of minus the logarithm of the probability given to the true class. */
  logLoss?: number;
  /** The area under the ROC curve. Above two classes, its mean over each class against the rest. */
  auc?: number;
  /** The labels of the confusion matrix. */
  classes?: Label[];
  /** `confusion[actual][predicted]` is a number of rows, whatever their weights. */
  confusion?: number[][];
}

/** What every model has. */
export interface ModelBase extends Description {
  format: 1;
  loss: LossName;
  /** The method that ran. */
  method: Exclude<MethodName, "auto">;
  /**
   * A network's hidden layers. The first reads the features, in the data's own units, and each other the one before.
   * The model's `intercept` and `coefficients` then apply to the last one's units, not to the features.
   */
  layers?: Layer[];
  hasIntercept: boolean;
  l1: number;
  l2: number;
  standardize: boolean;
  reduction: "mean" | "sum";
  delta?: number;
  /** The rate that the caller gave. */
  rate?: number;
  /** The column that held the weights, or `true` if they were given as a list. */
  weights?: string | true;
  classWeight?: "balanced";
  /** With the option `holdout`: the share of rows that was left out, and the seed that chose them. */
  split?: { share: number; seed: number };
  objective: number;
  /** `"stopped"` where the caller's own `epochs` or signal ended the run. */
  status: "converged" | "stopped";
  epochs: number;
  /** How many times the rows were read. */
  passes: number;
  /** How many rows were used. */
  rows: number;
  droppedRows: number;
  notes: string[];
  /** The largest `rate` at which batch descent converges: 2 over the steepest curvature, in the data's own units. */
  stableRateLimit?: number;
  /** The steepest curvature over the flattest, in the data's own units. Descent with a `rate` is slow when it is large. */
  conditionNumber?: number;
  /** The same once columns are centred and scaled. What remains comes from correlation between them. */
  scaledConditionNumber?: number;
  statistics?: FitStatistics;
  validation?: Validation;
  /** With the option `holdout`: the score on the rows that were left out. */
  holdout?: Score;
  /** With `trace: true`: the start, as epoch 0, then the steps. */
  trace?: Step[];
}

/**
 * A model with one score: any regression, or a classifier of two classes.
 *
 * @example
 * const model: SingleModel = fit([1, 2, 3], [3, 5, 7]);
 */
export interface SingleModel extends ModelBase {
  intercept: number;
  coefficients: number[];
}

/**
 * A classifier of more than two classes, with an entry for each of `classes`.
 *
 * @example
 * const { intercept } = fit([1, 2, 3, 4], ["a", "b", "c", "a"], { loss: "logistic", l2: 1 }) as MulticlassModel;
 */
export interface MulticlassModel extends ModelBase {
  intercept: number[];
  coefficients: number[][];
}

/**
 * A fitted model. It is plain data, which survives `JSON.stringify`.
 *
 * @example
 * const model: Model = JSON.parse(JSON.stringify(fit([1, 2, 3], [3, 5, 7])));
 */
export type Model = SingleModel | MulticlassModel;

/**
 * A model that predicts numbers.
 *
 * @example
 * const line: RegressionModel = fit([1, 2, 3], [3, 5, 7]);
 */
export interface RegressionModel extends SingleModel {
  classes?: undefined;
}

/**
 * A model that predicts labels.
 *
 * @example
 * const model: ClassifierModel = fit([1, 2, 3, 4], ["no", "yes", "no", "yes"], { loss: "logistic" });
 */
export type ClassifierModel = Model & { classes: Label[] };

/** The model that a loss gives. With no loss, it depends on `Target`, the type of the target's cells. */
export type ModelFor<Loss extends LossName | undefined, Target = unknown> = Loss extends ClassifierLoss
  ? ClassifierModel
  : Loss extends LossName
    ? RegressionModel
    : [Target] extends [number | bigint | Date | null | undefined]
      ? RegressionModel
      : Model;

/**
 * The fits along a range of penalties, as `penaltyPath` returns them.
 *
 * @example
 * const path: PenaltyPath = penaltyPath([1, 2, 3, 4], [3, 5, 8, 9]);
 */
export interface PenaltyPath {
  penalty: "l1" | "l2";
  features: string[];
  /** From the strongest down. */
  strengths: number[];
  /** For each strength, `[intercept, ...coefficients]`. Above two classes, one such run for each class. */
  parameters: number[][];
  objectives: number[];
}
