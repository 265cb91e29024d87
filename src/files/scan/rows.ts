import type { CodedCells, Mode, ReadyNumbers } from "../chunk.ts";
import { loadKernel, Output, type Report } from "./kernel.ts";

export interface DelimitedTask {
  kind: "delimited";
  separator: string;
  modes: Mode[];
  echo?: boolean;
}

export interface JsonLinesTask {
  kind: "jsonl";
  /** Each column's key as the file spells it, with its quotes. */
  keys: string[];
  modes: Mode[];
}

/** `detail` is the count of cells in a ragged row or of JSON's keys, and `extra` the count of comments. */
export interface ScannedRows extends Report {
  /** Codes are positions among the column's own texts. */
  columns: (ReadyNumbers | Pick<CodedCells, "codes"> | undefined)[];
  rowLines: Float64Array;
  /** The texts of all columns, each with a zero after it. As one string they are cheap to hold and to send. */
  texts: string;
  /** The column of each text. */
  owners: Int32Array;
  echo: Uint8Array;
  buffer: ArrayBuffer;
}

const cacheSize = 65536;
const encoder = new TextEncoder();

/** As kernels/text/listing.ts has them. */
function modeCode(mode: Mode): number {
  if (mode === "skip" || mode === "cells") return Number(mode === "cells");
  if (mode.length === 1) return mode.charCodeAt(0);
  const unit = encoder.encode(mode.slice(2)).reduceRight((word, byte) => 256 * word + byte, 0);
  return 256 * unit + 128 + mode.charCodeAt(0);
}

/** Scans whole rows into columns. In a column of numbers the text of any other cell is listed. */
export function scanRows(bytes: Uint8Array, task: DelimitedTask | JsonLinesTask, spare?: ArrayBuffer): ScannedRows {
  const { modes } = task;
  const width = modes.length;
  const kernel = loadKernel(bytes);
  const { kernels, start, end } = kernel;
  // Each cell of a row takes a byte or more, and JSON with fewer is given up. The row being read needs room too.
  const capacity = Math.floor((bytes.length + 1) / width) + 1;
  const addresses = modes.map((mode) => (mode === "skip" ? 0 : kernel.allocate(capacity)));
  const sizes = [width * 16, capacity * 8, cacheSize, (bytes.length + 2) * 4, bytes.length + 16];
  const [statesAt, linesAt, cacheAt, ownersAt, textsAt] = sizes.map((size) => kernel.reserve(size));
  const states = kernel.wordsAt(statesAt, width * 4).fill(0);
  modes.forEach((mode, column) => {
    states[column * 4] = modeCode(mode);
    states[column * 4 + 3] = addresses[column];
  });
  kernels.startListing(textsAt, ownersAt, cacheAt);
  const echoAt = task.kind === "delimited" && task.echo ? kernel.reserve(2 * bytes.length + 16) : 0;
  let echoSize = 0;
  if (task.kind === "delimited") {
    kernels.setDialect(task.separator.charCodeAt(0), end);
    echoSize = kernels.scanColumns(start, width, statesAt, linesAt, echoAt) - echoAt;
  } else {
    const keys = task.keys.map((key) => encoder.encode(key)).flatMap((key) => [kernel.copyIn(key), key.length]);
    const keysAt = kernel.allocate(width);
    kernel.words.set(keys, keysAt / 4);
    kernels.scanJsonLines(start, end, width, statesAt, linesAt, capacity, keysAt);
  }
  const report = kernel.report();

  const texts = kernel.text(textsAt, report.entries);
  const textCount = modes.reduce((sum, _, column) => sum + states[column * 4 + 2], 0);
  const size = (addresses.filter(Boolean).length + 1) * report.rows * 8 + textCount * 4 + echoSize;
  const output = new Output(kernel, size, spare);
  const columns = modes.map((mode, column): ScannedRows["columns"][number] => {
    if (mode === "skip") return undefined;
    const values = output.doubles(addresses[column], report.rows);
    if (mode === "cells") return { codes: values };
    const forms = mode[0] === "." ? states[column * 4 + 1] : 0;
    return { values, point: forms > 1 ? "decimal" : forms ? "unclear" : undefined };
  });
  const rowLines = output.doubles(linesAt, report.rows);
  const owners = output.integers(ownersAt, textCount);
  return { ...report, columns, rowLines, texts, owners, echo: output.bytes(echoAt, echoSize), buffer: output.buffer };
}
