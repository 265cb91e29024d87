import { isList, isRecord } from "../../table/input.ts";
import { counted, show } from "../../table/messages.ts";
import { type Chunk, type Demand, distinctNames } from "../chunk.ts";
import { isWord } from "../csv/cells.ts";
import { badFile, checkColumnCount, tooLarge } from "../limits.ts";
import { keysInOrder } from "./parse.ts";

/** Turns rows, which are objects or lists, into chunks. A key that a row lacks is a missing cell. */
export class RowDealer {
  readonly names: string[] = [];
  private readonly positions = new Map<string, number>();
  private readonly demand: Demand;
  private readonly header?: boolean;
  hasLists?: boolean;
  private rowCount = 0;
  private keyCount = 0;

  constructor(demand: Demand, header?: boolean) {
    this.demand = demand;
    this.header = header;
  }

  /** `text` is what the rows were parsed from. */
  deal(rows: unknown[], text: string, places: Float64Array, unit: Chunk["unit"], whole: boolean): Chunk {
    const { names, positions } = this;
    const [first] = rows;
    if (this.hasLists === undefined && Array.isArray(first)) {
      this.hasLists = true;
      checkColumnCount(first.length);
      const isHeader = this.header ?? first.every((cell) => typeof cell === "string" && (!cell || isWord(cell)));
      for (const name of distinctNames(first.map((cell) => (isHeader ? String(cell) : "")))) names.push(name);
      if (isHeader) return this.deal(rows.slice(1), text, places.subarray(1), unit, whole);
    } else if (this.hasLists === undefined && isRecord(first)) {
      for (const name of keysInOrder(first, text)) positions.set(name, names.push(name) - 1);
      checkColumnCount(names.length);
    }
    if (rows.length > 0) this.hasLists ??= false;
    const columns = names.map(() => new Array<unknown>(rows.length));
    rows.forEach((row, at) => {
      if (this.hasLists ? !Array.isArray(row) || row.length !== names.length : !isRecord(row)) {
        const expected = this.hasLists ? `a list of ${counted(names.length, "value")}` : "an object";
        const found = Array.isArray(row) ? `a list of ${row.length}` : show(row);
        throw badFile(`${unit} ${places[at]}: expected ${expected} for each row, found ${found}.`);
      }
      let column = 0;
      if (Array.isArray(row)) for (const cell of row) columns[column++][at] = cell;
      else {
        for (const name in row as object) {
          if (names[column] !== name) column = positions.get(name) ?? names.length;
          if (column === names.length) {
            checkColumnCount(names.push(name));
            this.checkFilled(rows.length);
            positions.set(name, column);
            columns.push(new Array(rows.length));
          }
          this.keyCount++;
          columns[column++][at] = (row as Record<string, unknown>)[name];
        }
      }
    });
    if (!this.hasLists) this.count(rows.length, 0);
    const modes = this.demand(names, whole);
    return { names, columns: columns.map((cells, at) => (modes[at] === "skip" ? undefined : cells)), places, unit };
  }

  /** Counts objects, and those of their keys that `deal` has not. */
  count(rows: number, keys: number): void {
    this.keyCount += keys;
    this.checkFilled(0);
    this.rowCount += rows;
  }

  /** Rows that each have keys of their own would make a table that grows as the square of the file. */
  private checkFilled(moreRows: number): void {
    if (this.names.length * (this.rowCount + moreRows) > Math.max(10_000_000, 200 * this.keyCount)) {
      throw tooLarge(
        `The rows have ${this.names.length} different keys, and under 1 in 200 cells filled, which is the limit. Save sparse data as LIBSVM.`,
      );
    }
  }
}

function holdsColumns(value: unknown): boolean {
  const lists = isRecord(value) ? Object.values(value) : [];
  return lists.length > 1 && lists.every((list) => Array.isArray(list) && Object(list[0]) !== list[0]);
}

/** The rows of a document: a list, an object of columns, one of pandas's forms, or an object around one table. */
export function findRows(document: unknown, text: string, name: string): { rows: unknown[]; header?: boolean } {
  if (Array.isArray(document)) return { rows: document };
  const parts = isRecord(document) ? document : {};
  const values = Object.values(parts);
  if (Array.isArray(parts.columns) && Array.isArray(parts.data) && Array.isArray(parts.data[0])) {
    return { rows: [parts.columns, ...parts.data], header: true };
  }
  const wrapped = values.filter((value) => Array.isArray(value) && (isRecord(value[0]) || isList(value[0])));
  if (wrapped.length === 1) return { rows: wrapped[0] as unknown[] };
  if (wrapped.length === 0 && values.length > 0) {
    const names = keysInOrder(parts, text);
    const columns = names.map((key) => parts[key]);
    if (columns.every(Array.isArray)) {
      const odd = columns.findIndex(({ length }) => length !== columns[0].length);
      if (odd < 0)
        return { rows: [names, ...columns[0].map((_, row) => columns.map((cells) => cells[row]))], header: true };
      throw badFile(
        `Column ${show(names[odd])} has ${counted(columns[odd].length, "value")}, but ${show(names[0])} has ${columns[0].length}.`,
      );
    }
    if (columns.every(isRecord)) {
      if (names.every((key) => /^\d+$/.test(key))) return { rows: values };
      const keys = Object.keys(columns[0]);
      if (keys.every((key) => /^\d+$/.test(key))) {
        return { rows: [names, ...keys.map((key) => columns.map((cells) => cells[key]))], header: true };
      }
    } else if (values.every((value) => typeof value !== "object" || value === null)) return { rows: [parts] };
    const inner = values.filter(holdsColumns);
    if (inner.length === 1) return findRows(inner[0], text, name);
  }
  throw badFile(`${name} holds no table. Expected a list of objects, or an object of columns.`);
}
