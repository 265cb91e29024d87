import { FallLineError } from "../base/error.ts";
import type { Model, Step } from "../model/model.ts";
import type { PenaltySettings } from "../objective/penalty.ts";
import type { Ending } from "../solvers/loop.ts";
import type { Setup } from "./setup.ts";

export function outOfRange(): FallLineError {
  return new FallLineError(
    "too-large",
    "The coefficients or the objective are beyond the range of a double. Change the units of the target or of the features.",
  );
}

/** The fields that a linear model and a network both have. */
export function modelOf(
  { design, options, scaling, notes }: Setup,
  penalty: PenaltySettings,
  { status, epochs, trace }: Ending<Step>,
  own: Pick<Model, "method" | "intercept" | "coefficients" | "objective" | "rows" | "notes">,
): Model {
  if (!Number.isFinite(own.objective)) throw outOfRange();
  const model = {
    format: 1,
    loss: design.loss,
    method: own.method,
    ...design.description,
    intercept: own.intercept,
    coefficients: own.coefficients,
    hasIntercept: scaling.hasIntercept,
    l1: penalty.l1,
    l2: penalty.l2,
    standardize: penalty.standardize,
    reduction: penalty.reduction,
    objective: own.objective,
    status,
    epochs,
    passes: 0,
    rows: own.rows,
    droppedRows: design.droppedRows,
    notes: [...design.notes, ...notes, ...own.notes],
  } as Model;
  if (options.rate) model.rate = options.rate;
  if (trace) model.trace = trace;
  return model;
}
