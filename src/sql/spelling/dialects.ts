// All that the engines spell differently, and the limits of each.

export const dialectNames = ["trino", "postgres", "duckdb"] as const;

/**
 * An engine's SQL.
 *
 * @example
 * const dialect: DialectName = "postgres";
 */
export type DialectName = (typeof dialectNames)[number];

export interface Dialect {
  name: DialectName;
  /** The engine, as messages call it. */
  title: string;
  /** Whether `Price` and `price` are one column, even in quotes. */
  ignoresCase: boolean;
  /** The most sums that are worth spelling out one by one. Past that the engine plans or compiles for too long. */
  mostSums: number;
  /** Ends a subquery whose columns must be computed once a row, however often they are used. */
  fence: string;
  /** A finite double. */
  number(value: number): string;
  /** A numeric column as a double, with NULL for NaN. */
  double(column: string): string;
  /** A date or a timestamp as days from 1970-01-01. One with no zone is taken to be in UTC. */
  days(column: string): string;
  /** A column as text that equals only the very same text. */
  text(column: string): string;
  list(items: readonly string[]): string;
  /** Each row of `from` once for each place in the lists, with the `kept` columns and an item of each list. */
  unnest(from: string, kept: readonly string[], lists: Record<string, string>): string;
}

function exponential(value: number): string {
  return value < 0 ? `(${value.toExponential()})` : value.toExponential();
}

function arrayOf(items: readonly string[]): string {
  return `ARRAY[${items.join(", ")}]`;
}

function unnestInSelect(from: string, kept: readonly string[], lists: Record<string, string>): string {
  const items = Object.entries(lists).map(([name, list]) => `unnest(${list}) AS ${name}`);
  return `SELECT ${[...kept, ...items].join(", ")} FROM (${from}) AS t`;
}

/** Trino refuses an array written with more items than a Java method has arguments. */
const mostTrinoItems = 254;

export const dialects: Record<DialectName, Dialect> = {
  duckdb: {
    name: "duckdb",
    title: "DuckDB",
    ignoresCase: true,
    mostSums: 1500,
    fence: "",
    number: exponential,
    double: (column) => `NULLIF(CAST(${column} AS DOUBLE), CAST('NaN' AS DOUBLE))`,
    days: (column) => `(epoch(${column}) / 8.64e4)`,
    text: (column) => `(CAST(${column} AS VARCHAR) COLLATE "binary")`,
    list: arrayOf,
    unnest: unnestInSelect,
  },
  postgres: {
    name: "postgres",
    title: "PostgreSQL",
    ignoresCase: false,
    mostSums: 600,
    fence: " OFFSET 0",
    number: (value) => `${exponential(value)}::float8`,
    double: (column) => `NULLIF(${column}::float8, 'NaN')`,
    days: (column) => `(date_part('epoch', ${column}) / 86400)`,
    text: (column) => `(${column}::text COLLATE "C")`,
    list: arrayOf,
    unnest: unnestInSelect,
  },
  trino: {
    name: "trino",
    title: "Trino",
    ignoresCase: true,
    mostSums: 200,
    fence: "",
    number: exponential,
    double: (column) => `IF(NOT is_nan(CAST(${column} AS DOUBLE)), CAST(${column} AS DOUBLE))`,
    // Left to itself, Trino reads a timestamp with no zone in the zone of the session.
    days: (column) =>
      `(IF(typeof(${column}) LIKE '%with time zone', to_unixtime(${column}), to_unixtime(with_timezone(CAST(${column} AS TIMESTAMP(6)), 'UTC'))) / 8.64e4)`,
    text: (column) => `CAST(${column} AS VARCHAR)`,
    list(items) {
      const parts = inChunks(items, mostTrinoItems).map(arrayOf);
      return parts.length > 1 ? `concat(${parts.join(", ")})` : arrayOf(items);
    },
    unnest(from, kept, lists) {
      const names = Object.keys(lists);
      const items = `UNNEST(${Object.values(lists).join(", ")}) AS items(${names.join(", ")})`;
      return `SELECT ${[...kept, ...names].join(", ")} FROM (${from}) AS t CROSS JOIN ${items}`;
    },
  },
};

export function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
