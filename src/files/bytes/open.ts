import { refuseIfAborted } from "../../base/abort.ts";
import { FallLineError } from "../../base/error.ts";
import type { Bytes, Host } from "../host.ts";
import { badFile, checkGrowth } from "../limits.ts";
import type { FormatName } from "../options.ts";
import { peek } from "./pieces.ts";
import { LineDecoder, markedEncoding, toUtf8 } from "./text.ts";

/** A file's contents, unpacked. Text of a declared encoding has been made UTF-8, and `decoder` sees to any other. */
export interface Contents {
  format: FormatName;
  bytes: Bytes;
  /** Whether the bytes were gzipped. */
  packed: boolean;
  decoder: LineDecoder;
}

const extensions: Record<string, FormatName> = {
  csv: "csv",
  tsv: "tsv",
  tab: "tsv",
  json: "json",
  jsonl: "jsonl",
  ndjson: "jsonl",
  parquet: "parquet",
  libsvm: "libsvm",
  svm: "libsvm",
  svmlight: "libsvm",
};

const saveAsCsv = "Save the sheet as CSV, and read that.";
const unpackFirst = "Unpack it first: only gzip is read directly.";
/** How files that cannot be read begin, in Latin-1, with what each is and the cure. */
const strangers: [RegExp, string, string][] = [
  [/^PK\cC\cD.*(?:\[Content_Types\]|xl\/|docProps\/|_rels\/)/s, "an Excel workbook", saveAsCsv],
  [/^\xd0\xcf\cQ\xe0/, "an Excel workbook", saveAsCsv],
  [/^PK\cC\cD.*opendocument/s, "an OpenDocument spreadsheet", saveAsCsv],
  [/^PK\cC\cD/, "a zip archive", unpackFirst],
  [/^.{257}ustar/s, "a tar archive", unpackFirst],
  [/^(?:BZh\d1AY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf)/, "compressed with bzip2, xz, zstd or 7-Zip", unpackFirst],
  [/^ARROW1/, "an Arrow file", "Save it as Parquet, or load it and pass the table to `fit`."],
  [/^%PDF-/, "a PDF document", "Save the table as CSV, and read that."],
  [/^\s*<(?:!doctype|html|\?xml)/i, "a web page or XML", "Save the table as CSV, and read that."],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer", "Fetch the real file with `git lfs pull`."],
];

function latin1(head: Uint8Array): string {
  return String.fromCharCode(...head.subarray(0, 2048));
}

function checkText(start: string, name: string): void {
  if (/^\0?(?:[^\0]\0){4}/.test(start))
    throw badFile(
      `${name} is not UTF-8 text. If it is UTF-16 with no byte-order mark, set \`encoding\` to "utf-16le".`,
    );
  if (start.replace(/[^\cA-\cH\cN-\cY]/g, "").length > 2 + start.length / 25 || /^\0{8}/.test(start)) {
    throw badFile(`${name} is not text or Parquet. Save the table as CSV, JSON, JSON Lines, Parquet or LIBSVM.`);
  }
}

function formatOfText(start: string): FormatName {
  if (/^\s*(?:(?:\/\/|```).*[\r\n]\s*)*(?:\{\s*["}]|\[\s*[[{\]"]|\[\s*[-\d][^\]]*,)/.test(start)) return "json";
  const line = start.split(/[\r\n]+/).find((text) => /^\s*[^\s#].*:/.test(text)) ?? "";
  const hasHeader = /^\s*[^\s#\d+-]/.test(start);
  return !hasHeader && /^\s*[-+\d.e,]*\s+(?:qid:\S+\s+)?\d+:[-+\d.e]+(?:\s|$)/i.test(line) ? "libsvm" : "csv";
}

async function* watched({ source, options }: Host): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  refuseIfAborted(options.signal);
  for await (const piece of source.read()) {
    bytes += piece.length;
    const share = source.size ? Math.min(1, bytes / source.size) : undefined;
    options.onProgress?.({ phase: "reading", share, bytes });
    refuseIfAborted(options.signal);
    yield piece;
  }
}

async function* unpacked(host: Host, packed: Bytes): AsyncGenerator<Uint8Array> {
  const { name } = host.source;
  let taken = 0;
  let total = 0;
  let failure: unknown;
  // The decompressor holds on to pieces, and passes on the errors of its input as if they were its own.
  async function* copies(): AsyncGenerator<Uint8Array> {
    try {
      for await (const piece of packed) {
        for (let at = 0; at < piece.length; at += 65536) {
          taken += Math.min(65536, piece.length - at);
          yield new Uint8Array(piece.subarray(at, at + 65536));
        }
      }
    } catch (error) {
      failure = error;
      throw error;
    }
  }
  try {
    for await (const piece of host.gunzip(copies())) {
      total += piece.length;
      checkGrowth(name, taken, total);
      refuseIfAborted(host.options.signal);
      yield piece;
    }
  } catch (error) {
    if (failure || error instanceof FallLineError) throw failure ?? error;
    throw badFile(`${name} is gzipped, but damaged or cut short. Copy or download it again.`, error);
  }
}

/** Starts a pass over a file. The format is the option's, or else the extension's, or else the contents'. */
export async function openContents(host: Host): Promise<Contents> {
  const { source, options } = host;
  let { head, bytes } = await peek(watched(host), 2048);
  const packed = head[0] === 0x1f && head[1] === 0x8b;
  if (packed) ({ head, bytes } = await peek(unpacked(host, bytes), 2048));
  const extension = /\.(\w+)(?:\.gz)?$/.exec(source.fileName.toLowerCase())?.[1] ?? "";
  const named = options.format ?? (Object.hasOwn(extensions, extension) ? extensions[extension] : undefined);
  try {
    const start = latin1(head);
    if (/^PAR1[^ -~]/.test(start)) return { format: "parquet", bytes, packed, decoder: new LineDecoder(host, true) };
    const stranger = strangers.find(([pattern]) => pattern.test(start));
    if (stranger) throw badFile(`${source.name} is ${stranger[1]}. ${stranger[2]}`);
    if (head.length === 0) throw badFile(`${source.name} is empty.`);
    if (named === "parquet") throw badFile(`${source.name} is not a Parquet file. Name its real \`format\`.`);
    const encoding = markedEncoding(head) ?? options.encoding;
    const markLength = (text: Uint8Array): number => (text[0] === 0xef && text[1] === 0xbb && text[2] === 0xbf ? 3 : 0);
    const decoder = new LineDecoder(host, Boolean(encoding ?? markLength(head)));
    ({ head, bytes } = await peek(encoding ? toUtf8(bytes, encoding) : bytes, 2048, markLength));
    checkText(latin1(head), source.name);
    return { format: named ?? formatOfText(latin1(head)), bytes, packed, decoder };
  } catch (error) {
    for await (const _ of bytes) break;
    throw error;
  }
}
