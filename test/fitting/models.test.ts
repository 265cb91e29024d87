import { describe, expect, test } from "vitest";
import { fit, penaltyPath, predict, score } from "../../src/index.ts";
import { failure, flat, makeRows, makeTarget, normals, sparse } from "../support/data.ts";
import { coefficientError, parametersOf, plainObjective } from "../support/plain-objective.ts";

describe("a minimum at infinity", () => {
  const x = [1, 2, 3, 4, 5, 6];

  test.each(["auto", "newton", "lbfgs", "batch", "nesterov", "stochastic", "adam"])(
    "is an error for %s, with the cure",
    (method) => {
      for (const y of [
        [0, 0, 0, 1, 1, 1],
        [0, 0, 1, 1, 2, 2],
      ]) {
        const error = failure(() => fit(x, y, { loss: "logistic", method }));
        expect(error.code).toBe("separable");
        expect(error.message).toContain("l2");
        expect(error.message).toMatch(/^Target "y": the classes/);
      }
    },
  );

  test.each(["logistic", "poisson"])("is found for the %s loss when only one rare level has it", (loss) => {
    for (const count of [60, 100_000]) {
      for (const rare of ["a", "z"]) {
        const { x, scores } = makeRows({ rows: count, columns: 2 });
        const y = makeTarget(loss, scores);
        const table = x.map(([a, b], row) => ({ a, b, town: row < 2 ? rare : "mn"[row % 2], y: row < 2 ? 0 : y[row] }));
        const error = failure(() => fit(table, { loss }));
        expect(error.code).toBe("separable");
        expect(error.message).toContain("town=");
      }
    }
  });

  test("is found when the classes touch at one value", () => {
    expect(failure(() => fit([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], { loss: "logistic" })).code).toBe("separable");
  });

  test("is not reported for classes that barely overlap, or for one far-out row", () => {
    const steep = Array.from({ length: 1000 }, (_, row) => [row]);
    const cases = [
      [steep, steep.map(([row]) => Number(row === 499 || row > 500))],
      [
        [[1], [2], [3], [4], [5], [1e7]],
        [0, 1, 0, 1, 1, 1],
      ],
    ];
    for (const [rows, y] of cases) {
      const model = fit(rows, y, { loss: "logistic" });
      const { gradient } = plainObjective(rows, y, { loss: "logistic" }, parametersOf(model));
      expect(Math.hypot(...gradient[0])).toBeLessThan(1e-8);
    }
  });
});

describe("the Huber loss", () => {
  const normal = normals(4);
  const x = Array.from({ length: 400 }, (_, row) => row / 40);

  test("takes delta to be 1.345 robust standard deviations of its own residuals", () => {
    const y = x.map((value, row) => 1 + 2 * value + normal() + (row % 10 === 0 ? 100 : 0));
    const model = fit(x, y, { loss: "huber" });
    const sizes = predict(model, x)
      .map((value, row) => Math.abs(value - y[row]))
      .sort((a, b) => a - b);
    expect(model.delta / ((1.345 * (sizes[199] + sizes[200])) / 2 / 0.6745)).toBeCloseTo(1, 1.5);
    expect(model.coefficients[0]).toBeCloseTo(2, 1);
  });

  test.each([1e3, 1e12])("is not moved by how far out an outlier of %d is", (outlier) => {
    const y = x.map((value, row) => 1 + 2 * value + Math.sin(row));
    for (const delta of [undefined, 0.5]) {
      const model = fit(x, y.with(7, outlier), { loss: "huber", delta });
      expect(
        coefficientError(
          x.map((value) => [value]),
          model,
          fit(x, y.with(7, 50), { loss: "huber", delta: model.delta }),
        ),
      ).toBeLessThan(1e-6);
      expect(model.delta).toBeLessThan(2);
    }
  });

  test("recovers a line that most rows lie exactly on", () => {
    const model = fit(
      x,
      x.map((value, row) => (row % 9 === 0 ? -50 : 1 + 2 * value)),
      { loss: "huber" },
    );
    expect(model.intercept).toBeCloseTo(1, 6);
    expect(model.coefficients[0]).toBeCloseTo(2, 6);
  });
});

