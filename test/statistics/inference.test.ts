import { describe, expect, test } from "vitest";
import { fit, predict, predictInterval, summary } from "../../src/index.ts";
import inference from "../fixtures/inference.json" with { type: "json" };
import { expectClose } from "../support/agreement.ts";
import { normals } from "../support/data.ts";

const { data, newRows, cases } = inference;
const plain = cases.plain.options;
const flatten = (intervals) => intervals.flatMap(({ prediction, lower, upper }) => [prediction, lower, upper]);

/** Expects a value to survive JSON, which it does not if it holds NaN, an infinity or `undefined`. */
function expectPlain(value) {
  expect(JSON.parse(JSON.stringify(value))).toStrictEqual(value);
}

describe.each(Object.entries(cases))("the %s fit", (_, { options, terms, measures, ...intervals }) => {
  const tolerance = options.loss ? 1e-5 : 1e-9;

  test("has the coefficients and measures that R or statsmodels gives", () => {
    const result = summary(fit(data, options), { level: 0.9 });
    for (const [field, expected] of Object.entries(terms)) {
      expectClose(
        result.terms.map((term) => term[field]),
        expected,
        field === "pValue" ? 10 * tolerance : tolerance,
      );
    }
    for (const [field, expected] of Object.entries(measures)) expectClose(result[field], expected, tolerance);
    expectPlain(result);
  });

  test.each(Object.entries(intervals))("has their %s intervals, after saving too", (interval, expected) => {
    const model = fit(data, options);
    const result = predictInterval(model, newRows, { interval, level: 0.9 });
    expectClose(flatten(result), expected, tolerance);
    expect(predictInterval(JSON.parse(JSON.stringify(model)), newRows, { interval, level: 0.9 })).toEqual(result);
  });
});

describe("summary", () => {
  test("gives each feature's variance inflation, and none for the intercept", () => {
    const [intercept, ...terms] = summary(fit(data, plain)).terms;
    expect(intercept).not.toHaveProperty("inflation");
    expectClose(
      terms.map((term) => term.inflation),
      terms.map((term) => inference.inflation[term.name]),
      1e-9,
    );
  });

  test("gives r with its sign for one feature, and no r for several", () => {
    expectClose(summary(fit([1, 2, 3], [3, 1, 2])).r, -0.5, 1e-12);
    expect(summary(fit(data, plain))).not.toHaveProperty("r");
  });

  test.each([
    ["a perfect line", [1, 2, 3, 4], [3, 5, 7, 9], {}],
    ["a line that is perfect but for rounding", [0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1], {}],
    ["the same far from 0", [0.1, 0.2, 0.3, 0.7], [1e6 + 0.3, 1e6 + 0.6, 1e6 + 0.9, 1e6 + 2.1], {}],
    [
      "a perfect line by descent",
      [
        [1, 2],
        [2, 1],
        [3, 5],
        [4, 3],
        [5, 9],
      ],
      [2, 4, 6, 8, 10],
      { method: "batch" },
    ],
    ["a perfect line by stochastic descent", [1, 2, 3, 4], [2, 4, 6, 8], { method: "stochastic" }],
    ["a perfect gamma fit", [1, 2, 3, 4], [2, 4, 8, 16], { loss: "gamma" }],
    ["a constant target", [1, 2, 3, 4], [5, 5, 5, 5], {}],
    ["as many rows as unknowns", [1, 2], [3, 8], {}],
    ["a penalty", data.size, data.price, { l2: 0.1 }],
    ["a stopped run", data.size, data.price, { method: "batch", rate: 0.001, epochs: 3 }],
  ])("tests nothing for %s, and says why", (_, x, y, options) => {
    const result = summary(fit(x, y, options));
    expectPlain(result);
    expect(result.terms.filter((term) => "pValue" in term || "statistic" in term || "lower" in term)).toEqual([]);
    expect(Object.keys(result).filter((field) => ["fStatistic", "fPValue", "aic"].includes(field))).toEqual([]);
    expect(result.notes.join(" ")).toMatch(/perfect|no standard errors/);
  });

  test("still tests a fit whose noise is small but real", () => {
    const y = data.size.map((size, row) => 2 * size + 1e-9 * (-1) ** row);
    expect(summary(fit(data.size, y)).terms[1].pValue).toBeLessThan(1e-80);
  });

  test("gives a left-out term no error, and the others what they have without it", () => {
    const table = { ...data, twice: data.size.map((size) => 2 * size) };
    const { terms, ...measures } = summary(fit(table, { ...plain, features: [...plain.features, "twice"] }));
    expect(terms.pop()).toStrictEqual({ name: "twice", estimate: 0 });
    expectClose(
      terms.map((term) => term.pValue),
      cases.plain.terms.pValue,
      1e-8,
    );
    expectClose(measures.adjustedRSquared, cases.plain.measures.adjustedRSquared, 1e-9);
  });

  test("names each term's class above two classes", () => {
    const model = fit(data, { target: "town", features: ["size"] });
    const result = summary(model);
    expect(result.terms.map((term) => [term.class, term.name, term.estimate])).toEqual(
      ["a", "b", "c"].flatMap((label, run) => [
        [label, "(intercept)", model.intercept[run]],
        [label, "size", model.coefficients[run][0]],
      ]),
    );
  });

  test("refuses what is not a model", () => {
    expect(() => summary({ intercept: 1 })).toThrow(expect.objectContaining({ code: "bad-model" }));
  });
});

