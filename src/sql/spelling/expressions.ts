// Pieces of SQL. Every name and text of the user's reaches a query through `quoteName` or `literal`.
import type { Label } from "../../table/design.ts";
import type { Reading } from "../../table/table.ts";
import type { Dialect } from "./dialects.ts";

/** Expressions, by the names that they are to have. */
export type Layer = Record<string, string>;

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** A name such as `sales.houses`. A part that holds a dot stands in double quotes, and any other is taken as it is. */
export function quoteTable(name: string): string {
  const parts = `.${name}`.matchAll(/\.(?:"((?:[^"]|"")+)"(?=\.|$)|([^.]*))/g);
  return Array.from(parts, ([, quoted, bare]) => quoteName(quoted?.replaceAll('""', '"') ?? bare)).join(".");
}

/** Joins operands as a balanced tree, since the engines limit how deep an expression may be. */
export function joined(operands: readonly string[], operator: string): string {
  if (operands.length === 1) return operands[0];
  if (operands.length <= 16) return `(${operands.join(` ${operator} `)})`;
  const half = operands.length >> 1;
  return `(${joined(operands.slice(0, half), operator)} ${operator} ${joined(operands.slice(half), operator)})`;
}

/** The product of some factors, less those that are "1". */
export function product(...factors: string[]): string {
  return factors.filter((factor) => factor !== "1").join(" * ") || "1";
}

/** Backslashes and control characters are spelled by number, so no setting of the engine changes what a text means. */
export function literal(value: Label, dialect: Dialect): string {
  if (typeof value !== "string") return typeof value === "number" ? dialect.number(value) : String(value);
  // No text in PostgreSQL holds the character 0, so none equals this one.
  if (dialect.name === "postgres" && value.includes("\0")) return "NULL";
  const pieces = Array.from(value.matchAll(/([\\\p{Cc}])|[^\\\p{Cc}]+/gu), ([piece, special]) =>
    special ? `chr(${special.charCodeAt(0)})` : `'${piece.replaceAll("'", "''")}'`,
  );
  return pieces.length > 0 ? joined(pieces, "||") : "''";
}

/** A column as a table in memory would hold it: text, or else a double. */
export function cellOf(name: string, kind: Reading["kind"], dialect: Dialect): string {
  const column = quoteName(name);
  if (kind === "boolean") return `(CAST(${column} AS INTEGER) * ${dialect.number(1)})`;
  return kind === "text" ? dialect.text(column) : kind === "date" ? dialect.days(column) : dialect.double(column);
}

/** The item at a position, counted from 0. */
export function pick(items: readonly string[], position: string, dialect: Dialect): string {
  return `(${dialect.list(items)})[${position} + 1]`;
}

/** The position that a cell's value has in `positions`, or NULL. */
export function lookUp(cell: string, positions: ReadonlyMap<Label, number>, dialect: Dialect): string {
  const keys = [...positions.keys()].map((key) => literal(typeof key === "boolean" ? Number(key) : key, dialect));
  const results = [...positions.values()].map(String);
  if (keys.length <= 8)
    return `(CASE ${cell} ${keys.map((key, at) => `WHEN ${key} THEN ${results[at]}`).join(" ")} END)`;
  const found = `(NULLIF(array_position(${dialect.list(keys)}, ${cell}), 0) - 1)`;
  return results.every((result, at) => result === `${at}`) ? found : pick(results, found, dialect);
}

export function selectList(layer: Layer): string {
  return Object.entries(layer)
    .map(([name, expression]) => `${expression} AS ${name}`)
    .join(", ");
}

/** The rows of a query with more columns. Each layer may use the names of those before it. */
export function extend(rows: string, layers: readonly Layer[], { fence }: Dialect): string {
  return layers.reduce((inner, layer) => `SELECT *, ${selectList(layer)} FROM (${inner}) AS t${fence}`, rows);
}
