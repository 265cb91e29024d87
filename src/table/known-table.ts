import { zeros } from "../base/vector.ts";
import type { Cells } from "./arrow.ts";
import { isGap, isGapAmongValues, type Meanings, readBoolean, readNumber } from "./cells.ts";
import { readDate, spellDate } from "./dates.ts";
import { findColumn } from "./find-column.ts";
import { badCell, locateRow } from "./messages.ts";
import { isTyped, namedCells, pick } from "./named-cells.ts";
import { asNumber } from "./numbers.ts";
import type { Column, Reading, Table } from "./table.ts";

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
  // No date is further from 1970 than this many days, so a larger number is in seconds or milliseconds.
  const limit = isDate ? 1e8 : Number.MAX_VALUE;
  let settled = Boolean(proven ?? saved);
  let unclear = -1;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row] ?? Number.NaN;
    let value = typeof cell === "number" ? cell : cell instanceof Date && !isDate ? Number.NaN : asNumber(cell);
    if (
      typeof cell === "string" &&
      (Number.isNaN(value) || isDate || (cell.includes(".") && (!settled || other === "first")))
    ) {
      const text = cell.trim();
      const meanings = isDate ? readDate(text) : readNumber(text);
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
    into[row] = value;
  }
  if (unclear >= 0 && !settled) {
    throw badCell(locateRow(unclear), name, "one meaning", cells[unclear], "Write it like 1234.5 or 2024-12-31.");
  }
  return [];
}

/**
 * Some columns of a table, read as a model's own were. Nothing is left to infer, which keeps a bundle that only
 * predicts small. A `Table` passes through.
 */
export function knownTable(data: object, readings: readonly Reading[]): Table {
  if (isTyped(data)) return data;
  const rows = Array.isArray(data) ? data : undefined;
  const named = rows ? Object.keys(rows[0]).map((name) => ({ name, fetch: undefined })) : namedCells(data);
  const stores: Float64Array[] = [];
  const columns = readings.map((reading): Column => {
    const { name, kind } = reading;
    const picked = rows && pick(rows, name);
    const fetch = picked?.some((cell) => cell !== undefined)
      ? undefined
      : named[findColumn(named, name, "bad-data")].fetch;
    const fetched = fetch?.() ?? { cells: picked as unknown[] };
    const values = zeros(fetched.cells.length);
    const levels = kind === "text" ? readTexts(fetched, reading, values) : readValues(fetched.cells, reading, values);
    stores.push(values);
    let missingCount = 0;
    for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missingCount++;
    return { name, kind: fetched.days && kind !== "text" ? "date" : kind, levels, missingCount };
  });
  return {
    rowCount: (rows ?? stores[0] ?? named[0]?.fetch?.().cells ?? []).length,
    columns,
    grain: 1,
    read: (column, start, end) => stores[column].subarray(start, end),
    locate: locateRow,
  };
}
