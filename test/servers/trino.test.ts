import { execFileSync, spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import type { Model } from "../../src/index.ts";
import { fitSql, toSql } from "../../src/sql/index.ts";
import { expectClose } from "../support/agreement.ts";
import { command, toFlags } from "../support/command.ts";
import { engineSuite } from "../support/sql/engine-suite.ts";
import { openTrino, trinoUrl } from "../support/sql/engines.ts";
import { expectInterrupted } from "../support/sql/interrupt.ts";
import { referenceSuite } from "../support/sql/reference-suite.ts";

const engine = await openTrino();
const { query } = engine;

describe("as on every engine", () => engineSuite(engine));
describe("reference cases", () => referenceSuite(engine));

describe("on the cluster", () => {
  const options = {
    from: "tpch.sf1.lineitem",
    target: "extendedprice",
    features: ["quantity", "discount", "returnflag"],
  };
  let model: Model;

  test("the command fits 6 million rows on both workers, in under 150 MB", async () => {
    const peak = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
    const args = ["--import", peak, command, "fit", trinoUrl, ...toFlags(options), "--json"];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
    expect(status, stderr).toBe(0);
    model = JSON.parse(stdout);
    expect(model).toMatchObject({ rows: 6_001_215, passes: 2 });
    expect(1024 * Number(stderr.trim().split("\n").at(-1))).toBeLessThan(150e6);

    const workers = await query(`
      SELECT node_id, sum(raw_input_rows) FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id)
      WHERE source = 'fall-line' AND query LIKE '%lineitem%' AND node_id LIKE 'worker%' GROUP BY 1 ORDER BY 1`);
    expect(workers.map(([name]) => name)).toEqual(["worker-1", "worker-2"]);
    for (const [, rows] of workers) expect(rows).toBeGreaterThan(1e6);

    // Only at the minimum are the residuals uncorrelated with every term.
    const terms = ["quantity", "discount", "IF(returnflag = 'N', 1, 0)", "IF(returnflag = 'R', 1, 0)"];
    const [leftovers] = await query(`
      SELECT avg(r) / stddev(r), ${terms.map((term) => `corr(r, ${term})`)}
      FROM (SELECT *, extendedprice - ${toSql(model, "trino")} AS r FROM ${options.from})`);
    expectClose(leftovers, [0, 0, 0, 0, 0], 0, 1e-9);
  });

  test("Ctrl-C stops the scan in the cluster too", async () => {
    const running =
      "SELECT count(*) FROM system.runtime.queries WHERE source = 'fall-line' AND state = 'RUNNING' AND query LIKE 'SELECT%'";
    await expectInterrupted([trinoUrl, ...toFlags({ ...options, from: "tpch.sf100.lineitem" })], query, running);
  });

  // This leaves the cluster a worker short, so it comes last.
  test("a worker that stops midway gives the right model or a clear error", async () => {
    const stopWorker = () => execFileSync("scripts/servers.sh", ["stop", "worker-2"]);
    const onProgress = ({ scan }) => scan === 2 && setTimeout(stopWorker, 1000);
    const outcome = await fitSql(query, { dialect: "trino", ...options, onProgress }).catch((error) => error);
    if (outcome instanceof Error) {
      expect(outcome).toMatchObject({ code: "database", message: expect.stringMatching(/^Scan 2 failed in Trino: /) });
    } else expectClose(outcome.coefficients, model.coefficients, 1e-6);
  });
});
