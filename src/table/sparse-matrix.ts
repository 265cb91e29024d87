import { copyEntries } from "../compute/blocks.ts";
import { columnName, type Matrix } from "./dense-matrix.ts";
import type { SparseMatrix } from "./input.ts";
import { badData, locateRow, show } from "./messages.ts";
import { asNumber, finiteNumber, isNumbers, type Numbers } from "./numbers.ts";

/** Compressed sparse rows that the kernels can trust: indices in range, ascending and never repeated in a row. */
export interface CheckedSparse {
  data: Numbers;
  indices: Numbers;
  indptr: Numbers;
  rows: number;
  columns: number;
}

function typed(list: ArrayLike<unknown>): Numbers {
  return isNumbers(list) ? list : Float64Array.from(list, asNumber);
}

/**
 * Checks the structure, and gives the rows `width` columns. On a copy, unsorted rows are sorted, repeated entries
 * are added together, and those past the last column are left out.
 */
export function checkSparse(x: SparseMatrix, width = x.columns): CheckedSparse {
  const { rows, columns } = x;
  const [data, indices, indptr] = [x.data, x.indices, x.indptr].map(typed);
  if (indptr.length !== rows + 1 || indptr[0] !== 0 || indptr[rows] !== data.length || indices.length !== data.length) {
    throw badData(
      `\`indptr\` must have ${rows + 1} entries, from 0 up to the length of both \`data\` (${data.length}) and \`indices\` (${indices.length}).`,
    );
  }
  let tidy = true;
  for (let row = 0; row < rows; row++) {
    const end = indptr[row + 1];
    if (!Number.isInteger(end) || end < indptr[row] || end > data.length) {
      throw badData(`${locateRow(row)}: \`indptr\` must rise in whole numbers to ${data.length}, found ${end}.`);
    }
    let last = -1;
    for (let entry = indptr[row]; entry < end; entry++) {
      const index = indices[entry];
      if (index >>> 0 !== index || index >= columns) {
        throw badData(
          `${locateRow(row)}: expected an index from 0 to ${columns - 1}, found ${show(x.indices[entry])}.`,
        );
      }
      if (index <= last || index >= width) tidy = false;
      last = index;
    }
  }
  const checked = { data, indices, indptr, rows, columns: width };
  if (data !== x.data) checkValues(checked, x.data);
  return tidy ? checked : tidied(checked);
}

function checkValues({ data, indices, indptr, columns }: CheckedSparse, given: ArrayLike<unknown> = data): void {
  for (let entry = 0; entry < data.length; entry++) {
    if (Number.isFinite(data[entry])) continue;
    finiteNumber(given[entry], indptr.findIndex((start) => start > entry) - 1, columnName(indices[entry], columns));
  }
}

function tidied(x: CheckedSparse): CheckedSparse {
  const { columns } = x;
  const data = new Float64Array(x.data.length);
  const indices = Int32Array.from(x.indices);
  const indptr = new Int32Array(x.rows + 1);
  const sums = new Float64Array(columns);
  let next = 0;
  for (let row = 0; row < x.rows; row++) {
    const start = x.indptr[row];
    const end = x.indptr[row + 1];
    for (let entry = start; entry < end; entry++) if (indices[entry] < columns) sums[indices[entry]] += x.data[entry];
    let last = -1;
    for (const index of indices.subarray(start, end).sort()) {
      if (index === last || index >= columns) continue;
      last = indices[next] = index;
      data[next++] = sums[index];
      sums[index] = 0;
    }
    indptr[row + 1] = next;
  }
  return { ...x, data: data.subarray(0, next), indices: indices.subarray(0, next), indptr };
}

/** Every column stored as sparse. Values are read in place, and unchecked. */
export function sparseMatrix(x: CheckedSparse): Matrix {
  const { data, indices, indptr } = x;
  return {
    count: x.rows,
    denseColumns: 0,
    sparseColumns: x.columns,
    derived: false,
    entries: (start, end) => indptr[end] - indptr[start],
    read: (start, end, block, at) => copyEntries({ starts: indptr, indices, values: data }, start, end, block, at),
    checkFinite: () => checkValues(x),
  };
}

interface ColumnSplit {
  denseColumns: number;
  sparseColumns: number;
  /** Where each column is stored, with the dense ones first. */
  positions: Int32Array;
  /** The column at each position. */
  places: Int32Array;
}

/**
 * Sparse columns are not centred, which costs digits when one is nearly full. So such columns, known by their counts of
 * entries, are stored as dense. Undefined if there are none.
 */
export function splitColumns(counts: Int32Array, rowCount: number): ColumnSplit | undefined {
  const isFull = (count: number): boolean => count > 0.9 * rowCount;
  const denseColumns = counts.filter(isFull).length;
  if (denseColumns === 0) return undefined;
  const places = new Int32Array(counts.length);
  let nextDense = 0;
  let nextSparse = denseColumns;
  const positions = counts.map((count, column) => {
    const position = isFull(count) ? nextDense++ : nextSparse++;
    places[position] = column;
    return position;
  });
  return { denseColumns, sparseColumns: counts.length - denseColumns, positions, places };
}

/** Sparse rows, with their nearly full columns stored as dense. */
export function splitMatrix(x: CheckedSparse): Matrix {
  const { data, indices, indptr, rows, columns } = x;
  const matrix = sparseMatrix(x);
  const counts = new Int32Array(columns);
  for (let entry = 0; entry < indices.length; entry++) counts[indices[entry]]++;
  const split = splitColumns(counts, rows);
  if (!split) return matrix;

  const { denseColumns, sparseColumns, positions, places } = split;
  const read: Matrix["read"] = (start, end, block, at) => {
    const { dense, starts, values } = block;
    dense.fill(0, at * denseColumns, (at + end - start) * denseColumns);
    let next = sparseColumns > 0 ? starts[at] : 0;
    for (let row = start, place = at; row < end; row++, place++) {
      for (let entry = indptr[row]; entry < indptr[row + 1]; entry++) {
        const position = positions[indices[entry]];
        if (position < denseColumns) dense[place * denseColumns + position] = data[entry];
        else {
          block.indices[next] = position - denseColumns;
          values[next++] = data[entry];
        }
      }
      if (sparseColumns > 0) starts[place + 1] = next;
    }
  };
  if (sparseColumns === 0) return { ...matrix, denseColumns, sparseColumns, entries: () => 0, read };
  return { ...matrix, denseColumns, sparseColumns, places, read };
}
