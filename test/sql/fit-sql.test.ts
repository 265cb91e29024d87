// What does not depend on the engine, tried on DuckDB.
import { inspect } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { fitSql, toSql } from "../../src/sql/index.ts";
import { expectClose } from "../support/agreement.ts";
import { expectAgreement, expectSameModel, expectSamePredictions, fitIn } from "../support/sql/compare.ts";
import { openDuckDb } from "../support/sql/engines.ts";
import { homes, uniform, wide } from "../support/sql/rows.ts";

const engine = await openDuckDb();
const { query } = engine;
const rows = homes(400);
await engine.load("homes", rows);
afterAll(engine.close);

const base = { dialect: "duckdb", from: "homes", target: "price", features: ["area", "town"] };
const selecting = (fromQuery, options = {}) => fitSql(query, { dialect: "duckdb", fromQuery, ...options });

test("leaves out the columns in ignore, and notes numbers that look like dates", async () => {
  const values = "SELECT * FROM (VALUES (20240130, 5, 1), (20240131, 3, 2), (20240201, 4, 3)) AS t(day, other, y)";
  const { features, notes } = await selecting(values, { ignore: ["OTHER"] });
  expect(features).toEqual(["day"]);
  expect(notes).toEqual([expect.stringContaining("runs from 20240130 to 20240201, and was fitted as numbers")]);
});

describe("agreement with fit", () => {
  test.each([
    ["Huber's own delta", { loss: "huber", weights: "share" }],
    ["the squared hinge over three classes", { target: "grade", loss: "squared-hinge", l2: 0.01 }],
    ["robust errors for gamma loss", { target: "rent", loss: "gamma", errors: "robust" }],
    ["a textbook descent", { features: ["lift"], rate: 0.1, epochs: 5 }],
    ["the exact method", { method: "exact" }],
    ["no features", { features: [] }],
  ])("holds with %s", (_, options) =>
    expectAgreement(engine, "homes", rows, { target: "price", features: ["area", "town"], ...options }),
  );

  test("holds for many classes and many columns at once", async () => {
    const random = uniform(4);
    const table = wide(900, 30).map(({ position, y, label, ...row }) => ({
      ...row,
      kind: `kind ${Math.floor(5 * random())}`,
    }));
    await engine.load("kinds", table);
    await expectAgreement(engine, "kinds", table, { l2: 0.01 });
  });

  test("holds for a table too wide for its first scan to be one query", async () => {
    const table = wide(400, 260).map(({ position, label, ...row }) => row);
    await engine.load("wider", table);
    await expectAgreement(engine, "wider", table, {});
  });

  test("holds where the first rows say nothing of a column, and no column of names comes back", async () => {
    const table = Array.from({ length: 30_000 }, (_, row) => {
      return {
        id: row,
        name: `n${row}`,
        late: row < 11_000 ? null : "abc"[row % 3],
        empty: null,
        x: Math.sin(row),
        y: row % 7,
      };
    });
    await engine.load("long", table);
    let longest = 0;
    async function watched(sql) {
      const reply = await query(sql);
      longest = Math.max(longest, reply.length);
      return reply;
    }
    expectSameModel(await fitSql(watched, { dialect: "duckdb", from: "long" }), fit(table, {}));
    expect(longest).toBeLessThan(300);
  });

  test("holds for nearly dependent columns, at the cost of one more scan", async () => {
    const table = rows.map(({ area, lift, price }) => ({ area, near: area + lift / 20, price }));
    await engine.load("near", table);
    expect((await expectAgreement(engine, "near", table, {})).model.passes).toBe(3);
  });

  test("holds where the driver gives numbers as text", async () => {
    const asText = async (sql) =>
      (await query(sql)).map((row) => row.map((cell) => (cell === null ? null : String(cell))));
    expectSameModel(await fitSql(asText, base), fit(rows, { target: "price", features: base.features }));
  });

  test("holds under a collation that ignores case", async () => {
    const model = await selecting(
      "SELECT (ARRAY['a', 'A'])[range % 2 + 1] COLLATE NOCASE AS c, range % 2 AS y FROM range(9)",
    );
    expect([model.features, model.intercept]).toEqual([["c=a"], expect.closeTo(1, 12)]);
  });
});

