import { zeros } from "../base/vector.ts";
import { levelLimit } from "../table/cell-reader.ts";
import type { Label } from "../table/design.ts";
import { findColumn } from "../table/find-column.ts";
import { isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { badCell, badData, badOption, show } from "../table/messages.ts";
import { isTyped } from "../table/named-cells.ts";
import { checkWeight } from "../table/targets.ts";
import { isMissing, kindOf, readCell } from "./read-cell.ts";
import { type LearnOptions, readExtra } from "./read-matrix.ts";
import type { Examples, Field, Locate, Schema } from "./schema.ts";

import { openSource, type Source } from "./sources.ts";

/** The columns of the first row, each with its part to play. The target comes first. */
function firstFields({ options }: Schema, names: readonly string[]): Field[] {
  const { weights, offset, features, categorical = [], ignore = [] } = options;
  const free = names.filter((name) => name !== weights && name !== offset && !ignore.includes(name));
  const target = options.target ?? free.at(-1);
  if (target === undefined) throw badData("The first row has no column to predict.");
  if (features?.includes(target))
    throw badOption(
      `${show(target)} is the target, so it cannot be a feature too. Name the column to predict in \`target\`.`,
    );
  const product = features?.find((name) => name.includes(":") && !names.includes(name));
  if (product)
    throw badOption(`A learner makes no interactions, such as ${show(product)}. Add it as a column of its own.`);
  const columns = names.map((name) => ({ name }));
  for (const name of [target, weights, offset, ...(features ?? [])])
    if (name !== undefined) findColumn(columns, name, "bad-option");
  const field = (role: Field["role"], name?: string): Field[] =>
    name === undefined ? [] : [{ name, role, columns: [] }];
  const chosen = [...new Set(features ?? free)].filter((name) => name !== target);
  if (categorical.length > 0 && features) for (const name of categorical) findColumn(columns, name, "bad-option");
  return [
    ...field("target", target),
    ...field("weights", weights),
    ...field("offset", offset),
    ...chosen.flatMap((name) => field("feature", name)),
  ];
}

const noIndices = /* @__PURE__ */ new Int32Array(0);
const noValues = /* @__PURE__ */ new Float64Array(0);

/** Reads the rows of one call. */
class TableReader {
  entryCount = 0;
  readonly starts: Int32Array;
  indices: Int32Array = noIndices;
  values: Float64Array = noValues;
  readonly targets: number[] = [];
  readonly weights: number[] = [];
  readonly offsets: number[] = [];
  private readonly schema: Schema;
  private readonly source: Source;
  private readonly locate: Locate;
  private readonly cells: (Label | undefined)[] = [];
  private readonly readers: ((row: number) => unknown)[] = [];
  private readonly signs: (string | undefined)[] = [];
  private lastNames?: readonly string[];

  constructor(schema: Schema, source: Source, locate: Locate) {
    this.schema = schema;
    this.source = source;
    this.locate = locate;
    this.starts = new Int32Array(source.count + 1);
  }

  private fieldsAt(row: number): Field[] {
    const { schema, source } = this;
    const { features, ignore } = schema.options;
    const names = source.names(row);
    const fields = schema.state.fields ?? firstFields(schema, names);
    schema.set(schema.state, "fields", fields);
    if (features || names === this.lastNames) return fields;
    let isSettled = true;
    let next = 0;
    for (const name of names) {
      // Keys mostly come in the order of the fields, so the search starts where the last one ended.
      let tried = 0;
      while (tried < fields.length && fields[next].name !== name)
        [next, tried] = [(next + 1) % fields.length, tried + 1];
      if (tried < fields.length || ignore?.includes(name)) continue;
      if (isMissing(source.cells(name)(row), undefined)) isSettled = false;
      else schema.push(fields, { name, role: "feature", columns: [], isLate: true });
    }
    if (isSettled) this.lastNames = names;
    return fields;
  }

  private settleKind(field: Field, cell: unknown): void {
    const { schema } = this;
    const typed = this.source.column?.(field.name);
    const isNamed = schema.options.categorical?.includes(field.name) ?? false;
    let kind = typed?.kind ?? kindOf(cell);
    if (field.role === "target") {
      const takesLabels = classifies(schema.settleLoss(isNamed || kind === "text" || kind === "boolean"));
      if (takesLabels ? typeof cell === "string" : kind === "text") kind = takesLabels ? "text" : "number";
      if (takesLabels && kind === "date")
        throw badData(`${show(field.name)} holds dates, which are not classes. Choose another \`target\`.`);
    } else if (field.role !== "feature") kind = "number";
    else if (isNamed && typeof cell === "string") kind = "text";
    schema.set(field, "kind", kind);
    if (field.role === "feature" && (kind === "text" || (isNamed && kind !== "boolean")))
      schema.set(field, "levels", []);
    schema.set(field, "decimal", typed?.decimal);
    // No cell shows that the year comes first, as one can show which of the day and the month does.
    const isYearFirst = kind === "date" && schema.options.dateOrder === "ymd";
    schema.set(field, "dateOrder", isYearFirst ? "ymd" : typed?.dateOrder);
  }

  private addEntry(column: number, value: number): void {
    const at = this.entryCount++;
    if (at === this.indices.length) {
      const { indices, values } = this;
      const room = 2 * at || Math.min(this.source.count * this.cells.length, 2 ** 24);
      this.indices = new Int32Array(room);
      this.values = zeros(room);
      this.indices.set(indices);
      this.values.set(values);
    }
    this.indices[at] = column;
    this.values[at] = value;
  }

  private addFeature(field: Field, value: Label, row: number): void {
    const { schema } = this;
    const { levels, columns } = field;
    if (field.isLate && columns.length === 0 && schema.options.intercept !== false) {
      schema.set(field, "presence", schema.newColumn());
      if (!levels) schema.set(field, "origin", value as number);
    }
    if (field.presence !== undefined) this.addEntry(field.presence, 1);
    const position = levels ? schema.place(levels, value) : 0;
    if (position === levelLimit)
      throw badCell(
        this.locate(row),
        field.name,
        `one of its first ${levelLimit} levels`,
        value,
        "Name the column in `ignore`.",
      );
    if (position === columns.length) schema.push(columns, schema.newColumn());
    this.addEntry(columns[position], levels ? 1 : (value as number) - (field.origin ?? 0));
  }

  read(row: number, givenWeight: number, givenOffset: number): void {
    const { schema, source, locate, cells, readers, signs } = this;
    const fields = this.fieldsAt(row);
    let [weight, offset] = [givenWeight, givenOffset];
    let gap: string | undefined;
    for (let place = 0; place < fields.length; place++) {
      const field = fields[place];
      if (!readers[place]) {
        readers[place] = source.cells(field.name);
        signs[place] = source.column?.(field.name)?.unit;
      }
      const cell = readers[place](row);
      cells[place] = undefined;
      if (isMissing(cell, field.kind)) {
        if (field.isLate) continue;
        if (schema.options.missing === "error")
          throw badCell(locate(row), field.name, "a value", cell, 'Fill it in, or use missing: "drop".');
        gap ??= field.name;
        continue;
      }
      if (!field.kind) this.settleKind(field, cell);
      const value = readCell(schema, field, cell, row, locate, signs[place]);
      cells[place] = value;
      if (field.role === "offset") offset += value as number;
      if (field.role !== "weights") continue;
      checkWeight(value as number, field.name, row, locate);
      weight *= value as number;
    }
    if (gap !== undefined) Object.assign(schema.state, { droppedRows: schema.state.droppedRows + 1, lastGap: gap });
    if (gap !== undefined || weight === 0) return;
    const [{ name, kind }] = fields;
    const isTruth = kind === "boolean" && classifies(schema.state.loss);
    this.targets.push(schema.target(isTruth ? cells[0] === 1 : (cells[0] as Label), name, row, locate));
    for (let place = 1; place < fields.length; place++) {
      const value = cells[place];
      if (value !== undefined && fields[place].role === "feature") this.addFeature(fields[place], value, row);
    }
    this.starts[this.targets.length] = this.entryCount;
    this.weights.push(weight);
    this.offsets.push(offset);
  }
}

/** Checks one object, a list of them, an object of columns, an Arrow table or a batch of a file. */
export function readTable(schema: Schema, data: unknown, extras: LearnOptions, fallback: Locate): Examples {
  const locate = extras.locate ?? (isRecord(data) && isTyped(data) ? data.locate : fallback);
  const source = openSource(data, locate);
  const { count } = source;
  if (count > 0 && schema.state.loss && !schema.state.fields)
    throw badData("The learner has learned columns with no names, so give it x and y.");
  const givenWeights = readExtra(extras.weights, "weights", count, locate);
  const givenOffsets = readExtra(extras.offset, "offset", count, locate);
  const reader = new TableReader(schema, source, locate);
  for (let row = 0; row < count; row++) reader.read(row, givenWeights?.[row] ?? 1, givenOffsets?.[row] ?? 0);
  const { starts, indices, values, targets, weights, offsets } = reader;
  return { count: targets.length, starts, indices, values, targets, weights, offsets };
}
