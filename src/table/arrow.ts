import { millisecondsADay } from "./dates.ts";
import type { ArrowTable } from "./input.ts";

interface ArrowType {
  typeId: number;
  precision?: number;
  scale?: number;
  dictionary?: ArrowType;
}

interface ArrowColumn extends Iterable<unknown> {
  nullCount: number;
  toArray(): ArrayLike<unknown>;
}

/** The numbers that the Arrow format gives its types. */
const integer = 2;
const float = 3;
const decimal = 7;
const date = 8;
const timestamp = 10;

/** The cells of one column. `days` says that they are dates, already counted in days. */
export interface Cells {
  cells: ArrayLike<unknown>;
  days?: boolean;
}

/** A column of an Arrow table. One of plain numbers with no nulls is not copied. */
export function arrowCells(table: ArrowTable, index: number): Cells {
  const stored = table.schema.fields[index].type as ArrowType;
  const column = table.getChildAt(index) as ArrowColumn;
  // `toArray` shows whatever lies under a null, and the raw bits of half-precision numbers.
  if (column.nullCount === 0 && (stored.typeId === integer || (stored.typeId === float && stored.precision))) {
    return { cells: column.toArray() };
  }
  const { typeId, scale } = stored.dictionary ?? stored;
  const cells = [...column];
  if (typeId === date || typeId === timestamp) {
    return { cells: Float64Array.from(cells, (cell) => Number(cell ?? Number.NaN) / millisecondsADay), days: true };
  }
  if (typeId !== decimal) return { cells };
  // A decimal comes as a number, or as its digits with no point.
  return {
    cells: cells.map((cell) => (cell === null || typeof cell === "number" ? cell : +`${cell}e${-(scale ?? 0)}`)),
  };
}
