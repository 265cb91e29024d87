import { refuseIfAborted } from "../base/abort.ts";
import { FallLineError } from "../base/error.ts";
import { dialectOf, type SqlOptions } from "./options.ts";
import type { Dialect } from "./spelling/dialects.ts";
import { quoteTable } from "./spelling/expressions.ts";

type Reply = readonly (readonly unknown[])[];

/**
 * Runs one statement, and gives all the rows of its result as arrays. Numbers may come as text or as bigints.
 *
 * @example
 * const query: Query = async (text) => (await pool.query({ text, rowMode: "array" })).rows;
 */
export type Query = (sql: string) => Promise<Reply> | Reply;

const longestReason = 300;

/** What a driver said, as one line with no password. The error itself is not kept, as it may hold the connection's. */
export function reasonFor(error: unknown): string {
  const { message, code } = Object(error) as { message?: unknown; code?: unknown };
  const line = String(message || code || error)
    .split(/\n\s*LINE \d+:/)[0]
    .replace(/(:\/\/[^\s:/]*):\S*@/g, "$1@")
    .replace(/\b(password|passwd|pwd|secret|token)(["']?\s*[=:]\s*)(?:'[^']*'|"[^"]*"|[^\s&;]+)/gi, "$1$2***")
    .replace(/\s+/g, " ")
    .trim();
  return line.length > longestReason ? `${line.slice(0, longestReason)}…` : line.replace(/(?<![.?!])$/, ".");
}

/** The caller's connection, and the rows that are to be fitted there. */
export class Database {
  readonly dialect: Dialect;
  /** What stands after FROM. */
  readonly source: string;
  /** The table's quoted name, unless the source is a query. */
  readonly table: string | undefined;
  scans = 0;
  private readonly query: Query;
  private readonly options: SqlOptions;

  constructor(query: Query, options: SqlOptions) {
    const { from, fromQuery = "" } = options;
    this.dialect = dialectOf(options.dialect);
    this.table = from === undefined ? undefined : quoteTable(from);
    // The line break ends a comment that the query may close with.
    this.source = `${this.table ?? `(${fromQuery.trimEnd().replace(/;$/, "")}\n)`} AS source`;
    this.query = query;
    this.options = options;
  }

  /** Runs a statement that reads no rows of the source. */
  describe(sql: string): Promise<Reply> {
    const isQuery = /^\W*(?:select|with)\s/i.test(this.options.from ?? "");
    const cure = isQuery ? " A query belongs in `fromQuery` (--from-query)." : "";
    return this.run(sql, (reason) => `${this.dialect.title} could not list the columns: ${reason}${cure}`);
  }

  scan(sql: string): Promise<Reply> {
    refuseIfAborted(this.options.signal);
    const scan = ++this.scans;
    this.options.onProgress?.({ scan });
    return this.run(sql, (reason) => `Scan ${scan} failed in ${this.dialect.title}: ${reason}`);
  }

  /** The error for a reply that cannot be the whole answer to the last statement. */
  incomplete(): FallLineError {
    return new FallLineError(
      "database",
      `A reply from ${this.dialect.title} is incomplete. The query function must give every row of the result, from all its pages, and throw if the statement failed.`,
    );
  }

  private async run(sql: string, failure: (reason: string) => string): Promise<Reply> {
    const { signal } = this.options;
    refuseIfAborted(signal);
    let onAbort = (): void => {};
    const aborted = new Promise<undefined>((resolve) => {
      onAbort = () => resolve(undefined);
    });
    signal?.addEventListener("abort", onAbort);
    let reply: Reply | undefined;
    try {
      reply = await Promise.race([this.query(sql), aborted]);
    } catch (error) {
      if (!signal?.aborted) throw new FallLineError("database", failure(reasonFor(error)));
    } finally {
      signal?.removeEventListener("abort", onAbort);
    }
    refuseIfAborted(signal);
    if (Array.isArray(reply) && reply.every(Array.isArray)) return reply;
    throw new FallLineError(
      "bad-option",
      'The query function must give a list of rows, each of them an array. With pg, that takes { rowMode: "array" }.',
    );
  }
}
