import { toTable } from "../table/columns.ts";
import { isList, isRecord } from "../table/input.ts";
import { badData, show } from "../table/messages.ts";
import { isTyped, namedCells, type Row } from "../table/named-cells.ts";
import { readyCell } from "../table/ready-cell.ts";
import type { Column, Table } from "../table/table.ts";
import type { Locate } from "./schema.ts";

/** Rows with named cells, in whatever form they came. */
export interface Source {
  count: number;
  names(row: number): readonly string[];
  /** What gives a column's cell in each row. */
  cells(name: string): (row: number) => unknown;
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
    cells(name) {
      // Every object inherits "constructor" and the like, which are cells only where they are its own.
      const isInherited = name in Object.prototype;
      return (row) => (isInherited && !Object.hasOwn(rows[row] as Row, name) ? undefined : (rows[row] as Row)[name]);
    },
  };
}

function typedSource(table: Table): Source {
  const names = table.columns.map(({ name }) => name);
  const places = new Map(names.map((name, place) => [name, place]));
  return {
    count: table.rowCount,
    names: () => names,
    column: (name) => table.columns[places.get(name) ?? -1],
    cells(name) {
      const place = places.get(name);
      if (place === undefined) return () => undefined;
      const { kind, levels, problem } = table.columns[place];
      if (problem) throw badData(problem);
      const values = table.read(place, 0, table.rowCount);
      if (kind === "number") return (row) => values[row];
      return kind === "text" ? (row) => levels[values[row]] : (row) => readyCell(values[row], kind);
    },
  };
}

function listCells(list: ArrayLike<unknown> = []): (row: number) => unknown {
  return (row) => list[row];
}

export function openSource(data: unknown, locate: Locate): Source {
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
  return { count: cells[0].length, names: () => names, cells: (name) => listCells(columns.get(name)) };
}
