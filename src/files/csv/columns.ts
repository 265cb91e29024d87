import { isGapAmongValues } from "../../table/cells.ts";
import type { Mode, ReadyNumbers } from "../chunk.ts";
import { type DelimitedTask, type ScannedRows, scanDelimited } from "../scan/delimited.ts";
import type { Done } from "../scan/job.ts";

/** A scan, with each column as numbers or as its cells. */
export interface SegmentColumns extends Omit<ScannedRows, "columns"> {
  columns: (string[] | ReadyNumbers | undefined)[];
}

function spell(values: Float64Array, texts: readonly string[]): string[] {
  const cells = new Array<string>(values.length);
  for (let row = 0; row < cells.length; row++) cells[row] = texts[values[row]];
  return cells;
}

/**
 * Reads whole rows into columns. One that is wanted as numbers comes as cells unless all are plain numbers or gaps.
 * `ahead` is a scan of the same bytes that was made earlier, and is used if its modes are still the same.
 */
export function readColumns(bytes: Uint8Array, task: DelimitedTask, ahead?: Done<DelimitedTask>): SegmentColumns {
  const serves = (asked: Mode, column: number): boolean => asked === task.modes[column];
  const scanned = ahead?.task.modes.every(serves) ? ahead.scanned : scanDelimited(bytes, task);
  const { columns, owners } = scanned;
  const all = scanned.texts.split("\0");
  const texts = columns.map((): string[] => []);
  for (let at = 0; at < owners.length; at++) texts[owners[at]].push(all[at]);
  const isOdd = columns.map((column, at) => !column?.listed && !texts[at].every(isGapAmongValues));
  if (isOdd.includes(true)) {
    return readColumns(bytes, { ...task, modes: task.modes.map((mode, at) => (isOdd[at] ? "cells" : mode)) });
  }
  return {
    ...scanned,
    columns: columns.map((column, at) => (column?.listed ? spell(column.values, texts[at]) : column)),
  };
}
