// Sums of f, f u and f u u' over the rows, for any factors f, in one scan and one of two shapes of query.
import { zeros } from "../../base/vector.ts";
import { type Dialect, inChunks } from "../spelling/dialects.ts";
import { product } from "../spelling/expressions.ts";
import type { Entry } from "../spelling/terms.ts";

/** The sum of a factor alone (order 0), times the row (1), or times the row's outer product (2). */
export interface Sum {
  factor: string;
  order: 0 | 1 | 2;
}

/** A query, and how to add a row of its reply to the results. Each row starts with `count(*)` and `count(w)`. */
export interface Scan {
  sql: string;
  /** How many times the query meets each row of the source. */
  copies: number;
  add(row: readonly unknown[]): void;
}

/** The part of a result that two entries make. A vector or a lone sum has the constant in place of one, or of both. */
interface Cell {
  factor: string;
  one: Entry;
  other: Entry;
  add(oneCode: number, otherCode: number, value: unknown): void;
}

/** A reply by groups may hold this many numbers. */
const mostGroupedNumbers = 100_000;
/** The most times that a query repeats each row. More would make it longer than Trino takes. */
const mostCopies = 4000;

function cellsOf({ factor, order }: Sum, entries: readonly Entry[], size: number, into: Float64Array): Cell[] {
  const rows = order > 0 ? entries : entries.slice(0, 1);
  return rows.flatMap((one, at) =>
    entries.slice(0, order === 2 ? at + 1 : 1).map((other) => ({
      factor,
      one,
      other,
      add(oneCode: number, otherCode: number, value: unknown): void {
        if (oneCode === 0 || otherCode === 0) return;
        const row = one.place + oneCode - 1;
        const column = other.place + otherCode - 1;
        into[column * size + row] += Number(value);
        if (order === 2 && row !== column) into[row * size + column] += Number(value);
      },
    })),
  );
}

/** Gives each distinct text a position, in the order met. */
function positionIn(positions: Map<string, number>, text: string): number {
  if (!positions.has(text)) positions.set(text, positions.size);
  return positions.get(text) as number;
}

/**
 * GROUP BY every category, with a sum for each pair of values. A category then costs one key, however many levels it
 * has. There is no such scan if its sums or its groups would be too many.
 */
function grouped(
  rows: string,
  cells: readonly Cell[],
  entries: readonly Entry[],
  rowCount: number,
  dialect: Dialect,
): Scan | undefined {
  const coded = entries.filter(({ code }) => code);
  const sums = new Map<string, number>();
  const places = cells.map(({ factor, one, other }) =>
    positionIn(sums, product(factor, ...[one.value, other.value].sort())),
  );
  const groups = Math.min(
    rowCount,
    coded.reduce((count, { width }) => count * (width + 1), 1),
  );
  const length = sums.size + coded.length;
  if (length > dialect.mostSums || groups * length > mostGroupedNumbers) return undefined;
  const keys = coded.map(({ code }) => code);
  const selected = ["count(*)", "count(w)", ...keys, ...[...sums.keys()].map((summed) => `sum(${summed})`)];
  const codeIn = (row: readonly unknown[], entry: Entry): number =>
    entry.code ? Number(row[2 + coded.indexOf(entry)]) : 1;
  return {
    sql: `SELECT ${selected.join(", ")} FROM (${rows}) AS t${keys.length > 0 ? ` GROUP BY ${keys.join(", ")}` : ""}`,
    copies: 1,
    add(row) {
      for (const [at, { one, other, add }] of cells.entries())
        add(codeIn(row, one), codeIn(row, other), row[2 + keys.length + places[at]]);
    },
  };
}

/** One copy of each row: a value to multiply every plain column by, and a code to group those sums by. */
interface Slot {
  value: string;
  code: string;
  readers: ((code: number, sums: readonly unknown[]) => void)[];
}

/**
 * Repeats each row for each row of the result that it adds to, and groups by that. The query has one sum for each plain
 * column, where the other shape has one for each pair, so it serves a table of any width in a single scan.
 */
function unnested(rows: string, cells: readonly Cell[], entries: readonly Entry[], dialect: Dialect): Scan[] {
  const plain = entries.filter(({ code }) => !code).map(({ value }) => value);
  const places = new Map(plain.map((value, place) => [value, place]));
  const slots = new Map<string, Slot>();
  function read(value: string, code: string, reader: Slot["readers"][number]): void {
    const key = `${value} by ${code}`;
    if (!slots.has(key)) slots.set(key, { value, code, readers: [] });
    slots.get(key)?.readers.push(reader);
  }
  for (const { factor, one, other, add } of cells) {
    if (one.code && other.code) {
      const base = other.width + 1;
      const code = `${one.code} * ${base} + ${other.code}`;
      read(product(factor, one.value, other.value), code, (both, [sum]) =>
        add(Math.floor(both / base), both % base, sum),
      );
    } else if (one.code) {
      read(product(factor, one.value), one.code, (code, sums) => add(code, 1, sums[places.get(other.value) as number]));
    } else {
      read(product(factor, other.value), other.code ?? "1", (code, sums) =>
        add(1, code, sums[places.get(one.value) as number]),
      );
    }
  }
  return inChunks([...slots.values()], mostCopies).map((own) => {
    const copied = dialect.unnest(rows, ["w", ...plain.slice(1)], {
      slot: dialect.list(own.map((_, slot) => `${slot}`)),
      code: dialect.list(own.map(({ code }) => code)),
      f: dialect.list(own.map(({ value }) => (value === "1" ? "w" : value))),
    });
    const sums = plain.map((value) => `sum(${product("f", value)})`);
    return {
      sql: `SELECT count(*), count(w), slot, code, ${sums.join(", ")} FROM (${copied}) AS t GROUP BY slot, code`,
      copies: own.length,
      add([, , slot, code, ...values]) {
        for (const reader of own[Number(slot)].readers) reader(Number(code), values);
      },
    };
  });
}

/**
 * The scans that fill in `results`, one for each sum: a number, a vector or a full square matrix.
 *
 * @param entries What makes up the row u, from the constant on.
 */
export function planSums(
  rows: string,
  entries: readonly Entry[],
  sums: readonly Sum[],
  rowCount: number,
  dialect: Dialect,
): { scans: Scan[]; results: Float64Array[] } {
  const size = entries.reduce((total, { width }) => total + width, 0);
  const results = sums.map(({ order }) => zeros(size ** order));
  const cells = sums.flatMap((sum, at) => cellsOf(sum, entries, size, results[at]));
  const scan = grouped(rows, cells, entries, rowCount, dialect);
  return { scans: scan ? [scan] : unnested(rows, cells, entries, dialect), results };
}
