import { toList } from "../../base/vector.ts";
import { spell } from "../../files/batches.ts";
import { type ChunkColumn, readyCell } from "../../files/chunk.ts";
import type { Part } from "../../files/scan/join.ts";
import { csvCell } from "./csv.ts";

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
  if ("length" in column) return cellsPart(column);
  if ("codes" in column) return keyedPart(column.codes, (code) => column.cells[code]);
  const { values, kind = "number" } = column;
  return kind === "number" ? numbersPart(toList(values)) : keyedPart(values, (value) => readyCell(value, kind));
}
