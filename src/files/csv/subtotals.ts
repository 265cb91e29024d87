import type { Table } from "../../table/table.ts";
import type { Chunk } from "../chunk.ts";
import { summaryLabel } from "./footer.ts";

const runRows = 8192;

function visit(table: Table, column: number, each: (value: number, row: number) => void): void {
  for (let start = 0; start < table.rowCount; start += runRows) {
    const values = table.read(column, start, Math.min(table.rowCount, start + runRows));
    for (let at = 0; at < values.length; at++) each(values[at], start + at);
  }
}

/** How many additions some rows bear out, if each holds the sum of those since the last of them. Otherwise 0. */
function additions(table: Table, column: number, rows: ReadonlySet<number>): number {
  let [sum, size, terms, count, borneOut] = [0, 0, 0, 0, 0];
  let agrees = true;
  visit(table, column, (value, row) => {
    if (rows.has(row)) {
      // One that follows another is a total of subtotals.
      agrees &&= count === 0 || Math.abs(sum - value) <= 1e-9 * size;
      borneOut += Math.max(terms - 1, 0);
      [sum, size, terms, count] = [0, 0, 0, 0];
      return;
    }
    count++;
    if (!value) return;
    sum += value;
    size += Math.abs(value);
    terms++;
  });
  return agrees ? borneOut : 0;
}

/** The rows that are labelled like "North Total" or "Subtotal", if they hold the sums of the rows above them. */
export function findSubtotals(table: Table): ReadonlySet<number> | undefined {
  for (const [column, { levels }] of table.columns.entries()) {
    const isLabel = levels.map((level) => {
      const words = level.split(" ");
      return summaryLabel.test(words[0]) || summaryLabel.test(words[words.length - 1]);
    });
    if (!isLabel.includes(true)) continue;
    const rows = new Set<number>();
    visit(table, column, (code, row) => void (isLabel[code] && rows.add(row)));
    const evidence = table.columns.reduce(
      (sum, { kind }, other) => sum + (kind === "number" ? additions(table, other, rows) : 0),
      0,
    );
    // A single addition can be chance, as where "Total Recall" has the rank 3.
    if (evidence > 1) return rows;
  }
  return undefined;
}

/** A chunk less some rows, which are counted from `first` at its start. */
export function withoutRows(chunk: Chunk, first: number, leftOut: ReadonlySet<number>): Chunk {
  const isKept = (_: unknown, row: number): boolean => !leftOut.has(first + row);
  const columns = chunk.columns.map((column) => {
    if (column && "values" in column && !("length" in column))
      return { ...column, values: column.values.filter(isKept) };
    return column && "codes" in column ? { ...column, codes: column.codes.filter(isKept) } : undefined;
  });
  return { ...chunk, columns, places: chunk.places.filter(isKept) };
}
