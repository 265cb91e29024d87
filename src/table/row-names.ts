import { numbersRows } from "./choose-columns.ts";
import type { Column, Table } from "./table.ts";

/** How many rows are looked at to tell whether numbers only count them. */
export const sampleRows = 10_000;
/** What programs call a column of row names that has no header. */
const unnamed = /^(?:|unnamed(?:: ?\d+)?|\.\.\.1|__index_level_\d+__|_c0|row[._ ]?names?)$/i;
const identifier = /(?:^|[\W_])(?:id|ID|Id)$|[a-z](?:Id|ID)$|^(?:id|ID|Id)[\W_]/;
/** These can also be quantities, such as a price index, so they must count up one by one. */
const counter =
  /^(?:#|idx|index|instant|no\.?|nr\.?|obs|observation|case|record|row|(?:row|serial|s[lr]?)[._ ]*(?:no\.?|num|number))$/i;
const namesRows = "only names the rows";

/** Why a column of text is no category. `levelCount` is for a column whose `levels` are only a sample. */
export function whyNoCategory(
  column: Column,
  rowCount: number,
  levelCount: number = column.levels.length,
): string | undefined {
  const { levels, varied, missingCount } = column;
  const present = rowCount - missingCount;
  if (levelCount > 1 && levelCount === present) return namesRows;
  if (varied || (levelCount > 20 && levelCount > present / 2)) return "holds mostly different texts";
  const isProse = levels.length > 20 && levels.reduce((sum, level) => sum + level.length, 0) > 80 * levels.length;
  return isProse ? "holds free text" : undefined;
}

/** What a column's name suggests that its numbers are, if not a quantity. */
export function namedAs({ name, unnamed: hadNoName }: Pick<Column, "name" | "unnamed">): "key" | "counter" | undefined {
  if (hadNoName || unnamed.test(name) || identifier.test(name)) return "key";
  return counter.test(name) ? "counter" : undefined;
}

function onlyNumbersRows(table: Table, index: number): boolean {
  const { kind, missingCount, problem } = table.columns[index];
  if (kind !== "number" || missingCount > 0 || problem) return false;
  const role = namedAs(table.columns[index]);
  if (!role) return false;
  const values = table.read(index, 0, Math.min(table.rowCount, sampleRows));
  if (role === "key") return values.every(Number.isInteger) && new Set(values).size === values.length;
  return (values[0] === 0 || values[0] === 1) && values.every((value, row) => value === values[0] + row);
}

/** Why a column is left out of the default features. A plain `x` that counts 1, 2, 3 is not, nor is a year. */
export function whyNoFeature(table: Table, column: number): string | undefined {
  return onlyNumbersRows(table, column) ? numbersRows : whyNoCategory(table.columns[column], table.rowCount);
}

/** What to call each row, for plots. */
export interface RowLabels {
  /** The column that they come from. */
  name: string;
  /** Undefined where the cell is missing. */
  label(row: number): string | undefined;
}

/** The labels in the column that best names the rows: unique text, else mostly different text, else row numbers. */
export function rowLabels(table: Table): RowLabels | undefined {
  const reasons = table.columns.map((column, index) => (column.problem ? undefined : whyNoFeature(table, index)));
  const isFull = (index: number): boolean => table.columns[index].missingCount <= table.rowCount / 2;
  const found = [
    reasons.findIndex((reason, index) => reason === namesRows && isFull(index)),
    reasons.findIndex((reason, index) => reason && reason !== numbersRows && isFull(index)),
    reasons.indexOf(numbersRows),
  ].find((index) => index >= 0);
  if (found === undefined) return undefined;
  const { name, kind, levels } = table.columns[found];
  return {
    name,
    label(row) {
      const [value] = table.read(found, row, row + 1);
      return kind === "text" ? levels[value] : String(value);
    },
  };
}
