import { expect } from "vitest";

/** `[intercept, ...coefficients]`. */
export function parametersOf({ intercept, coefficients }) {
  return [intercept, ...coefficients];
}

/** Expects each value within a share `tolerance` of the one expected, or within `floor` of it. */
export function expectClose(actual, expected, tolerance, floor = 0) {
  const values = [actual].flat();
  const wanted = [expected].flat();
  expect(values).toHaveLength(wanted.length);
  for (const [place, value] of wanted.entries()) {
    const error = typeof values[place] === "number" ? Math.abs(values[place] - value) : Number.NaN;
    const allowed = Math.max(tolerance * Math.abs(value), floor);
    expect(error, `${values[place]} for ${value} at ${place}`).toBeLessThanOrEqual(allowed);
  }
}

/** The population standard deviation of each column of some rows. */
export function spreads(rows) {
  return rows[0].map((_, column) => {
    const mean = rows.reduce((sum, row) => sum + row[column], 0) / rows.length;
    return Math.sqrt(rows.reduce((sum, row) => sum + (row[column] - mean) ** 2, 0) / rows.length);
  });
}

/** Expects what "converged" promises: coefficients right to 1e-6, on standardised columns, against the largest. */
export function expectConverged(coefficients, expected, columnSpreads) {
  const standardise = (values) => values.map((value, column) => value * columnSpreads[column]);
  const wanted = standardise(expected);
  expectClose(standardise(coefficients), wanted, 0, 1e-6 * Math.max(...wanted.map(Math.abs)));
}

export const preciseMethods = [
  "auto",
  "exact",
  "batch",
  "momentum",
  "nesterov",
  "rk4",
  "lbfgs",
  "newton",
  "coordinate",
];
export const noisyMethods = ["stochastic", "minibatch", "adam"];

/** Expects a least-squares model to have converged, as its method promises, on `rows` that end with the target. */
export function expectLeastSquares(model, rows, exact) {
  const meanSquare = ([intercept, ...coefficients]) => {
    const residual = (row) =>
      coefficients.reduce((sum, value, column) => sum + value * row[column], intercept) - row.at(-1);
    return rows.reduce((sum, row) => sum + residual(row) ** 2, 0) / rows.length;
  };
  expect(model.status).toBe("converged");
  expectClose(meanSquare(parametersOf(model)), meanSquare(exact), noisyMethods.includes(model.method) ? 1e-4 : 1e-8);
  if (!noisyMethods.includes(model.method)) expectConverged(model.coefficients, exact.slice(1), spreads(rows));
}
