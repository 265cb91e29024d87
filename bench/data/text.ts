import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Data } from "../case.ts";
import { writeWhole } from "../places.ts";
import { type Inputs, readBuffer, readInputs } from "./arrays.ts";
import { arrayFiles, dataFolder } from "./generate.ts";

export const textFormats = ["csv", "libsvm", "vowpal"] as const;

type TextFormat = (typeof textFormats)[number];

function line(
  format: TextFormat,
  { columns }: Data,
  { x, indices, indptr }: Inputs,
  target: number,
  row: number,
): string {
  if (!indices || !indptr) {
    return [...x.subarray(row * columns, (row + 1) * columns), target].map((value) => value.toPrecision(7)).join(",");
  }
  let text = `${2 * target - 1}${format === "vowpal" ? " |" : ""}`;
  for (let at = indptr[row]; at < indptr[row + 1]; at++) text += ` ${indices[at] + 1}:${x[at]}`;
  return text;
}

/** Dense data as CSV with the target `y` last, or sparse data of two classes in either of the other formats. */
export function textFile(data: Data, format: TextFormat): string {
  const { rows, columns, target, copies = 1 } = data;
  const path = join(dataFolder(data), `${target}-${copies}.${format}`);
  if (existsSync(path)) return path;
  const files = arrayFiles(data);
  const inputs = readInputs(files);
  const y = new Float64Array(readBuffer(files.y));
  const pieces: Buffer[] = [];
  for (let row = 0; row < rows; ) {
    let text = "";
    for (; row < rows && text.length < 2 ** 20; row++) text += `${line(format, data, inputs, y[row], row)}\n`;
    pieces.push(Buffer.from(text));
  }
  const names = Array.from({ length: columns }, (_, column) => `x${column + 1}`);
  writeWhole(path, (draft) => {
    writeFileSync(draft, format === "csv" ? `${names.join(",")},y\n` : "");
    for (let copy = 0; copy < copies; copy++) for (const piece of pieces) appendFileSync(draft, piece);
  });
  return path;
}
