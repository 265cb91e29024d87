import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteFile } from "hyparquet-writer";
import type { Data } from "../case.ts";
import { writeWhole } from "../places.ts";
import { type Inputs, readBuffer, readInputs } from "./arrays.ts";
import { arrayFiles, dataFolder } from "./generate.ts";

export const fileFormats = ["csv", "jsonl", "parquet", "libsvm", "vowpal"] as const;

type FileFormat = (typeof fileFormats)[number];

function line(
  format: FileFormat,
  { columns }: Data,
  { x, indices, indptr }: Inputs,
  target: number,
  row: number,
): string {
  if (!indices || !indptr) {
    const cells = [...x.subarray(row * columns, (row + 1) * columns), target].map((value) => value.toPrecision(7));
    if (format === "csv") return cells.join(",");
    return `{${cells.map((cell, column) => `"${column < columns ? `x${column + 1}` : "y"}":${cell}`)}}`;
  }
  let text = `${2 * target - 1}${format === "vowpal" ? " |" : ""}`;
  for (let at = indptr[row]; at < indptr[row + 1]; at++) text += ` ${indices[at] + 1}:${x[at]}`;
  return text;
}

/** Dense data as CSV, JSON Lines or Parquet with the target `y` last, or sparse data of two classes in another format. */
export function dataFile(data: Data, format: FileFormat): string {
  const { rows, columns, target, copies = 1 } = data;
  const path = join(dataFolder(data), `${target}-${copies}.${format}`);
  if (existsSync(path)) return path;
  const files = arrayFiles(data);
  const inputs = readInputs(files);
  const y = new Float64Array(readBuffer(files.y));
  const names = Array.from({ length: columns }, (_, column) => `x${column + 1}`);
  if (format === "parquet") {
    const features = names.map((name, column) => ({ name, data: y.map((_, row) => inputs.x[row * columns + column]) }));
    const columnData = [...features, { name: "y", data: y }];
    writeWhole(path, (filename) => parquetWriteFile({ filename, columnData, rowGroupSize: 2 ** 17 }));
    return path;
  }
  const pieces: Buffer[] = [];
  for (let row = 0; row < rows; ) {
    let text = "";
    for (; row < rows && text.length < 2 ** 20; row++) text += `${line(format, data, inputs, y[row], row)}\n`;
    pieces.push(Buffer.from(text));
  }
  writeWhole(path, (draft) => {
    writeFileSync(draft, format === "csv" ? `${names.join(",")},y\n` : "");
    for (let copy = 0; copy < copies; copy++) for (const piece of pieces) appendFileSync(draft, piece);
  });
  return path;
}
