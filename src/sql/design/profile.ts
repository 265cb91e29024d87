// The first scan: each column's gaps, range and mean, and each category's levels.
import type { Roles } from "../../table/describe-table.ts";
import type { Database } from "../database.ts";
import { changedRows } from "../scans/row-counts.ts";
import { type Dialect, inChunks } from "../spelling/dialects.ts";
import { extend, joined, type Layer, literal, selectList } from "../spelling/expressions.ts";
import type { SqlColumn } from "./columns.ts";

/** What to find out. The levels of `categories` are listed, the commonest first, up to `mostLevels` for each. */
export interface Look extends Pick<Roles, "used" | "required" | "categories" | "averaged" | "weights"> {
  mostLevels: number;
  /** Reads only this many rows. */
  limit?: number;
}

/** But for `missingCount` and `levelCount`, these are of the rows that count: those that are kept, and have weight. */
export interface Facts {
  missingCount: number;
  /** NaN for text, or where there is no value. */
  lowest: number;
  highest: number;
  mean: number;
  /** How many rows have no value. */
  filled: number;
  levelCount: number;
  /** The weight of each stored value. */
  levels: Map<string | number, number>;
  /** Whether `levels` has every value that has weight. */
  hasAllLevels: boolean;
}

export interface Profile {
  rowCount: number;
  droppedRows: number;
  /** How many rows count. */
  usedRows: number;
  totalWeight: number;
  facts: Map<number, Facts>;
}

/** Each column takes up to six sums, and PostgreSQL allows a result 1,664 columns. */
const columnsPerScan = 250;

/** The cells as `c0`, `c1` and so on, with the weight `w`, which is NULL in a dropped row, and `one` in a row that counts. */
function cells({ dialect, source }: Database, columns: readonly SqlColumn[], look: Look): string {
  const { used, required, weights, limit } = look;
  const layer = Object.fromEntries(used.map((column) => [`c${column}`, withGaps(columns[column], dialect)]));
  const rows = `SELECT ${selectList(layer)} FROM ${source}${limit ? ` LIMIT ${limit}` : dialect.fence}`;
  const isKept = joined(
    required.map((column) => `c${column} IS NOT NULL`),
    "AND",
  );
  const w = `CASE WHEN ${isKept} THEN ${weights === undefined ? dialect.number(1) : `c${weights}`} END`;
  return extend(rows, [{ w }, { one: `CASE WHEN w > 0 THEN ${dialect.number(1)} END` }], dialect);
}

function withGaps({ kind, cell, gaps }: SqlColumn, dialect: Dialect): string {
  if (kind !== "text") return cell;
  return `CASE WHEN ${cell} NOT IN (${gaps.map((gap) => literal(gap, dialect)).join(", ")}) THEN ${cell} END`;
}

function measuresOf(column: number, { kind }: SqlColumn, { averaged, weights }: Look): Layer {
  const cell = `c${column}`;
  const measures = { [`present${column}`]: `count(${cell})` };
  if (kind === "text") return measures;
  // A negative weight is an error even in a row that does not count.
  measures[`lowest${column}`] = column === weights ? `min(${cell})` : `min(${cell} * one)`;
  measures[`highest${column}`] = `max(${cell} * one)`;
  measures[`total${column}`] = `sum(${cell} * one * w)`;
  if (!averaged.includes(column)) return measures;
  measures[`weight${column}`] = `sum(CASE WHEN ${cell} IS NOT NULL THEN w END)`;
  measures[`counted${column}`] = `count(${cell} * one)`;
  return measures;
}

