// A model's terms in SQL, for fitting and for scoring alike.
import type { Input, Label } from "../../table/design.ts";
import type { Product } from "../../table/table-rows.ts";
import type { Dialect } from "./dialects.ts";
import { joined, lookUp, pick, product } from "./expressions.ts";

/** What a term gives each row: one value, at one of `width` places. A category is never spelled level by level. */
export interface Entry {
  /** The first of its places. */
  place: number;
  width: number;
  value: string;
  /** Where there are several places: which, counted from 1, or 0 for a baseline. */
  code?: string;
}

/**
 * An input's value: a number with its gaps filled, or the position of a level. It is NULL where there is none.
 *
 * @param spellings The level that each stored text stands for, where they may differ.
 */
export function inputValue(
  { levels, mean }: Pick<Input, "levels" | "mean">,
  cell: string,
  dialect: Dialect,
  spellings?: ReadonlyMap<Label, Label>,
): string {
  if (!levels) return mean === undefined ? cell : `coalesce(${cell}, ${dialect.number(mean)})`;
  const positions = new Map(levels.map((level, position) => [level, position]));
  if (!spellings) return lookUp(cell, positions, dialect);
  const known = [...spellings].map(([stored, level]): [Label, number] => [stored, positions.get(level) ?? -1]);
  return lookUp(cell, new Map(known.filter(([, at]) => at >= 0).sort((one, other) => one[1] - other[1])), dialect);
}

/** @param values The value of each input. */
export function entryOf({ place, width, numbers, categories }: Product, values: readonly string[]): Entry {
  const value = product(...numbers.map((input) => values[input]));
  if (categories.length === 0) return { place, width, value };
  if (categories.length === 1) {
    const [{ input, firstLevel }] = categories;
    return { place, width, value, code: firstLevel === 1 ? values[input] : `(${values[input]} + 1)` };
  }
  const steps = categories.map(({ input, firstLevel, stride }) => `(${values[input]} - ${firstLevel}) * ${stride}`);
  const pastBaselines = categories
    .filter(({ firstLevel }) => firstLevel > 0)
    .map(({ input }) => `least(${values[input]}, 1)`);
  return { place, width, value, code: `(${product(joined(["1", ...steps], "+"), ...pastBaselines)})` };
}

/** An entry times its coefficient. */
export function timesCoefficient(entry: Entry, coefficients: ArrayLike<number>, dialect: Dialect): string {
  const own = Array.from({ length: entry.width }, (_, at) => dialect.number(coefficients[entry.place + at]));
  return product(entry.code ? pick([dialect.number(0), ...own], entry.code, dialect) : own[0], entry.value);
}

/** The dot product of a row and some coefficients. */
export function dotWith(entries: readonly Entry[], coefficients: Float64Array, dialect: Dialect): string {
  const counting = entries.filter(({ place, width }) => coefficients.subarray(place, place + width).some(Boolean));
  if (counting.length === 0) return dialect.number(0);
  return joined(
    counting.map((entry) => timesCoefficient(entry, coefficients, dialect)),
    "+",
  );
}
