import { copy } from "../base/vector.ts";
import { levelLimit } from "../table/cell-reader.ts";
import { toTable } from "../table/columns.ts";
import { millisecondsADay } from "../table/dates.ts";
import type { Label } from "../table/design.ts";
import { findColumn } from "../table/find-column.ts";
import { isList, isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { badCell, badData, badOption, show } from "../table/messages.ts";
import { isTyped, namedCells, type Row } from "../table/named-cells.ts";
import type { Column, Table } from "../table/table.ts";
import { checkWeight } from "../table/targets.ts";
import { isMissing, kindOf, readCell } from "./read-cell.ts";
import { type LearnOptions, readExtra } from "./read-matrix.ts";
import type { Examples, Field, Locate, Schema } from "./schema.ts";

/** Rows with named cells, in whatever form they came. */
interface Source {
  count: number;
  names(row: number): readonly string[];
  cell(row: number, name: string): unknown;
  /** What a typed table knows of a column. */
  column?(name: string): Column | undefined;
}

function objectSource(rows: readonly unknown[], locate: Locate): Source {
  return {
    count: rows.length,
    names(row) {
      if (isRecord(rows[row])) return Object.keys(rows[row]);
      throw badData(`${locate(row)}: expected an object, found ${show(rows[row])}. Rows of numbers need a y.`);
    },
    cell(row, name) {
      const cell = (rows[row] as Row)[name];
      // Every object inherits "constructor" and the like, which are cells only where they are its own.
      return typeof cell !== "number" && name in Object.prototype && !Object.hasOwn(rows[row] as Row, name)
        ? undefined
        : cell;
    },
  };
}

function typedSource(table: Table): Source {
  const names = table.columns.map(({ name }) => name);
  const places = new Map(names.map((name, place) => [name, place]));
  const read: Float64Array[] = [];
  return {
    count: table.rowCount,
    names: () => names,
    column: (name) => table.columns[places.get(name) ?? -1],
    cell(row, name) {
      const place = places.get(name);
      if (place === undefined) return undefined;
      const { kind, levels, problem } = table.columns[place];
      if (problem) throw badData(problem);
      read[place] ??= table.read(place, 0, table.rowCount);
      const value = read[place][row];
      if (kind === "number" || Number.isNaN(value)) return value;
      return kind === "text"
        ? levels[value]
        : kind === "date"
          ? new Date(Math.round(value * millisecondsADay))
          : value === 1;
    },
  };
}

function openSource(data: unknown, locate: Locate): Source {
  if (Array.isArray(data)) return objectSource(data, locate);
  if (!isRecord(data)) throw badData(`Expected an object, a table, or x and y, found ${show(data)} with no y.`);
  if (isTyped(data)) return typedSource(data);
  if (typeof data.getChildAt === "function") return typedSource(toTable(data, {}));
  if (isList(data.data) && (data.indices || typeof data.rows === "number"))
    throw badData("A matrix needs its targets: call learn(x, y).");
  const cells = Object.values(data);
  if (cells.length === 0 || !cells.every(isList)) return objectSource([data], locate);
  const columns = new Map(namedCells(data).map(({ name, fetch }) => [name, fetch().cells]));
  const names = [...columns.keys()];
  return { count: cells[0].length, names: () => names, cell: (row, name) => columns.get(name)?.[row] };
}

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

/** Reads the rows of one call. */
class TableReader {
  readonly starts: number[] = [0];
  readonly indices: number[] = [];
  readonly values: number[] = [];
  readonly targets: number[] = [];
  readonly weights: number[] = [];
  readonly offsets: number[] = [];
  private readonly schema: Schema;
  private readonly source: Source;
  private readonly locate: Locate;
  private readonly cells: (Label | undefined)[] = [];
  private lastNames?: readonly string[];

  constructor(schema: Schema, source: Source, locate: Locate) {
    this.schema = schema;
    this.source = source;
    this.locate = locate;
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
      if (isMissing(source.cell(row, name), undefined)) isSettled = false;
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
    schema.set(field, "dateOrder", typed?.dateOrder);
  }

  private addEntry(column: number, value: number): void {
    this.indices.push(column);
    this.values.push(value);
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
    const { schema, source, locate, cells } = this;
    const fields = this.fieldsAt(row);
    let [weight, offset] = [givenWeight, givenOffset];
    let gap: string | undefined;
    for (let place = 0; place < fields.length; place++) {
      const field = fields[place];
      const cell = source.cell(row, field.name);
      cells[place] = undefined;
      if (isMissing(cell, field.kind)) {
        if (field.isLate) continue;
        if (schema.options.missing === "error")
          throw badCell(locate(row), field.name, "a value", cell, 'Fill it in, or use missing: "drop".');
        gap ??= field.name;
        continue;
      }
      if (!field.kind) this.settleKind(field, cell);
      const value = readCell(schema, field, cell, row, locate);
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
    this.starts.push(this.indices.length);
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
  return {
    count: targets.length,
    starts: new Int32Array(starts),
    indices: new Int32Array(indices),
    values: copy(values),
    targets,
    weights,
    offsets,
  };
}
