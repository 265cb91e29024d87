import { FallLineError } from "../base/error.ts";

const longestShown = 60;

/** A user's value as a message shows it: text in quotes, cut short, and with no control character left in it. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    const quoted = JSON.stringify(value.length > longestShown ? `${value.slice(0, longestShown)}…` : value);
    return quoted.replace(/\p{Cc}/gu, "?");
  }
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "an invalid date" : value.toISOString();
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "a list";
  return Object(value) === value ? "an object" : String(value);
}

/** The first few of some phrases, with a count of the rest. `count` is for a list that has been cut short already. */
export function listSome(phrases: readonly string[], most = 8, count: number = phrases.length): string {
  return phrases.slice(0, most).join(", ") + (count > most ? ` and ${count - most} more` : "");
}

/** "1 row", "2 rows". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Where the user finds a row of data in memory. */
export function locateRow(row: number): string {
  return `Row ${row + 1}`;
}

export function badData(message: string): FallLineError {
  return new FallLineError("bad-data", message);
}

export function badOption(message: string): FallLineError {
  return new FallLineError("bad-option", message);
}

/** The error for one cell. `place` is as `locateRow` gives it. */
export function badCell(place: string, column: string, expected: string, found: unknown, cure = ""): FallLineError {
  return badData(`${place}, column ${show(column)}: expected ${expected}, found ${show(found)}.${cure && ` ${cure}`}`);
}
