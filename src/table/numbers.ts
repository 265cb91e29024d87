import { copyRange, zeros } from "../base/vector.ts";
import { millisecondsADay } from "./dates.ts";
import { isList } from "./input.ts";
import { badCell, badData, counted, locateRow, show } from "./messages.ts";

/** A cell of a matrix as a number, or NaN. Unlike `Number`, it never makes 0 of null or of blank text. */
export function asNumber(cell: unknown): number {
  if (typeof cell === "string") return /^\s*[-+]?[\d.][-+\d.e]*\s*$/i.test(cell) ? Number(cell) : Number.NaN;
  if (cell instanceof Date) return cell.getTime() / millisecondsADay;
  return typeof cell === "number" || typeof cell === "boolean" || typeof cell === "bigint" ? Number(cell) : Number.NaN;
}

/** A cell of a matrix as a finite number, or else an error. */
export function finiteNumber(cell: unknown, row: number, column: string): number {
  const value = asNumber(cell);
  if (!Number.isFinite(value)) throw badCell(locateRow(row), column, "a finite number", cell);
  return value;
}

/** Refuses anything but a list with an entry for each row. */
export function checkLength(list: unknown, name: string, count: number): asserts list is ArrayLike<unknown> {
  if (!isList(list)) throw badData(`\`${name}\` must be a list, found ${show(list)}.`);
  if (list.length !== count) {
    throw badData(`\`${name}\` has ${counted(list.length, "value")}, but the data has ${counted(count, "row")}.`);
  }
}

/** One finite number a row. A Float64Array is checked and not copied. */
export function readVector(list: unknown, name: string, count: number): Float64Array {
  checkLength(list, name, count);
  const values = list instanceof Float64Array ? list : zeros(count);
  for (let row = 0; row < count; row++) {
    const cell = list[row];
    if (!Number.isFinite(cell)) values[row] = finiteNumber(cell, row, name);
    else if (values !== list) values[row] = cell as number;
  }
  return values;
}

/** A typed array of numbers. */
export type Numbers = Float64Array | Float32Array | Int32Array;

/** Whether a value is a typed array whose entries are numbers, not bigints. */
export function isNumbers(list: unknown): list is Numbers {
  return ArrayBuffer.isView(list) && isList(list) && typeof list[0] !== "bigint";
}

/** Reads runs of a typed array as doubles, each valid until the next. */
export function rangeReader(values: Numbers): (start: number, end: number) => Float64Array {
  if (values instanceof Float64Array) return (start, end) => values.subarray(start, end);
  let room = zeros(0);
  return (start, end) => {
    if (room.length < end - start) room = zeros(end - start);
    copyRange(values, start, end, room, 0);
    return room.subarray(0, end - start);
  };
}
