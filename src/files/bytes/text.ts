import { type Bytes, type Host, pause } from "../host.ts";
import { badFile } from "../limits.ts";

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
/**
 * UTF-8 as Windows-1252 shows it: an accented letter, two letters of another alphabet, or a longer character. An accented
 * letter before a no-break space is ordinary French.
 */
const misread = /[Â-Å][^\0-\x7fÀ-ÿ]|(?:[Æ-ß][^\0-\x7fÀ-ÿ]){2}|[à-ô](?!\xa0)[^\0-\x7fÀ-ÿ]{2}/;

export function decodeText(bytes: Uint8Array): string {
  return utf8.decode(bytes);
}

/** The encoding that a byte-order mark declares. */
export function markedEncoding([first, second]: Uint8Array): string | undefined {
  return { 65534: "utf-16le", 65279: "utf-16be" }[first * 256 + second];
}

export async function* toUtf8(bytes: Bytes, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  for await (const piece of bytes)
    yield piece === pause ? pause : encoder.encode(decoder.decode(piece, { stream: true }));
  yield encoder.encode(decoder.decode());
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Without `stream`, some releases of Node 20 and 22 decode it as Latin-1, and lose the euro sign. */
function fromWindows(bytes: Uint8Array): string {
  return new TextDecoder("windows-1252").decode(bytes, { stream: true });
}

/** Reads a file's lines as UTF-8 or, where its first text beyond ASCII is not that, as Windows-1252. It refuses a mix. */
export class LineDecoder {
  /** The first line that is not UTF-8. */
  private strayLine?: number;
  private hasUtf8: boolean;
  private readonly host: Host;

  /** `isDeclared` says that the file was marked as UTF-8, or has been made so. */
  constructor(host: Host, isDeclared: boolean) {
    this.host = host;
    this.hasUtf8 = isDeclared;
  }

  /** Whether `toUtf8` has been giving back other bytes than it was given. */
  get converts(): boolean {
    return this.strayLine !== undefined;
  }

  /** Whole lines, which start at `firstLine`. */
  toUtf8(bytes: Uint8Array, firstLine: number): Uint8Array {
    const isValid = this.host.isUtf8 ?? isUtf8;
    if (!this.hasUtf8 && (this.host.isAscii?.(bytes) ?? bytes.every((byte) => byte < 128))) return bytes;
    if (!this.converts && isValid(bytes)) {
      this.hasUtf8 = true;
      return bytes;
    }
    // Each byte is one character of this, so a line has the same place in both.
    const text = fromWindows(bytes);
    const findLine = (test: (line: Uint8Array, spelled: string) => boolean): number | undefined => {
      let line = firstLine;
      for (const { 0: spelled, index } of text.matchAll(/[^\r\n]*(?:\r\n?|\n|$)/g)) {
        if (test(bytes.subarray(index, index + spelled.length), spelled)) return line;
        line++;
      }
      return undefined;
    };
    this.strayLine ??= findLine((line) => !isValid(line));
    const other = misread.test(text) && findLine((line, spelled) => misread.test(spelled) && isValid(line));
    if (!this.hasUtf8 && !other) return encoder.encode(text);
    // Read on, the file would spell a level in two ways.
    throw badFile(
      `Line ${this.strayLine} is not UTF-8, though ${other ? `line ${other}` : "other text in the file"} is. Retype one of them, or set \`encoding\` to the file's own, such as "utf-8" or "windows-1252".`,
    );
  }
}
