import type { LossName } from "../base/options.ts";
import type { Model, ModelFor } from "../model/model.ts";
import type { Label } from "../table/design.ts";
import { isRecord, type MatrixInput, type TargetInput } from "../table/input.ts";
import { checkFeatureCount } from "../table/matrix-rows.ts";
import { badOption, locateRow, show } from "../table/messages.ts";
import { describeModel, freeColumns } from "./describe.ts";
import { checkRoom, Engine, type EngineState } from "./engine.ts";
import { checkLearnerOptions, type LearnerOptions } from "./options.ts";
import { type LearnOptions, readMatrix } from "./read-matrix.ts";
import { readTable } from "./read-table.ts";
import { aimOf, type Row } from "./rule.ts";
import { type Examples, Schema, type SchemaState } from "./schema.ts";
import { checkState, type LearnerState } from "./state.ts";

/**
 * One row with no names: a number, a list of numbers, or the entries that are not 0, with columns counted from 0.
 *
 * @example
 * const row: RowInput = { indices: [3, 70], data: [1, 0.5] };
 */
export type RowInput =
  number | Date | ArrayLike<number | string | Date> | { indices: ArrayLike<number>; data: ArrayLike<number> };

/**
 * Learns from rows as they come, in memory that does not grow with their number.
 *
 * @example
 * const learner: Learner = createLearner();
 */
export interface Learner<Result extends Model = Model> {
  /** Learns one row. A bad one is an error that leaves the learner as it was. */
  learn(x: RowInput, y: Label, options?: LearnOptions): this;
  /** Learns the rows of a matrix in order or, if one is bad, none of them. */
  learn(x: MatrixInput, y: TargetInput, options?: LearnOptions): this;
  /** Learns one object, or the rows of a table. */
  learn(rows: object, options?: LearnOptions): this;
  /** The model as it stands. Reading it changes nothing. */
  model(): Result;
  /** The state, for `restoreLearner`. `JSON.stringify(learner)` calls this. */
  toJSON(): LearnerState;
  /** How many rows have been learned. */
  readonly rows: number;
}

function checkExtras(extras: unknown): LearnOptions {
  if (!isRecord(extras))
    throw badOption(`The options of learn must be an object, such as { weights: 2 }; found ${show(extras)}.`);
  for (const name in extras) {
    if (name !== "weights" && name !== "offset" && name !== "locate")
      throw badOption(`learn has no option ${show(name)}. It takes weights and offset.`);
  }
  return extras;
}

class OnlineLearner implements Learner {
  readonly schema: Schema;
  private engine?: Engine;

  constructor(schema: Schema, saved?: EngineState) {
    this.schema = schema;
    if (saved) this.start(saved);
  }

  get rows(): number {
    return this.engine?.rows ?? 0;
  }

  private start(saved?: EngineState): Engine {
    const { schema } = this;
    const aim = aimOf(schema.options, schema.state.loss as LossName);
    this.engine = new Engine(aim, schema.options.classes?.length ?? 0, (width) => freeColumns(schema, width), saved);
    return this.engine;
  }

  private read(data: unknown, second: unknown, third: unknown): Examples {
    const { schema } = this;
    const { state } = schema;
    const isNamed = third === undefined && (second === undefined || isRecord(second));
    const extras = checkExtras((isNamed ? second : third) ?? {});
    const locate = extras.locate ?? locateRow;
    const examples = isNamed
      ? readTable(schema, data, extras, locate)
      : readMatrix(schema, data, second, extras, locate);
    checkFeatureCount(state.width);
    checkRoom(state.width, state.classes.length);
    if (examples.count === 0) return examples;
    if (extras.offset !== undefined) schema.set(state, "hasOffset", true);
    else if (state.hasOffset)
      throw badOption("Earlier rows had an offset, so give `offset` with these too, even if it is 0.");
    return examples;
  }

  learn(data: unknown, second?: unknown, third?: unknown): this {
    const { count, starts, indices, values, targets, weights, offsets } = this.schema.attempt(() =>
      this.read(data, second, third),
    );
    if (count === 0) return this;
    const engine = this.engine ?? this.start();
    const row: Row = {
      indices,
      values,
      firstIndex: 0,
      firstValue: 0,
      count: values.length / count,
      target: 0,
      weight: 1,
      offset: 0,
    };
    const isAscending = !this.schema.state.fields;
    const hasClasses = this.schema.state.classes.length > 0;
    for (let at = 0; at < count; at++) {
      row.weight = weights ? weights[at] : 1;
      if (row.weight === 0) continue;
      row.target = targets[at];
      if (hasClasses) this.schema.follow(row.target);
      row.offset = offsets ? offsets[at] : 0;
      if (starts) {
        row.firstIndex = starts[at];
        row.count = starts[at + 1] - starts[at];
      }
      row.firstValue = starts ? row.firstIndex : at * row.count;
      let width = 0;
      for (let entry = isAscending ? Math.max(0, row.count - 1) : 0; entry < row.count; entry++)
        width = Math.max(width, indices[row.firstIndex + entry] + 1);
      engine.learn(row, width);
    }
    return this;
  }

  model(): Model {
    return describeModel(this.schema, this.engine);
  }

  toJSON(): LearnerState {
    const { options, state } = this.schema;
    return {
      learner: 1,
      ...structuredClone({ options, schema: state }),
      ...(this.engine && { engine: this.engine.save() }),
    };
  }
}

/**
 * Makes a learner, which takes a row or a batch at a time, in any units and with no rate to tune.
 *
 * @example
 * const learner = createLearner({ forget: 0.01 });
 * learner.learn(1, 3).learn([2, 3], [5, 7]);
 * const { intercept, coefficients } = learner.model(); // 1 and [2]
 */
export function createLearner<Loss extends LossName | undefined = undefined>(
  options?: LearnerOptions & { loss?: Loss },
): Learner<ModelFor<Loss>>;
export function createLearner(options?: LearnerOptions): Learner {
  return new OnlineLearner(new Schema(checkLearnerOptions(options)));
}

/**
 * Checks a learner's parsed JSON, and goes on from it with the same bits as if it had never stopped.
 *
 * @example
 * const saved = JSON.stringify(createLearner().learn([1, 2], [3, 5]));
 * const learner = restoreLearner(JSON.parse(saved)).learn(3, 7);
 */
export function restoreLearner(state: unknown): Learner {
  const { options, schema, engine } = checkState(state);
  return new OnlineLearner(new Schema(options, schema), engine);
}

/** What a learner has found out about its data, without the copy of its parameters that `toJSON` makes. */
export function schemaOf(learner: Learner): SchemaState {
  return (learner as OnlineLearner).schema.state;
}
