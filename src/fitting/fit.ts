import type { FitOptions, LossName } from "../base/options.ts";
import type { Task } from "../compute/task.ts";
import type { Model, ModelFor, PenaltyPath, Step } from "../model/model.ts";
import { valueUnit } from "../objective/penalty.ts";
import { type ColumnName, isRecord, type MatrixInput, type TableInput, type TargetInput } from "../table/input.ts";
import { badOption } from "../table/messages.ts";
import { drive, driveToEnd } from "./drive.ts";
import { fitting, givenPenalty, pose } from "./fitting.ts";
import { prepareHuber } from "./huber.ts";
import { checkOptions } from "./options.ts";
import { Family, followPath } from "./path.ts";
import { optionsIn, prepare, prepareData, readArguments } from "./prepare.ts";
import { setUp } from "./setup.ts";

/** The type of the cells in some of a table's columns. Where the table's type does not tell, it takes them for numbers. */
type CellOf<Data, Name> =
  string extends ColumnName<Data>
    ? number
    : Data extends readonly (infer Row)[]
      ? Row[Name & keyof Row]
      : Data[Name & keyof Data] extends ArrayLike<infer Cell>
        ? Cell
        : unknown;

type TableOptions<Data, Loss, Target> = FitOptions<ColumnName<Data>> & { loss?: Loss; target?: Target };

/**
 * Fits a model, with nothing to tune. It returns the right answer, or throws a `FallLineError` that says why not.
 *
 * @example
 * const line = fit([1, 2, 3], [3, 5, 7]); // intercept 1, coefficients [2]
 * const houses = [
 *   { sqft: 900, town: "Leeds", price: 181 },
 *   { sqft: 1200, town: "York", price: 262 },
 *   { sqft: 1500, town: "Leeds", price: 298 },
 *   { sqft: 2000, town: "York", price: 425 },
 * ];
 * const model = fit(houses, { target: "price", features: ["sqft", "town"] });
 */
export function fit<Y extends TargetInput, Loss extends LossName | undefined = undefined>(
  x: MatrixInput,
  y: Y,
  options?: FitOptions & { loss?: Loss },
): ModelFor<Loss, Y[number]>;
export function fit<
  Data extends TableInput<Data>,
  Loss extends LossName | undefined = undefined,
  Target extends ColumnName<Data> = ColumnName<Data>,
>(table: Data, options?: TableOptions<Data, Loss, Target>): ModelFor<Loss, CellOf<Data, Target>>;
export function fit(data: unknown, second?: unknown, third?: unknown): Model {
  const { job, source, complete } = prepare(data, second, third);
  return complete(driveToEnd(fitting(job, false), (request) => source.answer(request)));
}

/**
 * Takes `fit`'s arguments, yields the step after each epoch, and returns the model. Leave the loop to stop early.
 * With no `method`, least squares uses `"batch"`, since its direct solution has no steps to show.
 *
 * @example
 * for (const { epoch, parameters, objective } of descend([1, 2, 3], [3, 5, 7], { rate: 0.1, epochs: 5 })) {
 *   console.log(epoch, parameters, objective);
 * }
 */
export function descend<Y extends TargetInput, Loss extends LossName | undefined = undefined>(
  x: MatrixInput,
  y: Y,
  options?: FitOptions & { loss?: Loss },
): Generator<Step, ModelFor<Loss, Y[number]>, void>;
export function descend<
  Data extends TableInput<Data>,
  Loss extends LossName | undefined = undefined,
  Target extends ColumnName<Data> = ColumnName<Data>,
>(table: Data, options?: TableOptions<Data, Loss, Target>): Generator<Step, ModelFor<Loss, CellOf<Data, Target>>, void>;
export function descend(data: unknown, second?: unknown, third?: unknown): Generator<Step, Model, void> {
  const { job, source, complete } = prepare(data, second, third);
  return (function* (): Generator<unknown, Model, void> {
    return complete(yield* drive(fitting(job, true), (request) => source.answer(request)));
  })() as Generator<Step, Model, void>;
}

/**
 * The options of `penaltyPath`.
 *
 * @example
 * const options: PathOptions = { target: "price", strengths: [1, 0.1, 0.01] };
 */
export interface PathOptions<Name extends string = string> extends FitOptions<Name> {
  /** The strengths to fit at. Default: 100 of them, evenly spaced in their logarithm. */
  strengths?: readonly number[];
}

/**
 * Fits at many strengths of a penalty: of `l2` where that is `"auto"`, and else of `l1`.
 *
 * @example
 * const x = [[1, 5], [2, 3], [3, 8], [4, 1], [5, 4]];
 * const { strengths, parameters } = penaltyPath(x, [3, 5, 8, 9, 11]);
 */
export function penaltyPath(x: MatrixInput, y: TargetInput, options?: PathOptions): PenaltyPath;
export function penaltyPath<Data extends TableInput<Data>>(
  table: Data,
  options?: PathOptions<ColumnName<Data>>,
): PenaltyPath;
export function penaltyPath(data: unknown, second?: unknown, third?: unknown): PenaltyPath {
  const given = optionsIn(data, second, third);
  const { strengths, ...rest }: PathOptions = isRecord(given) ? given : checkOptions(given);
  if (
    strengths !== undefined &&
    !(Array.isArray(strengths) && strengths.every((strength) => strength > 0 && Number.isFinite(strength)))
  ) {
    throw badOption("Option strengths must be a list of numbers above 0.");
  }
  if (rest.l1 && rest.l1 !== "auto" && rest.l2 !== "auto")
    throw badOption(`The path varies l1, so it cannot be ${rest.l1}. Leave it out, or add l2: "auto" to vary that.`);
  for (const name of ["rate", "epochs", "start", "holdout", "trace"] as const) {
    if (rest[name] !== undefined) throw badOption(`Option ${name} does not apply to a penalty path. Leave it out.`);
  }
  const options = checkOptions(rest.l2 === "auto" ? rest : { ...rest, l1: "auto" });
  const { job, source } = prepareData(readArguments(data, second, options), options);
  function* task(): Task<PenaltyPath> {
    const { setup, delta } = yield* prepareHuber(yield* setUp(job, false), givenPenalty(options));
    return yield* followPath(setup, new Family(setup, givenPenalty(options), delta), strengths);
  }
  return driveToEnd(task(), (request) => source.answer(request)).result;
}

/**
 * The objective that `fit` would minimise, as a function of `[intercept, ...coefficients]`. For least squares each call
 * reads no rows, so it is quick enough to draw contours with.
 *
 * @example
 * const objective = objectiveSurface([1, 2, 3], [3, 5, 7]);
 * objective([1, 2]); // 0
 */
export function objectiveSurface(
  x: MatrixInput,
  y: TargetInput,
  options?: FitOptions,
): (parameters: readonly number[]) => number;
export function objectiveSurface<Data extends TableInput<Data>>(
  table: Data,
  options?: FitOptions<ColumnName<Data>>,
): (parameters: readonly number[]) => number;
export function objectiveSurface(
  data: unknown,
  second?: unknown,
  third?: unknown,
): (parameters: readonly number[]) => number {
  const { job, source } = prepare(data, second, third);
  const run = <Result>(task: Task<Result>): Result => driveToEnd(task, (request) => source.answer(request)).result;
  const { problem, penalty } = run(pose(job, false));
  const { scaling } = problem;
  const unit = valueUnit(problem.parts.survey, scaling, penalty.reduction);
  return (parameters) => unit * problem.trueValue(run(problem.evaluate(scaling.fromUser(parameters))));
}
