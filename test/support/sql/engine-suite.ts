// What must hold on every engine.
import { beforeAll, describe, expect, test } from "vitest";
import { RowSource } from "../../../src/compute/row-source.ts";
import { fit, predictProbabilities } from "../../../src/index.ts";
import { openSql } from "../../../src/sql/fit-sql.ts";
import { fitSql, toSql } from "../../../src/sql/index.ts";
import { toTable } from "../../../src/table/columns.ts";
import { tableDesign } from "../../../src/table/table-design.ts";
import { expectClose } from "../agreement.ts";
import { expectAgreement, expectSameModel, expectSamePredictions, fitIn } from "./compare.ts";
import { homes, uniform, wide } from "./rows.ts";

function lossTests(engine, rows) {
  test.each([
    ["squared", "price"],
    ["huber", "price"],
    ["logistic", "sold"],
    ["logistic", "grade"],
    ["squared-hinge", "sold"],
    ["squared-hinge", "grade"],
    ["poisson", "visits"],
    ["gamma", "rent"],
  ])("the %s loss of %s has the kernel's sums, at ordinary and at extreme scores", async (loss, target) => {
    const options = { loss, target, features: ["area", "town"], weights: "share", offset: "lift", l2: 1 };
    const { design, source } = await openSql(engine.query, { dialect: engine.dialect, from: "homes", ...options });
    const outputs = target === "grade" ? 3 : 1;
    const kernel = new RowSource(tableDesign(toTable(rows, options), options).rows, loss, outputs, 1);
    const size = design.description.features.length + 1;
    const frame = { shift: new Float64Array(size + 1), scale: new Float64Array(size + 1).fill(1) };
    [frame.shift[1], frame.scale[1]] = [100, 1 / 32];
    for (const reach of [1, loss === "poisson" || loss === "gamma" ? 30 : 900]) {
      const parameters = Float64Array.from({ length: outputs * size }, (_, at) => reach * Math.sin(1 + at * at));
      const request = { kind: "loss", frame, parameters, delta: 150, withCurvature: true };
      request.withSaturated = loss === "poisson" || loss === "gamma";
      const sums = await source.answer(request);
      // Only a source that takes samples has a `rowCount` to give.
      const { rowCount: _, ...wanted } = kernel.answer(request);
      for (const [name, expected] of Object.entries(wanted)) {
        const listed = (value) => (typeof value === "number" ? [value] : [...value]);
        expectClose(
          listed(sums[name]),
          listed(expected),
          1e-10,
          1e-13 * Math.max(1, ...listed(expected).map(Math.abs)),
        );
      }
    }
  });
}

