import { millisecondsADay } from "./dates.ts";
import type { Reading } from "./table.ts";

/** The cell that a stored number, date or boolean stands for. */
export function readyCell(value: number, kind: Reading["kind"] | undefined): unknown {
  if (Number.isNaN(value)) return null;
  return kind === "date" ? new Date(Math.round(value * millisecondsADay)) : kind === "boolean" ? value === 1 : value;
}
