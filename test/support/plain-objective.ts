// The objective and its gradient in plain loops, sharing nothing with the solvers.

function binary(loss, y, z, delta) {
  const r = z - y;
  const t = y ? 1 : -1;
  const m = Math.max(0, 1 - t * z);
  if (loss === "squared") return [r * r, 2 * r];
  if (loss === "huber")
    return Math.abs(r) <= delta ? [r * r, 2 * r] : [2 * delta * Math.abs(r) - delta ** 2, 2 * delta * Math.sign(r)];
  if (loss === "logistic")
    return [Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - y * z, 1 / (1 + Math.exp(-z)) - y];
  if (loss === "hinge") return [m, m > 0 ? -t : 0];
  if (loss === "squared-hinge") return [m * m, -2 * t * m];
  if (loss === "poisson") return [Math.exp(z) - y * z, Math.exp(z) - y];
  return [y * Math.exp(-z) + z, 1 - y * Math.exp(-z)];
}

function rowLoss(loss, y, scores, delta) {
  if (scores.length > 1 && loss === "logistic") {
    const highest = Math.max(...scores);
    const sum = scores.reduce((total, z) => total + Math.exp(z - highest), 0);
    return [highest + Math.log(sum) - scores[y], scores.map((z, k) => Math.exp(z - highest) / sum - Number(k === y))];
  }
  const parts = scores.map((z, k) => binary(loss, scores.length > 1 ? Number(k === y) : y, z, delta));
  return [parts.reduce((total, [value]) => total + value, 0), parts.map(([, slope]) => slope)];
}

/** One list of `[intercept, ...coefficients]` for each score. */
export function parametersOf({ intercept, coefficients }) {
  return Array.isArray(intercept)
    ? intercept.map((first, k) => [first, ...coefficients[k]])
    : [[intercept, ...coefficients]];
}

function columnMoments(x, weights = x.map(() => 1)) {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = (value) => x.reduce((sum, row, at) => sum + weights[at] * value(row), 0) / total;
  const means = x[0].map((_, column) => mean((row) => row[column]));
  return {
    total,
    means,
    deviations: means.map((centre, column) => Math.sqrt(mean((row) => (row[column] - centre) ** 2))),
  };
}

/** `gradient` leaves out the lasso. `violation` is the largest breach of the optimality conditions, on standardised columns. */
export function plainObjective(x, y, options, parameters) {
  const { loss = "squared", l1 = 0, l2 = 0, standardize = true, intercept = true, weights, offset, delta } = options;
  const { total, means, deviations } = columnMoments(x, weights);
  const divisor = options.reduction === "sum" ? 1 : total;
  const gradient = parameters.map((own) => own.map(() => 0));
  let value = 0;
  for (const [at, row] of x.entries()) {
    const share = (weights?.[at] ?? 1) / divisor;
    const scores = parameters.map((own) =>
      row.reduce((z, cell, column) => z + cell * own[column + 1], own[0] + (offset?.[at] ?? 0)),
    );
    const [own, slopes] = rowLoss(loss, y[at], scores, delta);
    value += share * own;
    for (const [k, slope] of slopes.entries()) {
      if (intercept) gradient[k][0] += share * slope;
      for (let column = 0; column < row.length; column++) gradient[k][column + 1] += share * slope * row[column];
    }
  }
  let violation = 0;
  for (const [k, [, ...coefficients]] of parameters.entries()) {
    violation = Math.max(violation, Math.abs(gradient[k][0]));
    for (const [column, b] of coefficients.entries()) {
      const s = standardize ? deviations[column] : 1;
      value += l1 * Math.abs(b * s) + l2 * (b * s) ** 2;
      gradient[k][column + 1] += 2 * l2 * s * s * b;
      const slope = gradient[k][column + 1] - means[column] * gradient[k][0];
      const breach = b === 0 ? Math.max(0, Math.abs(slope) - l1 * s) : Math.abs(slope + l1 * s * Math.sign(b));
      if (deviations[column] > 0) violation = Math.max(violation, breach / deviations[column]);
    }
  }
  return { value, gradient, violation };
}

/** The largest difference between two models' coefficients on standardised columns, over the largest of the second's. */
export function coefficientError(x, model, reference) {
  const { deviations } = columnMoments(x);
  const standardised = (one) =>
    parametersOf(one).flatMap(([, ...own]) => own.map((b, column) => b * deviations[column]));
  const [ours, theirs] = [standardised(model), standardised(reference)];
  const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(ours.map((value, at) => value - theirs[at])) / largest(theirs);
}
