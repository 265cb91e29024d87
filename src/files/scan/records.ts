import { columnLimit } from "../limits.ts";
import { loadKernel } from "./kernel.ts";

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

/** The records of a text, up to a broken quote, with no rule about their widths. Scan nothing else meanwhile. */
export function* scanRecords(bytes: Uint8Array, separator: string): Generator<TextRecord> {
  const kernel = loadKernel(bytes);
  const texts = kernel.reserve(bytes.length + 16);
  kernel.kernels.setDialect(separator.charCodeAt(0), kernel.end);
  for (let start = 0, line = 0; start < bytes.length; ) {
    kernel.kernels.scanRecord(kernel.start + start, texts, columnLimit + 1);
    const { fault, stop, lines, entries } = kernel.report();
    if (fault) return;
    yield { cells: kernel.text(texts, entries - 1).split("\0"), start, end: stop, line, lineCount: lines };
    start = stop;
    line += lines;
  }
}
