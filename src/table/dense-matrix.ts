import { isFullBuild } from "../base/build.ts";
import { copyRange, zeros } from "../base/vector.ts";
import type { Block, Rows } from "../compute/rows.ts";
import { isList } from "./input.ts";
import { badData, counted, locateRow, show } from "./messages.ts";
import { finiteNumber, isNumbers, type Numbers, readVector } from "./numbers.ts";
import { overflow, powerName, type RemainderOf } from "./products.ts";

/** Rows of features alone: `read` writes no target, weight or offset. */
export interface Matrix extends Omit<Rows, "weighted" | "hasOffset" | "grain"> {
  /** The dense part of every row, where one array already holds it. */
  flat?: Numbers;
}

/** Up to this many values, a list of rows is converted once instead of at each reading. */
const smallMatrix = 1 << 16;

/** The name of a column of a matrix. */
export function columnName(column: number, columns: number): string {
  return columns === 1 ? "x" : `x${column + 1}`;
}

function denseMatrix(
  count: number,
  denseColumns: number,
  read: Matrix["read"],
  checkFinite: () => void,
  flat?: Numbers,
  derived = false,
): Matrix {
  return { count, denseColumns, sparseColumns: 0, derived, entries: () => 0, read, checkFinite, flat };
}

/** Row-major values. A typed array is read in place, and unchecked. */
export function flatMatrix(data: ArrayLike<unknown>, count: number, columns: number): Matrix {
  const finiteAt = (cell: unknown, at: number): number =>
    Number.isFinite(cell)
      ? (cell as number)
      : finiteNumber(cell, Math.floor(at / columns), columnName(at % columns, columns));
  const flat = isNumbers(data) ? data : Float64Array.from(data, finiteAt);
  return denseMatrix(
    count,
    columns,
    (start, end, block, at) =>
      (block.copy ?? copyRange)(flat, start * columns, end * columns, block.dense, at * columns),
    () => {
      for (let at = 0; at < flat.length; at++) finiteAt(flat[at], at);
    },
    flat,
  );
}

function convertRows(list: ArrayLike<unknown>, start: number, end: number, into: Float64Array, from: number): void {
  const columns = (list[0] as unknown[]).length;
  let at = from;
  for (let row = start; row < end; row++) {
    const cells = list[row];
    if (!isList(cells) || cells.length !== columns) {
      const found = isList(cells) ? counted(cells.length, "value") : show(cells);
      throw badData(`${locateRow(row)}: expected a list of ${counted(columns, "value")}, as in row 1, found ${found}.`);
    }
    for (let column = 0; column < columns; column++) {
      const cell = cells[column];
      if (typeof cell === "number" && cell - cell === 0) into[at++] = cell;
      else into[at++] = finiteNumber(cell, row, columnName(column, columns));
    }
  }
}

/** A list of numbers or of rows. */
export function listMatrix(list: ArrayLike<unknown>): Matrix {
  const count = list.length;
  const first = list[0];
  if (!isList(first)) return flatMatrix(isNumbers(list) ? list : readVector(list, "x", count), count, 1);
  const columns = first.length;
  if (isFullBuild && count * columns <= smallMatrix) {
    const flat = zeros(count * columns);
    convertRows(list, 0, count, flat, 0);
    return flatMatrix(flat, count, columns);
  }
  return denseMatrix(
    count,
    columns,
    (start, end, block, at) => convertRows(list, start, end, block.dense, at * columns),
    () => {
      const scratch = zeros(columns);
      for (let row = 0; row < count; row++) convertRows(list, row, row + 1, scratch, 0);
    },
  );
}

/** Each column of a dense matrix, followed by its powers. */
export function withPowers(matrix: Matrix, degree: number, remainderOf?: RemainderOf): Matrix {
  const columns = matrix.denseColumns;
  const read = (start: number, end: number, block: Block, at: number): void => {
    const { dense, remainders } = block;
    const first = at * columns * degree;
    // The plain values go at the start of the rows' room, and are spread out from the last one back.
    matrix.read(start, end, block, at * degree);
    for (let cell = (end - start) * columns - 1; cell >= 0; cell--) {
      const value = dense[first + cell];
      const place = first + cell * degree;
      dense[place] = value;
      for (let next = place + 1; next < place + degree; next++) {
        dense[next] = dense[next - 1] * value;
        if (!Number.isFinite(dense[next])) {
          matrix.checkFinite();
          const name = powerName(columnName(cell % columns, columns), next - place + 1);
          throw overflow(locateRow(start + Math.floor(cell / columns)), name);
        }
        if (remainders && remainderOf) remainders[next] = remainderOf(dense[next - 1], remainders[next - 1], value);
      }
    }
  };
  return denseMatrix(matrix.count, columns * degree, read, matrix.checkFinite, undefined, true);
}
