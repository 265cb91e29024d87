import { refuseIfAborted } from "../base/abort.ts";
import { modelReadings } from "../model/model-rows.ts";
import { spellDate } from "../table/dates.ts";
import type { SparseMatrix } from "../table/input.ts";
import { asNumber } from "../table/numbers.ts";
import type { Table } from "../table/table.ts";
import { type Contents, openContents } from "./bytes/open.ts";
import { type Batching, type Chunk, type ChunkColumn, cellAt, type Demand, type Mode, sliceColumn } from "./chunk.ts";
import { countFromZero, knownBase, readLibsvm, zeroIndex } from "./formats/libsvm.ts";
import type { Host } from "./host.ts";
import { cellOptions, readChunks } from "./open.ts";
import type { KnownReading } from "./store/file-column.ts";
import { Storage } from "./store/storage.ts";
import { TableBuilder } from "./store/table-builder.ts";

/**
 * Some rows of a file.
 *
 * @example
 * for await (const batch of readBatches("examples/simple.csv")) console.log(batch.header, batch.cells(0));
 */
export interface Batch {
  /** The names as the file has them. For LIBSVM, just `label`. JSON rows may bring more names in a later batch. */
  header: readonly string[];
  rowCount: number;
  /** What `predict` takes: a table, of the model's columns if one was given, or sparse rows for LIBSVM. */
  data: Table | SparseMatrix;
  /** For LIBSVM: each row's label, NaN where it has none. */
  labels?: Float64Array;
  /** A row's cells as the file spells them, one for each name of `header`. */
  cells(row: number): string[];
  /** Where the user finds a row, such as "Line 213". */
  locate(row: number): string;
  /** Sentences for the user that have come up since the last batch. */
  notes: string[];
}

/** A batch as the command has it. Its `columns` are those of `header`, unless there is an `echo` of them as CSV. */
export interface RawBatch extends Batch, Pick<Chunk, "echo"> {
  columns(): ChunkColumn[];
}

/** A cell of any format as text. */
export function spell(cell: unknown): string {
  if (typeof cell === "string") return cell;
  if (cell instanceof Date) return spellDate(asNumber(cell));
  if (typeof cell !== "object" || cell === null) return String(cell ?? "");
  return JSON.stringify(cell, (_, value) => (typeof value === "bigint" ? Number(value) : value));
}

async function* sparseBatches(
  host: Host,
  { bytes }: Contents,
  { isBrief }: Batching,
): AsyncGenerator<Omit<RawBatch, "notes">> {
  let base = knownBase(host.options);
  let columns = 0;
  for await (const chunk of readLibsvm(host, bytes)) {
    if (chunk.hasZero && base === 1) throw zeroIndex(chunk);
    base ??= chunk.hasZero ? 0 : 1;
    columns = Math.max(columns, chunk.highest + 1 - base);
    const keep = <List extends Float64Array | Int32Array>(list: List): List =>
      isBrief ? list : (list.slice() as List);
    const [labels, lines, data] = [chunk.labels, chunk.rowLines, chunk.data].map(keep);
    const [indices, indptr] = [chunk.indices, chunk.indptr].map(keep);
    if (base > 0) countFromZero(indices);
    yield {
      header: ["label"],
      rowCount: labels.length,
      data: { data, indices, indptr, rows: labels.length, columns },
      labels,
      columns: () => [{ values: labels }],
      cells: (row) => [Number.isNaN(labels[row]) ? "" : String(labels[row])],
      locate: (row) => `Line ${lines[row]}`,
    };
  }
}

async function* tableBatches(host: Host, contents: Contents, plan: Batching): AsyncGenerator<Omit<RawBatch, "notes">> {
  const { model, weights } = host.options;
  const options = cellOptions(host.options);
  // What one batch shows of a column holds for those after it.
  const known = new Map<string, KnownReading>(
    (plan.readings ?? options.readings)?.map((reading) => [reading.name, reading]),
  );
  const modes: Mode[] = [];
  const required = host.needed ?? (model && modelReadings(model).map(({ name }) => name));
  const needed = new Set(host.needed ?? [...known.keys(), weights, model?.target, model?.weights]);
  // Delimited text can be scanned again for the cells that were skipped.
  const canSkip = contents.format === "csv" || contents.format === "tsv";
  let wanted: boolean[] = [];
  let asked: Mode[] = [];
  // The first batch is read in full, since its other columns may label subtotals or show how the file is written.
  let isFirst = true;
  const demand: Demand = (names) => {
    // With an input missing, every name is kept, for the message that offers the nearest.
    const present = new Set(names);
    const isNarrowed = !isFirst && required?.every((name) => present.has(name));
    wanted = names.map((name) => !isNarrowed || needed.has(name));
    asked = names.map((name, column) => {
      if (!wanted[column]) return canSkip ? "skip" : "cells";
      if (isFirst) return "cells";
      const reading = known.get(name);
      return modes[column] ?? (reading?.kind === "number" ? (options.decimal ?? reading.decimal ?? ".") : "cells");
    });
    return asked;
  };
  for await (const chunk of readChunks(host, contents, demand, plan)) {
    let all = chunk.allCells ? undefined : chunk.columns.map((column) => (column ? sliceColumn(column) : []));
    const columns = (): ChunkColumn[] => {
      all ??= chunk.allCells?.();
      return all ?? [];
    };
    const builder = new TableBuilder(new Storage(), { ...options, readings: [...known.values()] });
    const append = (given: Chunk["columns"]): void =>
      builder.append({
        ...chunk,
        header: undefined,
        columns: given.map((cells, at) => (wanted[at] ? cells : undefined)),
      });
    append(chunk.columns);
    while (!builder.finishPass()) append(columns());
    for (const [at, column] of chunk.columns.entries()) {
      if (asked[at] !== "cells" && column && "codes" in column) modes[at] = builder.modeAfter(at, asked[at]);
    }
    const data = builder.table();
    isFirst &&= data.rowCount === 0;
    const { chosen } = builder;
    for (const { name, kind, decimal, dateOrder, missingCount } of data.columns) {
      const before = known.get(name);
      if (missingCount === data.rowCount) continue;
      known.set(name, {
        name,
        kind,
        decimal: decimal ?? before?.decimal,
        dateOrder: dateOrder ?? before?.dateOrder,
        isBinding: before?.isBinding || chosen.has(name),
      });
    }
    const cells = (row: number): string[] => columns().map((column) => spell(cellAt(column, row)));
    const header = [...(chunk.header ?? chunk.names)];
    yield { header, rowCount: data.rowCount, data, cells, columns, echo: chunk.echo, locate: data.locate };
  }
}

/**
 * One pass over a file, in batches that stay valid unless they are brief. A batch may have no rows, as when there is
 * only a header.
 */
export async function* streamBatches(host: Host, plan: Batching): AsyncGenerator<RawBatch> {
  const contents = await openContents(host);
  let told = 0;
  const batches =
    contents.format === "libsvm" ? sparseBatches(host, contents, plan) : tableBatches(host, contents, plan);
  for await (const batch of batches) {
    refuseIfAborted(host.options.signal);
    const notes = [...host.notes].slice(told);
    told += notes.length;
    yield { ...batch, notes };
  }
}
