import { joinBytes } from "../bytes/pieces.ts";
import { decodeText } from "../bytes/text.ts";
import { loadKernel } from "./kernel.ts";

/** A piece of CSV for each row, each with `mark` after it. Between commas, the pieces are JSON's numbers or null. */
export interface Part {
  bytes: Uint8Array;
  mark: "\0" | ",";
}

/** The bytes that kernels/text/write.ts puts around a cell that might not be safe as it is. */
const [doubtStart, doubtEnd] = [0xfe, 0xff];

/** Lines of CSV, with a piece of each part on each. `spell` writes the cells that a scan's `echo` left in doubt. */
export function joinLines(parts: readonly Part[], rowCount: number, spell: (cell: string) => string): Uint8Array {
  const kernel = loadKernel(new Uint8Array(0));
  const words = parts.flatMap(({ bytes, mark }) => [kernel.copyIn(bytes), mark.charCodeAt(0)]);
  const partsAt = kernel.allocate(parts.length);
  const start = kernel.reserve(parts.reduce((size, { bytes }) => size + bytes.length, 0));
  kernel.words.set(words, partsAt / 4);
  const lines = kernel.bytesAt(start, kernel.kernels.joinLines(partsAt, parts.length, rowCount, start) - start).slice();
  const pieces: Uint8Array[] = [];
  const encoder = new TextEncoder();
  let from = 0;
  for (let at = lines.indexOf(doubtStart); at >= 0; at = lines.indexOf(doubtStart, from)) {
    const end = lines.indexOf(doubtEnd, at);
    pieces.push(lines.subarray(from, at), encoder.encode(spell(decodeText(lines.subarray(at + 1, end)))));
    from = end + 1;
  }
  return from === 0 ? lines : joinBytes([...pieces, lines.subarray(from)]);
}
