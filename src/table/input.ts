import type { Label } from "./design.ts";
import type { Table } from "./table.ts";

/**
 * A matrix in one array, row after row. It is read in place.
 *
 * @example
 * const x: FlatMatrix = { data: Float64Array.of(1, 2, 3, 4, 5, 6), rows: 3, columns: 2 };
 */
export interface FlatMatrix {
  data: ArrayLike<number>;
  rows: number;
  columns: number;
}

/**
 * Compressed sparse rows, as in SciPy. Row r's entries are `indptr[r]` up to `indptr[r + 1]` of `data` and
 * `indices`, and columns count from 0.
 *
 * @example
 * const x: SparseMatrix = { data: [5, 7], indices: [0, 2], indptr: [0, 1, 2], rows: 2, columns: 3 };
 */
export interface SparseMatrix extends FlatMatrix {
  indices: ArrayLike<number>;
  indptr: ArrayLike<number>;
}

/**
 * Features with no names: a list of numbers, a list of rows, or a flat or sparse matrix.
 *
 * @example
 * const x: MatrixInput = [[1, 2], [3, 4]];
 */
export type MatrixInput =
  ArrayLike<number | string> | readonly ArrayLike<number | string>[] | FlatMatrix | SparseMatrix;

/** A matrix's target: one number or label a row. */
export type TargetInput = ArrayLike<Label>;

/** As much of an Arrow table as is read. Those of `apache-arrow` and `@uwdata/flechette` both have it. */
export interface ArrowTable {
  numRows: number;
  schema: { fields: readonly { name: string; type: unknown }[] };
  getChildAt(index: number): unknown;
}

/**
 * Named columns: a list of objects, an object of columns, an Arrow table, or an opened file.
 *
 * @example
 * const houses: TableInput = { sqft: [900, 1200], town: ["Leeds", "York"] };
 */
export type TableInput<Data = Record<string, unknown>> =
  readonly object[] | { readonly [Name in keyof Data]: ArrayLike<unknown> } | ArrowTable | Table;

/** The names of a table's columns, where its type tells them. */
export type ColumnName<Data> = Data extends ArrowTable | Table
  ? string
  : Data extends readonly (infer Row)[]
    ? NamesOf<Row>
    : NamesOf<Data>;

type NamesOf<Row> = Row extends unknown
  ? [keyof Row] extends [never]
    ? string
    : `${keyof Row & (string | number)}`
  : never;

/** Whether a value is an array, plain or typed. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** Whether a value is an object with named parts. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !isList(value) && !(value instanceof Date);
}

/** Tells a table from a matrix. An empty list counts as a matrix. */
export function isTable(data: unknown): data is TableInput {
  if (Array.isArray(data)) return isRecord(data[0]);
  return isRecord(data) && !(isList(data.data) && (typeof data.rows === "number" || typeof data.columns === "number"));
}
