import { describe, expect, test } from "vitest";
import { checkModel, createLearner, fit, predict, predictProbabilities, score, summary } from "../../src/index.ts";
import { denseStream, draws, formulas, matrixOf, meanLoss, sales, sparseStream } from "./streams.ts";

const lossNames = Object.keys(formulas);

function expectSame(model, exact) {
  expect(model.features).toEqual(exact.features);
  const wanted = [exact.intercept, exact.objective, ...exact.coefficients];
  [model.intercept, model.objective, ...model.coefficients].forEach((value, at) => {
    expect(Math.abs(value - wanted[at])).toBeLessThanOrEqual(1e-6 * Math.abs(wanted[at]));
  });
}

describe("least squares", () => {
  const { x, y } = denseStream("squared", 1000);

  test("a line through three points is found, whatever the form of the rows", () => {
    const model = createLearner()
      .learn(1, 3)
      .learn([2], 5)
      .learn({ data: [3], rows: 1, columns: 1 }, [7])
      .model();
    expect(model).toMatchObject({ features: ["x"], rows: 3, status: "converged" });
    expect(predict(checkModel(model), [10])[0]).toBeCloseTo(21, 12);
    expect(summary(model).terms[1].estimate).toBeCloseTo(2, 12);
  });

  test.each([
    {},
    { l2: 0.3 },
    { l1: 0.3 },
    { l1: 5, l2: 2, reduction: "sum" },
    { l1: 0.1, l2: 0.1, standardize: false },
    { intercept: false },
  ])("it is the minimum that fit finds, on timestamps and prices, with %o", (options) => {
    const extras = { weights: y.map((_, row) => row % 4), offset: y.map((_, row) => row % 3) };
    const model = createLearner(options).learn(x, y, extras).model();
    expectSame(model, fit(x, y, { ...options, ...extras }));
    if (options.intercept !== false) expect(model.status).toBe("converged");
  });

  test.each([0.001, 0.05, 0.3])("forgetting %d is a fit with weights that fall by that share", (forget) => {
    const weights = y.map((_, row) => (1 - forget) ** (y.length - 1 - row));
    expectSame(createLearner({ forget }).learn(x, y).model(), fit(x, y, { weights }));
  });

  test.each([{}, { l1: 500 }, { intercept: false, features: ["town", "area"] }])(
    "dates and levels that appear as it goes give fit's terms, with %o",
    (options) => {
      const rows = sales(600);
      rows[0].area = rows[77].town = null;
      const learner = createLearner(options);
      for (const row of rows) learner.learn(row);
      expectSame(learner.model(), fit(rows, options));
      expect(learner.model()).toMatchObject({ rows: 598, droppedRows: 2 });
      expect(score(checkModel(learner.model()), rows).rSquared).toBeCloseTo(
        score(fit(rows, options), rows).rSquared,
        8,
      );
    },
  );

  test("a column that appears late is not taken to have been 0", () => {
    const learner = createLearner({ target: "y" });
    for (let row = 0; row < 400; row++) {
      const [a, time] = [row % 7, 1.7e12 + ((row * 37) % 11)];
      learner.learn({ a, y: 2 * a + (row < 150 ? 40 : 3 * (time - 1.7e12)), ...(row >= 150 && { time }) });
    }
    const model = learner.model();
    expect(model).toMatchObject({ features: ["a", "time"], rows: 400, status: "stopped" });
    expect(predict(model, [{ a: 1, time: 1.7e12 + 4 }])[0]).toBeCloseTo(14, 2);
  });

  test("too few rows, or a column that repeats another, give a model that is marked as stopped", () => {
    const first = createLearner().learn([5, 9], 3).model();
    expect(first).toMatchObject({ intercept: 3, coefficients: [0, 0], status: "stopped" });
    const repeated = createLearner()
      .learn(
        x.map((row) => [...row, 3 * row[1]]),
        y,
      )
      .model();
    expect(repeated.coefficients[4]).toBe(0);
    expect(repeated.coefficients[1] / fit(x, y).coefficients[1]).toBeCloseTo(1, 6);
    expect(repeated.notes.join()).toContain('"x5"');
  });
});

