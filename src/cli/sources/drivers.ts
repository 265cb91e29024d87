// Connections to the three engines. Each driver is an optional peer, and is loaded only when its engine is named.
import { userInfo } from "node:os";
import type { QueryResult } from "trino-client";
import { FallLineError } from "../../base/error.ts";
import { type Query, reasonFor } from "../../sql/database.ts";
import { type DialectName, dialects } from "../../sql/spelling/dialects.ts";
import { badOption } from "../../table/messages.ts";

export interface Connection {
  dialect: DialectName;
  query: Query;
  /** Asks the engine to stop the statement that is running. */
  cancel(): Promise<unknown>;
  close(): Promise<void>;
}

type Link = Omit<Connection, "dialect">;

async function driver<Driver>(name: string, loading: Promise<Driver>): Promise<Driver> {
  try {
    return await loading;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new FallLineError("database", `The driver for this database is not installed. Run: npm install ${name}`);
  }
}

function readUrl(location: string): URL {
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // An unescaped mark in a password ends the host early, and an error would then show a part of the password.
  if (url && !`${url.pathname}${url.hash}`.includes("@") && !/^[^=]*@/.test(url.search)) return url;
  throw badOption("The database's address is not a valid URL. In a password, write / as %2F, ? as %3F and # as %23.");
}

async function openDuckDb(path: string): Promise<Link> {
  const { DuckDBInstance } = await driver("@duckdb/node-api", import("@duckdb/node-api"));
  const instance = await DuckDBInstance.create(path, { access_mode: "READ_ONLY" });
  const connection = await instance.connect();
  return {
    query: async (sql) => (await connection.runAndReadAll(sql)).getRows(),
    cancel: async () => connection.interrupt(),
    async close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}

async function openPostgres(location: string): Promise<Link> {
  const { Client } = (await driver("pg", import("pg"))).default;
  // With a user and no host, the URL names a socket, and only pg can read it.
  if (!/^[^/]*\/\/[^/]*@\//.test(location)) readUrl(location);
  async function connected(): Promise<InstanceType<typeof Client>> {
    const made = new Client({ connectionString: location, keepAlive: true, connectionTimeoutMillis: 30_000 });
    // A lost connection also fails the statement. Unheard, the event would end the process.
    made.on("error", () => {});
    await made.connect().catch(async (error) => {
      await made.end();
      throw error;
    });
    return made;
  }
  const client = await connected();
  // Every scan sees one snapshot, and none can write. Compiling a query of many sums takes longer than running it.
  await client.query(
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off; SET LOCAL extra_float_digits = 3",
  );
  const [{ id }] = (await client.query("SELECT pg_backend_pid() AS id")).rows;
  return {
    query: async (text) => (await client.query({ text, rowMode: "array" })).rows,
    async cancel() {
      const other = await connected();
      await other.query("SELECT pg_cancel_backend($1)", [id]).finally(() => other.end());
    },
    close: () => client.end(),
  };
}

async function openTrino(location: string): Promise<Link> {
  const { BasicAuth, Trino } = await driver("trino-client", import("trino-client"));
  const url = readUrl(location);
  const [catalog, schema] = url.pathname.slice(1).split("/").map(decodeURIComponent);
  const user = decodeURIComponent(url.username) || userInfo().username;
  const password = decodeURIComponent(url.password) || process.env.TRINO_PASSWORD;
  // A password never travels in the clear.
  const isSecure = Boolean(password) || url.port === "443" || url.searchParams.get("ssl") === "true";
  const server = isSecure ? `https://${url.host}` : `http://${url.hostname}:${url.port || 8080}`;
  const identity = password ? { auth: new BasicAuth(user, password) } : { extraHeaders: { "X-Trino-User": user } };
  const trino = Trino.create({ server, catalog, schema, source: "fall-line", ...identity });
  let running: string | undefined;
  return {
    async query(sql) {
      const pages = await trino.query(sql);
      // The client gives no page until one has rows, which for sums is the end. Only its own state has the id sooner.
      running = (pages as unknown as { iter?: { queryResult?: QueryResult } }).iter?.queryResult?.id;
      const rows: unknown[][] = [];
      for (;;) {
        // A failure comes as a page, and may come only with `done`, which otherwise repeats the last page.
        const { done, value: page } = await pages.next();
        if (page.error) throw new Error(page.error.message);
        if (done) return rows;
        for (const row of page.data ?? []) rows.push(row);
      }
    },
    cancel: async () => running && trino.cancel(running),
    close: async () => {},
  };
}

function dialectAt(location: string): DialectName {
  const scheme = /^([\w+]+):\/\//.exec(location)?.[1].toLowerCase();
  if (scheme === undefined) return "duckdb";
  if (scheme === "trino" || scheme === "postgres") return scheme;
  if (scheme === "postgresql") return "postgres";
  throw badOption(`There is no driver for ${scheme}://. Give trino://, postgres:// or the path of a DuckDB file.`);
}

export async function connect(location: string): Promise<Connection> {
  const dialect = dialectAt(location);
  try {
    return { dialect, ...(await { duckdb: openDuckDb, postgres: openPostgres, trino: openTrino }[dialect](location)) };
  } catch (error) {
    if (error instanceof FallLineError) throw error;
    throw new FallLineError("database", `Could not connect to ${dialects[dialect].title}: ${reasonFor(error)}`);
  }
}
