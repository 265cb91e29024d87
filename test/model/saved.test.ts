import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkModel, FallLineError, fit, predict, summary } from "../../src/index.ts";

const names = ["table", "polynomial", "counts", "classes"];
const load = (name) => JSON.parse(readFileSync(new URL(`../fixtures/models/${name}.json`, import.meta.url), "utf8"));

// These files stand for models that users have saved. Never write them again.
test.each(names)("a model of format 1 still gives its predictions: %s", (name) => {
  const { model, data, predictions } = load(name);
  expect(predict(checkModel(model), data)).toEqual(predictions);
});

test("the saved form means what the docs say", () => {
  const { model, predictions } = load("table");
  const york = {
    "town=York": 1,
    size: 1250,
    sold: Date.UTC(2024, 3, 1) / 86_400_000,
    garden: 1,
    "size:town=York": 1250,
  };
  const sum = model.features.reduce(
    (total, name, at) => total + (york[name] ?? 0) * model.coefficients[at],
    model.intercept,
  );
  expect(predictions[0]).toBeCloseTo(sum, 8);
});

const table = {
  x: Array.from({ length: 40 }, (_, row) => Math.sin(row)),
  group: Array.from({ length: 40 }, (_, row) => "abc"[row % 3]),
  y: Array.from({ length: 40 }, (_, row) => 1 + ((row * 7) % 4)),
};

test.each([
  {},
  { intercept: false, errors: "robust", degree: 2 },
  { method: "batch", rate: 0.1, epochs: 3, trace: true },
  { l1: "auto" },
  { loss: "huber", holdout: 0.25 },
  { loss: "gamma", features: ["x:group"] },
  { loss: "logistic" },
  { loss: "hinge", l2: 0.1, holdout: 0.25 },
])("a model fitted with %j passes its check and predicts the same bits after reloading", (options) => {
  const model = fit(table, options);
  expect(predict(checkModel(JSON.parse(JSON.stringify(model))), table)).toEqual(predict(model, table));
});

test("fields that this version does not know are kept", () => {
  expect(checkModel({ ...load("counts").model, author: "me" }).author).toBe("me");
});

test.each([
  [null, /Expected a model/],
  ['{"format":1}', /parsed JSON/],
  [{ format: 2 }, /format 2.*Update/],
  [{ ...load("table").model, coefficients: [1] }, /`coefficients`/],
  [{ ...load("table").model, terms: [[{ input: 9 }]] }, /`terms`/],
  [{ ...load("table").model, notes: [1] }, /`notes.0`/],
  [{ ...load("classes").model, intercept: 1 }, /`intercept`/],
])("a value that is no model is refused: case %#", (value, message) => {
  expect(() => checkModel(value)).toThrow(
    expect.objectContaining({ code: "bad-model", message: expect.stringMatching(message) }),
  );
});

test("damage anywhere in a model gives a result or a FallLineError", () => {
  const paths = (value) =>
    value && typeof value === "object"
      ? Object.keys(value)
          .slice(0, Array.isArray(value) ? 2 : undefined)
          .flatMap((key) => [[key], ...paths(value[key]).map((rest) => [key, ...rest])])
      : [];
  const junk = fc.constantFrom(
    undefined,
    null,
    -1,
    0,
    0.5,
    1e9,
    "",
    "length",
    true,
    [],
    [null],
    [[]],
    {},
    { length: 1e9 },
  );
  fc.assert(
    fc.property(fc.constantFrom(...names), fc.nat(), junk, (name, choice, value) => {
      const { model, data } = load(name);
      const all = paths(model);
      const path = all[choice % all.length];
      path.slice(0, -1).reduce((part, key) => part[key], model)[path.at(-1)] = value;
      for (const use of [() => predict(model, data), () => summary(checkModel(model))]) {
        try {
          use();
        } catch (error) {
          expect(error, path.join(".")).toBeInstanceOf(FallLineError);
        }
      }
    }),
    { seed: 6, numRuns: 3000 },
  );
});
