import { toList } from "../../base/vector.ts";
import { spell } from "../../files/batches.ts";
import type { ChunkColumn } from "../../files/chunk.ts";
import { loadKernel } from "../../files/scan/kernel.ts";
import { readyCell } from "../../table/ready-cell.ts";
import { csvCell } from "./csv.ts";

/** A piece of CSV for each row, each with `mark` after it. Between commas, the pieces are JSON's numbers or null. */
export interface Part {
  bytes: Uint8Array;
  mark: "\0" | ",";
}

/** The bytes that kernels/text/write.ts puts around a cell that might not be safe as it is. */
const [doubtStart, doubtEnd] = [0xfe, 0xff];

const encoder = new TextEncoder();

/** Numbers, with null or NaN for an empty cell. JSON spells them as `String` does, in two thirds of the time. */
export function numbersPart(values: readonly (number | null | undefined)[]): Part {
  if (values.includes(Number.POSITIVE_INFINITY) || values.includes(Number.NEGATIVE_INFINITY)) {
    return cellsPart(values.map((value) => readyCell(value ?? Number.NaN, "number")));
  }
  const bytes = encoder.encode(JSON.stringify(values));
  bytes[bytes.length - 1] = 44;
  return { bytes: bytes.subarray(1), mark: "," };
}

/** Each distinct key is spelled once. */
function keyedPart<Key>(keys: ArrayLike<Key>, cellOf: (key: Key) => unknown): Part {
  const spelled = new Map<Key, string>();
  const texts = new Array<string>(keys.length + 1).fill("");
  for (let row = 0; row < keys.length; row++) {
    const key = keys[row];
    texts[row] = spelled.get(key) ?? (spelled.set(key, csvCell(spell(cellOf(key)))).get(key) as string);
  }
  return { bytes: encoder.encode(texts.join("\0")), mark: "\0" };
}

export function cellsPart(cells: ArrayLike<unknown>): Part {
  return keyedPart(cells, (cell) => cell);
}

/** A column of a file as cells of CSV. */
export function columnPart(column: ChunkColumn): Part {
  if ("length" in column) {
    const cells = Array.from(column);
    return cells.every((cell) => typeof (cell ?? 0) === "number") ? numbersPart(cells as number[]) : cellsPart(cells);
  }
  if ("codes" in column) return keyedPart(column.codes, (code) => column.cells[code]);
  const { values, kind = "number" } = column;
  return kind === "number" ? numbersPart(toList(values)) : keyedPart(values, (value) => readyCell(value, kind));
}

/** Lines of CSV, with a piece of each part on each. They are valid until more of a file is read. */
export function joinLines(parts: readonly Part[], rowCount: number): Uint8Array {
  const kernel = loadKernel(new Uint8Array(0));
  const words = parts.flatMap(({ bytes, mark }) => [kernel.copyIn(bytes), mark.charCodeAt(0)]);
  const partsAt = kernel.allocate(parts.length);
  const start = kernel.reserve(parts.reduce((size, { bytes }) => size + bytes.length, 0));
  kernel.words.set(words, partsAt / 4);
  const lines = Buffer.from(
    kernel.buffer,
    start,
    kernel.kernels.joinLines(partsAt, parts.length, rowCount, start) - start,
  );
  const pieces: Uint8Array[] = [];
  let from = 0;
  for (let at = lines.indexOf(doubtStart); at >= 0; at = lines.indexOf(doubtStart, from)) {
    const end = lines.indexOf(doubtEnd, at);
    pieces.push(lines.subarray(from, at), Buffer.from(csvCell(lines.toString("utf8", at + 1, end))));
    from = end + 1;
  }
  return from === 0 ? lines : Buffer.concat([...pieces, lines.subarray(from)]);
}
