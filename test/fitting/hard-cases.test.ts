import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { Pool } from "../../src/compute/pool.ts";
import { fit, penaltyPath } from "../../src/index.ts";
import * as layout from "../../src/kernels/layout.ts";
import { failure, flat, makeRows, makeTarget, normals } from "../support/data.ts";
import { coefficientError, parametersOf, plainObjective } from "../support/plain-objective.ts";

function noise(rows, columns, seed = 1) {
  const normal = normals(seed);
  return Array.from({ length: rows }, () => Array.from({ length: columns }, normal));
}

const first = (x) => x.map((row) => row[0]);

describe("the hinge", () => {
  const x = noise(81, 3);
  const y = x.map((_, row) => Number(row % 7 < 4));
  const lesser = y.filter((label) => label === 0).length;

  test.each(["auto", "dual"])(
    "by %s sides with the larger class under a penalty that flattens every slope",
    (method) => {
      for (const l2 of [1e6, 1e12, 1e100]) {
        const model = fit(x, y, { loss: "hinge", l2, method });
        expect(model.intercept).toBeCloseTo(1, 3);
        expect(model.objective).toBeCloseTo((2 * lesser) / 81, 4);
      }
    },
  );

  test("by the dual agrees with Newton's method on classes of nearly equal size", () => {
    const even = x.map((_, row) => row % 2);
    for (const l2 of [0.1, 1, 100]) {
      const [dual, newton] = ["dual", "newton"].map((method) => fit(x, even, { loss: "hinge", l2, method }).objective);
      expect(Math.abs(dual / newton - 1)).toBeLessThan(1e-4);
    }
  });

  test("is quick on thousands of levels beside one column in large units", () => {
    const table = {
      price: noise(4200, 1).map(([value]) => 3e4 + 1e4 * value),
      shop: Array.from({ length: 4200 }, (_, row) => `s${row % 2100}`),
    };
    const sold = makeTarget(
      "hinge",
      table.price.map((price, row) => price / 1e4 - 3 + Math.sin(row % 2100)),
    );
    const options = { target: "sold", features: ["price", "shop"], loss: "hinge", l2: 1e-3, standardize: false };
    const model = fit({ ...table, sold }, options);
    const best = fit({ ...table, sold }, { ...options, method: "lbfgs", tolerance: 1e-6 });
    expect(Math.abs(model.objective / best.objective - 1)).toBeLessThan(1e-4);
    expect(model.passes).toBeLessThan(2000);
  });

  test("finds the widest margin between separable classes in large units", () => {
    const model = fit([1e5, 2e5, 6e5, 7e5], [0, 0, 1, 1], { loss: "hinge", l2: 1e-6, standardize: false });
    expect(model.coefficients[0] * 2e5).toBeCloseTo(1, 4);
    expect(model.intercept).toBeCloseTo(-2, 4);
  });

  test("by batch descent reaches the minimum when one of three classes lies between the others", () => {
    const made = makeRows({ rows: 150, columns: 5, filled: 0.7 });
    const classes = makeTarget("classes", made.scores);
    const [batch, newton] = ["batch", "newton"].map((method) =>
      fit(made.x, classes, { loss: "hinge", l1: 0.04, method }),
    );
    expect(Math.abs(batch.objective / newton.objective - 1)).toBeLessThan(1e-4);
  });
});

