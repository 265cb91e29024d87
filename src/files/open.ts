import { refuseIfAborted } from "../base/abort.ts";
import type { DataOptions } from "../base/options.ts";
import type { Rows } from "../compute/rows.ts";
import { turnTaker } from "../fitting/drive.ts";
import { modelReadings } from "../model/model-rows.ts";
import { namedColumns } from "../table/choose-columns.ts";
import type { Design } from "../table/design.ts";
import { findColumn } from "../table/find-column.ts";
import type { SparseMatrix } from "../table/input.ts";
import { counted } from "../table/messages.ts";
import type { Table } from "../table/table.ts";
import { tableDesign } from "../table/table-design.ts";
import { type Contents, openContents } from "./bytes/open.ts";
import type { Batching, Chunk, Demand } from "./chunk.ts";
import { readCsv } from "./csv/read.ts";
import { findSubtotals, withoutRows } from "./csv/subtotals.ts";
import { knownBase, readLibsvm, zeroIndex } from "./formats/libsvm.ts";
import type { Host } from "./host.ts";
import { readJson } from "./json/read.ts";
import { badFile } from "./limits.ts";
import type { FileOptions, FormatName } from "./options.ts";
import { SparseStore } from "./store/sparse-store.ts";
import { type ReadOptions, TableBuilder } from "./store/table-builder.ts";

interface Opened {
  rowCount: number;
  /** Sentences for the user, about what was left out or assumed. `design` adds them to its own. */
  notes: string[];
  /**
   * What the solvers read. Call it as often as needed. The options default to those that the file was opened with.
   *
   * @internal
   */
  design(options?: DataOptions): { design: Design; rows: Rows };
  /** Frees the temporary file, if there is one. */
  close(): void;
}

/**
 * A file of named columns. `fit`, `descend`, `predict` and `score` all take its `table`.
 *
 * @example
 * const { table } = (await openFile("examples/simple.csv")) as TableFile;
 */
export interface TableFile extends Opened {
  format: Exclude<FormatName, "libsvm">;
  table: Table;
}

/**
 * A LIBSVM file.
 *
 * @example
 * const { x, y } = ((await openFile("clicks.libsvm")) as SparseFile).matrix();
 */
export interface SparseFile extends Opened {
  format: "libsvm";
  table?: undefined;
  /** Rows `start` up to `end`, by default all, copied into memory for `fit`, `predict` or `score`. */
  matrix(start?: number, end?: number): { x: SparseMatrix; y: Float64Array };
}

/**
 * A file that has been parsed once, and can be fitted any number of times.
 *
 * @example
 * const file: OpenedFile = await openFile("examples/simple.csv");
 * const model = file.table ? fit(file.table) : fit(file.matrix().x, file.matrix().y);
 */
export type OpenedFile = TableFile | SparseFile;

/** The chunks of any format but LIBSVM. */
export async function* readChunks(
  host: Host,
  contents: Contents,
  demand: Demand,
  batching?: Batching,
): AsyncGenerator<Chunk> {
  const { format } = contents;
  if (format === "parquet") {
    const { readParquet } = await import("./formats/parquet.ts");
    yield* readParquet(host, contents, demand, batching !== undefined);
  } else if (format === "json" || format === "jsonl") yield* readJson(host, contents, demand);
  else yield* readCsv(host, contents, demand, batching);
}

/** The options that the column builder takes. */
export function cellOptions(options: FileOptions): ReadOptions {
  const { model } = options;
  if (!model) return options;
  return { ...options, readings: [...modelReadings(model), ...(model.targetReading ? [model.targetReading] : [])] };
}

/** Which columns the options need. Undefined if that is all of them, or if it takes their cells to tell. */
function neededNames(
  names: readonly string[],
  { options, needed: given }: Host,
  isFinal: boolean,
): Set<string> | undefined {
  if (given) return given.every((name) => names.includes(name)) ? new Set(given) : undefined;
  const { target, features } = options;
  const plain = namedColumns(options);
  const parts = features?.flatMap((feature) => (names.includes(feature) ? [feature] : feature.split(":"))) ?? [];
  // A misspelt name is refused before a long file is read.
  const sure = names.some((name) => name.includes(":")) ? plain : [...plain, ...parts];
  const columns = names.map((name) => ({ name }));
  if (isFinal) for (const name of sure) findColumn(columns, name, "bad-option");
  const needed = new Set([...plain, ...parts]);
  const allFound = names.filter((name) => needed.has(name)).length === needed.size;
  return features && target !== undefined && allFound ? needed : undefined;
}

