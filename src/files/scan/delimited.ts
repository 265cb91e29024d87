import { isGapAmongValues } from "../../table/cells.ts";
import type { Mode, ReadyNumbers } from "../chunk.ts";
import { columnLimit } from "../limits.ts";
import { loadKernel, Output, type Report } from "./kernel.ts";

/** A row or any other line of a delimited file. */
export interface TextRecord {
  cells: string[];
  /** Where it starts and ends in the bytes. */
  start: number;
  end: number;
  /** How many lines come before it, and how many it takes. */
  line: number;
  lineCount: number;
}

/** A column of a segment. If it is `listed`, its values are positions among its texts. */
export interface ScannedColumn extends ReadyNumbers {
  listed?: boolean;
}

export interface DelimitedTask {
  kind: "delimited";
  separator: string;
  modes: Mode[];
}

/** `detail` is the count of cells in a ragged row, and `extra` the count of comments. */
export interface ScannedRows extends Report {
  columns: (ScannedColumn | undefined)[];
  rowLines: Float64Array;
  /** The texts of all columns, each with a zero after it. As one string they are cheap to hold and to send. */
  texts: string;
  /** The column of each text. */
  owners: Int32Array;
  buffer: ArrayBuffer;
}

const modeCodes = { skip: 0, cells: 1, ".": 46, ",": 44 };
const cacheSize = 65536;

/** The records of a text, up to a broken quote, with no rule about their widths. Scan nothing else meanwhile. */
export function* scanRecords(bytes: Uint8Array, separator: string): Generator<TextRecord> {
  const kernel = loadKernel(bytes);
  const texts = kernel.reserve(bytes.length + 16);
  kernel.run.setDialect(separator.charCodeAt(0), kernel.end);
  for (let start = 0, line = 0; start < bytes.length; ) {
    kernel.run.scanRecord(kernel.start + start, texts, columnLimit + 1);
    const { fault, stop, lines, entries } = kernel.report();
    if (fault) return;
    yield { cells: kernel.text(texts, entries - 1).split("\0"), start, end: stop, line, lineCount: lines };
    start = stop;
    line += lines;
  }
}

/** Scans whole rows into columns. A column of numbers that holds anything but plain ones and gaps comes as cells. */
export function scanDelimited(bytes: Uint8Array, task: DelimitedTask, spare?: ArrayBuffer): ScannedRows {
  const { modes, separator } = task;
  const width = modes.length;
  const kernel = loadKernel(bytes);
  // Each cell of a row takes a byte or more. The row that is being read needs room too.
  const capacity = Math.floor((bytes.length + 1) / width) + 1;
  const addresses = modes.map((mode) => (mode === "skip" ? 0 : kernel.reserve(capacity * 8)));
  const sizes = [width * 16, capacity * 8, cacheSize, (bytes.length + 2) * 4, bytes.length + 16];
  const [statesAt, linesAt, cacheAt, ownersAt, textsAt] = sizes.map((size) => kernel.reserve(size));
  const states = new Int32Array(kernel.buffer, statesAt, width * 4).fill(0);
  modes.forEach((mode, column) => {
    states[column * 4] = modeCodes[mode];
    states[column * 4 + 3] = addresses[column];
  });
  kernel.run.setDialect(separator.charCodeAt(0), kernel.end);
  kernel.run.scanColumns(kernel.start, width, statesAt, linesAt, cacheAt, ownersAt, textsAt);
  const report = kernel.report();

  const texts = kernel.text(textsAt, report.entries);
  const textCount = modes.reduce((sum, _, column) => sum + states[column * 4 + 2], 0);
  const owners = new Int32Array(kernel.buffer, ownersAt, textCount);
  const needed = [...modes];
  if (modes.some((mode, column) => mode !== "cells" && states[column * 4 + 2] > 0)) {
    for (let at = 0, start = 0; at < textCount; at++) {
      const end = texts.indexOf("\0", start);
      if (needed[owners[at]] !== "cells" && !isGapAmongValues(texts.slice(start, end))) needed[owners[at]] = "cells";
      start = end + 1;
    }
  }
  if (needed.some((mode, at) => mode !== modes[at])) return scanDelimited(bytes, { ...task, modes: needed }, spare);

  const output = new Output(kernel, (addresses.filter(Boolean).length + 1) * report.rows * 8 + textCount * 4, spare);
  const columns = modes.map((mode, column): ScannedColumn | undefined => {
    if (mode === "skip") return undefined;
    const values = output.doubles(addresses[column], report.rows);
    if (mode === "cells") return { values, listed: true };
    const forms = mode === "." ? states[column * 4 + 1] : 0;
    return { values, point: forms > 1 ? "decimal" : forms ? "unclear" : undefined };
  });
  const rowLines = output.doubles(linesAt, report.rows);
  return { ...report, columns, rowLines, texts, owners: output.integers(ownersAt, textCount), buffer: output.buffer };
}

/** The columns of a scan, with each listed one as its cells. */
export function spelledColumns({ columns, texts, owners }: ScannedRows): (string[] | ReadyNumbers | undefined)[] {
  const lists = columns.map((column): string[] | undefined => (column?.listed ? [] : undefined));
  const all = texts.split("\0");
  for (let at = 0; at < owners.length; at++) lists[owners[at]]?.push(all[at]);
  return columns.map((column, at) => {
    const list = lists[at];
    if (!column || !list) return column;
    const { values } = column;
    const cells = new Array<string>(values.length);
    for (let row = 0; row < cells.length; row++) cells[row] = list[values[row]];
    return cells;
  });
}
