import { describe, expect, test } from "vitest";
import { descend, fit, penaltyPath } from "../../src/index.ts";
import { failure, flat, makeRows, makeTarget, sparse } from "../support/data.ts";
import { coefficientError, parametersOf, plainObjective } from "../support/plain-objective.ts";

const kinds = {
  squared: { l1: 0.3 },
  huber: { loss: "huber", delta: 2, l1: 0.2 },
  logistic: { loss: "logistic", l1: 0.01 },
  classes: { loss: "logistic", l1: 0.02 },
  "squared-hinge": { loss: "squared-hinge", l1: 0.05 },
  poisson: { loss: "poisson", l1: 0.1 },
  gamma: { loss: "gamma", l1: 0.02 },
};

function wide(kind, shape) {
  const { x, scores } = makeRows(shape);
  return { x, y: makeTarget(kind, scores, shape.seed) };
}

function supportOf(parameters) {
  return parameters[0].slice(1).flatMap((_, column) => (parameters.some((own) => own[column + 1]) ? [column] : []));
}

function expectMinimum(x, y, options, parameters, objective) {
  const { value, violation } = plainObjective(x, y, options, parameters);
  expect(violation / options.l1).toBeLessThan(1e-6);
  expect(objective / value).toBeCloseTo(1, 10);
}

function expectFit(x, y, options, input = flat(x)) {
  const model = fit(input, y, options);
  expect([model.method, model.status, model.epochs]).toEqual(["coordinate", "converged", 1]);
  expectMinimum(x, y, options, parametersOf(model), model.objective);
  return model;
}

describe.each(Object.entries(kinds))("a wide lasso of %s", (kind, options) => {
  test("has the coefficients that Newton's method finds on its support", () => {
    const { x, y } = wide(kind, { rows: 45, columns: 610, seed: 901 });
    const model = expectFit(x, y, options);
    const support = supportOf(parametersOf(model));
    expect(support.length).toBeGreaterThan(10);
    const narrow = (row) => support.map((column) => row[column]);
    const coefficients = kind === "classes" ? model.coefficients.map(narrow) : narrow(model.coefficients);
    const reference = fit(x.map(narrow), y, { ...options, method: "newton" });
    expect(coefficientError(x.map(narrow), { ...model, coefficients }, reference)).toBeLessThan(1e-6);
  });

  test.each([
    ["weights, some of them 0", { weights: Array.from({ length: 37 }, (_, row) => (row % 5) / 2) }],
    ["no intercept", { intercept: false }],
    ["unstandardised columns", { standardize: false }],
    ["a ridge as well", { l2: 0.02 }],
  ])("meets the optimality conditions with %s, dense or sparse", (_, extra) => {
    const { x, y } = wide(kind, { rows: 37, columns: 2100, seed: 902, filled: 0.1 });
    for (const input of [flat(x), sparse(x)]) expectFit(x, y, { ...options, ...extra }, input);
  });
});

test.each(["squared", "logistic", "poisson"])("a wide lasso of %s allows for an offset", (kind) => {
  const { x, y } = wide(kind, { rows: 33, columns: 520, seed: 903 });
  expectFit(x, y, { ...kinds[kind], offset: y.map((_, row) => Math.sin(row)) });
});

test("a wide lasso of the hinge reaches the objective that a matrix does on its support", () => {
  const { x, y } = wide("hinge", { rows: 31, columns: 450, seed: 912 });
  const options = { loss: "hinge", l1: 0.05 };
  const model = fit(x, y, options);
  const support = supportOf(parametersOf(model));
  const narrow = x.map((row) => row.filter((_, column) => column % 5 === 0 || support.includes(column)));
  const { value } = plainObjective(x, y, options, parametersOf(model));
  expect(model.method).toBe("coordinate");
  expect(Math.abs(value / fit(narrow, y, { ...options, method: "newton" }).objective - 1)).toBeLessThan(1e-4);
});

test("columns that hardly vary are fitted with an intercept, and refused without one", () => {
  const { x, y } = wide("squared", { rows: 30, columns: 500, seed: 913 });
  const far = x.map((row) => row.map((value) => value + 1e7));
  expect(coefficientError(x, fit(far, y, { l1: 0.3 }), expectFit(x, y, { l1: 0.3 }))).toBeLessThan(1e-6);
  expect(failure(() => fit(far, y, { l1: 0.3, intercept: false })).code).toBe("ill-conditioned");
});

