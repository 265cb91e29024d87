import type { DataOptions } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import type { Cells } from "./arrow.ts";
import { namedColumns } from "./choose-columns.ts";
import { ColumnBuilder, finishColumns } from "./column-builder.ts";
import { isRecord } from "./input.ts";
import { classifies } from "./labels.ts";
import { badData, locateRow, show } from "./messages.ts";
import { isTyped, namedCells } from "./named-cells.ts";
import { isNumbers, rangeReader } from "./numbers.ts";
import { type FedColumn, feedObjects, type Wanted } from "./objects.ts";
import type { Column, Table } from "./table.ts";

function feedCells(builder: ColumnBuilder, { cells, days }: Cells): FedColumn {
  const isReady = isNumbers(cells) && !builder.kind;
  if (isReady) builder.appendNumbers(cells, { kind: days ? "date" : "number" });
  const values = isReady ? cells : builder.append(cells, zeros(cells.length));
  return { builder, count: cells.length, read: rangeReader(values), cells: () => cells };
}

function feed(data: object, options: DataOptions, wanted: Wanted): FedColumn[] {
  if (Array.isArray(data)) return data.length > 0 ? feedObjects(data, options, wanted) : [];
  return namedCells(data).flatMap(({ name, fetch }) => {
    const fetched = fetch();
    return wanted(name, fetched.cells[0]) ? feedCells(new ColumnBuilder(name, options), fetched) : [];
  });
}

/** Reads only the columns that are named, unless some name is not a column's: an interaction, or a mistake. */
function feedNeeded(data: object, options: DataOptions): FedColumn[] {
  const { target, features } = options;
  if (features && target !== undefined) {
    const names = new Set([...namedColumns(options), ...features]);
    // Text is read too: it may label the rows, or show how another column writes its numbers.
    const fed = feed(data, options, (name, first) => names.has(name) || typeof first === "string");
    if (fed.filter(({ builder }) => names.has(builder.name)).length === names.size) return fed;
  }
  return feed(data, options, () => true);
}

/** Labels that came as text stay text, even those that spell numbers or booleans, so that they go back as they came. */
function keepsSpelling(column: Column, fed: FedColumn, { loss }: DataOptions): boolean {
  if (column.kind === "text" || !(loss ? classifies(loss) : column.kind === "boolean")) return false;
  return Array.prototype.every.call(fed.cells(), (cell) => typeof (cell ?? "") === "string");
}

/**
 * Types the columns of a list of objects, an object of columns or an Arrow table. A `Table` passes through.
 * Columns that the options rule out may be left unread.
 */
export function toTable(data: unknown, options: DataOptions): Table {
  if (!Array.isArray(data) && !isRecord(data)) {
    throw badData(`Expected a list of objects, an object of columns or an Arrow table, found ${show(data)}.`);
  }
  if (isTyped(data)) return data;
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
    const asText =
      name === target && keepsSpelling(column, fed[index], options) ? ({ name, kind: "text" } as const) : undefined;
    if (!asText && !again) return;
    fed[index] = feedCells(new ColumnBuilder(name, options, asText ?? again, asText), { cells: fed[index].cells() });
    finished = [];
  });
  if (finished.length === 0) finished = finish();

  return {
    rowCount: fed[0]?.count ?? 0,
    columns: finished.map(({ column }) => column),
    grain: 1,
    read: (column, start, end) => fed[column].read(start, end),
    locate: locateRow,
  };
}
