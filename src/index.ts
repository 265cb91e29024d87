export { type ErrorCode, FallLineError } from "./base/error.ts";
export type { FitOptions, LossName, MethodName } from "./base/options.ts";
export { descend, fit, objectiveSurface, type PathOptions, penaltyPath } from "./fitting/fit.ts";
export { checkGradient } from "./minimize/check-gradient.ts";
export { type MinimizeStep, type Minimum, minimize, minimizeSteps } from "./minimize/minimize.ts";
export type { Minimizable, MinimizeMethod, MinimizeOptions } from "./minimize/options.ts";
export { checkModel } from "./model/check.ts";
export type {
  ClassifierModel,
  Layer,
  Model,
  MulticlassModel,
  PenaltyPath,
  RegressionModel,
  Score,
  SingleModel,
  Step,
} from "./model/model.ts";
export type { PredictOptions } from "./model/model-rows.ts";
export { predict, predictProbabilities } from "./model/predict.ts";
export { createLearner, type Learner, type RowInput, restoreLearner } from "./online/learner.ts";
export type { LearnerOptions } from "./online/options.ts";
export type { LearnOptions } from "./online/read-matrix.ts";
export type { LearnerState } from "./online/state.ts";
export { type Interval, type IntervalOptions, predictInterval } from "./statistics/predict-interval.ts";
export { type ScoreOptions, score } from "./statistics/score.ts";
export { type Summary, type SummaryOptions, summary, type TermSummary } from "./statistics/summary.ts";
export type { Label } from "./table/design.ts";
export type { FlatMatrix, MatrixInput, SparseMatrix, TableInput } from "./table/input.ts";