describe("refusals", () => {
  test.each([
    [{ dialect: "mysql" }, /dialect must be one of/],
    [{ from: undefined }, /Give either a table's name/],
    [{ fromQuery: "SELECT 1" }, /Give either a table's name/],
    [{ l2: "auto" }, /l2 cannot be "auto"/],
    [{ holdout: 0.2 }, /holdout does not work/],
    [{ weights: [1, 2] }, /weights must name a column/],
    [{ loss: "hinge", l2: 1 }, /"squared-hinge"/],
    [{ method: "adam" }, /cannot run in a database/],
    [{ target: "prize" }, /Did you mean "price"/],
    [{ target: "town", features: ["area"], loss: "poisson" }, /"town" holds text, and/],
  ])("%j is refused before any scan", async (options, message) => {
    const onProgress = () => expect.unreachable();
    await expect(fitSql(query, { ...base, ...options, onProgress })).rejects.toThrow(message);
  });

  test.each([
    ["range AS x, range AS y FROM range(0)", {}, /has no rows/],
    ["range AS x, range - 1 AS y FROM range(9)", { loss: "poisson" }, /"y": expected 0 or more .* found -1/],
    ["range AS x, range - 2 AS w, 1 AS y FROM range(9)", { weights: "w" }, /a weight of 0 or more, found -2/],
    ["range AS x, 0 AS w, 1 AS y FROM range(9)", { weights: "w" }, /Every weight is 0/],
    ["nullif(range, 3) AS x, range AS y FROM range(9)", { missing: "error" }, /"x": the cell is missing/],
    ["if(range < 2, range, NULL) AS x, range AS y FROM range(9)", {}, /7 of 9 rows would be dropped/],
    ["range || '.5' AS x, range AS y FROM range(9)", {}, /"x" is stored as text, but holds numbers/],
    ["[range] AS x, range AS y FROM range(9)", { features: ["x"] }, /"x" has the type "bigint\[\]"/],
    ["'n' || range AS x, range AS y FROM range(3000)", { features: ["x"] }, /"x" has more than 2048 levels/],
    ["range * 1e80 AS x, range AS y FROM range(9)", {}, /"x": its values are too large/],
    [
      "range AS a, range + sin(range) / 1e7 AS b, cos(range) AS y FROM range(99)",
      {},
      /too nearly dependent for a database/,
    ],
  ])("SELECT %s is refused with the reason", async (select, options, message) => {
    await expect(selecting(`SELECT ${select}`, options)).rejects.toThrow(message);
  });

  test("a table's name is never run as SQL", async () => {
    await expect(fitIn(engine, "SELECT * FROM homes", {})).rejects.toThrow(/A query belongs in `fromQuery`/);
  });

  test("rows that are objects are refused", async () => {
    await expect(fitSql(async () => [{ name: "x" }], base)).rejects.toThrow(/each of them an array/);
  });

  test.each([2, 3])("reply %i, cut short, gives no model", async (cut) => {
    let count = 0;
    const paged = async (sql) => (await query(sql)).slice(0, ++count === cut ? -1 : undefined);
    await expect(fitSql(paged, base)).rejects.toMatchObject({ code: "database" });
  });

  test("a driver's error keeps its reason and loses its password", async () => {
    const failure = Object.assign(new Error("refused: postgres://ann:hun@ter2@db/sales, password='hunter2'"), {
      auth: "hunter2",
    });
    const error = await fitSql(() => Promise.reject(failure), base).catch((thrown) => thrown);
    expect(error.message).toContain("refused: postgres://ann@db/sales");
    expect(inspect(error)).not.toContain("ter2");
  });
});

describe("a signal", () => {
  function abortingAt(scan, options) {
    const controller = new AbortController();
    let scans = 0;
    function onProgress(progress) {
      scans = progress.scan;
      if (scans === scan) setTimeout(() => controller.abort());
    }
    const hanging = (sql) => (scans >= scan ? new Promise(() => {}) : query(sql));
    return fitSql(hanging, { ...base, ...options, onProgress, signal: controller.signal });
  }

  test("ends a fit without waiting for its scan", () =>
    expect(abortingAt(2, {})).rejects.toMatchObject({ code: "aborted" }));

  test("ends a descent where it stood", async () => {
    expect(await abortingAt(5, { target: "sold" })).toMatchObject({ status: "stopped", epochs: 1, passes: 5 });
  });
});

describe("toSql", () => {
  test("scores a model of a matrix from the columns x1, x2 and so on", async () => {
    const model = fit(
      [
        [1, 0],
        [2, 1],
        [3, 0],
        [4, 2],
      ],
      [3, 4, 7, 7],
    );
    expectClose((await query(`SELECT ${toSql(model, "duckdb")} FROM (SELECT 10 AS x1, 3 AS x2)`))[0], [18], 1e-12);
  });

  test("gives NULL for a level that the model has not seen", async () => {
    const model = fit(rows, { target: "price", features: ["town"] });
    expect(await query(`SELECT ${toSql(model, "duckdb")} FROM (SELECT 'Hull' AS town)`)).toEqual([[null]]);
  });

  test("gives labels that are numbers as they were", async () => {
    await expectSamePredictions(
      engine,
      "homes",
      fit(rows, { target: "rooms", features: ["age"], loss: "logistic" }),
      rows,
    );
  });

  test("asks for an offset that was given as a list", async () => {
    const model = fit([1, 2, 3], [3, 5, 7], { offset: [1, 1, 1] });
    expect(() => toSql(model, "duckdb")).toThrow(/give `offset`/);
    expectClose((await query(`SELECT ${toSql(model, "duckdb", { offset: 5 })} FROM (SELECT 1 AS x)`))[0], [7], 1e-12);
  });
});
