// Reads a table's cells one at a time. A cell's meaning may depend on the cells before it, never on those after.
import { isGap, isGapAmongValues, type Meanings, readBoolean, readNumber } from "../table/cells.ts";
import { digitsAsDate, isSpelledInDigits, mostDays, readDate, spellDate } from "../table/dates.ts";
import type { Label } from "../table/design.ts";
import { badCell } from "../table/messages.ts";
import { asNumber } from "../table/numbers.ts";
import { plainDate } from "../table/plain-cells.ts";
import type { Reading } from "../table/table.ts";
import { checkUnit } from "../table/units.ts";
import { checkSize, type Field, type Locate, type Schema } from "./schema.ts";

type Kind = Reading["kind"];

const conventions = {
  number: { key: "decimal", choices: [".", ","], cure: 'Set `decimal` to the decimal mark, "." or ",".' },
  date: { key: "dateOrder", choices: ["dmy", "mdy"], cure: 'Set `dateOrder` to "dmy" or "mdy".' },
} as const;

export function isMissing(cell: unknown, kind: Kind | undefined): boolean {
  if (typeof cell !== "string") return cell === null || cell === undefined || Number.isNaN(cell);
  return kind === "text" || kind === undefined ? isGap(cell.trim()) : isGapAmongValues(cell.trim());
}

/** The kind of a column whose first value is this cell. */
export function kindOf(cell: unknown): Kind {
  if (typeof cell !== "string") return cell instanceof Date ? "date" : typeof cell === "boolean" ? "boolean" : "number";
  const text = cell.trim();
  return readNumber(text) ? "number" : readDate(text) ? "date" : Number.isNaN(readBoolean(text)) ? "text" : "boolean";
}

/** What a spelling means under the column's convention. The first that only one convention allows settles that. */
function choose(schema: Schema, field: Field, text: string, { first, second }: Meanings, place: () => string): number {
  if (first === second) return first;
  const { key, choices, cure } = conventions[field.kind === "date" ? "date" : "number"];
  const known = field[key] ?? schema.options[key];
  const isUnclear = !Number.isNaN(first + second);
  // 1.234 has a usual meaning, where 1,234 and 01/02/2024 have none.
  if (!known && isUnclear && first !== Number(text)) throw badCell(place(), field.name, "one meaning", text, cure);
  const convention = known ?? choices[Number.isNaN(first) ? 1 : 0];
  schema.set(field, key, convention);
  return convention === choices[0] ? first : second;
}

/** A column's first number other than 0 settles its sign. An empty `unit` records that there was none. */
function followUnit(schema: Schema, field: Field, unit: string, value: number, row: number, locate: Locate): void {
  if (field.unit !== undefined) checkUnit(field, unit, value, row, locate);
  if (unit || (value && field.unit === undefined)) schema.set(field, "unit", unit);
}

/**
 * A cell that is not missing, as text or as a number, by its column's kind.
 *
 * @param sign The currency or percent sign that a typed table took off the column's numbers.
 */
export function readCell(schema: Schema, field: Field, cell: unknown, row: number, locate: Locate, sign = ""): Label {
  const { name, kind } = field;
  if (kind === "number" && typeof cell === "number") {
    if (sign !== field.unit) followUnit(schema, field, sign, cell, row, locate);
    return checkSize(cell, name, row, locate) + 0;
  }
  if (kind === "text" && typeof cell === "string") return cell.trim();
  let value = asNumber(cell);
  if (kind === "text") {
    if (!Number.isFinite(value)) throw badCell(locate(row), name, "text", cell);
    return cell instanceof Date ? spellDate(value) : String(cell);
  }
  if (typeof cell === "string") {
    const text = cell.trim();
    value = kind === "date" ? plainDate(text) : Number.NaN;
    if (Number.isNaN(value)) {
      const number = kind === "date" ? undefined : readNumber(text);
      const meanings = kind === "date" ? readDate(text, field.dateOrder) : number;
      value = meanings ? choose(schema, field, text, meanings, () => locate(row)) : readBoolean(text);
      if (number) followUnit(schema, field, number.unit, value, row, locate);
    }
  } else if (kind === "date" && isSpelledInDigits(value)) value = digitsAsDate(value);
  const isOtherKind =
    kind === "date"
      ? Math.abs(value) > mostDays
      : cell instanceof Date || (kind === "boolean" && value !== 0 && value !== 1);
  if (Number.isNaN(value) || isOtherKind) {
    const cure =
      field.role === "feature" && !field.levels ? "Correct the cell, or name the column in `categorical`." : "";
    throw badCell(locate(row), name, kind === "boolean" ? "true or false" : `a ${kind}`, cell, cure);
  }
  return checkSize(value, name, row, locate) + 0;
}