describe("far from the minimum", () => {
  const x = noise(60, 3);

  test("a loss that is straight there still comes back to it", () => {
    const y = makeTarget("huber", first(x));
    const best = fit(x, y, { loss: "huber" });
    expect(coefficientError(x, fit(x, y, { loss: "huber", start: [0, 1e6, 0, 0] }), best)).toBeLessThan(1e-6);
    const labels = makeTarget("hinge", first(x));
    const hinge = (shift) => fit(x, labels, { loss: "hinge", l2: 0.01, offset: x.map(() => shift) });
    expect(hinge(800).intercept + 800).toBeCloseTo(hinge(0).intercept, 2);
  });

  test("three classes end with the same coefficients", () => {
    const y = makeTarget("classes", first(x));
    const model = fit(x, y, { loss: "logistic", start: Array(12).fill(2) });
    expect(coefficientError(x, model, fit(x, y, { loss: "logistic" }))).toBeLessThan(1e-6);
  });

  test("an offset or a start that overflows the mean is named", () => {
    const y = makeTarget("poisson", first(x));
    const offset = x.map((_, row) => 100 * row);
    expect(failure(() => fit(x, y, { loss: "poisson", offset })).message).toMatch(/offset.*log\(exposure\)/);
    expect(failure(() => fit(x, y, { loss: "poisson", start: [1000, 0, 0, 0] })).message).toContain("Option start");
  });
});

test.each(["squared", "poisson", "gamma"])("a slight lasso fits the %s loss on more columns than rows", (loss) => {
  const x = noise(10, 20);
  const y = makeTarget(loss, first(x)).map((value) => value + 1);
  const model = fit(x, y, { loss, l1: 1e-7 });
  expect(plainObjective(x, y, { loss, l1: 1e-7 }, parametersOf(model)).violation).toBeLessThan(1e-10);
  expect(model.coefficients.filter(Boolean).length).toBeLessThan(10);
});

test("two columns that nearly agree are told apart among more parameters than a matrix holds", () => {
  const rows = noise(8400, 3);
  const x = {
    data: Float64Array.from(rows.flatMap(([shared, own, level]) => [shared, shared + 1e-4 * own, 2 + level / 4])),
    indices: rows.flatMap((_, row) => [0, 1, 2 + (row % 2800)]).map((column) => (column < 2102 ? column : 2)),
    indptr: Array.from({ length: 8401 }, (_, row) => 3 * row),
    rows: 8400,
    columns: 2102,
  };
  const y = rows.map(([shared], row) => 2 * shared + x.data[3 * row + 2] * Math.sin(x.indices[3 * row + 2]));
  const { coefficients } = fit(x, y);
  expect(coefficients[0]).toBeCloseTo(2, 6);
  expect(coefficients[1]).toBeCloseTo(0, 6);
});

describe("on many rows", () => {
  const x = noise(160_000, 8);
  const y = makeTarget("logistic", first(x));
  const matrix = flat(x);

  test.each([1e4, -1e4, 1e9, -1e9])("one value of %d that a sample misses changes nothing of the answer", (value) => {
    const data = matrix.data.with(8 * 777 + 7, value);
    const [quick, slow] = [{}, { method: "newton", tolerance: 1e-12 }].map((options) =>
      fit({ ...matrix, data }, y, { loss: "logistic", ...options }),
    );
    const errorOf = (model) => model.statistics.uncertainty.standardErrors[8];
    expect(quick.coefficients[7] / slow.coefficients[7]).toBeCloseTo(1, 5);
    expect(errorOf(quick) / errorOf(slow)).toBeCloseTo(1, 3);
  });

  test("a worker that fails is an error, and the next fit is right", () => {
    const { publish } = Pool.prototype;
    vi.spyOn(Pool.prototype, "publish").mockImplementationOnce(function (task) {
      // Sums beyond the memory's end trap whoever runs the task, and this thread waits until a worker has.
      this.workspace.words[task / 4 + layout.SUMS] = -64;
      publish.call(this, task);
      const place = this.control.byteOffset / 4 + layout.QUEUE_FAILED;
      for (let turn = 0; turn < 3000; turn++) Atomics.wait(this.workspace.words, place, 0, 10);
    });
    expect(failure(() => fit(matrix, y, { threads: 2 })).code).toBe("worker-failed");
    vi.restoreAllMocks();
    expect(fit(matrix, y, { threads: 2 })).toEqual(fit(matrix, y, { threads: 1 }));
  });
});

