import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { command, run, scratchFolder } from "../support/command.ts";
import { expectSameModel } from "../support/sql/compare.ts";
import { openDuckDb } from "../support/sql/engines.ts";
import { homes } from "../support/sql/rows.ts";

const scratch = scratchFolder();
const path = scratch("homes.duckdb");
const rows = homes(200);
const engine = await openDuckDb(path);
await engine.load("homes", rows);
await engine.close();

test.each([
  ["--from", "homes"],
  ["--from-query", "SELECT * FROM homes"],
])("a DuckDB file is fitted with %s, and each scan is shown", (...source) => {
  const { stdout, stderr } = run(["fit", path, ...source, "--target", "price", "--features", "area,town", "--json"]);
  expect(stderr).toMatch(/^Scan 1\nScan 2\n/);
  expectSameModel(JSON.parse(stdout), fit(rows, { target: "price", features: ["area", "town"] }));
});

test("a DuckDB file that does not exist is not made", () => {
  const { status, stderr } = run(["fit", scratch("none.duckdb"), "--from", "homes"]);
  expect([status, existsSync(scratch("none.duckdb"))]).toEqual([1, false]);
  expect(stderr).toMatch(/Could not connect to DuckDB/);
});

// Each of these is refused before any connection is tried.
test.each([
  [["fit", "postgres://ann:hunter2@127.0.0.1/sales"], /--from\b.*--from-query/],
  [["fit", "postgres://ann:hunter2/x@127.0.0.1/sales", "--from", "homes"], /not a valid URL/],
  [["fit", "mysql://ann:hunter2@127.0.0.1/sales", "--from", "homes"], /no driver for mysql/],
  [["fit", "trino://ann:hunter2@127.0.0.1", "--from", "homes", "--report", "a.html"], /A plot needs the rows/],
  [["compare", "postgres://ann:hunter2@127.0.0.1/sales"], /takes a file and not a database/],
  [["predict", "model.json", "postgres://ann:hunter2@127.0.0.1/sales"], /toSql/],
])("%j is bad usage, and its password is not shown", (args, message) => {
  const { status, stderr } = run(args);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("hunter2");
});

test.each([
  ["@duckdb/node-api", path],
  ["pg", "postgres://127.0.0.1/sales"],
  ["trino-client", "trino://127.0.0.1"],
])("without %s, the line that installs it is shown", (name, location) => {
  scratch(
    "hide.mjs",
    `export const resolve = (name, context, next) => next(name === "${name}" ? "absent-driver" : name, context);`,
  );
  const hiding = scratch(
    "register.mjs",
    'import { register } from "node:module"; register("./hide.mjs", import.meta.url);',
  );
  const args = ["--import", hiding, command, "fit", location, "--from", "homes"];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringContaining(`npm install ${name}\n`)]);
});
