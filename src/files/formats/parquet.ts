import {
  type AsyncBuffer,
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { refuseIfAborted } from "../../base/abort.ts";
import { FallLineError } from "../../base/error.ts";
import { millisecondsADay } from "../../table/dates.ts";
import { show } from "../../table/messages.ts";
import type { Contents } from "../bytes/open.ts";
import { type Chunk, countFrom, type Demand, type ReadyNumbers } from "../chunk.ts";
import type { Host } from "../host.ts";
import { badFile, checkColumnCount, checkGrowth, megabyte } from "../limits.ts";
import { PagedList } from "../store/paged-list.ts";

const batchRows = 4096;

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

/** Undefined unless every cell is a number or null. */
function joinNumbers(pages: readonly DecodedArray[], count: number): Float64Array | undefined {
  const values = new Float64Array(count);
  let at = 0;
  for (const page of pages) {
    for (let row = 0; row < page.length; row++) {
      const cell = page[row] ?? Number.NaN;
      if (typeof cell !== "number" && typeof cell !== "bigint") return undefined;
      values[at++] = Number(cell);
    }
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

  async function readColumn(column: string, rowStart: number, count: number): Promise<DecodedArray | ReadyNumbers> {
    const pages: DecodedArray[] = [];
    const request = { file, metadata, compressors, rowStart, rowEnd: rowStart + count, columns: [column] };
    let kind: ReadyNumbers["kind"] = "number";
    const inDays = (perMillisecond: bigint) => (time: bigint) => {
      kind = "date";
      return Number(time / perMillisecond) / millisecondsADay;
    };
    // Numbers in place of Date objects, which take most of the time and memory otherwise.
    const parsers = {
      dateFromDays: (days: number) => inDays(1n)(BigInt(days * millisecondsADay)),
      timestampFromMilliseconds: inDays(1n),
      timestampFromMicroseconds: inDays(1000n),
      timestampFromNanoseconds: inDays(1_000_000n),
    };
    const needsCells = together || host.options.model !== undefined;
    await parquetRead({
      ...request,
      parsers: needsCells ? {} : parsers,
      onChunk: (page) => pages.push(page.columnData),
    });
    const length = pages.reduce((sum, page) => sum + page.length, 0);
    if (length !== count) throw new Error(`column ${column} has ${length} of ${count} rows`);
    const values = needsCells ? undefined : joinNumbers(pages, count);
    return values ? { values, kind } : joinCells(pages, count);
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
      const columns = held.map((cells) => (cells as unknown[]).slice(from, from + batchRows));
      yield { names, columns, places: places.subarray(from, from + batchRows), unit: "Row" };
    }
    start += count;
  }
}
