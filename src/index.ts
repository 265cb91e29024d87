export { type ErrorCode, FallLineError } from "./base/error.ts";
export type { FitOptions, LossName, MethodName } from "./base/options.ts";
export type { Model, Step } from "./model/model.ts";
export { type Summary, type SummaryOptions, summary, type TermSummary } from "./statistics/summary.ts";
