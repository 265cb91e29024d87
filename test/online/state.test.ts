import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkModel, createLearner, FallLineError, fit, type Learner, restoreLearner } from "../../src/index.ts";
import { denseStream, formulas, matrixOf, sales, sparseStream } from "./streams.ts";

const reloaded = (learner) => restoreLearner(JSON.parse(JSON.stringify(learner)));

/** Cuts the rows at random places, and at each reads a model, saves and reloads. */
function expectSameBits(options, count, feed) {
  const whole = feed(createLearner(options), 0, count);
  const cuts = fc.uniqueArray(fc.integer({ min: 5, max: count - 1 }), { minLength: 3, maxLength: 6 });
  fc.assert(
    fc.property(cuts, (places) => {
      let learner = reloaded(createLearner(options));
      let start = 0;
      for (const end of [...places.toSorted((one, other) => one - other), count]) {
        feed(learner, start, end).model();
        learner = reloaded(learner);
        start = end;
      }
      expect(JSON.stringify(learner)).toBe(JSON.stringify(whole));
      expect(learner.model()).toEqual(whole.model());
    }),
    { seed: 1, numRuns: 2 },
  );
  const singly = createLearner(options);
  for (let row = 0; row < count; row++) feed(singly, row, row + 1);
  expect(JSON.stringify(singly)).toBe(JSON.stringify(whole));
}

describe.each([{}, { forget: 0.2, l1: 0.01, l2: 0.01 }])(
  "a learner that is saved, reloaded and continued has the same bits, with %o",
  (options) => {
    test.each(Object.keys(formulas))("for the %s loss on dense and sparse rows", (loss) => {
      for (const { x, y } of [denseStream(loss, 500), sparseStream(loss, 500)]) {
        expectSameBits({ ...options, loss }, 500, (learner, start, end) =>
          end === start + 1
            ? learner.learn(x[start], y[start])
            : learner.learn(matrixOf(x.slice(start, end)), y.slice(start, end)),
        );
      }
    });

    test.each([5, 600])("for objects with up to %d levels, late columns and late classes", (towns) => {
      const rows = sales(900, towns).map((row, at) => ({
        ...row,
        ...(at > 300 && at % 3 > 0 && { agent: `no. ${at % 4}`, floor: at % 5 }),
      }));
      const bands = rows.map((row, at) => ({
        ...row,
        price: at > 400 && row.price > 2.5e5 ? "high" : at % 2 ? "low" : "middle",
      }));
      for (const table of [rows, bands])
        expectSameBits(options, 900, (learner, start, end) => learner.learn(table.slice(start, end)));
    });
  },
);

describe("a saved state", () => {
  test("does not grow with the rows, and shares nothing with the learner", () => {
    const { x, y } = denseStream("squared", 20_000);
    const learner = createLearner().learn(x, y);
    const state = learner.toJSON();
    const text = JSON.stringify(state);
    restoreLearner(state).learn(x, y);
    learner.learn(x, y);
    expect(JSON.stringify(state)).toBe(text);
    expect(text.length).toBeLessThan(12_000);
  });

  test("of another version, or a model in its place, is refused by name", () => {
    expect(() => restoreLearner({ ...createLearner().toJSON(), learner: 2 })).toThrow(/version 2.*Update/);
    expect(() => restoreLearner(fit([1, 2, 3], [3, 5, 8]))).toThrow(/found a model/);
    expect(() => restoreLearner("{}")).toThrow(/parsed JSON/);
  });

  test("with any part spoiled is refused, or still gives a sound model", () => {
    const sparse = sparseStream("logistic", 30);
    const learners = [
      createLearner().learn(sales(100)),
      createLearner({ loss: "logistic" }).learn(matrixOf(sparse.x), sparse.y),
    ];
    const paths = (value) =>
      typeof value === "object"
        ? Object.keys(value)
            .slice(0, 12)
            .flatMap((key) => [[key], ...paths(value[key]).map((path) => [key, ...path])])
        : [];
    for (const learner of learners) {
      const text = JSON.stringify(learner);
      for (const path of paths(JSON.parse(text))) {
        for (const spoiled of [undefined, null, []]) {
          const state = JSON.parse(text);
          path.slice(0, -1).reduce((part, key) => part[key], state)[path.at(-1)] = spoiled;
          let restored: Learner | undefined;
          try {
            restored = restoreLearner(state);
          } catch (error) {
            expect(error, path.join(".")).toBeInstanceOf(FallLineError);
          }
          if (restored?.rows) expect(() => checkModel(restored.model()), path.join(".")).not.toThrow();
        }
      }
    }
  });

  test("thousands of learners live side by side", () => {
    const learners = Array.from({ length: 20_000 }, (_, slope) => createLearner().learn([0, 1], [0, slope]));
    expect(learners[12_345].model().coefficients[0]).toBeCloseTo(12_345, 8);
  });
});
