import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { fit, predictInterval } from "../../src/index.ts";
import { expectClose } from "../support/agreement.ts";

const bounds = (intervals) => intervals.flatMap(({ lower, upper }) => [lower, upper]);

test("categories of many levels give the intervals that their columns of 0 and 1 give", () => {
  const random = seededRandom(4);
  const rows = Array.from({ length: 900 }, (_, row) => ({
    year: 2000 + 20 * random(),
    town: `t${row % 40}`,
    kind: `k${Math.floor(5 * random())}`,
    y: random(),
  }));
  const flags = (count, letter, level) =>
    Array.from({ length: count - 1 }, (_, at) => Number(level === letter + (at + 1)));
  const x = rows.map(({ year, town, kind }) => [year, ...flags(40, "t", town), ...flags(5, "k", kind)]);
  const y = rows.map((row) => row.y);
  const options = { interval: "confidence" };
  const expected = bounds(predictInterval(fit(x, y), x, options));
  expectClose(bounds(predictInterval(fit(rows), rows, options)), expected, 1e-9);
});

test("a prediction interval takes each row's weight from the column that weighted the fit", () => {
  const table = { x: [1, 2, 3, 4, 5], w: [900, 1000, 1100, 800, 1200], y: [1.2, 1.9, 3.3, 3.8, 5.1] };
  const model = fit(table, { weights: "w" });
  const weighted = predictInterval(model, { x: [6] }, { weights: [1000] });
  expect(predictInterval(model, [{ x: 6, w: 1000 }])).toEqual(weighted);
  expect(predictInterval(model, { x: [6], w: [1000] })).toEqual(weighted);
  expect(predictInterval(model, { x: [6], w: [1], n: [1000] }, { weights: "n" })).toEqual(weighted);
  expect(predictInterval(model, { x: [6] })).toEqual(predictInterval(model, { x: [6] }, { weights: [1] }));
  expect(() => predictInterval(model, { x: [6], w: [-1] })).toThrow(/Row 1/);
});
