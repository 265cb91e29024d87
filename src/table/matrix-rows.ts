import { FallLineError } from "../base/error.ts";
import { copyRange } from "../base/vector.ts";
import type { Rows } from "../compute/rows.ts";
import { flatMatrix, listMatrix, type Matrix } from "./dense-matrix.ts";
import { type FlatMatrix, isList, isRecord, type SparseMatrix } from "./input.ts";
import { badData, show } from "./messages.ts";
import { type CheckedSparse, checkSparse } from "./sparse-matrix.ts";

/** The most features that a model may have. */
const featureLimit = 10_000_000;

export function checkFeatureCount(count: number): void {
  if (count > featureLimit) {
    throw new FallLineError("too-large", `There would be ${count} features, and the limit is ${featureLimit}.`);
  }
}

/** Reads any form of `x`. `storeSparse` lays out compressed rows, which are given `width` columns if that is set. */
export function openMatrix(x: unknown, storeSparse: (x: CheckedSparse) => Matrix, width?: number): Matrix {
  if (isList(x)) return listMatrix(x);
  if (!isRecord(x) || !isList(x.data)) {
    throw badData(`Expected a table, a list of numbers or of rows, or { data, rows, columns }, found ${show(x)}.`);
  }
  const { data, rows, columns } = x as unknown as FlatMatrix;
  if (![rows, columns].every((size) => Number.isInteger(size) && size >= 0)) {
    throw badData(`\`rows\` and \`columns\` must be whole numbers, found ${show(rows)} and ${show(columns)}.`);
  }
  checkFeatureCount(columns);
  if (x.indices || x.indptr) {
    if (!isList(x.indices) || !isList(x.indptr)) throw badData("Sparse rows need the lists `indices` and `indptr`.");
    return storeSparse(checkSparse(x as unknown as SparseMatrix, width));
  }
  if (data.length !== rows * columns) {
    throw badData(`\`data\` has ${data.length} values, but ${rows} rows of ${columns} need ${rows * columns}.`);
  }
  return flatMatrix(data, rows, columns);
}

/** Joins features to what goes with each row. */
export function matrixRows(
  matrix: Matrix,
  targets?: Float64Array,
  weights?: Float64Array,
  offsets?: Float64Array,
): Rows {
  return {
    count: matrix.count,
    denseColumns: matrix.denseColumns,
    sparseColumns: matrix.sparseColumns,
    places: matrix.places,
    weighted: weights !== undefined,
    hasOffset: offsets !== undefined,
    derived: matrix.derived,
    grain: 1,
    entries: matrix.entries,
    read(start, end, block, at) {
      matrix.read(start, end, block, at);
      if (targets) copyRange(targets, start, end, block.targets, at);
      if (weights) copyRange(weights, start, end, block.weights, at);
      if (offsets) copyRange(offsets, start, end, block.offsets, at);
    },
    checkFinite: matrix.checkFinite,
  };
}
