// The names and types of a source's columns, found without reading its rows.

import type { DataOptions } from "../../base/options.ts";
import { gaps } from "../../table/cells.ts";
import { namedColumns } from "../../table/choose-columns.ts";
import { badData, show } from "../../table/messages.ts";
import type { Column } from "../../table/table.ts";
import type { Database } from "../database.ts";
import { cellOf, literal, quoteName } from "../spelling/expressions.ts";

export interface SqlColumn extends Column {
  /** Its type, if that is none that can be fitted. */
  otherType?: string;
  /** Its value: text as it is stored, or else a double. */
  cell: string;
  /** The stored texts that mean "missing". */
  gaps: readonly string[];
}

type Typed = [name: string, type: string];

const kinds: [Column["kind"], RegExp][] = [
  ["number", /^(?:u?(?:tiny|small|big|huge)int|u?integer|real|float|double(?: precision)?|decimal|numeric|bignum)$/],
  ["boolean", /^boolean$/],
  ["date", /^(?:date|timestamp(?:_[mn]?s)?(?: with(?:out)? time zone)?)$/],
  ["text", /^(?:varchar|char|character(?: varying)?|text|citext|name|enum|uuid)$/],
];

function typed(reply: readonly (readonly unknown[])[]): Typed[] {
  return reply.map(([name, type]) => [String(name), String(type)]);
}

/** The name of the type in the row `t` of pg_type. A domain is read as the type that it is made from. */
const postgresType =
  "CASE t.typcategory WHEN 'E' THEN 'enum' ELSE format_type(coalesce(nullif(t.typbasetype, 0), t.oid), NULL) END";

async function inPostgres(database: Database): Promise<Typed[]> {
  const { table, source, dialect } = database;
  if (table) {
    const own = `a.attrelid = ${literal(table, dialect)}::regclass AND a.attnum > 0 AND NOT a.attisdropped`;
    const catalog = "pg_catalog.pg_attribute AS a JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid";
    return typed(
      await database.describe(`SELECT a.attname::text, ${postgresType} FROM ${catalog} WHERE ${own} ORDER BY a.attnum`),
    );
  }
  // A query has no entry in the catalog, but one row of NULLs has its names and its types.
  const blank = `(SELECT s.* FROM (SELECT) AS one LEFT JOIN (SELECT * FROM ${source} LIMIT 0) AS s ON true) AS blank`;
  const names = (await database.describe(`SELECT json_object_keys(row_to_json(blank.*)) FROM ${blank}`))
    .flat()
    .map(String);
  const types = dialect.list(names.map((name) => `pg_typeof(${quoteName(name)})::oid`));
  const listed = `unnest((SELECT ${types} FROM ${blank})) WITH ORDINALITY AS u(id, place)`;
  const reply = await database.describe(
    `SELECT ${postgresType} FROM ${listed} JOIN pg_catalog.pg_type AS t ON t.oid = u.id ORDER BY place`,
  );
  if (reply.length !== names.length) throw database.incomplete();
  return names.map((name, place) => [name, String(reply[place][0])]);
}

async function inTrino(database: Database): Promise<Typed[]> {
  if (database.table) return typed(await database.describe(`DESCRIBE ${database.table}`));
  // DESCRIBE OUTPUT would need a prepared statement, which lasts only if the caller's client keeps a session.
  const [row] = await database.describe(`EXPLAIN (FORMAT JSON) SELECT * FROM ${database.source} LIMIT 0`);
  if (!row) throw database.incomplete();
  const [plan] = Object.values<{ descriptor: { columnNames: string }; outputs: { type: string }[] }>(
    JSON.parse(String(row[0])),
  );
  const names = plan.descriptor.columnNames.slice(1, -1).split(", ");
  if (names.length !== plan.outputs.length)
    throw badData(
      "Trino cannot list a query's columns if a name holds a comma and a space. Rename that column with AS.",
    );
  return names.map((name, place) => [name, plan.outputs[place].type]);
}

async function inDuckDb(database: Database): Promise<Typed[]> {
  return typed(await database.describe(`DESCRIBE SELECT * FROM ${database.source}`));
}

/** Where the engine ignores case, a column takes the spelling that the options use, and the model keeps that. */
function asMentioned(name: string, options: DataOptions): string {
  const { features = [] } = options;
  const mentions = [...namedColumns(options), ...features, ...features.flatMap((feature) => feature.split(":"))];
  if (mentions.includes(name)) return name;
  return mentions.find((mention) => mention.toLowerCase() === name.toLowerCase()) ?? name;
}

export async function readColumns(database: Database, options: DataOptions): Promise<SqlColumn[]> {
  const { dialect } = database;
  const listed = await { postgres: inPostgres, trino: inTrino, duckdb: inDuckDb }[dialect.name](database);
  if (listed.length === 0) throw database.incomplete();
  return listed.map(([stored, type]) => {
    const name = dialect.ignoresCase ? asMentioned(stored, options) : stored;
    const bareType = type.toLowerCase().replace(/\(.*\)/s, "");
    const known = kinds.find(([, pattern]) => pattern.test(bareType))?.[0];
    const kind = known ?? "text";
    const column = { name, kind, levels: [], missingCount: 0, cell: cellOf(stored, kind, dialect), gaps: [...gaps] };
    if (known) return column;
    const problem = `Column ${show(name)} has the type ${show(bareType)}, which holds no numbers, dates or categories. Leave it out, or cast it in \`fromQuery\`.`;
    return { ...column, otherType: bareType, problem };
  });
}