async function parseTable(host: Host, first: Contents, leftOut?: ReadonlySet<number>): Promise<Table> {
  const { options, source } = host;
  const builder = new TableBuilder(host.storage, cellOptions(options));
  const giveWay = turnTaker();
  let needed: Set<string> | undefined | null = null;
  const demand: Demand = (names, whole, label) => {
    // A small file is read whole, since its other columns may label the rows or settle a spelling.
    if (needed === null) needed = whole ? undefined : neededNames(names, host, !first.format.startsWith("json"));
    return names.map((name, column) =>
      needed?.has(name) === false && column !== label ? "skip" : builder.mode(column),
    );
  };
  for (let contents = first; ; contents = await openContents(host)) {
    let rowsRead = 0;
    for await (const chunk of readChunks(host, contents, demand)) {
      refuseIfAborted(options.signal);
      builder.append(leftOut ? withoutRows(chunk, rowsRead, leftOut) : chunk);
      rowsRead += chunk.places.length;
      await giveWay();
    }
    if (builder.rowCount !== builder.firstCount) throw badFile(`${source.name} changed while it was read. Try again.`);
    if (builder.rowCount === 0) throw badFile(`${source.name} has no rows of data.`);
    if (builder.finishPass()) return builder.table();
  }
}

/** A spreadsheet's subtotals show only once all its rows are read, so it is then read again without them. */
async function parseSheet(host: Host, contents: Contents): Promise<Table> {
  const table = await parseTable(host, contents);
  const subtotals = findSubtotals(table);
  if (!subtotals) return table;
  const [first] = subtotals;
  const place = table.locate(first).toLowerCase();
  host.notes.add(`Left out ${counted(subtotals.size, "subtotal")} of the rows above, starting at ${place}.`);
  return parseTable(host, await openContents(host), subtotals);
}

async function parseSparse(host: Host, { bytes }: Contents): Promise<SparseStore> {
  const store = new SparseStore(host.storage);
  const base = knownBase(host.options);
  store.base = base ?? 1;
  for await (const chunk of readLibsvm(host, bytes)) {
    if (chunk.hasZero && base === 1) throw zeroIndex(chunk);
    if (chunk.hasZero) store.base = 0;
    const unlabelled = chunk.labels.findIndex(Number.isNaN);
    if (unlabelled >= 0) throw badFile(`Line ${chunk.rowLines[unlabelled]} has no label. Start it with its target.`);
    store.append(chunk);
  }
  if (store.rowCount === 0) throw badFile(`${host.source.name} has no rows of data.`);
  return store;
}

/** Parses a whole file into the host's storage. */
export async function parseFile(host: Host): Promise<OpenedFile> {
  const contents = await openContents(host);
  const { format } = contents;
  const close = (): void => host.storage.close();
  if (format === "libsvm") {
    const store = await parseSparse(host, contents);
    const notes = [...host.notes];
    function design(options: DataOptions = host.options): ReturnType<Opened["design"]> {
      const made = store.design(options);
      made.design.notes.unshift(...notes);
      return made;
    }
    return { rowCount: store.rowCount, notes, design, close, format, matrix: (start, end) => store.slice(start, end) };
  }
  const parsed = await (format === "csv" || format === "tsv" ? parseSheet : parseTable)(host, contents);
  const table = { ...parsed, notes: [...host.notes] };
  const { rowCount, notes } = table;
  return { rowCount, notes, design: (options = host.options) => tableDesign(table, options), close, format, table };
}

/**
 * A file's columns, which `fit`, `descend`, `predict` and `score` take as a table.
 *
 * @example
 * const table: FileTable = await openTable("examples/simple.csv");
 * table.columns.map(({ name }) => name); // ["x", "y"]
 */
export interface FileTable extends Table {
  /** Sentences for the user, about what was left out or assumed. */
  notes: string[];
  /** Frees the temporary file, if there is one. */
  close(): void;
}

export function asTable({ table, notes, close }: OpenedFile): FileTable {
  if (table) return { ...table, notes, close };
  close();
  throw badFile("A LIBSVM file holds sparse rows, which are no table. Read it with `openFile` or `fitFile`.");
}
