import { zeros } from "../base/vector.ts";
import { ColumnBuilder, type ReadOptions } from "./column-builder.ts";
import { isRecord } from "./input.ts";
import { badData, locateRow, show } from "./messages.ts";
import { pick, type Row } from "./named-cells.ts";
import type { Numbers } from "./numbers.ts";

/** A column whose cells have all been given to its builder. */
export interface FedColumn {
  builder: ColumnBuilder;
  values: Numbers;
  /** The cells, for reading them again. */
  cells(): ArrayLike<unknown>;
}

/** Whether to read a column, given its name and its first cell. */
export type Wanted = (name: string, first: unknown) => boolean;

/** Few enough rows that they are still in the cache when a column has to be fetched from them again. */
const chunkRows = 1024;

/**
 * Deals out rows that have just the keys `names`, in that order: numbers to `values` and the rest to `others`.
 * Walking an object's keys is several times quicker than looking each one up. False if some row differs.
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
        if (typeof cell === "number") into[at] = cell;
        else others[column].push(cell);
      }
      column++;
    }
    if (column !== names.length) return false;
  }
  return true;
}

/** The columns of a list of objects, in the order in which their names are met. An absent key is a missing cell. */
export function feedObjects(rows: readonly Row[], options: ReadOptions, wanted: Wanted): FedColumn[] {
  const known = new Set<string>();
  const names: string[] = [];
  const values: (Float64Array | undefined)[] = [];
  const builders: ColumnBuilder[] = [];
  const learnNames = (start: number, end: number): void => {
    for (let at = start; at < end; at++) {
      const row = rows[at];
      if (!isRecord(row)) throw badData(`${locateRow(at)}: expected an object, as in row 1, found ${show(row)}.`);
      for (const name in row) {
        if (known.has(name)) continue;
        const builder = new ColumnBuilder(name, options);
        const into = wanted(name, row[name]) ? zeros(rows.length) : undefined;
        if (into) builder.appendNumbers(into.subarray(0, start).fill(Number.NaN));
        known.add(name);
        names.push(name);
        values.push(into);
        builders.push(builder);
      }
    }
  };

  learnNames(0, 1);
  for (let start = 0; start < rows.length; start += chunkRows) {
    const end = Math.min(rows.length, start + chunkRows);
    const others = names.map((): unknown[] => []);
    const dealt = deal(rows, start, end, names, values, others);
    if (!dealt) learnNames(start, end);
    builders.forEach((builder, column) => {
      const into = values[column]?.subarray(start, end);
      if (!into) return;
      const otherCount = dealt ? others[column].length : -1;
      if (otherCount === 0 && builder.kind !== "text") builder.appendNumbers(into);
      else
        builder.append(otherCount === into.length ? others[column] : pick(rows.slice(start, end), builder.name), into);
    });
  }
  return builders.flatMap((builder, column) => {
    const into = values[column];
    return into ? { builder, values: into, cells: () => pick(rows, builder.name) } : [];
  });
}