describe.each(lossNames)("the %s loss", (loss) => {
  test.each([{ l2: 1e-5 }, { l1: 0.02, l2: 0.02 }])(
    "one pass over few columns predicts within a hundredth of fit, with %o",
    (penalty) => {
      const [{ x, y }, later] = [1, 2].map((seed) => denseStream(loss, 3000, 4, seed));
      const weights = y.map((_, row) => 1 + (row % 3));
      const model = checkModel(
        createLearner({ loss, ...penalty })
          .learn(x, y, { weights })
          .model(),
      );
      expect(meanLoss(model, later) / meanLoss(fit(x, y, { loss, weights, ...penalty }), later)).toBeCloseTo(1, 1.7);
      expect(model.status).toBe(loss === "squared" ? "converged" : "stopped");
    },
  );

  test("on wide sparse rows in any units, it gains most of what a tuned ridge gains over a constant", () => {
    const [{ x, y }, later] = [1, 2].map((seed) => sparseStream(loss, 6000, 0.6, seed));
    const ones = (rows) => rows.map(({ indices }) => ({ indices, data: indices.map(() => 1) }));
    const ridge = (l2) =>
      meanLoss(fit(matrixOf(ones(x)), y, { loss, l2, standardize: false, tolerance: 0.01 }), {
        ...later,
        x: ones(later.x),
      });
    const [constant, tuned] = [ridge(100), Math.min(ridge(3e-4), ridge(1e-3))];
    const model = checkModel(createLearner({ loss }).learn(matrixOf(x), y).model());
    expect((constant - meanLoss(model, later)) / (constant - tuned)).toBeGreaterThan(0.75);
    expect(model).toMatchObject({ method: "stochastic", status: "stopped" });
  });

  test.each([4, 260])("with forgetting, it follows a slope that changes midway among %d columns", (columns) => {
    const { normal, target } = draws(3);
    const learner = createLearner({ loss, forget: 0.001 });
    const slopeAfter = (sign) => {
      for (let row = 0; row < 5000; row++) {
        const cells = Array.from({ length: columns }, (_, column) => (column < 4 ? 500 + 10 * normal() : 0));
        learner.learn(cells, target(loss, (sign * (cells[0] - 500)) / 10));
      }
      return learner.model().coefficients[0];
    };
    const before = slopeAfter(1);
    expect(before).toBeGreaterThan(0.03);
    expect(Math.abs(slopeAfter(-1) / before + 1)).toBeLessThan(0.3);
  });

  test.each([3, 260])("wild rows among %d columns leave every number finite", (columns) => {
    const { random, target } = draws(4);
    const learner = createLearner({ loss, forget: 0.2 });
    for (let row = 0; row < 1200; row++) {
      const cells = Array.from({ length: columns }, (_, column) =>
        column < 3 ? (random() - 0.5) * 10 ** (80 * random() ** 9 - 30) : 0,
      );
      learner.learn(cells, target(loss, 8 * (random() - 0.5)), { weights: 10 ** (20 * random() - 10) });
    }
    expect(JSON.stringify([learner, checkModel(learner.model())])).not.toContain("null");
  });
});

describe("wide rows", () => {
  test("pure noise is not overfitted", () => {
    const [{ x, y }, later] = [1, 2].map((seed) => sparseStream("logistic", 6000, 0, seed));
    expect(meanLoss(createLearner({ loss: "logistic" }).learn(matrixOf(x), y).model(), later)).toBeLessThan(
      1.01 * Math.LN2,
    );
  });

  test("l1 gives exact zeros and l2 shrinks, each to near fit's objective", () => {
    const stream = sparseStream("squared", 8000);
    const x = matrixOf(stream.x);
    const spreads = Array.from({ length: x.columns }, (_, column) => {
      const share = x.indices.filter((index) => index === column).length / x.rows;
      return Math.sqrt(share * (1 - share)) * 10 ** ((column % 7) - 3);
    });
    for (const [l1, l2] of [
      [0.05, 0],
      [0, 1],
    ]) {
      const model = createLearner({ l1, l2 }).learn(x, stream.y).model();
      const sizes = model.coefficients.map((value, column) => Math.abs(value * spreads[column]));
      const objective = sizes.reduce((sum, size) => sum + l1 * size + l2 * size ** 2, meanLoss(model, stream));
      expect(objective / fit(x, stream.y, { l1, l2 }).objective).toBeLessThan(1.1);
      expect(sizes.filter((size) => size === 0).length > 1000).toBe(l1 > 0);
    }
  });

  test("a category that outgrows the second-order rule keeps what was learned", () => {
    const rows = sales(12_000, 400);
    const learner = createLearner();
    expect(learner.learn(rows.slice(0, 1000)).model().method).toBe("newton");
    const model = checkModel(learner.learn(rows.slice(1000)).model());
    expect(model.method).toBe("stochastic");
    expect(score(model, rows).rmse / score(fit(rows), rows).rmse).toBeLessThan(1.25);
  });
});

describe("classes", () => {
  test.each([
    ["logistic", 2],
    ["logistic", 100],
    ["hinge", 2],
    ["squared-hinge", 100],
  ])("the %s loss takes a class that appears late, among %d columns", (loss, columns) => {
    const { random, normal } = draws(5);
    const y = Array.from(
      { length: 4000 },
      (_, row) => ["pear", "fig", "apple"][Math.floor(random() * (row < 1000 ? 2 : 3))],
    );
    const x = y.map((label) =>
      Array.from({ length: columns }, (_, column) => 50 + normal() + (label === ["pear", "apple"][column] ? 3 : 0)),
    );
    const model = checkModel(createLearner({ loss }).learn(x, y).model());
    expect(model.classes).toEqual(["apple", "fig", "pear"]);
    expect(score(model, x, y).accuracy).toBeGreaterThan(
      score(fit(x, y, { loss, l2: 1e-3, tolerance: 0.01 }), x, y).accuracy - 0.025,
    );
  });

  test("there is a model from the first row on, where the other class can be known", () => {
    for (const [label, classes] of [[true], [0], [-1], ["no", ["yes", "no"]]]) {
      expect(predict(createLearner({ loss: "logistic", classes }).learn(4, label).model(), [4])).toEqual([label]);
    }
    expect(() => createLearner().learn(4, "no").model()).toThrow(/class "no".*`classes`/);
  });

  test("separable classes give finite, confident odds", () => {
    const x = Array.from({ length: 2000 }, (_, row) => (row * 37) % 100);
    const model = createLearner()
      .learn(
        x,
        x.map((value) => value >= 50),
      )
      .model();
    expect(predictProbabilities(model, [40, 60]).map(([, yes]) => Math.round(100 * yes))).toEqual([0, 100]);
  });
});
