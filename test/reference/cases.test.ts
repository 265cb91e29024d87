import { describe, expect, test } from "vitest";
import { expectClose, expectConverged, parametersOf, spreads } from "../support/agreement.ts";
import { interfaces } from "../support/interfaces.ts";
import { dataPath, readJson, readLibsvm, readTerms } from "./data.ts";

const cases = Object.entries(readJson("reference.json")).map(([name, details]) => ({ name, ...details }));
const isLeastSquares = ({ options }) => !options.loss && !options.l1 && !options.l2;

function expectOptimum(model, { file, options, expected }) {
  const { rows, droppedRows, features, coefficients } = expected;
  expect(model).toMatchObject({ status: "converged", rows, droppedRows, ...(features && { features }) });
  expectClose(model.objective, expected.objective, options.loss === "hinge" ? 1e-4 : 1e-8);
  if (!coefficients) return;
  const terms = features ? readTerms(file, features) : readLibsvm(file, coefficients.length).rows;
  expectConverged(model.coefficients, coefficients, spreads(terms));
  // The intercept is held to the same standard where it is well defined: at the mean of the columns.
  const means = coefficients.map((_, column) => terms.reduce((sum, row) => sum + row[column], 0) / terms.length);
  const centre = (fit) => fit.coefficients.reduce((sum, value, column) => sum + value * means[column], fit.intercept);
  const largest = Math.max(...spreads(terms).map((spread, column) => Math.abs(spread * coefficients[column])));
  expectClose(centre(model), centre(expected), 1e-6, 1e-6 * largest);
  if (options.l1)
    expect(model.coefficients.map((value) => value === 0)).toEqual(coefficients.map((value) => value === 0));
}

function expectInference({ terms, rSquared, deviance }, expected) {
  const column = (name) => terms.map((term) => term[name]);
  if (!expected.standardErrors) return;
  expectClose(column("standardError"), expected.standardErrors, 1e-6);
  // Far in the tail, a p-value magnifies the error of its statistic t by t squared.
  for (const [place, { pValue, statistic }] of terms.entries()) {
    expectClose(pValue, expected.pValues[place], 2e-6 * Math.max(1, statistic ** 2), 1e-300);
  }
  if (expected.rSquared) expectClose(rSquared, expected.rSquared, 1e-9);
  if (expected.deviance) expectClose(deviance, expected.deviance, 1e-8);
}

test("there are 20 cases, 8 of them least squares", () => {
  expect([cases.length, cases.filter(isLeastSquares).length]).toEqual([20, 8]);
});

describe.each(interfaces)("through $name", ({ fitPath }) => {
  test.each(cases)("$name agrees with its reference", async (reference) => {
    const { file, options, expected } = reference;
    const model = await fitPath(dataPath(file), options);
    expectOptimum(model, reference);
    if (isLeastSquares(reference)) expectClose(parametersOf(model), parametersOf(expected), 1e-8);
    expectInference(model.summary, expected);
    if (options.l1 || options.l2) {
      expect(model.summary.terms.filter((term) => "standardError" in term || "pValue" in term)).toEqual([]);
      expect(model.summary.notes.join(" ")).toMatch(/standard errors/i);
    }
  });

  test.each(cases.filter(isLeastSquares))("batch descent converges on $name", async (reference) => {
    expectOptimum(await fitPath(dataPath(reference.file), { ...reference.options, method: "batch" }), reference);
  });
});
