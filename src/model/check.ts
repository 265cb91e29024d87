import * as v from "valibot";
import { methodNames } from "../base/options.ts";
import { checkParameters, damaged } from "./check-parameters.ts";
import type { Model } from "./model.ts";

function modelSchema(): v.GenericSchema {
  const number = v.pipe(v.number(), v.finite());
  const maybe = v.optional(number);
  const count = v.pipe(v.number(), v.integer(), v.minValue(0));
  const numbers = v.array(number);
  const withGaps = v.array(v.nullable(number));
  const uncertainty = v.object({
    errors: v.picklist(["classical", "robust"]),
    distribution: v.picklist(["t", "normal"]),
    standardErrors: withGaps,
    inflation: v.optional(withGaps),
    centre: numbers,
    factor: v.array(numbers),
  });
  const statistics = v.object({
    rank: count,
    residualDegrees: number,
    ...v.entriesFromList(["rSquared", "residualSd", "fStatistic", "deviance", "aic"], maybe),
    uncertainty: v.optional(uncertainty),
  });
  const validation = v.object({
    penalty: v.picklist(["l1", "l2"]),
    folds: count,
    ...v.entriesFromList(["strengths", "losses", "standardErrors"], numbers),
  });
  const holdout = v.object({
    rows: count,
    ...v.entriesFromList(["rmse", "mae", "rSquared", "meanDeviance", "accuracy", "logLoss", "auc"], maybe),
    confusion: v.optional(v.array(v.array(count))),
  });
  // JSON writes a number that is not finite as null, and a measure of a run may be one.
  const measure = v.nullish(v.number());
  const step = v.object({
    epoch: number,
    parameters: numbers,
    objective: measure,
    relativeChange: measure,
    gradient: withGaps,
  });
  // Only the verdict is used, never the parsed copy, so fields that a later version adds pass through.
  return v.object({
    target: v.string(),
    method: v.picklist(methodNames),
    ...v.entriesFromList(["hasIntercept", "standardize"], v.boolean()),
    ...v.entriesFromList(["l1", "l2", "epochs", "passes"], number),
    ...v.entriesFromList(["delta", "rate"], maybe),
    ...v.entriesFromList(["rows", "droppedRows"], count),
    ...v.entriesFromList(["objective", "stableRateLimit", "conditionNumber", "scaledConditionNumber"], measure),
    reduction: v.picklist(["mean", "sum"]),
    status: v.picklist(["converged", "stopped"]),
    weights: v.optional(v.union([v.string(), v.literal(true)])),
    classWeight: v.optional(v.literal("balanced")),
    split: v.optional(v.object({ share: number, seed: number })),
    notes: v.array(v.string()),
    statistics: v.optional(statistics),
    validation: v.optional(validation),
    holdout: v.optional(holdout),
    trace: v.optional(v.array(step)),
  });
}

let schema: v.GenericSchema | undefined;
const checked = new WeakSet<Model>();

/**
 * Checks every field of a model that was read back from JSON, and returns it with its type. `predict` does not need
 * this, as it checks the fields that it uses.
 *
 * @example
 * const model = checkModel(JSON.parse(JSON.stringify(fit([1, 2, 3], [3, 5, 8]))));
 */
export function checkModel(value: unknown): Model {
  const model = checkParameters(value);
  if (checked.has(model)) return model;
  schema ??= modelSchema();
  const [issue] = v.safeParse(schema, model, { abortEarly: true }).issues ?? [];
  if (issue) throw damaged(v.getDotPath(issue) ?? "");
  const uncertainty = model.statistics?.uncertainty;
  if (uncertainty) {
    const width = model.features.length + 1;
    const { standardErrors, centre, factor } = uncertainty;
    const isShort = standardErrors.length !== width * [model.intercept].flat().length;
    if (isShort || factor.some((row) => row.length > Math.min(width, centre.length + 1))) {
      throw damaged("statistics.uncertainty");
    }
  }
  checked.add(model);
  return model;
}
