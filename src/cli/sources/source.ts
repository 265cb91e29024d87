import type { FitOptions } from "../../base/options.ts";
import type { FileOptions } from "../../files/options.ts";
import type { Model } from "../../model/model.ts";
import type { MatrixInput, TargetInput } from "../../table/input.ts";
import type { Table } from "../../table/table.ts";
import type { ShowProgress } from "../io/progress.ts";
import { readModel } from "../io/read-model.ts";
import { type DatabaseFlags, isDatabase } from "./location.ts";

/** The flags that `fit` and `compare` share. */
export interface SourceFlags extends Omit<FileOptions, "start"> {
  /** Numbers, or the path of a saved model. */
  start?: number[] | string;
}

/** Rows that the commands can fit any number of times, wherever they are kept. */
export interface Source {
  /** The flags as options of a fit: less those that said how to open the source, and with column names settled. */
  options: FitOptions;
  featureCount: number;
  /** `options` may differ from the source's own in what is minimised and how, but not in the columns. */
  fit(options: FitOptions, show: ShowProgress): Promise<Model>;
  /** The standard deviation of each feature, or with no intercept its root mean square. */
  spreads(): Promise<number[]>;
  /** The rows, as the plots take them. */
  plotData(): [table: Table] | [x: MatrixInput, y: TargetInput];
  close(): void | Promise<void>;
}

/** The flags as the library's options, with the model that `--start` names read in. */
export async function readOptions({ start, ...flags }: SourceFlags): Promise<FileOptions> {
  return { ...flags, start: typeof start === "string" ? await readModel(start) : start };
}

/** Opens what the user named for as long as some work takes. Each kind of source loads only when it is named. */
export async function withSource<Result>(
  location: string,
  { from, fromQuery, ...options }: FileOptions & DatabaseFlags,
  show: ShowProgress,
  work: (source: Source) => Promise<Result>,
): Promise<Result> {
  const source = isDatabase(location, { from, fromQuery })
    ? await (await import("./database.ts")).openDatabaseSource(location, { ...options, from, fromQuery }, show)
    : await (await import("./file.ts")).openFileSource(location, options, show);
  try {
    return await work(source);
  } finally {
    await source.close();
  }
}
