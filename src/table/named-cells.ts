import { arrowCells, type Cells } from "./arrow.ts";
import { type ArrowTable, isList } from "./input.ts";
import { badData, show } from "./messages.ts";
import { checkLength } from "./numbers.ts";
import type { Table } from "./table.ts";

/** A column whose cells are fetched only if they are needed. */
export interface NamedCells {
  name: string;
  fetch(): Cells;
}

export type Row = Record<string, unknown>;

/** Whether a table's columns have been typed already. */
export function isTyped(data: object): data is Table {
  return typeof (data as Table).locate === "function";
}

/** One key's cells in a list of objects. */
export function pick(rows: readonly Row[], name: string): unknown[] {
  // Every object inherits "constructor" and "__proto__", which are cells only where they are its own.
  const inherited = name in {};
  return rows.map((row) => (inherited && !Object.hasOwn(row ?? {}, name) ? undefined : row?.[name]));
}

/** The columns of an Arrow table or of an object of columns. */
export function namedCells(data: object): NamedCells[] {
  const arrow = data as ArrowTable;
  if (typeof arrow.getChildAt === "function") {
    return arrow.schema.fields.map(({ name }, index) => ({ name, fetch: () => arrowCells(arrow, index) }));
  }
  return Object.entries(data).map(([name, cells], _, [[, first]]) => {
    if (!isList(cells)) throw badData(`Column ${show(name)} must be a list. A single row goes in a list: [row].`);
    checkLength(cells, name, first.length);
    return { name, fetch: () => ({ cells }) };
  });
}
