import type { FitOptions } from "../base/options.ts";
import type { Model } from "../model/model.ts";
import type { Description } from "../table/design.ts";
import { badOption, show } from "../table/messages.ts";

/**
 * Every value of the option `format`.
 *
 * @example
 * const choices = formatNames.join(", "); // "csv, tsv, json, jsonl, parquet, libsvm"
 */
export const formatNames = ["csv", "tsv", "json", "jsonl", "parquet", "libsvm"] as const;

/**
 * A kind of file. Any of them may be gzipped.
 *
 * @example
 * const format: FormatName = "libsvm";
 */
export type FormatName = (typeof formatNames)[number];

/**
 * How far the work has come.
 *
 * @example
 * const onProgress = ({ phase, share }: FileProgress) => console.error(phase, share);
 */
export interface FileProgress {
  phase: "reading" | "fitting";
  /** From 0 to 1, of the file or of this pass. Absent for a pipe, whose length is unknown. */
  share?: number;
  /** While reading: the bytes read so far. */
  bytes?: number;
  /** While fitting: which pass over the rows this is. */
  pass?: number;
}

/**
 * The options of `fit`, and how to read the file. What is left out is found from the file's name and contents.
 *
 * @example
 * const options: FileOptions = { target: "price", format: "csv", separator: ";" };
 */
export interface FileOptions extends FitOptions {
  format?: FormatName;
  /** The character between cells. A space stands for any run of spaces and tabs. */
  separator?: string;
  /** Whether the first row names the columns. */
  header?: boolean;
  /** A label that `TextDecoder` knows, such as `"shift_jis"`. UTF-8, UTF-16 and Windows-1252 need none. */
  encoding?: string;
  /** Whether LIBSVM indices count from 0. Default: only if index 0 occurs. */
  zeroBased?: boolean;
  /** The model that the rows are for. Its columns are then read as they were when it was fitted. */
  model?: Description & Pick<Model, "weights">;
  onProgress?: (progress: FileProgress) => void;
}

function isEncoding(label: unknown): boolean {
  try {
    return Boolean(new TextDecoder(label as string));
  } catch {
    return false;
  }
}

/** Checks the options that are about the file, and returns the rest. */
export function checkFileOptions(options: FileOptions): FitOptions {
  if (typeof options !== "object" || options === null) {
    throw badOption(`Expected the options to be an object, found ${show(options)}.`);
  }
  const { format, separator, header, encoding, zeroBased, model: _model, onProgress, ...rest } = options;
  const check = (name: string, value: unknown, isValid: boolean, expected: string): void => {
    if (value !== undefined && !isValid) throw badOption(`\`${name}\` must be ${expected}, found ${show(value)}.`);
  };
  check("format", format, formatNames.includes(format as FormatName), `one of ${formatNames.join(", ")}`);
  const isMark = typeof separator === "string" && /^(?![\w"+.-])[^\0\n\r\x7f-\uffff]$/.test(separator);
  check("separator", separator, isMark, 'one character that is no part of a number, such as ";" or a tab');
  check("header", header, typeof header === "boolean", "true or false");
  check("encoding", encoding, encoding === undefined || isEncoding(encoding), 'an encoding, such as "shift_jis"');
  check("zeroBased", zeroBased, typeof zeroBased === "boolean", "true or false");
  check("onProgress", onProgress, typeof onProgress === "function", "a function");
  return rest;
}
