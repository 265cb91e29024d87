import { loadKernel, Output, type Report } from "./kernel.ts";

export interface LibsvmTask {
  kind: "libsvm";
}

/** Compressed rows, with indices as the file has them. */
export interface ScannedSparse extends Report {
  /** NaN where a row has none. */
  labels: Float64Array;
  rowLines: Float64Array;
  data: Float64Array;
  indices: Int32Array;
  indptr: Int32Array;
  highest: number;
  hasZero: boolean;
  unordered: boolean;
  buffer: ArrayBuffer;
}

export function scanLibsvm(bytes: Uint8Array, spare?: ArrayBuffer): ScannedSparse {
  const kernel = loadKernel(bytes);
  // A row takes two bytes or more, and an entry four.
  const mostRows = bytes.length / 2 + 2;
  const mostEntries = bytes.length / 4 + 2;
  const sizes = [mostRows * 8, mostRows * 8, mostRows * 4, mostEntries * 4, mostEntries * 8];
  const [labels, rowLines, indptr, indices, data] = sizes.map((size) => kernel.reserve(size));
  kernel.kernels.scanLibsvm(kernel.start, kernel.end, labels, rowLines, indptr, indices, data);
  const report = kernel.report();
  const { rows, entries, detail, extra } = report;
  const output = new Output(kernel, rows * 20 + 4 + entries * 12, spare);
  return {
    ...report,
    labels: output.doubles(labels, rows),
    rowLines: output.doubles(rowLines, rows),
    data: output.doubles(data, entries),
    indices: output.integers(indices, entries),
    indptr: output.integers(indptr, rows + 1),
    highest: detail,
    hasZero: (extra & 1) !== 0,
    unordered: (extra & 2) !== 0,
    buffer: output.buffer,
  };
}
