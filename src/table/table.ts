import type { DataOptions } from "../base/options.ts";

/** How a column's cells were read. A model saves this, so that new rows are read in the same way. */
export interface Reading {
  name: string;
  /** A date is held in days from 1970-01-01 UTC, a boolean as 0 or 1, and text as a position in `levels`. */
  kind: "number" | "date" | "boolean" | "text";
  /** Present where numbers were spelled as text, and something showed or settled their decimal mark. */
  decimal?: "." | ",";
  /** Present where dates were spelled like 01/02/2024. */
  dateOrder?: DataOptions["dateOrder"];
  /**
   * The currency or percent sign that its numbers had. They are held as written: 12% is 12. In a model it is empty
   * for none, and where it is absent any sign will do.
   */
  unit?: string;
}

/** What is known of a column once all of it has been seen. */
export interface Column extends Reading {
  /** The distinct texts, in the order met. Empty for other kinds. */
  levels: readonly string[];
  missingCount: number;
  /** Why the column cannot be used, such as a stray word among numbers. It is thrown only if the column is used. */
  problem?: string;
  /** It holds codes or free text, too varied to be a category. It has a `problem`, and is no default feature. */
  varied?: boolean;
  /** The file has a header, but gave this column no name, so `name` was made up. */
  unnamed?: boolean;
}

/** Typed columns, in memory or on disk. */
export interface Table {
  rowCount: number;
  columns: readonly Column[];
  /** Sentences for the user about how it was read, with which the notes of its models open. */
  notes?: readonly string[];
  /** The fewest rows that are worth a call of `read`: 1 in memory, thousands on disk. */
  grain: number;
  /** A column's values in rows `start` up to `end`, NaN where missing. Valid until that column is next read. */
  read(column: number, start: number, end: number): Float64Array;
  /** Where the user finds a row, to open a message with: "Row 212" or "Line 213". */
  locate(row: number): string;
}
