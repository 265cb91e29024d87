import { fitAsync } from "../fitting/fit-async.ts";
import type { Model } from "../model/model.ts";
import type { Batch } from "./batches.ts";
import { openBatches, openColumns } from "./node/open.ts";
import { asTable, type FileTable, type OpenedFile } from "./open.ts";
import { checkFileOptions, type FileOptions } from "./options.ts";

export type { Batch } from "./batches.ts";
export { type FileContents, parseContents, parseTable } from "./browser.ts";
export type { FileTable, OpenedFile, SparseFile, TableFile } from "./open.ts";
export { type FileOptions, type FileProgress, type FormatName, formatNames } from "./options.ts";

/**
 * Parses a file of any format once, so that it can be fitted and scored many times. `-` is standard input. Where
 * `target` and `features` are both given, the other columns of a large file are left unread.
 *
 * @example
 * const file = await openFile("examples/chocolate.csv");
 * console.log(file.format, file.rowCount);
 * file.close();
 */
export function openFile(path: string | URL, options: FileOptions = {}): Promise<OpenedFile> {
  return openColumns(path, options);
}

/**
 * As `openFile`, for a file of named columns. What does not fit in memory goes to a temporary file, until `close`.
 *
 * @example
 * const table = await openTable("examples/chocolate.csv");
 * const models = [1, 2].map((degree) => fit(table, { degree }));
 * table.close();
 */
export async function openTable(path: string | URL, options: FileOptions = {}): Promise<FileTable> {
  return asTable(await openFile(path, options));
}

/**
 * Fits a model to a file of any length, in bounded memory. `-` is standard input.
 *
 * @example
 * const model = await fitFile("examples/multiple.csv", { target: "y" });
 */
export async function fitFile(path: string | URL, options: FileOptions = {}): Promise<Model> {
  const file = await openFile(path, options);
  try {
    const { onProgress } = options;
    return await fitAsync(file.design(), checkFileOptions(options), (pass) =>
      onProgress?.({ phase: "fitting", ...pass }),
    );
  } finally {
    file.close();
  }
}

/**
 * Reads a file once, a batch of rows at a time, and keeps none of it. Give `model` if the rows are for `predict`.
 *
 * @example
 * for await (const { data } of readBatches("examples/simple.csv", { model })) console.log(predict(model, data));
 */
export function readBatches(path: string | URL, options: FileOptions = {}): AsyncGenerator<Batch> {
  return openBatches(path, options, { isLive: true });
}
