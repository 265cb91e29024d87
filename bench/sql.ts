// Times a fit inside each engine, beside reading the rows out and fitting them here. It prints the table of docs/sql.md.
//
//   npm run bench:sql [-- duckdb postgres trino]
import { fit, type Model } from "../src/index.ts";
import { fitSql } from "../src/sql/index.ts";
import { type Engine, openDuckDb, openPostgres, openTrino } from "../test/support/sql/engines.ts";

const rowCount = 6_001_215;
const columns = ["quantity", "discount", "tax", "shipmode", "extendedprice", "linestatus"];
/** Each predicts one column from the rest. */
const targets = { "least squares": "extendedprice", logistic: "linestatus" };

/** Trino makes TPC-H's rows as it reads them. The others get a stored table of the same size and shape. */
async function lineItems({ dialect, query }: Engine): Promise<string> {
  if (dialect === "trino") return "tpch.sf1.lineitem";
  const oneOf = (levels: string[]): string =>
    `(ARRAY['${levels.join("', '")}'])[CAST(1 + floor(${levels.length} * random()) AS INTEGER)]`;
  await query("DROP TABLE IF EXISTS lineitem");
  await query(`CREATE TABLE lineitem AS SELECT *, quantity * (900 + 1200 * random()) AS extendedprice,
    CASE WHEN random() < 0.45 + discount THEN 'O' ELSE 'F' END AS linestatus
    FROM (SELECT ceil(50 * random()) AS quantity, floor(11 * random()) / 100 AS discount, floor(9 * random()) / 100 AS tax,
      ${oneOf(["AIR", "FOB", "MAIL", "RAIL", "REG AIR", "SHIP", "TRUCK"])} AS shipmode
      FROM generate_series(1, ${rowCount})) AS drawn`);
  await query(dialect === "postgres" ? "VACUUM ANALYZE lineitem" : "ANALYZE lineitem");
  return "lineitem";
}

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, seconds: number]> {
  const start = performance.now();
  const result = await work();
  return [result, (performance.now() - start) / 1000];
}

/** The largest difference between two models' coefficients, as a share of the largest. */
function difference(one: Model, other: Model): number {
  const expected = other.coefficients.flat();
  return (
    Math.max(...one.coefficients.flat().map((value, at) => Math.abs(value - expected[at]))) /
    Math.max(...expected.map(Math.abs))
  );
}

async function measure(engine: Engine): Promise<void> {
  const { dialect } = engine;
  const from = await lineItems(engine);
  let values = 0;
  async function query(sql: string): Promise<unknown[][]> {
    const reply = await engine.query(sql);
    values += reply.length * (reply[0]?.length ?? 0);
    return reply;
  }
  const select = `SELECT ${columns.join(", ")} FROM ${from}`;
  // A server's first queries also load and compile its code.
  await fitSql(query, {
    dialect,
    from: dialect === "trino" ? "tpch.tiny.lineitem" : from,
    target: "quantity",
    features: ["tax"],
  });
  const [table, reading] = await timed(async () => {
    const rows = await engine.query(select);
    return Object.fromEntries(columns.map((column, at) => [column, rows.map((row) => row[at])]));
  });
  for (const [name, target] of Object.entries(targets)) {
    const options = { target, features: columns.filter((column) => column !== target) };
    values = 0;
    const [model, inside] = await timed(() => fitSql(query, { dialect, from, ...options }));
    const [local, fitting] = await timed(async () => fit(table, options));
    if (!(difference(model, local) < 1e-6)) throw new Error(`The two fits of ${target} in ${dialect} differ.`);
    const times = [inside, reading + fitting].map((seconds) => `${seconds.toFixed(1)} s`);
    const billion = `${((inside * 1e9) / model.rows / 60).toFixed(0)} min`;
    console.log(`| ${[dialect, name, model.passes, values, ...times, billion].join(" | ")} |`);
  }
}

const engines = { duckdb: openDuckDb, postgres: openPostgres, trino: openTrino };
const chosen = process.argv.slice(2);
console.log(
  "| Engine | Fit | Scans | Values returned | Inside | Read out and fit | A billion rows inside (estimate) |",
);
console.log("|---|---|--:|--:|--:|--:|--:|");
for (const [name, open] of Object.entries(engines)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const engine = await open();
  await measure(engine);
  await engine.close();
}
