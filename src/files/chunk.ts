import type { Hint } from "../table/column-builder.ts";

/** How a column is wanted: not at all, as its cells, or as numbers if all are plain ones with this decimal mark. */
export type Mode = "skip" | "cells" | "." | ",";

/** Values that need no reading, with NaN for missing. The rest is as `ColumnBuilder.appendNumbers` takes it. */
export interface ReadyNumbers {
  values: Float64Array;
  kind?: "number" | "date";
  point?: "decimal" | "unclear";
}

/** A run of rows from a table in any format. It is valid until the next is asked for. */
export interface Chunk {
  /** JSON Lines may bring more names in a later chunk. */
  names: readonly string[];
  /** The names as the file has them, which may be empty or repeated. */
  header?: readonly string[];
  columns: (ArrayLike<unknown> | ReadyNumbers | undefined)[];
  /** The line of each row, or its number where the format has no lines. */
  places: Float64Array;
  unit: "Line" | "Row";
  hint?: Hint;
  /** Every column's cells, where `columns` may lack some. It is given to batches, and stays valid. */
  allCells?(): ArrayLike<unknown>[];
  /** More columns of the same rows follow. */
  partial?: boolean;
}

/** The mode of each column. It is asked anew for every chunk. `whole` says that this chunk is the entire file. */
export type Demand = (names: readonly string[], whole?: boolean) => Mode[];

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
