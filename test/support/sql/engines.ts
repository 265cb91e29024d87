// The three engines, reached as a user's own code would reach them. scripts/servers.sh starts the two servers.
import { DuckDBInstance } from "@duckdb/node-api";
import pg from "pg";
import { Trino } from "trino-client";

export const postgresUrl = "postgres://tester:fall-line-secret@127.0.0.1:54329/postgres";
const trinoServer = "http://127.0.0.1:18080";
export const trinoUrl = "trino://tester@127.0.0.1:18080/memory/default";

/** What the tests and the benchmark need of an engine. */
export interface Engine {
  dialect: "duckdb" | "postgres" | "trino";
  query(sql: string): Promise<unknown[][]>;
  /** Replaces a table with some objects. A column's type follows its values, unless `types` names it. */
  load(table: string, rows: Record<string, unknown>[], types?: Record<string, string>): Promise<void>;
  close(): Promise<void>;
}

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

function typeOf(values: unknown[]): string {
  const present = values.filter((value) => value !== null);
  if (present.some((value) => typeof value === "string")) return "VARCHAR";
  if (present.some((value) => value instanceof Date)) return "TIMESTAMP";
  if (present.some((value) => typeof value === "boolean")) return "BOOLEAN";
  if (!present.every(Number.isSafeInteger)) return "DOUBLE PRECISION";
  return present.every((value) => Math.abs(Number(value)) < 2 ** 31) ? "INTEGER" : "BIGINT";
}

function asText(value: unknown): string | null {
  if (value instanceof Date) return value.toISOString().replace("T", " ").replace("Z", "");
  return value === null ? null : String(value);
}

/** @param unpack A FROM clause that gives each row of some JSON as `r`, an array of texts. */
function loader(query: Engine["query"], unpack: (json: string) => string): Engine["load"] {
  return async (table, rows, types = {}) => {
    const names = Object.keys(rows[0]);
    const typed = names.map((name) => types[name] ?? typeOf(rows.map((row) => row[name])));
    await query(`DROP TABLE IF EXISTS ${quoted(table)}`);
    await query(
      `CREATE TABLE ${quoted(table)} (${names.map((name, at) => `${quoted(name)} ${typed[at]}`).join(", ")})`,
    );
    const lines = rows.map((row) => JSON.stringify(names.map((name) => asText(row[name]))).replaceAll("'", "''"));
    const step = Math.floor(800_000 / Math.max(...lines.map((line) => line.length + 1)));
    const cells = typed.map((type, at) => `CAST(r[${at + 1}] AS ${type})`).join(", ");
    for (let first = 0; first < lines.length; first += step)
      await query(
        `INSERT INTO ${quoted(table)} SELECT ${cells} FROM ${unpack(`'[${lines.slice(first, first + step)}]'`)}`,
      );
  };
}

export async function openDuckDb(path?: string): Promise<Engine> {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  const query = async (sql: string) => (await connection.runAndReadAll(sql)).getRows();
  const load = loader(query, (json) => `(SELECT unnest(from_json(${json}, '[["VARCHAR"]]')) AS r)`);
  async function close(): Promise<void> {
    connection.closeSync();
    instance.closeSync();
  }
  return { dialect: "duckdb", query, load, close };
}

export async function openPostgres(): Promise<Engine> {
  const client = new pg.Client(postgresUrl).on("error", () => {});
  await client.connect();
  const query = async (text: string) => (await client.query({ text, rowMode: "array" })).rows;
  const load = loader(
    query,
    (json) =>
      `(SELECT ARRAY(SELECT json_array_elements_text(j)) AS r FROM json_array_elements(${json}) AS j OFFSET 0) AS t`,
  );
  return { dialect: "postgres", query, load, close: () => client.end() };
}

export async function openTrino(): Promise<Engine> {
  // A zone other than UTC shows whether timestamps depend on it.
  const extraHeaders = { "X-Trino-User": "tester", "X-Trino-Time-Zone": "Asia/Tokyo" };
  const trino = Trino.create({ server: trinoServer, catalog: "memory", schema: "default", extraHeaders });
  async function query(sql: string): Promise<unknown[][]> {
    const rows: unknown[][] = [];
    for await (const page of await trino.query(sql)) {
      if (page.error) throw new Error(page.error.message);
      for (const row of page.data ?? []) rows.push(row);
    }
    return rows;
  }
  const load = loader(query, (json) => `UNNEST(CAST(json_parse(${json}) AS ARRAY(ARRAY(VARCHAR)))) AS t(r)`);
  return { dialect: "trino", query, load, close: async () => {} };
}
