import { type ErrorCode, FallLineError } from "../base/error.ts";
import { listSome, show } from "./messages.ts";
import { nearestName } from "./nearest-name.ts";

/** The position of the column with a name, or else an error that offers the nearest. */
export function findColumn(columns: readonly { name: string }[], name: string, code: ErrorCode): number {
  const found = columns.findIndex((column) => column.name === name);
  if (found >= 0) return found;
  const names = columns.map((column) => column.name);
  const nearest = nearestName(name, names);
  const help =
    nearest === undefined ? `The columns are ${listSome(names.map(show), 20)}.` : `Did you mean ${show(nearest)}?`;
  throw new FallLineError(code, `There is no column ${show(name)}. ${help}`);
}
