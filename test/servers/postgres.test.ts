import { afterAll, describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { fitSql } from "../../src/sql/index.ts";
import { run, runJson } from "../support/command.ts";
import { expectSameModel, fitIn } from "../support/sql/compare.ts";
import { engineSuite } from "../support/sql/engine-suite.ts";
import { openPostgres, postgresUrl } from "../support/sql/engines.ts";
import { expectInterrupted } from "../support/sql/interrupt.ts";
import { referenceSuite } from "../support/sql/reference-suite.ts";
import { homes } from "../support/sql/rows.ts";

const engine = await openPostgres();
const { query } = engine;
afterAll(engine.close);

describe("as on every engine", () => engineSuite(engine));
describe("reference cases", () => referenceSuite(engine));

test("domains and enums are read as what they hold, and other types are left out", async () => {
  await query("DROP TABLE IF EXISTS typed; DROP TYPE IF EXISTS mood, amount");
  await query("CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN amount AS numeric");
  await query(`CREATE TABLE typed AS SELECT (n / 4.0)::amount AS x, (CASE WHEN n % 2 = 0 THEN 'sad' ELSE 'glad' END)::mood AS m,
    ARRAY[n] AS list, n + 3 * (n % 2) AS y FROM generate_series(1, 20) AS n`);
  for (const source of [{ from: "public.typed" }, { fromQuery: "SELECT * FROM typed;" }]) {
    const model = await fitSql(query, { dialect: "postgres", ...source });
    expect(model.features).toEqual(["x", "m=sad"]);
    expect(model.coefficients).toEqual([expect.closeTo(4, 9), expect.closeTo(-3, 9)]);
    expect(model.notes[0]).toMatch(/"list" was left out, as it has the type "integer\[\]"/);
  }
});

test("separable classes are reported as such, and not as an underflow", async () => {
  await engine.load(
    "apart",
    [1, 2, 3, 4, 900].map((x) => ({ x, y: x > 2 })),
  );
  await expect(fitIn(engine, "apart", {})).rejects.toMatchObject({ code: "separable" });
});

test("a connection that is lost between scans is an error that names the scan", async () => {
  const other = await openPostgres();
  const [[id]] = await other.query("SELECT pg_backend_pid()");
  let count = 0;
  async function failing(sql) {
    if (++count === 3) await query(`SELECT pg_terminate_backend(${id}, 5000)`);
    return other.query(sql);
  }
  const options = { dialect: "postgres", from: "homes", target: "price", features: ["area"] };
  await expect(fitSql(failing, options)).rejects.toThrow(/^Scan 2 failed in PostgreSQL: .*connection/i);
});

describe("the command", () => {
  test("fits a table, and shows no password", () => {
    const model = runJson(["fit", postgresUrl, "--from", "homes", "--target", "price", "--features", "area,town"]);
    expectSameModel(model, fit(homes(400), { target: "price", features: ["area", "town"] }));
    expect(JSON.stringify(model)).not.toContain("secret");
  });

  test.each([
    [
      "a wrong password",
      postgresUrl.replace("secret", "secret2"),
      "homes",
      /Could not connect.*password authentication failed/,
    ],
    ["a missing table", postgresUrl, "nowhere", /"nowhere" does not exist/],
  ])("explains %s, and shows no password", (_, url, table, reason) => {
    const { status, stderr } = run(["fit", url, "--from", table]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(reason)]);
    expect(stderr).not.toContain("secret");
  });

  test("cannot be made to write", async () => {
    await query("CREATE SEQUENCE IF NOT EXISTS counter");
    const { stderr } = run(["fit", postgresUrl, "--from-query", "SELECT nextval('counter') AS x, price FROM homes"]);
    expect(stderr).toMatch(/read-only transaction/);
  });

  test("stops the scan in the server at Ctrl-C", async () => {
    const slow = "SELECT area, price FROM homes, pg_sleep(200)";
    await expectInterrupted(
      [postgresUrl, "--from-query", slow],
      query,
      "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
    );
  });
});
