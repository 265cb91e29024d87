import type { copyRange } from "../base/vector.ts";

/**
 * Room for a run of rows, as the kernels read them. Each row has a dense part, for numbers, and a sparse part,
 * for the levels of categories and for sparse input. Every value is in the user's own units.
 */
export interface Block {
  /** Row-major, `denseColumns` to a row. */
  dense: Float64Array;
  /**
   * Laid out like `dense`, and present only when the pass wants it: what rounding took from each power or
   * product, so that `dense + remainders` is right to about 32 digits. It arrives filled with zeros.
   */
  remainders?: Float64Array;
  /** Row r's sparse entries are `starts[r]` up to `starts[r + 1]`. The reader finds `starts[at]` already set. */
  starts: Int32Array;
  /** Sparse columns, counted from 0, ascending within a row and never repeated. */
  indices: Int32Array;
  values: Float64Array;
  /** For a classifier, the position of the row's label among the sorted classes. */
  targets: Float64Array;
  /** Written only by weighted rows. A row that is left out of the fit has weight 0 and finite values. */
  weights: Float64Array;
  /** Written only by rows that have an offset. */
  offsets: Float64Array;
  /** A quicker way than `copyRange` to copy a long run into one of these lists, where there is one. */
  copy?: typeof copyRange;
}

/** The terms of some data, which can be read in any order and any number of times. */
export interface Rows {
  /** How many rows there are to read, those with weight 0 among them. */
  count: number;
  denseColumns: number;
  sparseColumns: number;
  /** For each stored column, dense then sparse, its place among the model's features. Absent when they agree. */
  places?: Int32Array;
  weighted: boolean;
  hasOffset: boolean;
  /** Whether any dense column is a power or a product, and so has remainders. */
  derived: boolean;
  /** Whether `read` works values out from columns in memory, which takes several times as long as copying them. */
  isComputed?: boolean;
  /** The fewest rows that are worth a call of `read`: 1 in memory, thousands on disk. */
  grain: number;
  /** At least the number of sparse entries in rows `start` up to `end`. It takes constant time. */
  entries(start: number, end: number): number;
  /** Writes rows `start` up to `end` into the block, from its row `at`. The sparse part is untouched if there is none. */
  read(start: number, end: number, block: Block, at: number): void;
  /**
   * Throws for the first value that is NaN or infinite, if there is one. `read` may copy typed arrays unchecked,
   * since such a value spoils a sum, and that is when this is called.
   */
  checkFinite(): void;
}