describe("predictInterval", () => {
  test("defaults to a 95% prediction interval around what predict gives", () => {
    const model = fit(data, plain);
    const intervals = predictInterval(model, newRows);
    expect(intervals).toEqual(predictInterval(model, newRows, { interval: "prediction", level: 0.95 }));
    expect(intervals.map((interval) => interval.prediction)).toEqual(predict(model, newRows));
  });

  test("gives the same for rows, a flat matrix and sparse rows", () => {
    const model = fit(
      data.size.map((size, row) => [size, data.age[row]]),
      data.price,
      { weights: data.weight },
    );
    const flat = { data: Float64Array.of(3, 5, 15, 2), rows: 2, columns: 2 };
    for (const x of [
      [
        [3, 5],
        [15, 2],
      ],
      flat,
      { ...flat, indices: [0, 1, 0, 1], indptr: [0, 2, 4] },
    ]) {
      expectClose(flatten(predictInterval(model, x, { level: 0.9 })), cases.weighted.prediction, 1e-9);
    }
  });

  test("narrows to the confidence interval as a new row's weight grows", () => {
    const intervals = predictInterval(fit(data, cases.weighted.options), newRows, {
      level: 0.9,
      weights: [1e20, 1e20],
    });
    expectClose(flatten(intervals), cases.weighted.confidence, 1e-9);
  });

  test("gives null for a row with a missing input, and nothing for no rows", () => {
    const model = fit(data, plain);
    const [missing, whole] = predictInterval(model, { ...newRows, size: [null, 15] }, { level: 0.9 });
    expect(missing).toBeNull();
    expectClose(flatten([whole]), cases.plain.prediction.slice(3), 1e-9);
    expect(predictInterval(model, [])).toEqual([]);
  });

  test.each([
    [{ ...plain, l2: 0.1 }, {}, /penalty/],
    [{ target: "town", features: ["size"] }, {}, /two classes/],
    [cases.poisson.options, { interval: "prediction" }, /"confidence"/],
    [plain, { interval: "tolerance" }, /tolerance/],
    [plain, { level: 95 }, /0\.95/],
  ])("refuses %j with %j", (options, asked, reason) => {
    const model = fit(data, options);
    expect(() => predictInterval(model, newRows, asked)).toThrow(reason);
  });
});

test("robust errors give the only row of a level the common variance", () => {
  const model = fit({ group: ["a", "a", "a", "a", "b"], y: [1, 2, 4, 9, 20] }, { errors: "robust" });
  // The residuals of "a" have squares that add up to 38, on three degrees of freedom, and each has leverage 1/4.
  const varianceOfMean = 38 / (3 / 4) ** 2 / 16;
  const [intercept, level] = summary(model).terms;
  expect(intercept.standardError).toBeCloseTo(Math.sqrt(varianceOfMean), 10);
  expect(level.standardError).toBeCloseTo(Math.sqrt(varianceOfMean + 38 / 3), 10);
  expect(model.notes.join()).toContain("common variance for 1 row");
});

test("robust errors of a category of many levels are those of its columns of 0 and 1", () => {
  const normal = normals(3);
  const group = Array.from({ length: 3000 }, (_, row) => row % 40);
  const x = group.map(normal);
  const y = group.map((level, row) => level / 10 + x[row] + normal() * (1 + Math.abs(x[row])));
  const columns = x.map((value, row) => [
    value,
    ...Array.from({ length: 39 }, (_, level) => +(group[row] === level + 1)),
  ]);
  const errorsOf = (model) => summary(model).terms.map(({ standardError }) => standardError);
  for (const options of [{ errors: "robust" }, { errors: "robust", loss: "poisson" }]) {
    const target = options.loss ? y.map(Math.abs) : y;
    const dense = errorsOf(fit(columns, target, options));
    const coded = errorsOf(fit({ x, group, target }, { ...options, categorical: ["group"] }));
    expect(coded).toEqual(dense.map((error) => expect.closeTo(error, 9)));
  }
});