describe("on many rows", () => {
  const { x, scores } = makeRows({ rows: 40_000, columns: 9, filled: 0.6 });
  const matrix = flat(x);

  test.each(["huber", "logistic", "classes", "poisson", "gamma"])(
    "a fit for %s that starts from a sample ends at the minimum of them all",
    (kind) => {
      const order = scores.map((_, row) => row).sort((a, b) => scores[a] - scores[b]);
      const y = makeTarget(kind, scores);
      const options = { loss: kind === "classes" ? "logistic" : kind, ...(kind === "huber" && { delta: 6 }) };
      const model = fit(
        order.map((row) => x[row]),
        order.map((row) => y[row]),
        options,
      );
      expect(plainObjective(x, y, options, parametersOf(model)).violation).toBeLessThan(1e-6);
    },
  );

  test("any number of threads gives the same bits", () => {
    const cases = [
      [matrix, "squared", { method: "exact", errors: "robust" }],
      [matrix, "squared", { method: "stochastic", epochs: 2 }],
      [matrix, "logistic", { loss: "logistic" }],
      [sparse(x), "poisson", { loss: "poisson", l1: 0.01 }],
    ];
    for (let round = 0; round < 3; round++) {
      for (const [data, kind, options] of cases) {
        const y = makeTarget(kind, scores);
        const [one, ...others] = [1, 2, 5].map((threads) => fit(data, y, { ...options, threads }));
        for (const model of others) expect(model).toEqual(one);
      }
    }
  });

  test("a bad value deep in the rows is named, and the threads work on afterwards", () => {
    const y = makeTarget("squared", scores);
    const spoilt = { ...matrix, data: matrix.data.with(9 * 31_000 + 4, Number.NaN) };
    expect(failure(() => fit(spoilt, y, { threads: 2 })).message).toMatch(/Row 31001.*x5.*NaN/);
    expect(failure(() => fit(x.with(35_000, [1, 2]), y, { threads: 2 })).message).toContain("Row 35001");
    expect(fit(x, y, { threads: 2 })).toEqual(fit(matrix, y, { threads: 1 }));
  });

  test("a category of thousands of levels gets each level's own mean", () => {
    const table = { shop: scores.map((_, row) => `s${String(row % 3000).padStart(4, "0")}`), y: scores };
    const predictions = predict(fit(table, { target: "y", features: ["shop"] }), table);
    for (const shop of [0, 1, 2999]) {
      const own = scores.filter((_, row) => row % 3000 === shop);
      expect(predictions[shop]).toBeCloseTo(own.reduce((sum, value) => sum + value) / own.length, 6);
    }
  });
});

describe("a range of penalties", () => {
  const { x, scores } = makeRows({ rows: 120, columns: 12 });

  test.each(["squared", "logistic", "poisson"])(
    "for the %s loss starts with no coefficient, and is optimal all along",
    (loss) => {
      const y = makeTarget(loss, scores);
      const path = penaltyPath(x, y, { loss });
      expect(path.strengths).toHaveLength(100);
      expect(path.parameters[0].slice(1).some(Boolean)).toBe(false);
      expect(path.parameters[1].slice(1).some(Boolean)).toBe(true);
      for (const [at, l1] of path.strengths.entries()) {
        const { value, violation } = plainObjective(x, y, { loss, l1 }, [path.parameters[at]]);
        expect(violation).toBeLessThan(1e-7);
        expect(path.objectives[at] / value).toBeCloseTo(1, 11);
      }
    },
  );

  test("leave-one-out cross-validation gives the losses of fits that each lack a row", () => {
    const [rows, y] = [x.slice(0, 30), makeTarget("squared", scores).slice(0, 30)];
    const { validation, l2 } = fit(rows, y, { l2: "auto", folds: 30, standardize: false });
    for (const at of [0, 40, 80]) {
      const errors = rows.map((row, out) => {
        const model = fit(rows.toSpliced(out, 1), y.toSpliced(out, 1), {
          l2: validation.strengths[at],
          standardize: false,
        });
        return (predict(model, [row])[0] - y[out]) ** 2;
      });
      expect(validation.losses[at] / (errors.reduce((sum, error) => sum + error) / 30)).toBeCloseTo(1, 6);
    }
    expect(l2).toBe(validation.strengths[validation.losses.indexOf(Math.min(...validation.losses))]);
  });

  test.each(["squared", "logistic", "hinge"])(
    "a chosen lasso for the %s loss predicts new rows better than a slight one",
    (loss) => {
      const made = makeRows({ rows: 2060, columns: 40 });
      const y = makeTarget(
        loss,
        made.x.map((row) => 10 * row[0] - row[1]),
      );
      const fitted = (l1) => fit(made.x.slice(0, 60), y.slice(0, 60), { loss, l1 });
      const error = (model) => {
        const measured = score(model, made.x.slice(60), y.slice(60));
        return measured.rmse ?? 1 - measured.accuracy;
      };
      const chosen = fitted("auto");
      expect(error(chosen)).toBeLessThan(error(fitted(1e-3)));
      expect(chosen.coefficients.filter((value) => value === 0).length).toBeGreaterThan(15);
      expect(fitted("auto")).toEqual(chosen);
    },
  );

  test("folds keep a rare class in every training set", () => {
    const y = x.map((_, row) => (row === 0 || row === 5 ? "rare" : "common"));
    for (let seed = 0; seed < 8; seed++)
      expect(fit(x, y, { l2: "auto", seed }).validation.losses.every((loss) => loss < 2)).toBe(true);
  });
});

test("holdout fits on some rows and scores on the rest", () => {
  const x = Array.from({ length: 200 }, (_, row) => row);
  for (const holdout of [0.2, 0.3, 0.75]) {
    const model = fit(
      x,
      x.map((value) => 2 * value + Math.sin(value)),
      { holdout },
    );
    expect(model.holdout.rows + model.rows).toBe(200);
    expect(Math.abs(model.holdout.rows - 200 * holdout)).toBeLessThanOrEqual(1);
    expect(model.holdout.rmse).toBeCloseTo(Math.SQRT1_2, 0.7);
  }
});