test("a row of no weight may hold huge values", () => {
  const { x, y } = wide("squared", { rows: 30, columns: 500, seed: 904 });
  const spoilt = [x[0].map(() => 1e300), ...x];
  const model = fit(spoilt, [0, ...y], { l1: 0.3, weights: spoilt.map((_, row) => Math.min(row, 1)) });
  expectMinimum(x, y, { l1: 0.3 }, parametersOf(model), model.objective);
});

test("a support stops at the number of rows, and takes one of each set of duplicate columns", () => {
  const { x, y } = wide("squared", { rows: 25, columns: 300, seed: 905 });
  const repeated = x.map((row) => [...row, ...row.map((value) => 7 - 3 * value), ...row]);
  const support = supportOf(parametersOf(expectFit(repeated, y, { l1: 1e-4 })));
  expect(support).toHaveLength(24);
  expect(new Set(support.map((column) => column % 300)).size).toBe(24);
});

test("a table's categories are fitted beside its numbers", () => {
  const { x, y } = wide("squared", { rows: 90, columns: 500, seed: 906 });
  const groups = y.map((_, row) => `level${row % 6}`);
  const target = y.map((value, row) => value + 8 * (row % 6));
  const numbers = Object.fromEntries(x[0].map((_, column) => [`x${column}`, x.map((row) => row[column])]));
  const model = fit({ group: groups, ...numbers, target }, { target: "target", l1: 0.5 });
  const terms = x.map((row, at) =>
    model.features.map((name) => (name.startsWith("group") ? Number(name.includes(groups[at])) : row[name.slice(1)])),
  );
  expect(model.method).toBe("coordinate");
  expect(model.coefficients.slice(0, 5).some(Boolean)).toBe(true);
  expectMinimum(terms, target, { l1: 0.5 }, parametersOf(model), model.objective);
});

test.each([
  ["squared", {}],
  ["squared", { l2: 0.05 }],
  ["logistic", { loss: "logistic" }],
])("each fit on a wide path of %s %o is a minimum", (kind, options) => {
  const { x, y } = wide(kind, { rows: 41, columns: 540, seed: 907 });
  const { strengths, parameters, objectives } = penaltyPath(x, y, options);
  expect([0, 1].map((step) => supportOf([parameters[step]]).length > 0)).toEqual([false, true]);
  for (const [step, l1] of strengths.entries())
    expectMinimum(x, y, { ...options, l1 }, [parameters[step]], objectives[step]);
});

test("cross-validation on wide data scores as it does with a matrix", () => {
  const { x, y } = wide("poisson", { rows: 200, columns: 12, seed: 908 });
  const options = { loss: "poisson", l1: "auto" };
  const padded = x.map((row) => [...row, ...Array(600).fill(1)]);
  const [model, reference] = [fit(padded, y, options), fit(x, y, options)];
  expect(model.method).toBe("coordinate");
  expect(model.l1).toBeLessThan(model.validation.strengths[0]);
  expect(model.l1 / reference.l1).toBeCloseTo(1, 8);
  for (const [step, loss] of model.validation.losses.entries())
    expect(loss).toBeCloseTo(reference.validation.losses[step], 3);
});

test("a watched wide lasso falls step by step to the same minimum", () => {
  const { x, y } = wide("squared", { rows: 35, columns: 480, seed: 909 });
  const objectives = [...descend(x, y, { l1: 0.1 })].map((step) => step.objective);
  expect(objectives.length).toBeGreaterThan(5);
  expect(objectives).toEqual([...objectives].sort((a, b) => b - a));
  expect(objectives.at(-1)).toBeCloseTo(expectFit(x, y, { l1: 0.1 }).objective, 9);
  expect(fit(x, y, { l1: 0.1, epochs: 2 }).status).toBe("stopped");
});

test("a wide lasso reaches its minimum from a start with no zeros", () => {
  const { x, y } = wide("squared", { rows: 35, columns: 480, seed: 910 });
  expectFit(x, y, { l1: 0.1, start: fit(x, y, { l2: 1 }) });
});

test("a support past the limit is finished by the streamed method", () => {
  const { x, y } = wide("squared", { rows: 12, columns: 2600, seed: 911 });
  const options = { l1: 1e-3, l2: 5, method: "coordinate" };
  const model = fit(x, y, options);
  expect(supportOf(parametersOf(model)).length).toBeGreaterThan(2048);
  expect(model.notes.join()).toContain("L-BFGS finished the fit");
  expect(plainObjective(x, y, options, parametersOf(model)).violation).toBeLessThan(1e-6);
});
