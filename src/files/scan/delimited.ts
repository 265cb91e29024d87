import type { Mode, ReadyNumbers } from "../chunk.ts";
import { loadKernel, Output, type Report } from "./kernel.ts";

/** A column of a segment. If it is `listed`, its values are positions among its texts. */
interface ScannedColumn extends ReadyNumbers {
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

/** Scans whole rows into columns. In a column of numbers any other cell is NaN, and its text is listed. */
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
