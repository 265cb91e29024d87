import { badCell } from "./messages.ts";
import type { Reading } from "./table.ts";

/**
 * Refuses a number that is not in the unit of the rows that were fitted. Signs are dropped, so 25% beside 0.25 would
 * be a hundred times off. A bare number is taken to be in that unit, unless it looks like a fraction among percentages.
 *
 * @param unit The number's own currency or percent sign, if it has one.
 */
export function checkUnit(
  { name, unit: own }: Pick<Reading, "name" | "unit">,
  unit: string | undefined,
  value: number,
  row: number,
  locate: (row: number) => string,
): void {
  if (unit ? unit !== own && (own || (own === "" && unit === "%")) : own === "%" && value && Math.abs(value) < 1) {
    const cell = unit ? value + unit : value;
    throw badCell(locate(row), name, `a number with ${own || "no sign"}`, cell, "Write it as in the fitted rows.");
  }
}