test("a hinge fit does not settle where a whole class sits in the corner", () => {
  const [x, y, options] = JSON.parse(
    readFileSync(new URL("../fixtures/hinge-in-a-corner.json", import.meta.url), "utf8"),
  );
  const { value } = plainObjective(x, y, options, [[-0.71216, 0, -6.5178e-6]]);
  expect(value).toBeLessThan(0.795);
  expect(fit(x, y, options).objective).toBeLessThan(value * (1 + 1e-4));
});

test("momentum does not stop short where a row is about to leave the margin", () => {
  const { x, y, options, best } = JSON.parse(
    readFileSync(new URL("../fixtures/hinge-by-momentum.json", import.meta.url), "utf8"),
  );
  const valueAt = (parameters) => plainObjective(x, y, options, parameters).value;
  expect(valueAt(parametersOf(fit(x, y, options))) / valueAt([best]) - 1).toBeLessThan(1e-4);
});

describe("separable classes under a penalty that barely bites", () => {
  // Each `best` was found by a barrier method that shares nothing with the solvers.
  const cases = JSON.parse(readFileSync(new URL("../fixtures/barely-penalised.json", import.meta.url), "utf8"));
  const excess = ({ x, y, options, best }) =>
    plainObjective(x, y, options, parametersOf(fit(x, y, options))).value /
      plainObjective(x, y, options, [best]).value -
    1;

  test.each([0, 1, 2, 4])("reach the minimum (%i)", (place) => {
    expect(excess(cases[place])).toBeLessThan(1e-4);
  });

  test.each([3, 5])("are refused where the way down is too flat to follow (%i)", (place) => {
    expect(failure(() => excess(cases[place])).code).toBe("not-converged");
  });
});

test.each([4, 14, 21])("a lasso path through an even number of classes settles on its line of minima (%i)", (seed) => {
  const normal = normals(seed);
  const x = Array.from({ length: 300 }, () => [normal(), normal()]);
  const y = x.map(([first]) => Math.max(0, Math.min(11, Math.floor(6 + 2 * first + 2 * normal()))));
  const strengths = Array.from({ length: 12 }, (_, step) => 0.03 * 10 ** (-step / 5));
  const { parameters } = penaltyPath(x, y, { loss: "logistic", strengths });
  for (const [step, l1] of strengths.entries()) {
    const classes = Array.from({ length: 12 }, (_, own) => parameters[step].slice(3 * own, 3 * own + 3));
    expect(plainObjective(x, y, { loss: "logistic", l1 }, classes).violation).toBeLessThan(1e-7);
  }
});

test.each([
  ["logistic", "l1"],
  ["poisson", "l2"],
  ["gamma", "l1"],
])("on many rows, the %s loss is cross-validated for %s in few passes", (loss, penalty) => {
  const { x, scores } = makeRows({ rows: 20_000, columns: 4 });
  const y = makeTarget(loss, scores);
  const { validation, passes } = fit(x, y, { loss, [penalty]: "auto" });
  expect(passes).toBeLessThan(200);
  // With 5,000 rows to a coefficient, the loss of held-out rows is hardly above that of the fit's own.
  for (const step of [0, 4, 9, 15, validation.strengths.length - 1]) {
    const own = parametersOf(fit(x, y, { loss, [penalty]: validation.strengths[step] }));
    expect(Math.abs(validation.losses[step] - plainObjective(x, y, { loss }, own).value)).toBeLessThan(2e-3);
  }
});

test.each([1e12, 1e15])("a code of %d among ordinary values is named, and not taken for separable classes", (code) => {
  const { x, scores } = makeRows({ rows: 100, columns: 2 });
  const y = makeTarget("logistic", scores);
  for (const row of [20, 40]) [x[row][1], y[row]] = [code, Number(fit(x.slice(50), y.slice(50)).coefficients[1] > 0)];
  const error = failure(() => fit(x, y, { loss: "logistic" }));
  expect([error.code, error.message]).toEqual([
    "ill-conditioned",
    expect.stringContaining('Column "x2" has values 1e8 times'),
  ]);
});
