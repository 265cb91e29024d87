import type { Bytes, Host } from "../host.ts";
import { badFile } from "../limits.ts";
import { peek } from "./pieces.ts";

const utf8 = new TextDecoder();
/** How many bytes tell UTF-8 from Windows-1252. */
const sampleSize = 65_536;

export function decodeText(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Refuses whole lines, which start at `firstLine`, if one is not UTF-8. Read on, it would spell a level a second way. */
export function checkUtf8(host: Host, bytes: Uint8Array, firstLine: number): void {
  if ((host.isUtf8 ?? isUtf8)(bytes)) return;
  let line = firstLine;
  for (let start = 0, end = 0; end < bytes.length; end++) {
    if (bytes[end] !== 10 && (bytes[end] !== 13 || bytes[end + 1] === 10)) continue;
    if (!isUtf8(bytes.subarray(start, end))) break;
    start = end;
    line++;
  }
  throw badFile(
    `Line ${line} is not UTF-8, though other text in the file is. Retype it, or set \`encoding\` to the file's own, such as "utf-8" or "windows-1252".`,
  );
}

/** The encoding that a byte-order mark declares. */
export function markedEncoding([first, second]: Uint8Array): string | undefined {
  return { 65534: "utf-16le", 65279: "utf-16be" }[first * 256 + second];
}

export async function* toUtf8(bytes: Bytes, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  const encoder = new TextEncoder();
  for await (const piece of bytes) yield encoder.encode(decoder.decode(piece, { stream: true }));
  yield encoder.encode(decoder.decode());
}

function firstBeyondAscii(bytes: Uint8Array): number {
  for (let at = 0; at < bytes.length; at++) if (bytes[at] > 127) return at;
  return -1;
}

/** A byte-order mark settles it. Otherwise the majority does, since either encoding can hold a stray of the other. */
function looksLikeUtf8(sample: Uint8Array): boolean {
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(sample, { stream: sample.length === sampleSize });
  const beyondAscii = text.match(/\P{ASCII}/gu) ?? [];
  return text[0] === "\ufeff" || 2 * beyondAscii.filter((letter) => letter === "\ufffd").length <= beyondAscii.length;
}

/** Text in UTF-8, or in Windows-1252 as Excel writes it, as UTF-8. The choice is made once, where ASCII ends. */
export async function* unlabelledToUtf8(host: Host, bytes: Bytes): AsyncGenerator<Uint8Array> {
  const iterator = bytes[Symbol.asyncIterator]();
  const unread: Bytes = { [Symbol.asyncIterator]: () => iterator };
  async function* startingWith(piece: Uint8Array): AsyncGenerator<Uint8Array> {
    yield piece;
    yield* unread;
  }
  for await (const piece of unread) {
    const at = host.isAscii?.(piece) ? -1 : firstBeyondAscii(piece);
    yield at < 0 ? piece : piece.subarray(0, at);
    if (at < 0) continue;
    const { head, bytes: rest } = await peek(startingWith(piece.subarray(at)), sampleSize);
    return yield* looksLikeUtf8(head.subarray(0, sampleSize)) ? rest : toUtf8(rest, "windows-1252");
  }
}
