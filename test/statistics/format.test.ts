import { expect, test } from "vitest";
import { formatCount, formatEnding, formatEquations, formatNumber, formatPValue } from "../../src/statistics/format.ts";

const line = {
  target: "price",
  features: ["area", "town=Leeds", "unused"],
  loss: "squared",
  hasIntercept: true,
  intercept: -10,
  coefficients: [0.2, -7.12345678, 0],
};

test.each([
  [0, "0"],
  [-0, "0"],
  [2.548736915, "2.5487"],
  [-2269954.116, "-2269954"],
  [99999.7, "100000"],
  [0.000123456, "0.00012346"],
  [2e-9, "2e-9"],
  [-1.15740740741e-8, "-1.1574e-8"],
  [1e150, "1e150"],
])("%d is shown as %s", (value, text) => {
  expect(formatNumber(value)).toBe(text);
});

test("a p-value is never shown as 0", () => {
  expect([0, 8.59e-6, 0.244].map(formatPValue)).toEqual(["<1e-250", "8.6e-6", "0.24"]);
});

test("counts are grouped and agree with their noun", () => {
  expect([1, 999, 1234567].map((count) => formatCount(count, "row"))).toEqual(["1 row", "999 rows", "1,234,567 rows"]);
});

test("an equation folds signs in and leaves zeros out", () => {
  expect(formatEquations(line)).toEqual(["price = -10 + 0.2 × area - 7.1235 × [town=Leeds]"]);
  expect(formatEquations({ ...line, hasIntercept: false, coefficients: [-2, 0, 0] })).toEqual(["price = -2 × area"]);
  expect(formatEquations({ ...line, hasIntercept: false, coefficients: [0, 0, 0] })).toEqual(["price = 0"]);
});

test("a long equation counts the terms that it does not show", () => {
  expect(formatEquations(line, 1)).toEqual(["price = -10 + 0.2 × area + … (1 more term)"]);
});

test("the left side names the link and the class", () => {
  const sides = (model) => formatEquations({ ...line, ...model }).map((equation) => equation.split(") =")[0]);
  expect(sides({ loss: "poisson" })).toEqual(["log(mean price"]);
  expect(sides({ loss: "logistic", classes: ["high", "low"] })).toEqual(["log-odds(price = low"]);
  const three = { loss: "logistic", classes: [0, 1, 2], intercept: [1, 2, 3], coefficients: [[1], [2], [3]] };
  expect(sides(three)).toEqual(["score(price = 0", "score(price = 1", "score(price = 2"]);
});

test("the ending of a descent gives the stable limit and the condition number", () => {
  const run = { rows: 23, objective: 834.5, epochs: 300, stableRateLimit: 0.00101832, conditionNumber: 226.4 };
  expect(formatEnding({ ...run, method: "batch", status: "stopped", rate: 0.001 })).toBe(
    "Stopped after 300 epochs of batch at rate 0.001 on 23 rows: objective 834.5, stable rate limit 0.001018, condition number 226 in the data's units.",
  );
  expect(formatEnding({ ...run, method: "exact", status: "converged" })).toBe(
    "Solved exactly on 23 rows: objective 834.5.",
  );
});
