import { isFullBuild } from "../base/build.ts";
import type { DataOptions } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { isRecord } from "./input.ts";
import { badData, locateRow, show } from "./messages.ts";
import { pick, type Row } from "./named-cells.ts";
import { type Numbers, rangeReader } from "./numbers.ts";

/** A column whose cells have all been given to its builder. */
export interface FedColumn {
  builder: ColumnBuilder;
  count: number;
  /** Its values, valid until the next call. */
  read(start: number, end: number): Float64Array;
  /** The cells, for reading them again. */
  cells(): ArrayLike<unknown>;
}

/** Whether to read a column, given its name and its first cell. */
export type Wanted = (name: string, first: unknown) => boolean;

/** Few enough rows that they are still in the cache when a column has to be fetched from them again. */
const chunkRows = 512;
/** From this many rows, columns of plain numbers stay in their objects for as long as that is quicker. */
const manyRows = 200_000;
/** Copying them out costs as much as this many passes, mostly in the full garbage collection that it sets off. */
const passesPerCopy = 3.5;

/**
 * Deals out rows that have just the keys `names`, in that order: numbers to the start of `values` and the rest to
 * `others`. Walking an object's keys is twice as quick as looking each one up. False if some row differs.
 */
function deal(
  rows: readonly Row[],
  start: number,
  end: number,
  names: readonly string[],
  values: readonly (Float64Array | undefined)[],
  others: readonly unknown[][],
): boolean {
  for (let at = start; at < end; at++) {
    const row = rows[at];
    let column = 0;
    for (const name in row) {
      if (name !== names[column]) return false;
      const into = values[column];
      if (into !== undefined) {
        const cell = row[name];
        if (typeof cell === "number") into[at - start] = cell;
        else others[column].push(cell);
      }
      column++;
    }
    if (column !== names.length) return false;
  }
  return true;
}

/** Reads the columns that were left in their objects, all at once for each run of rows. */
function plainReader(
  rows: readonly Row[],
  names: readonly string[],
  isPlain: readonly boolean[],
): (column: number, start: number, end: number) => Float64Array {
  const room = (length: number) => isPlain.map((plain) => (plain ? new Float64Array(length) : undefined));
  const given: Float64Array[] = [];
  let values = room(0);
  let capacity = 0;
  let first = 0;
  let last = 0;
  let rowsDealt = 0;
  return (column, start, end) => {
    if (start < first || end > last) {
      rowsDealt += end - start;
      [first, last] = rowsDealt > passesPerCopy * rows.length ? [0, rows.length] : [start, end];
      if (last - first > capacity) {
        capacity = last - first;
        values = room(capacity);
      }
      const others = names.map((): unknown[] => []);
      if (!deal(rows, first, last, names, values, others) || others.some((cells) => cells.length > 0)) {
        throw badData("The table changed while it was being read. Fit a copy of it.");
      }
    }
    const run = (values[column] as Float64Array).subarray(start - first, end - first);
    if (last - first === rows.length) return run;
    // Reading other rows of another column overwrites `values`.
    if (!given[column] || given[column].length < run.length) given[column] = new Float64Array(run.length);
    given[column].set(run);
    return given[column].subarray(0, run.length);
  };
}

/** The columns of a list of objects, in the order in which their names are met. An absent key is a missing cell. */
export function feedObjects(rows: readonly Row[], options: DataOptions, wanted: Wanted): FedColumn[] {
  const count = rows.length;
  const isLarge = isFullBuild && count >= manyRows;
  const known = new Set<string>();
  const names: string[] = [];
  const builders: ColumnBuilder[] = [];
  /** For each wanted column, room for a chunk. */
  const chunks: (Float64Array | undefined)[] = [];
  const stores: (Numbers | undefined)[] = [];
  const learnNames = (start: number, end: number): void => {
    for (let at = start; at < end; at++) {
      const row = rows[at];
      if (!isRecord(row)) throw badData(`${locateRow(at)}: expected an object, as in row 1, found ${show(row)}.`);
      for (const name in row) {
        if (known.has(name)) continue;
        const builder = new ColumnBuilder(name, options);
        const isWanted = wanted(name, row[name]);
        if (isWanted && start > 0) builder.appendNumbers(zeros(start).fill(Number.NaN));
        known.add(name);
        names.push(name);
        builders.push(builder);
        chunks.push(isWanted ? zeros(Math.min(count, chunkRows)) : undefined);
      }
    }
  };
  /** A column's own array, begun with the plain numbers that came before. */
  const openStore = ({ name, kind }: ColumnBuilder, start: number): Numbers => {
    // Single precision holds any level's position exactly.
    const store = kind === "text" && isLarge ? new Float32Array(count) : zeros(count);
    if (start > 0) store.set(pick(rows.slice(0, start), name) as number[]);
    return store;
  };

  learnNames(0, 1);
  for (let start = 0; start < count; start += chunkRows) {
    const end = Math.min(count, start + chunkRows);
    const others = names.map((): unknown[] => []);
    const dealt = deal(rows, start, end, names, chunks, others);
    if (!dealt) learnNames(start, end);
    builders.forEach((builder, column) => {
      const values = chunks[column]?.subarray(0, end - start);
      if (!values) return;
      const otherCount = dealt ? others[column].length : -1;
      const isPlain = otherCount === 0 && builder.kind !== "text";
      if (isPlain) builder.appendNumbers(values);
      else
        builder.append(
          otherCount === values.length ? others[column] : pick(rows.slice(start, end), builder.name),
          values,
        );
      if (!isPlain || !isLarge) stores[column] ??= openStore(builder, start);
      stores[column]?.set(values, start);
    });
  }

  const isLeft = (chunk: unknown, column: number): boolean => chunk !== undefined && !stores[column];
  const readPlain = isLarge ? plainReader(rows, names, chunks.map(isLeft)) : undefined;
  return builders.flatMap((builder, column): FedColumn | [] => {
    const store = stores[column];
    const read = store ? rangeReader(store) : readPlain?.bind(undefined, column);
    return chunks[column] && read ? { builder, count, read, cells: () => pick(rows, builder.name) } : [];
  });
}
