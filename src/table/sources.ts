import { zeros } from "../base/vector.ts";
import { readBoolean } from "./cells.ts";
import type { Input, Label } from "./design.ts";
import { findColumn } from "./find-column.ts";
import { badData, listSome, show } from "./messages.ts";
import type { Column, Table } from "./table.ts";
import { spellLevel } from "./terms.ts";

/** One value a row: an input, the target, the weights or the offset. */
export interface Source {
  /** Whether a row may have to be left out because this has no value for it. */
  hasGaps: boolean;
  /** The values as the table holds them, NaN where missing. */
  read(start: number, end: number): Float64Array;
  /**
   * Those values ready for use: gaps filled, and a category's as positions among its levels. Rows with weight 0 take
   * the stand-in's value.
   */
  prepare(values: Float64Array, start: number, weights?: Float64Array): Float64Array;
}

/** The position of a stored value among the input's levels, or -1. */
function levelFinder(input: Input, levels: readonly Label[], column: Column): (value: number) => number {
  const isText = column.kind === "text";
  // A table that was typed without the model may hold as numbers what the model knows as text, or the reverse.
  const asStored = (level: Label): Label =>
    isText ? `${spellLevel(input, level)}` : Number.isNaN(+level) ? readBoolean(`${level}`) : +level;
  const positions = new Map(levels.map((level, position) => [asStored(level), position]));
  const find = (key: Label): number => positions.get(key) ?? -1;
  const small = isText ? column.levels.map(find) : Array.from({ length: 256 }, (_, value) => find(value));
  return (value) => (value >>> 0 === value && value < small.length ? small[value] : find(value));
}

/** A column, read as an input describes it. `standInRow` is a row with no gaps; without one, 0 stands in. */
export function columnSource(table: Table, input: Input, standInRow?: number): Source {
  const { name, levels, mean } = input;
  const index = findColumn(table.columns, name, "bad-data");
  const column = table.columns[index];
  if (column.problem) throw badData(column.problem);
  if (!levels && (column.kind === "text" || (column.kind === "date" && input.kind !== "date"))) {
    throw badData(
      `Column ${show(name)} holds ${column.kind === "text" ? "text" : "dates"}, where ${input.kind}s are needed.`,
    );
  }
  const findLevel = levels && levelFinder(input, levels, column);
  const fills = mean !== undefined && column.missingCount > 0;
  let ready = zeros(0);
  let standIn = 0;

  const unseen = (value: number, row: number): never => {
    const level = column.kind === "text" ? column.levels[value] : spellLevel(column, value);
    const known = listSome(levels?.map((other) => show(spellLevel(input, other))) ?? []);
    throw badData(
      `${table.locate(row)}, column ${show(name)}: the model has not seen ${show(level)}. It knows ${known}.`,
    );
  };
  const source: Source = {
    hasGaps: mean === undefined && column.missingCount > 0,
    read: (start, end) => table.read(index, start, end),
    prepare(values, start, weights) {
      if (!findLevel && !fills && !weights) return values;
      if (ready.length < values.length) ready = zeros(values.length);
      const into = ready;
      for (let row = 0; row < values.length; row++) {
        const value = values[row];
        if (weights !== undefined && weights[row] === 0) into[row] = standIn;
        else if (findLevel) {
          const position = findLevel(value);
          into[row] = position < 0 ? unseen(value, start + row) : position;
        } else into[row] = Number.isNaN(value) ? (mean as number) : value;
      }
      return into;
    },
  };
  if (standInRow !== undefined) standIn = source.prepare(source.read(standInRow, standInRow + 1), standInRow)[0];
  return source;
}

/** Finite numbers that the caller gave apart from the table. */
export function listSource(list: Float64Array): Source {
  return { hasGaps: false, read: (start, end) => list.subarray(start, end), prepare: (values) => values };
}
