import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fit, predict, score, summary } from "../../src/index.ts";

const read = (path) => readFileSync(new URL(`../../../shared/data/${path}`, import.meta.url), "utf8");

/** A file as a list of objects of text, as a general CSV parser would give it. */
function objects(path) {
  const lines = read(path).trim().split(/\r?\n/);
  const cell = lines[0].includes(";") ? /(?:^|;)("[^"]*"|[^;]*)/g : /(?:^|,)("(?:[^"]|"")*"|[^,]*)/g;
  const [names, ...rows] = lines.map((line) => [...line.matchAll(cell)].map(([, text]) => text.replace(/^"|"$/g, "")));
  return rows.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])));
}

const cases = Object.entries(JSON.parse(read("reference.json"))).filter(([, { file }]) => file.endsWith(".csv"));

test.each(cases)("%s agrees with its reference as a list of objects", (_, { file, options, expected }) => {
  const rows = objects(file);
  const model = fit(rows, options);
  expect(model).toMatchObject({ features: expected.features, rows: expected.rows, droppedRows: expected.droppedRows });
  expect(model.objective / expected.objective).toBeCloseTo(1, 8);
  if (expected.rSquared) {
    const estimates = [expected.intercept, ...expected.coefficients];
    summary(model).terms.forEach(({ estimate, standardError }, term) => {
      expect(estimate / estimates[term]).toBeCloseTo(1, 8);
      expect(standardError / expected.standardErrors[term]).toBeCloseTo(1, 6);
    });
  }
  const measures = score(model, rows, { weights: options.weights });
  expect(measures.rows).toBe(expected.rows);
  if (expected.rSquared) expect(measures.rSquared).toBeCloseTo(expected.rSquared, 10);
  if (expected.deviance) {
    expect(((measures.meanDeviance ?? 2 * measures.logLoss) * expected.rows) / expected.deviance).toBeCloseTo(1, 7);
  }
  expect(predict(JSON.parse(JSON.stringify(model)), rows)).toEqual(predict(model, rows));
});

test.each([
  ["auto-mpg", "mpg", ["name"]],
  ["diamonds", "price", []],
  ["hour", "cnt", ["instant"]],
  ["housing", "median_house_value", []],
  ["insurance", "charges", []],
  ["mtcars", "mpg", [""]],
  ["penguins", "body_mass_g", []],
  ["titanic", "Survived", ["PassengerId", "Name", "Ticket", "Cabin"]],
  ["winequality-red", "quality", []],
])("%s predicts %s from every column but %j", (file, target, leftOut) => {
  const rows = objects(`real/${file}.csv`);
  const model = fit(rows, { target });
  const expected = Object.keys(rows[0]).filter((name) => name !== target && !leftOut.includes(name));
  expect(model.inputs.map(({ name }) => name)).toEqual(expected);
  for (const name of leftOut) expect(model.notes.join()).toContain(`"${name}" was left out`);
  expect(score(model, rows).rSquared).toBeCloseTo(summary(model).rSquared, 9);
});

test("a table of nothing but free text is refused with the reason", () => {
  expect(() => fit(objects("real/sms_spam.csv"), { target: "type" })).toThrow(/"text" was left out/);
});
