import type { Bytes } from "../host.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** Bytes that are not UTF-8 are Windows-1252, which is what Excel writes. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    // Without `stream`, some releases of Node read this label as Latin-1, and lose the euro sign.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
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
