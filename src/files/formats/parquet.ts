import {
  type AsyncBuffer,
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors as portable } from "hyparquet-compressors";
import { refuseIfAborted } from "../../base/abort.ts";
import { FallLineError } from "../../base/error.ts";
import { millisecondsADay } from "../../table/dates.ts";
import { show } from "../../table/messages.ts";
import type { Contents } from "../bytes/open.ts";
import { decodeText } from "../bytes/text.ts";
import { type Chunk, type ChunkColumn, countFrom, type Demand, type ReadyNumbers, sliceColumn } from "../chunk.ts";
import type { Host } from "../host.ts";
import { badFile, checkColumnCount, checkGrowth, megabyte } from "../limits.ts";
import { PagedList } from "../store/paged-list.ts";

const batchRows = 8192;

/** A damaged file may point anywhere. It gets too few bytes, since hyparquet can leave a failed read unhandled. */
function bounded(byteLength: number, slice: (start: number, end: number) => Promise<ArrayBuffer>): AsyncBuffer {
  const within = (position: number): number => Math.max(0, Math.min(position || 0, byteLength));
  return { byteLength, slice: (start, end = byteLength) => slice(within(start), Math.max(within(start), within(end))) };
}

/** Parquet is read from its end, so what comes through a pipe or gzip is stored first. */
async function randomAccess({ source, storage }: Host, { bytes, packed }: Contents): Promise<AsyncBuffer> {
  const { size, slice } = source;
  const stored = new PagedList(storage, Uint8Array, megabyte);
  for await (const piece of bytes) {
    if (slice && size && !packed) return bounded(size, slice);
    stored.append(piece);
  }
  return bounded(stored.length, async (start, end) => stored.read(start, end).slice().buffer);
}

async function explained<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof FallLineError) throw error;
    const reason = show(error instanceof Error ? error.message : error);
    throw badFile(`${name} could not be read as Parquet (${reason}). Copy it again, or save it as CSV.`, error);
  }
}

/** pandas stores its index last, where it would be the default target. It comes first, as it does in pandas's CSV. */
function columnNames(metadata: FileMetaData): string[] {
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const pandas = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
  const index: unknown[] = JSON.parse(pandas ?? "{}").index_columns ?? [];
  return names.sort((one, other) => Number(index.includes(other)) - Number(index.includes(one)));
}

/** Whether every whole number was small enough for a double to keep. */
function copyWholes(page: BigInt64Array, into: Float64Array): boolean {
  const halves = new Int32Array(page.buffer, page.byteOffset, 2 * page.length);
  for (let row = 0; row < page.length; row++) {
    into[row] = halves[2 * row + 1] * 2 ** 32 + (halves[2 * row] >>> 0);
    if (Math.abs(into[row]) > Number.MAX_SAFE_INTEGER) return false;
  }
  return true;
}

/** Whether every cell was null or of the given type, and a double keeps it. */
function copyCells(page: ArrayLike<unknown>, into: Float64Array, isBoolean: boolean): boolean {
  for (let row = 0; row < page.length; row++) {
    const cell = page[row];
    if (typeof cell === "number") into[row] = cell;
    else if (typeof cell === "bigint") {
      into[row] = Number(cell);
      if (Math.abs(into[row]) > Number.MAX_SAFE_INTEGER) return false;
    } else if (cell === null || cell === undefined) into[row] = Number.NaN;
    else if (isBoolean) into[row] = cell ? 1 : 0;
    else return false;
  }
  return true;
}

function joinNumbers(pages: readonly DecodedArray[], count: number, isBoolean: boolean): Float64Array | undefined {
  const values = new Float64Array(count);
  let at = 0;
  for (const page of pages) {
    const into = values.subarray(at);
    if (page instanceof Float64Array || page instanceof Float32Array || page instanceof Int32Array) into.set(page);
    else if (!(page instanceof BigInt64Array ? copyWholes(page, into) : copyCells(page, into, isBoolean)))
      return undefined;
    at += page.length;
  }
  return values;
}

