import type { CodedCells, ReadyNumbers } from "../chunk.ts";
import type { Done } from "./job.ts";
import { type DelimitedTask, type JsonLinesTask, type ScannedRows, scanRows } from "./rows.ts";

/** A scan, with each column as numbers or as its cells. */
export interface SegmentColumns extends Omit<ScannedRows, "columns"> {
  columns: (CodedCells | ReadyNumbers | undefined)[];
}

/** How a format makes cells of a scan's `texts`, and which cells leave a column of numbers as it is. */
export interface Spelling<Cell> {
  cells(texts: string): Cell[];
  isGap(cell: Cell): boolean;
}

/**
 * Reads whole rows into columns. One that is wanted as numbers comes as cells unless all are such numbers or gaps.
 * `ahead` is a scan of the same bytes that was made earlier, and is used if its modes are still the same.
 */
export function readColumns<Given extends DelimitedTask | JsonLinesTask, Cell>(
  bytes: Uint8Array,
  task: Given,
  spelling: Spelling<Cell>,
  ahead?: Done<Given>,
): SegmentColumns {
  const scanned =
    ahead?.task.modes.join() === task.modes.join() ? (ahead.scanned as ScannedRows) : scanRows(bytes, task);
  const { columns, owners } = scanned;
  const all = spelling.cells(scanned.texts);
  const lists = columns.map((): Cell[] => []);
  for (let at = 0; at < owners.length; at++) lists[owners[at]].push(all[at]);
  const isOdd = columns.map((column, at) => column && "values" in column && !lists[at].every(spelling.isGap));
  if (isOdd.includes(true)) {
    return readColumns(bytes, { ...task, modes: task.modes.map((mode, at) => (isOdd[at] ? "cells" : mode)) }, spelling);
  }
  return {
    ...scanned,
    columns: columns.map(
      (column, at) =>
        column &&
        ("codes" in column
          ? { ...column, cells: lists[at] }
          : { ...column, unit: task.modes[at].slice(2) || undefined }),
    ),
  };
}
