import { isGapAmongValues, readBoolean, readNumber } from "../../table/cells.ts";
import { readDate } from "../../table/dates.ts";
import type { Spelling } from "../scan/columns.ts";

export const spelling: Spelling<string> = { cells: (texts) => texts.split("\0"), isGap: isGapAmongValues };

/** Whether a cell is like 1,234 or 01/02/2024, with no option to settle it. */
export function hasTwoMeanings(cell: string, decimal?: string, dateOrder?: string): boolean {
  const meanings = (decimal ? undefined : readNumber(cell)) ?? (dateOrder ? undefined : readDate(cell));
  return meanings !== undefined && Math.abs(meanings.first - meanings.second) > 0 && meanings.first !== Number(cell);
}

/** Whether a cell could be a number, a date or a boolean. A name could not. */
export function isValue(cell: string): boolean {
  return Boolean(readNumber(cell) ?? readDate(cell)) || !Number.isNaN(readBoolean(cell));
}

export function isWord(cell = ""): boolean {
  return !isGapAmongValues(cell) && !isValue(cell);
}

export function countFilled(cells: readonly string[]): number {
  return cells.filter(Boolean).length;
}

/** The count of cells, less the empty ones at the end. */
export function filledWidth(cells: readonly string[]): number {
  return cells.findLastIndex(Boolean) + 1;
}

/** The commonest count of cells. A tie goes to the wider, since titles and footers are narrow. */
export function usualWidth(rows: readonly (readonly string[])[]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((one, other) => other[1] - one[1] || other[0] - one[0])[0]?.[0] ?? 0;
}
