import * as v from "valibot";
import { FallLineError } from "../base/error.ts";
import { dateOrders, lossNames } from "../base/options.ts";
import { isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { checkFeatureCount } from "../table/matrix-rows.ts";
import { show } from "../table/messages.ts";
import { checkRoom, type EngineState, outputsFor, strideOf } from "./engine.ts";
import { checkLearnerOptions, isLabel, type LearnerOptions } from "./options.ts";
import type { SchemaState } from "./schema.ts";
import { mostParameters } from "./second-order.ts";

/**
 * All that a learner knows, as plain JSON. Only `options` is for reading: the rest may change with `learner`, its version.
 *
 * @example
 * const state: LearnerState = createLearner({ forget: 0.01 }).toJSON();
 */
export interface LearnerState {
  learner: 1;
  options: LearnerOptions;
  schema: SchemaState;
  engine?: EngineState;
}

function stateSchema(): v.GenericSchema {
  const number = v.pipe(v.number(), v.finite());
  const amount = v.pipe(number, v.minValue(0));
  const count = v.pipe(amount, v.integer());
  const listOf = (holds: (item: unknown) => boolean): v.GenericSchema =>
    v.custom((list) => Array.isArray(list) && list.findIndex((item) => !holds(item)) < 0);
  const numbers = listOf(Number.isFinite);
  const counts = listOf((item) => Number.isInteger(item) && (item as number) >= 0);
  const field = v.object({
    name: v.string(),
    role: v.picklist(["feature", "target", "weights", "offset"]),
    columns: counts,
    kind: v.optional(v.picklist(["number", "date", "boolean", "text"])),
    decimal: v.optional(v.picklist([".", ","])),
    dateOrder: v.optional(v.picklist(dateOrders)),
    unit: v.optional(v.string()),
    levels: v.optional(listOf(isLabel)),
    isLate: v.optional(v.boolean()),
    presence: v.optional(count),
    origin: v.optional(number),
  });
  const schema = v.object({
    loss: v.optional(v.picklist(lossNames)),
    width: count,
    classes: listOf(isLabel),
    fields: v.optional(v.pipe(v.array(field), v.nonEmpty())),
    hasOffset: v.optional(v.boolean()),
    droppedRows: count,
    lastGap: v.optional(v.string()),
    streaks: v.optional(v.array(v.strictTuple([count, count]))),
  });
  const ledger = v.object({
    ...v.entriesFromList(["width", "rows"], count),
    ...v.entriesFromList(["span", "weight", "entries"], amount),
    boost: v.pipe(number, v.minValue(1)),
    columns: counts,
    slots: numbers,
  });
  const rule = v.variant("name", [
    v.object({
      name: v.literal("second-order"),
      outputs: count,
      delta: amount,
      held: v.object({
        counts,
        indices: counts,
        ...v.entriesFromList(["values", "targets", "weights", "offsets"], numbers),
      }),
      summary: v.object({ value: number, ...v.entriesFromList(["centre", "point", "gradient", "curvature"], numbers) }),
    }),
    v.object({
      name: v.literal("per-column"),
      outputs: count,
      delta: amount,
      value: number,
      intercepts: numbers,
      interceptCurvatures: numbers,
      caution: v.pipe(number, v.gtValue(0)),
      hints: amount,
      centred: counts,
    }),
  ]);
  return v.object({ options: v.looseObject({}), schema, engine: v.optional(v.object({ ledger, rule })) });
}

function expect(field: string, holds: unknown): void {
  if (holds) return;
  throw new FallLineError(
    "bad-model",
    `The learner's state is damaged: \`${field}\` is missing or wrong. Use an earlier copy, or start a new learner.`,
  );
}

function areBelow(list: readonly number[], limit: number): boolean {
  return list.every((item) => item < limit);
}

/** Checks that the parts agree in their sizes, since the rules index one by another. */
function checkSizes({ schema, engine, options }: LearnerState): void {
  const { width, classes, fields, loss } = schema;
  checkFeatureCount(width);
  checkRoom(width, classes.length);
  expect("schema.loss", loss ? loss === (options.loss ?? loss) : !engine);
  for (const [place, { role, columns, levels, presence = -1 }] of (fields ?? []).entries()) {
    const isCounted = levels ? columns.length === levels.length : columns.length <= 1;
    expect(
      "schema.fields",
      isCounted && areBelow([...columns, presence], engine?.ledger.width ?? 0) && (role === "target") === (place === 0),
    );
  }
  if (!engine) return;
  const { ledger, rule } = engine;
  const { outputs } = rule;
  expect(
    "schema.classes",
    outputs === outputsFor(classes.length) && (ledger.rows === 0 || classes.length > 0 === classifies(loss)),
  );
  expect(
    "engine.ledger",
    ledger.width <= width &&
      areBelow(ledger.columns, ledger.width) &&
      (ledger.rows === 0 || (ledger.weight > 0 && ledger.span > 0)),
  );
  expect("engine.ledger.slots", ledger.slots.length === ledger.columns.length * strideOf(rule));
  if (rule.name === "per-column") {
    expect(
      "engine.rule",
      rule.intercepts.length === outputs &&
        rule.interceptCurvatures.length === outputs &&
        areBelow(rule.centred, ledger.width),
    );
    return;
  }
  const { counts, indices, values, targets, weights, offsets } = rule.held;
  const entries = counts.reduce((sum, count) => sum + count, 0);
  const areEven =
    [targets, weights, offsets].every(({ length }) => length === counts.length) &&
    indices.length === entries &&
    values.length === entries;
  expect("engine.rule.held", areEven && counts.length <= ledger.rows && areBelow(indices, ledger.width));
  const { centre, point, gradient, curvature } = rule.summary;
  const runs = point.length / (centre.length + 1);
  const fits =
    centre.length <= ledger.width &&
    Number.isInteger(runs) &&
    runs <= outputs &&
    (ledger.width + 1) * outputs <= mostParameters;
  expect("engine.rule.summary", fits && gradient.length === point.length && curvature.length === point.length ** 2);
}

let shape: v.GenericSchema | undefined;

/** Checks a state that was read back from JSON, and returns one that shares nothing with it that a learner changes. */
export function checkState(value: unknown): LearnerState {
  if (!isRecord(value) || !Number.isInteger(value.learner)) {
    const found =
      isRecord(value) && "coefficients" in value ? "a model, which holds too little to go on from" : show(value);
    throw new FallLineError("bad-model", `Expected the parsed JSON of a learner, found ${found}.`);
  }
  if (value.learner !== 1) {
    throw new FallLineError(
      "bad-model",
      `The learner's state has version ${value.learner}, and this fall-line reads version 1. Update fall-line.`,
    );
  }
  shape ??= stateSchema();
  const [issue] = v.safeParse(shape, value, { abortEarly: true }).issues ?? [];
  if (issue) expect(v.getDotPath(issue) ?? "", false);
  const state = value as unknown as LearnerState;
  const options = checkLearnerOptions(state.options);
  checkSizes(state);
  const engine = state.engine && { ledger: state.engine.ledger, rule: structuredClone(state.engine.rule) };
  return { learner: 1, options, schema: structuredClone(state.schema), engine };
}