function joinCells(pages: readonly DecodedArray[], count: number): unknown[] {
  const cells = new Array<unknown>(count);
  let at = 0;
  for (const page of pages) for (let row = 0; row < page.length; row++) cells[at++] = page[row];
  return cells;
}

/** Reads a row group at a time. Unless `together`, each column comes alone, so that only one is decoded at once. */
export async function* readParquet(
  host: Host,
  contents: Contents,
  demand: Demand,
  together: boolean,
): AsyncGenerator<Chunk> {
  const { name } = host.source;
  const file = await randomAccess(host, contents);
  const metadata = await explained(name, async () => parquetMetadataAsync(file));
  const names = await explained(name, async () => columnNames(metadata));
  checkColumnCount(names.length);
  const groups = metadata.row_groups;
  const rowCount = groups.reduce((sum, group) => sum + Number(group.num_rows), 0);
  const unpacked = groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  if (!groups.every(({ num_rows }) => num_rows >= 0))
    throw badFile(`${name} is a damaged Parquet file. Copy it again.`);
  checkGrowth(name, file.byteLength, Math.max(unpacked, rowCount * names.length * 8));

  const compressors = { ...portable, ...(await host.pageUnpackers?.()) };
  const flatTypes = new Map(
    parquetSchema(metadata).children.map(({ element }) => [
      element.name,
      element.repetition_type !== "REPEATED" && element.type,
    ]),
  );

  async function readColumn(column: string, rowStart: number, count: number): Promise<ChunkColumn> {
    const pages: DecodedArray[] = [];
    const type = flatTypes.get(column);
    let kind: ReadyNumbers["kind"] = type === "BOOLEAN" ? "boolean" : "number";
    const cells: string[] = [];
    const asDate = (days: number): number => {
      kind = "date";
      return days;
    };
    const inDays = (perMillisecond: bigint) => (time: bigint) =>
      asDate(Number((time < 0n ? time - perMillisecond + 1n : time) / perMillisecond) / millisecondsADay);
    // Numbers in place of dates and texts, which take most of the time and memory otherwise.
    const parsers = {
      dateFromDays: asDate,
      timestampFromMilliseconds: inDays(1n),
      timestampFromMicroseconds: inDays(1000n),
      timestampFromNanoseconds: inDays(1_000_000n),
      stringFromBytes: (bytes?: Uint8Array) => bytes && cells.push(decodeText(bytes)) - 1,
    };
    const request = { file, metadata, compressors, rowStart, rowEnd: rowStart + count, columns: [column] };
    await parquetRead({ ...request, parsers: type ? parsers : {}, onChunk: (page) => pages.push(page.columnData) });
    const length = pages.reduce((sum, page) => sum + page.length, 0);
    if (length !== count) throw new Error(`column ${column} has ${length} of ${count} rows`);
    const values = joinNumbers(pages, count, type === "BOOLEAN");
    if (!values) return joinCells(pages, count);
    return cells.length > 0 ? { codes: values, cells } : { values, kind };
  }

  let start = 0;
  for (const count of groups.map((group) => Number(group.num_rows)).filter(Boolean)) {
    const places = countFrom(start + 1, count);
    const wanted = demand(names, rowCount <= batchRows).flatMap((mode, column) => (mode === "skip" ? [] : [column]));
    const held: Chunk["columns"] = [];
    for (const [at, column] of wanted.entries()) {
      const columns = together ? held : [];
      columns[column] = await explained(name, () => readColumn(names[column], start, count));
      host.options.onProgress?.({ phase: "reading", share: (start + (count * (at + 1)) / wanted.length) / rowCount });
      refuseIfAborted(host.options.signal);
      if (!together) yield { names, columns, places, unit: "Row", partial: at < wanted.length - 1 };
    }
    for (let from = 0; together && from < count; from += batchRows) {
      const columns = held.map((cells) => cells && sliceColumn(cells, from, from + batchRows));
      yield { names, columns, places: places.subarray(from, from + batchRows), unit: "Row" };
    }
    start += count;
  }
}
