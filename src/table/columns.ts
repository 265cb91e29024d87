import { zeros } from "../base/vector.ts";
import { arrowCells, type Cells } from "./arrow.ts";
import { ColumnBuilder, finishColumns, type ReadOptions } from "./column-builder.ts";
import { type ArrowTable, isList, isRecord } from "./input.ts";
import { classifies } from "./labels.ts";
import { badData, locateRow, show } from "./messages.ts";
import { checkLength, isNumbers } from "./numbers.ts";
import { type FedColumn, feedObjects, type Wanted } from "./objects.ts";
import type { Column, Table } from "./table.ts";

function feedCells(builder: ColumnBuilder, { cells, days }: Cells): FedColumn {
  if (!isNumbers(cells) || builder.kind === "text") {
    return { builder, values: builder.append(cells, zeros(cells.length)), cells: () => cells };
  }
  builder.appendNumbers(cells, { kind: days ? "date" : "number" });
  return { builder, values: cells, cells: () => cells };
}

function feed(data: object, options: ReadOptions, wanted: Wanted): FedColumn[] {
  if (Array.isArray(data)) return data.length > 0 ? feedObjects(data, options, wanted) : [];
  const arrow = data as ArrowTable;
  if (typeof arrow.getChildAt === "function") {
    return arrow.schema.fields.flatMap(({ name }, index) =>
      wanted(name, "") ? feedCells(new ColumnBuilder(name, options), arrowCells(arrow, index)) : [],
    );
  }
  const entries = Object.entries(data);
  return entries.flatMap(([name, cells]) => {
    if (!isList(cells)) {
      throw badData(`Column ${show(name)} must be a list, found ${show(cells)}. A single row goes in a list: [row].`);
    }
    checkLength(cells, name, entries[0][1].length);
    return wanted(name, cells[0]) ? feedCells(new ColumnBuilder(name, options), { cells }) : [];
  });
}

/** Reads only the columns that are named, unless some name is not a column's: an interaction, or a mistake. */
function feedNeeded(data: object, options: ReadOptions): FedColumn[] {
  const { readings, target, features, weights, offset, categorical = [] } = options;
  const named =
    readings?.map(({ name }) => name) ?? (features && [target, weights, offset, ...features, ...categorical]);
  if (named && (readings || target !== undefined)) {
    const names = new Set(named.filter((name) => typeof name === "string"));
    // When fitting, text is read too: it may label the rows, or show how another column writes its numbers.
    const fed = feed(data, options, (name, first) => names.has(name) || (!readings && typeof first === "string"));
    if (fed.filter(({ builder }) => names.has(builder.name)).length === names.size) return fed;
  }
  return feed(data, options, () => true);
}

/** Labels that came as text stay text, even those that spell numbers or booleans, so that they go back as they came. */
function keepsSpelling(column: Column, fed: FedColumn, { loss, readings }: ReadOptions): boolean {
  if (readings || column.kind === "text" || !(loss ? classifies(loss) : column.kind === "boolean")) return false;
  return Array.prototype.every.call(fed.cells(), (cell) => typeof (cell ?? "") === "string");
}

/**
 * Types the columns of a list of objects, an object of columns or an Arrow table. A `Table` passes through.
 * Columns that the options rule out may be left unread.
 */
export function toTable(data: unknown, options: ReadOptions): Table {
  if (!Array.isArray(data) && !isRecord(data)) {
    throw badData(`Expected a list of objects, an object of columns or an Arrow table, found ${show(data)}.`);
  }
  if ("locate" in data && typeof data.locate === "function") return data as unknown as Table;
  const fed = feedNeeded(data, options);
  const finish = () =>
    finishColumns(
      fed.map(({ builder }) => builder),
      locateRow,
    );
  let finished = finish();
  const target = options.target ?? finished.at(-1)?.column.name;
  finished.forEach(({ column, again }, index) => {
    const { name } = column;
    const asText = name === target && keepsSpelling(column, fed[index], options);
    const builder = asText ? new ColumnBuilder(name, { readings: [{ name, kind: "text" }] }) : again;
    if (!builder) return;
    fed[index] = feedCells(builder, { cells: fed[index].cells() });
    finished = [];
  });
  if (finished.length === 0) finished = finish();

  const stores = fed.map(({ values }) => values);
  return {
    rowCount: stores[0]?.length ?? 0,
    columns: finished.map(({ column }) => column),
    grain: 1,
    read(column, start, end) {
      const values = stores[column].subarray(start, end);
      return values instanceof Float64Array ? values : new Float64Array(values);
    },
    locate: locateRow,
  };
}
