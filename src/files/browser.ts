import { checkOptions } from "../fitting/options.ts";
import type { Bytes, Source } from "./host.ts";
import { asTable, type FileTable, type OpenedFile, parseFile } from "./open.ts";
import { checkFileOptions, type FileOptions } from "./options.ts";
import { Storage } from "./store/storage.ts";

export type { FileTable, OpenedFile } from "./open.ts";
export type { FileOptions, FileProgress, FormatName } from "./options.ts";

/**
 * The contents of a file. A string is the text itself. A `File` brings its name, and so its format.
 *
 * @example
 * const contents: FileContents = "x,y\n1,3\n2,5";
 */
export type FileContents = Blob | BufferSource | ReadableStream<Uint8Array> | string;

/** Safari's streams have no iterator. */
async function* iterate(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

function gunzip(packed: Bytes): Bytes {
  const iterator = packed[Symbol.asyncIterator]();
  const stream = new ReadableStream({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
  return iterate(stream.pipeThrough(new DecompressionStream("gzip")));
}

/**
 * Parses the contents of a file of any format, in memory. It needs nothing from Node.
 *
 * @example
 * const file = await parseContents("1 1:0.5\n-1 2:1.5", { format: "libsvm" });
 */
export async function parseContents(contents: FileContents, options: FileOptions = {}): Promise<OpenedFile> {
  checkOptions(checkFileOptions(options));
  const isBlob = contents instanceof Blob;
  const blob = isBlob
    ? contents
    : contents instanceof ReadableStream
      ? await new Response(contents).blob()
      : new Blob([contents]);
  const source: Source = {
    name: "The file",
    fileName: "name" in blob ? String(blob.name) : "",
    size: blob.size,
    read: () => iterate(blob.stream()),
    slice: (start, end) => blob.slice(start, end).arrayBuffer(),
  };
  return parseFile({ source, options, storage: new Storage(), gunzip, notes: new Set() });
}

/**
 * Parses the contents of a CSV, TSV, JSON, JSON Lines or Parquet file, in memory. It needs nothing from Node.
 *
 * @example
 * const model = fit(await parseTable("x;y\n0,5;2\n1,5;4\n2,5;6"));
 */
export async function parseTable(contents: FileContents, options: FileOptions = {}): Promise<FileTable> {
  return asTable(await parseContents(contents, options));
}
