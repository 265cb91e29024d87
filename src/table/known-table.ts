import { zeros } from "../base/vector.ts";
import type { Cells } from "./arrow.ts";
import { isGap, isGapAmongValues, type Meanings, readBoolean, readNumber, type SpelledNumber } from "./cells.ts";
import { isSpelledInDigits, mostDays, readDate, spellDate } from "./dates.ts";
import { findColumn } from "./find-column.ts";
import { badCell, locateRow } from "./messages.ts";
import { isTyped, type NamedCells, namedCells, pick, type Row } from "./named-cells.ts";
import { asNumber } from "./numbers.ts";
import type { Reading, Table } from "./table.ts";
import { checkUnit } from "./units.ts";

function readTexts({ cells, days }: Cells, { name }: Reading, into: Float64Array): string[] {
  const codes = new Map<unknown, number>();
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? "";
    let code = codes.get(cell);
    if (code === undefined) {
      const isDate = (days || cell instanceof Date) && !Number.isNaN(asNumber(cell));
      if (!isDate && typeof cell === "object") throw badCell(locateRow(row), name, "text", cell);
      const text = isDate ? spellDate(asNumber(cell)) : String(cell).trim();
      code = isGap(text) ? Number.NaN : (codes.get(text) ?? codes.size);
      if (code >= 0) codes.set(text, code);
    }
    into[row] = code;
  }
  return [...codes.keys()] as string[];
}

/**
 * Reads cells under one convention, the saved one at first. If a cell proves the other, all are read again under
 * that, and then no cell may contradict it. Like `readTexts` it returns the levels, of which there are none.
 */
function readValues(cells: ArrayLike<unknown>, reading: Reading, into: Float64Array, proven?: keyof Meanings): [] {
  const { name, kind } = reading;
  const isDate = kind === "date";
  const saved = isDate ? reading.dateOrder : reading.decimal;
  const convention = proven ?? (saved === "," || saved === "mdy" ? "second" : "first");
  const other = convention === "first" ? "second" : "first";
  const limit = isDate ? mostDays : Number.MAX_VALUE;
  let settled = Boolean(proven ?? saved);
  let unclear = -1;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? Number.NaN;
    let value = typeof cell === "number" ? cell : cell instanceof Date && !isDate ? Number.NaN : asNumber(cell);
    let meanings: (Meanings & Partial<SpelledNumber>) | undefined;
    if (
      typeof cell === "string"
        ? Number.isNaN(value) || isDate || (cell.includes(".") && (!settled || other === "first"))
        : isDate && isSpelledInDigits(value)
    ) {
      const text = `${cell}`.trim();
      meanings = isDate ? readDate(text, saved) : readNumber(text);
      value = meanings?.[convention] ?? readBoolean(text);
      if (meanings) {
        if (Number.isNaN(meanings[other])) settled = true;
        else if (Number.isNaN(value) && !proven) return readValues(cells, reading, into, other);
        // 1.234 has a usual meaning, where 1,234 and 01/02/2024 have none.
        else if (value !== meanings[other] && value !== +text) unclear = row;
      } else if (isGapAmongValues(text)) {
        into[row] = Number.NaN;
        continue;
      }
    }
    if (!(Math.abs(value) <= limit || Number.isNaN(cell))) throw badCell(locateRow(row), name, `a ${kind}`, cell);
    checkUnit(reading, meanings?.unit, value, row, locateRow);
    into[row] = value;
  }
  if (unclear >= 0 && !settled) {
    throw badCell(locateRow(unclear), name, "one meaning", cells[unclear], "Write it like 1234.5 or 2024-12-31.");
  }
  return [];
}

/** One key's values in a run of objects, if all are finite numbers. It spares a copy of the whole column. */
function plainNumbers(rows: readonly Row[], name: string, start: number, end: number): Float64Array | undefined {
  const values = zeros(end - start);
  for (let row = start; row < end; row++) {
    const cell = rows[row]?.[name];
    if (!Number.isFinite(cell)) return undefined;
    values[row - start] = cell as number;
  }
  return values;
}

/**
 * Some columns of a table, read as a model's own were. Nothing is left to infer, which keeps a bundle that only
 * predicts small. Gaps are not counted, so each column claims one. A `Table` passes through.
 */
export function knownTable(data: object, readings: readonly Reading[]): Table {
  if (isTyped(data)) return data;
  const rows = Array.isArray(data) ? data : undefined;
  const named = rows ? Object.keys(rows[0]).map((name) => ({ name }) as NamedCells) : namedCells(data);
  let rowCount = rows?.length;
  const columns = readings.map((reading) => {
    const { name, kind, unit } = reading;
    const isKey = rows?.some((row) => row?.[name] !== undefined);
    const fetched = isKey ? undefined : named[findColumn(named, name, "bad-data")].fetch?.();
    let values: Float64Array | undefined;
    const readAll = (): string[] => {
      const source = fetched ?? { cells: pick(rows as Row[], name) };
      rowCount = source.cells.length;
      values = zeros(rowCount);
      return kind === "text" ? readTexts(source, reading, values) : readValues(source.cells, reading, values);
    };
    const levels = rows && kind === "number" && unit !== "%" ? [] : readAll();
    const read = (start: number, end: number): Float64Array => {
      const run = values?.subarray(start, end) ?? plainNumbers(rows as Row[], name, start, end);
      if (!run) readAll();
      return run ?? read(start, end);
    };
    return { name, kind: fetched?.days && kind !== "text" ? "date" : kind, unit, levels, missingCount: 1, read };
  });
  return {
    rowCount: rowCount ?? named[0]?.fetch().cells.length ?? 0,
    columns,
    grain: 1,
    read: (column, start, end) => columns[column].read(start, end),
    locate: locateRow,
  };
}