export function engineSuite(engine) {
  const { dialect, query } = engine;
  const rows = homes(400);
  beforeAll(() => engine.load("homes", rows));

  describe("losses", () => lossTests(engine, rows));

  test.each([
    ["the default columns", { target: "price" }],
    [
      "powers and interactions",
      {
        target: "price",
        features: ["area", "town", "area:town", "town:rooms", "garden"],
        categorical: ["rooms"],
        degree: 2,
      },
    ],
    [
      "means in the gaps, weights and robust errors",
      { target: "price", features: ["age", "garden", "town"], missing: "mean", weights: "share", errors: "robust" },
    ],
    ["no intercept, and an offset", { target: "price", features: ["town", "area"], intercept: false, offset: "lift" }],
    ["constant and dependent columns", { target: "price", features: ["area", "fixed", "none", "twice", "country"] }],
    ["balanced classes", { target: "sold", features: ["area", "town"], classWeight: "balanced", errors: "robust" }],
    ["three classes", { target: "grade", features: ["area", "garden"] }],
    [
      "counts with an offset and a lasso",
      { target: "visits", features: ["area", "town"], loss: "poisson", offset: "lift", l1: 0.02 },
    ],
  ])("a fit with %s agrees with fit and predict", async (_, options) => {
    const { model } = await expectAgreement(engine, "homes", rows, options);
    await expectSamePredictions(engine, "homes", model, rows);
  });

  test("probabilities agree with predictProbabilities", async () => {
    for (const target of ["sold", "grade"]) {
      const model = fit(rows, { target, features: ["age", "town"] });
      const columns = model.classes.map((label) => toSql(model, dialect, { probabilityOf: label }));
      const reply = await query(`SELECT ${columns} FROM homes ORDER BY "position"`);
      for (const [row, expected] of predictProbabilities(model, rows).entries()) {
        if (expected) expectClose(reply[row], expected, 1e-12);
        else expect(reply[row]).toEqual(columns.map(() => null));
      }
    }
  });

  test("a query's rows are fitted as a table's are", async () => {
    const fromQuery = "SELECT area * 2 AS doubled, town, garden, price FROM homes WHERE rooms > 1 -- the larger ones";
    const own = rows
      .filter(({ rooms }) => rooms > 1)
      .map(({ area, town, garden, price }) => ({ doubled: area * 2, town, garden, price }));
    expectSameModel(await fitSql(query, { dialect, fromQuery }), fit(own, {}));
  });

  test("millisecond timestamps, dates and large whole numbers lose nothing", async () => {
    const random = uniform(2);
    const moments = Array.from({ length: 300 }, (_, position) => {
      const milliseconds = 1.7e12 + Math.floor(random() * 3.6e6);
      const day = new Date(Date.UTC(2024, 0, 1 + (position % 3)));
      const large = 2e9 + Math.floor(random() * 1e8);
      const y = (milliseconds - 1.7e12) / 1e5 + large / 1e7 + (position % 3) + random();
      return {
        position,
        milliseconds,
        stamp: new Date(milliseconds),
        day,
        large,
        exact: Math.round(random() * 1e4) / 100,
        y,
      };
    });
    await engine.load("moments", moments, { exact: "DECIMAL(20, 2)" });
    for (const options of [
      { features: ["milliseconds", "large", "exact"] },
      { features: ["stamp", "day"], categorical: ["day"] },
    ]) {
      const { model, statements } = await expectAgreement(engine, "moments", moments, options);
      expect(statements).toHaveLength(3);
      await expectSamePredictions(engine, "moments", model, moments);
    }
    const fromQuery = `SELECT CAST("day" AS DATE) AS "day", stamp AT TIME ZONE 'UTC' AS stamp, y FROM moments`;
    // Trino takes the timestamps to be in the session's zone first, which moves only the intercept.
    const { coefficients } = await fitSql(query, { dialect, fromQuery });
    expectClose(coefficients, fit(moments, { features: ["day", "stamp"] }).coefficients, 1e-6);
  });

  test("a table of 100 columns takes no more scans than a narrow one", async () => {
    const table = wide(600, 100);
    await engine.load("wide", table);
    const features = Object.keys(table[0]).filter((name) => name.startsWith("x"));
    const { model, statements } = await expectAgreement(engine, "wide", table, { features, target: "y" });
    expect(statements).toHaveLength(3);
    await expectSamePredictions(engine, "wide", model, table);
    const logistic = await expectAgreement(engine, "wide", table, { features, target: "label" });
    expect(logistic.statements.length).toBeLessThanOrEqual(12);
  });

  test("categories with too many combinations to group by agree with fit", async () => {
    const random = uniform(3);
    const level = (count) => `level ${Math.floor(random() * count)}`;
    const table = wide(6000, 5).map((row) => ({ ...row, many: level(300), some: level(30), few: level(5) }));
    await engine.load("levels", table);
    const options = { features: ["x0", "x1", "x2", "x3", "x4", "many", "some", "few", "x0:few"], target: "y" };
    const { model, statements } = await expectAgreement(engine, "levels", table, options);
    expect(statements.map((sql) => /unnest/i.test(sql))).toEqual([false, false, true]);
    await expectSamePredictions(engine, "levels", model, table);
  });

  test("names and levels stay text, whatever they hold", async () => {
    const levels = [
      "o'brien",
      "back\\",
      "\\'; DROP TABLE homes; --",
      'say "hi"',
      "two\nlines",
      "$1 ? %s",
      "東京 🙂",
      "Case",
      "case",
      " case\t",
      " NA ",
      "",
    ];
    const [name, level] = ['a "b"; --', "select 'c'.\\"];
    const table = rows.map(({ area, price, position }) => ({
      position,
      [name]: area,
      [level]: levels[position % levels.length],
      w: price,
    }));
    await engine.load(`it's "odd"; --`, table);
    const { model, statements } = await expectAgreement(engine, `it's "odd"; --`, table, { features: [name, level] });
    for (const sql of statements) expect(sql).toMatch(/^(SELECT|DESCRIBE) /);
    await expectSamePredictions(engine, `"it's ""odd""; --"`, model, table);
  });

  test("NaN is a missing cell, and infinity is refused", async () => {
    const table = [1, 2, 3, 4, 5, Number.NaN].map((x, row) => ({ x, far: row === 2 ? Infinity : row, y: row ** 2 }));
    await engine.load("odd", table);
    await expectAgreement(engine, "odd", table, { features: ["x"] });
    await expect(fitIn(engine, "odd", { features: ["far"] })).rejects.toThrow(/"far": expected a finite number/);
  });

  test("a row that arrives between scans is an error, even if it would be left out", async () => {
    await engine.load(
      "growing",
      [1, 2, 4, 5].map((x) => ({ x, y: x * x })),
    );
    async function growing(sql) {
      const reply = await query(sql);
      await query("INSERT INTO growing VALUES (NULL, 1)");
      return reply;
    }
    await expect(fitSql(growing, { dialect, from: "growing" })).rejects.toMatchObject({
      code: "database",
      message: expect.stringMatching(/changed during the fit: there were 5 rows at first, and 6 in scan 2/),
    });
  });

  test("a table that does not exist is named in the error", async () => {
    await expect(fitIn(engine, "nowhere", {})).rejects.toThrow(/could not list the columns: .*nowhere/);
  });
}