/** One row of totals, whose `part` is -1, and one for each level, whose `part` is its column. */
async function scanColumns(
  database: Database,
  columns: readonly SqlColumn[],
  look: Look,
  own: number[],
): Promise<Profile> {
  const listed = own.filter((column) => look.categories.includes(column));
  function bySet(among: number[], result: (column: number) => string, otherwise: string): string {
    const cases = among.map((column) => `WHEN grouping(c${column}) = 0 THEN ${result(column)}`);
    return among.length > 0 ? `CASE ${cases.join(" ")} ELSE ${otherwise} END` : otherwise;
  }
  const texts = listed.filter((column) => columns[column].kind === "text");
  const layer: Layer = Object.assign(
    {
      part: bySet(listed, String, "-1"),
      word: bySet(texts, (column) => `c${column}`, "''"),
      amount: bySet(
        listed.filter((column) => !texts.includes(column)),
        (column) => `c${column}`,
        "0",
      ),
      seen: "count(*)",
      kept: "count(w)",
      counted: "count(one)",
      weight: "sum(w)",
    },
    ...own.map((column) => measuresOf(column, columns[column], look)),
  );
  let sql = `SELECT ${selectList(layer)} FROM (${cells(database, columns, look)}) AS t`;
  if (listed.length > 0) {
    sql += ` GROUP BY GROUPING SETS ((), ${listed.map((column) => `(c${column})`).join(", ")})`;
    const ranks =
      "count(*) OVER (PARTITION BY part) AS levels, row_number() OVER (PARTITION BY part ORDER BY counted DESC) AS place";
    sql = `SELECT *, ${ranks} FROM (${sql}) AS t WHERE word IS NOT NULL AND amount IS NOT NULL`;
    sql = `SELECT * FROM (${sql}) AS t WHERE place <= ${look.mostLevels}`;
  }
  const places = new Map([...Object.keys(layer), "levels"].map((name, place) => [name, place]));
  const read = (row: readonly unknown[], name: string): number => Number(row[places.get(name) ?? -1] ?? Number.NaN);
  const reply = await database.scan(sql);
  const totals = reply.find((row) => read(row, "part") === -1);
  if (!totals) throw database.incomplete();
  const [rowCount, keptRows, usedRows] = ["seen", "kept", "counted"].map((name) => read(totals, name));
  const totalWeight = read(totals, "weight");

  function factsOf(column: number, sums: readonly unknown[]): Facts {
    const [present, lowest, highest, total, weight, counted] = [
      "present",
      "lowest",
      "highest",
      "total",
      "weight",
      "counted",
    ].map((name) => read(sums, `${name}${column}`));
    const rows = reply.filter((row) => read(row, "part") === column);
    const levelCount = rows.length > 0 ? read(rows[0], "levels") : 0;
    const isShort = rows.length < Math.min(levelCount, look.mostLevels) || (rows.length === 0 && present > 0);
    if (isShort && listed.includes(column)) throw database.incomplete();
    const levelOf = (row: readonly unknown[]): string | number =>
      texts.includes(column) ? String(row[1]) : read(row, "amount");
    return {
      missingCount: rowCount - present,
      lowest,
      highest,
      // Held within the range, the mean of a constant column is that constant to the last bit.
      mean: Math.min(Math.max(total / (weight || totalWeight), lowest), highest),
      filled: usedRows - counted || 0,
      levelCount,
      levels: new Map(rows.map((row) => [levelOf(row), read(row, "weight") || 0])),
      hasAllLevels: rows.length === levelCount || rows.some((row) => read(row, "counted") === 0),
    };
  }
  const facts = new Map(own.map((column) => [column, factsOf(column, totals)]));
  return { rowCount, droppedRows: rowCount - keptRows, usedRows, totalWeight: totalWeight || 0, facts };
}

export async function profileRows(database: Database, columns: readonly SqlColumn[], look: Look): Promise<Profile> {
  const [first, ...others] = inChunks(look.used, columnsPerScan);
  const profile = await scanColumns(database, columns, look, first);
  for (const own of others) {
    const { rowCount, facts } = await scanColumns(database, columns, look, own);
    if (rowCount !== profile.rowCount) throw changedRows(database, "rows", profile.rowCount, rowCount);
    for (const [column, found] of facts) profile.facts.set(column, found);
  }
  return profile;
}