test.each([
  [{ learningRate: 0.1 }, /no option "learningRate".*"rate"/],
  [{ epoch: 3 }, /"epoch".*"epochs"/],
  [{ method: "sgd" }, /method must be one of.*"stochastic".*found "sgd"/],
  [{ rate: -1 }, /rate must be a number above 0; found -1/],
  [{ epochs: 2.5 }, /epochs must be a whole number/],
  [{ l1: "0.1" }, /l1 must be a number/],
  [{ method: "exact", rate: 0.1 }, /rate does not apply to method "exact"/],
  [{ method: "batch", batchSize: 2 }, /batchSize/],
  [{ delta: 1 }, /Huber/],
  [{ start: [1, 2, 3] }, /start has 3 numbers.*needs 2/],
  [{ start: [1, Number.NaN] }, /start must be/],
  [{ l1: "auto", l2: "auto" }, /cannot be "auto"/],
])("the options %o are refused", (options, message) => {
  const error = failure(() => fit([1, 2, 3], [3, 5, 7], options));
  expect(error.code).toBe("bad-option");
  expect(error.message).toMatch(message);
});

test("a target of 0 and 1 with no loss gets least squares, and a note on the logistic loss", () => {
  const notes = (y, options) => fit([1, 2, 3, 4], y, options).notes.join();
  expect(notes([0, 1, 0, 1])).toContain('loss: "logistic"');
  expect(notes([0, 1, 0, 1], { loss: "squared" })).toBe("");
  expect(notes([0, 1, 0.5, 1])).toBe("");
});

test("Huber's delta on wide data is not taken from a fit that passes through every row", () => {
  const normal = normals(8);
  const { x } = makeRows({ rows: 40, columns: 60 });
  const y = x.map((row) => 20 * row[0] + normal());
  const { delta } = fit(x, y, { loss: "huber", l1: "auto" });
  expect(delta).toBeGreaterThan(0.5);
  expect(delta).toBeLessThan(4);
});

test("wide columns far from zero, with no intercept, do not pass for converged after a few steps", () => {
  const { x, scores } = makeRows({ rows: 20, columns: 900, seed: 5 });
  const far = x.map((row) => row.map((value) => value + 1e12));
  const options = { l1: 0.3, intercept: false, method: "lbfgs", epochs: 30 };
  expect(fit(far, makeTarget("squared", scores), options).status).toBe("stopped");
});

test("counts that vary more than Poisson counts get a note on robust errors", () => {
  const x = Array.from({ length: 100 }, (_, row) => row / 100);
  const notes = (spread, options) =>
    fit(
      x,
      x.map((_, row) => 100 + (row % 2 ? spread : -spread)),
      { loss: "poisson", ...options },
    ).notes;
  expect(notes(50).join()).toMatch(/about 27 times.*"robust"/);
  expect(notes(10)).toEqual([]);
  expect(notes(50, { errors: "robust" })).toEqual([]);
});

test("a model says how its rows were weighted and held out", () => {
  const table = { x: [1, 2, 3, 4, 5, 6, 7, 8], w: [1, 2, 1, 2, 1, 2, 1, 2], y: [0, 1, 0, 1, 1, 0, 1, 1] };
  const model = fit(table, { loss: "logistic", l2: 1, weights: "w", classWeight: "balanced", holdout: 0.25, seed: 7 });
  expect(model).toMatchObject({ weights: "w", classWeight: "balanced", split: { share: 0.25, seed: 7 } });
  expect(fit(table.x, table.y, { weights: table.w }).weights).toBe(true);
  expect(fit(table.x, table.y)).not.toHaveProperty("weights");
});

test("ignore leaves columns out of the default target and features", () => {
  const table = { x: [1, 2, 3], code: ["7", "8", "b9"], y: [3, 5, 7], later: [1, 0, 4] };
  const { target, features, coefficients } = fit(table, { ignore: ["code", "later"] });
  expect({ target, features, coefficients }).toEqual({
    target: "y",
    features: ["x"],
    coefficients: [expect.closeTo(2, 12)],
  });
  expect(failure(() => fit(table, { ignore: ["latr"] })).message).toContain('Did you mean "later"?');
  expect(failure(() => fit([1, 2, 3], [3, 5, 7], { ignore: ["x"] })).code).toBe("bad-option");
});

test("predict refuses an option that it would not heed", () => {
  const model = fit([0, 0, 1, 1, 1], [0, 1, 0, 1, 1], { loss: "logistic" });
  expect(failure(() => predict(model, [1], { probabilities: true })).message).toContain("See predictProbabilities");
});

test.each([
  ["is constant", () => 3],
  ["barely varies", (row) => 1e7 + row + (row % 3)],
])("a count that %s is not said to be given away", (_, count) => {
  const x = Array.from({ length: 50 }, (_, row) => row);
  expect(fit(x, x.map(count), { loss: "poisson" }).notes).toEqual([]);
});
