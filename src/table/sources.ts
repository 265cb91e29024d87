import { zeros } from "../base/vector.ts";
import { readBoolean } from "./cells.ts";
import type { Input, Label } from "./design.ts";
import { findColumn } from "./find-column.ts";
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

/** The position of each stored value among a category's levels. Small whole numbers, as codes are, skip the map. */
interface Positions {
  all: Map<Label, number>;
  /** -1 for a value that is no level. */
  small: Int32Array;
}

function levelPositions(input: Input, levels: readonly Label[], column: Column): Positions {
  const isText = column.kind === "text";
  // A table that was typed without the model may hold as numbers what the model knows as text, or the reverse.
  const asStored = (level: Label): Label =>
    isText ? `${spellLevel(input, level)}`.normalize() : Number.isNaN(+level) ? readBoolean(`${level}`) : +level;
  const all = new Map(levels.map((level, position) => [asStored(level), position]));
  const small = new Int32Array(isText ? column.levels.length : 256);
  return { all, small: small.map((_, code) => all.get(isText ? column.levels[code].normalize() : code) ?? -1) };
}

/** Returns the first row whose value is no level, or -1. */
function findLevels(
  { all, small }: Positions,
  values: Float64Array,
  into: Float64Array,
  weights?: Float64Array,
): number {
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const code = value | 0;
    const position = code === value && code >= 0 && code < small.length ? small[code] : (all.get(value) ?? -1);
    if (position < 0 && weights?.[row] !== 0) return row;
    into[row] = position;
  }
  return -1;
}

export interface SourceOptions {
  /** A row that is kept. Rows that are left out take its values, which are safe in any formula. Without one, 0 stands in. */
  standInRow?: number;
  /** For rows other than those that the levels came from: the error for a value that is no level. */
  unseen?(input: Input, column: Column, value: number, row: number): Error;
}

/** A column, read as an input describes it. */
export function columnSource(table: Table, input: Input, { standInRow, unseen }: SourceOptions): Source {
  const { name, levels, mean } = input;
  const index = findColumn(table.columns, name, "bad-data");
  const column = table.columns[index];
  const positions = levels && levelPositions(input, levels, column);
  const fills = mean !== undefined && column.missingCount > 0;
  let ready = zeros(0);
  let standIn = 0;

  const source: Source = {
    hasGaps: mean === undefined && column.missingCount > 0,
    read: (start, end) => table.read(index, start, end),
    prepare(values, start, weights) {
      const count = values.length;
      if (!positions && !fills && !weights) return values;
      if (ready.length < count) ready = zeros(count);
      const into = ready;
      if (positions) {
        const row = findLevels(positions, values, into, weights);
        if (row >= 0) throw unseen?.(input, column, values[row], start + row);
      } else into.set(values);
      if (fills) for (let row = 0; row < count; row++) if (Number.isNaN(into[row])) into[row] = mean;
      if (weights) for (let row = 0; row < count; row++) if (weights[row] === 0) into[row] = standIn;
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
