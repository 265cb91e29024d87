import { type ErrorCode, FallLineError } from "../base/error.ts";
import { listSome, show } from "./messages.ts";
import { nearestName } from "./nearest-name.ts";

/** Each name's first position, so that finding every column of a wide table does not take the square of their number. */
const positions = new WeakMap<object, Map<string, number>>();

/** The position of the column with a name, or else an error that offers the nearest. */
export function findColumn(columns: readonly { name: string }[], name: string, code: ErrorCode): number {
  if (!positions.has(columns))
    positions.set(columns, new Map(columns.map(({ name }, at) => [name, at] as const).reverse()));
  const found = positions.get(columns)?.get(name);
  if (found !== undefined) return found;
  const names = columns.map((column) => column.name);
  const nearest = nearestName(name, names);
  const help =
    nearest === undefined ? `The columns are ${listSome(names.map(show), 20)}.` : `Did you mean ${show(nearest)}?`;
  throw new FallLineError(code, `There is no column ${show(name)}. ${help}`);
}
