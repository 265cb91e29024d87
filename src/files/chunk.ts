import type { Hint } from "../table/column-builder.ts";
import { readyCell } from "../table/ready-cell.ts";
import type { Reading } from "../table/table.ts";

/**
 * How a column is wanted: not at all, as its cells, or as numbers if all are plain ones with this decimal mark. A #
 * after the mark also allows thousands marks, and the unit that follows it: `.#$` takes $1,200.50.
 */
export type Mode = "skip" | "cells" | "." | "," | `${"." | ","}#${string}`;

/** Values that need no reading, with NaN for missing. */
export interface ReadyNumbers {
  values: Float64Array;
  kind?: "number" | "date" | "boolean";
  /** For text with a decimal point: whether some point could only be decimal, or else one was like 1.234's. */
  point?: "decimal" | "unclear";
  /** The sign that the scanner was told to take off, if any. */
  unit?: string;
}

/** Each row's position in a list of cells, or NaN for a missing one. A cell that repeats is then read only once. */
export interface CodedCells {
  codes: Float64Array;
  cells: readonly unknown[];
}

export type ChunkColumn = ArrayLike<unknown> | ReadyNumbers | CodedCells;

export function cellAt(column: ChunkColumn, row: number): unknown {
  if ("length" in column) return column[row];
  return "codes" in column ? column.cells[column.codes[row]] : readyCell(column.values[row], column.kind);
}

export function cellsOf(column: ChunkColumn): ArrayLike<unknown> {
  if ("length" in column) return column;
  const cells = new Array<unknown>(("codes" in column ? column.codes : column.values).length);
  for (let row = 0; row < cells.length; row++) cells[row] = cellAt(column, row);
  return cells;
}

/** A copy of some rows. */
export function sliceColumn(column: ChunkColumn, start?: number, end?: number): ChunkColumn {
  if ("length" in column) return Array.prototype.slice.call(column, start, end);
  if ("codes" in column) return { ...column, codes: column.codes.slice(start, end) };
  return { ...column, values: column.values.slice(start, end) };
}

/** A run of rows from a table in any format. It is valid until the next is asked for. */
export interface Chunk {
  /** JSON Lines may bring more names in a later chunk. */
  names: readonly string[];
  /** The names as the file has them, which may be empty or repeated. */
  header?: readonly string[];
  columns: (ChunkColumn | undefined)[];
  /** The line of each row, or its number where the format has no lines. */
  places: Float64Array;
  unit: "Line" | "Row";
  hint?: Hint;
  /** Every column's cells, where `columns` may lack some. It is given to batches, and stays valid unless they are brief. */
  allCells?(): ChunkColumn[];
  /** The rows as CSV, where that was asked of delimited text. It is a part for `joinLines`. */
  echo?: Uint8Array;
  /** More columns of the same rows follow. */
  partial?: boolean;
}

/**
 * The mode of each column. It is asked anew for every chunk. `whole` says that this chunk is the entire file, and `label`
 * is the first column of text in a sheet, where any subtotals are labelled.
 */
export type Demand = (names: readonly string[], whole?: boolean, label?: number) => Mode[];

/** What a reader of batches asks for. Its chunks are short, and no column comes apart from the others. */
export interface Batching {
  /** How earlier files' columns were read, where there is no model to tell. */
  readings?: readonly Reading[];
  /** Whether a batch is done with before the next is asked for, so that it need be no copy. */
  isBrief?: boolean;
  /** Whether to give delimited text's `echo`. */
  echo?: boolean;
}

/** The numbers from `first` up. */
export function countFrom(first: number, count: number): Float64Array {
  const places = new Float64Array(count);
  for (let row = 0; row < count; row++) places[row] = first + row;
  return places;
}

/** Names that can each be asked for: an empty one becomes `column3`, and the second `x` becomes `x_2`. */
export function distinctNames(header: readonly string[]): string[] {
  const taken = new Set(header);
  const uses = new Map<string, number>();
  return header.map((given, column) => {
    const base = given || `column${column + 1}`;
    let use = (uses.get(base) ?? 0) + 1;
    let name = base;
    if (use > 1 || (!given && taken.has(base))) {
      use = Math.max(use, 2);
      while (taken.has(`${base}_${use}`)) use++;
      name = `${base}_${use}`;
    }
    uses.set(base, use);
    taken.add(name);
    return name;
  });
}
