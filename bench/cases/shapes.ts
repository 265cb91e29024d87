import type { Case, Data, Peer, Topic } from "../case.ts";
import { columnMajor, glum, logistic, ours, python, ridge, scaled, scikitLearn } from "./contenders.ts";

const newton = logistic("newton-cholesky", 0.1);

function reweighted(tolerance: number): Peer {
  return glum("binomial", { gradient_tol: tolerance }, { ...columnMajor, blasThreads: 1 });
}

/** Each size, with the fastest peers that were found for logistic regression on it. */
const sizes = [
  { rows: 1000, columns: 17, classifiers: [newton] },
  { rows: 2_000_000, columns: 3, classifiers: [newton, reweighted(1e-3)] },
  { rows: 300_000, columns: 17, classifiers: [newton, reweighted(0.01)] },
  { rows: 100_000, columns: 130, classifiers: [logistic("lbfgs", 7e-5, scaled), reweighted(0.01)] },
  { rows: 20_000, columns: 1000, classifiers: [logistic("lbfgs", 4e-5, scaled)] },
];

function bothLosses({ rows, columns, classifiers }: (typeof sizes)[number]): Case[] {
  const size = `${rows.toLocaleString("en")} x ${columns.toLocaleString("en")}`;
  return [
    {
      name: `squared-${rows}x${columns}`,
      title: `Least squares, ${size}`,
      data: { rows, columns, target: "linear" },
      objective: { loss: "squared" },
      ours: ours(),
      peers: [ridge(columnMajor)],
      alternatives: [ridge()],
      targets: { faster: 2 },
    },
    {
      name: `logistic-${rows}x${columns}`,
      title: `Logistic, ${size}`,
      data: { rows, columns, target: "binary" },
      objective: { loss: "logistic" },
      ours: ours({ loss: "logistic" }),
      peers: classifiers,
      alternatives: [logistic("lbfgs", 1e-4, { ...scaled, threads: 1 }), logistic("newton-cholesky", 0.01)],
      targets: { faster: 2 },
    },
  ];
}

const middling: Data = { rows: 300_000, columns: 17, target: "linear" };
const leastSquares = { data: middling, objective: { loss: "squared" }, targets: { faster: 2 } } as const;

export const shapes: Topic = {
  name: "shapes",
  title: "Other shapes and forms of input",
  cases: [
    ...sizes.flatMap(bothLosses),
    {
      ...leastSquares,
      name: "float32",
      title: "Least squares from a Float32Array, 300,000 x 17",
      ours: ours({}, "float32"),
      peers: [ridge({ input: "float32" })],
    },
    {
      ...leastSquares,
      name: "form-rows",
      title: "Least squares from lists of rows, 300,000 x 17, beside a peer that is given a matrix",
      ours: ours({}, "rows"),
      peers: [ridge(columnMajor)],
    },
    {
      ...leastSquares,
      name: "form-columns",
      title: "Least squares from an object of columns, 300,000 x 17",
      ours: ours({ target: "y" }, "columns"),
      peers: [ridge(columnMajor)],
    },
    {
      ...leastSquares,
      name: "predict",
      title: "Predictions, 1,000,000 x 50",
      data: { rows: 1_000_000, columns: 50, target: "linear" },
      ours: ours({}, undefined, "predict"),
      peers: [scikitLearn("Ridge", { alpha: 0 }, {}, { predict: true })],
    },
    {
      ...leastSquares,
      name: "summary",
      title: "Fit and summary, 300,000 x 17",
      ours: ours({}, undefined, "summary"),
      peers: [python("statsmodels OLS", "ols_summary", {}, { method: "pinv" }, columnMajor)],
      alternatives: [python("statsmodels OLS", "ols_summary", {}, { method: "qr" }, columnMajor)],
    },
    {
      ...leastSquares,
      name: "summary-robust",
      title: "Fit and summary with HC3 errors, 300,000 x 17",
      ours: ours({ errors: "robust" }, undefined, "summary"),
      peers: [python("statsmodels OLS", "ols_summary", { cov_type: "HC3" }, {}, columnMajor)],
    },
  ],
};
