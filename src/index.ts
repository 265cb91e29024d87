export { type ErrorCode, FallLineError } from "./base/error.ts";
export type { FitOptions, LossName, MethodName } from "./base/options.ts";
export type { Model, Step } from "./model/model.ts";
