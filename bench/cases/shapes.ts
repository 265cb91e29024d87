import type { Case, Data, Topic } from "../case.ts";
import { logistic, ours, python, ridge, scikitLearn } from "./contenders.ts";

const sizes = [
  { rows: 1000, columns: 17 },
  { rows: 2_000_000, columns: 3 },
  { rows: 300_000, columns: 17 },
  { rows: 100_000, columns: 130 },
  { rows: 20_000, columns: 1000 },
];

function bothLosses({ rows, columns }: Pick<Data, "rows" | "columns">): Case[] {
  const size = `${rows.toLocaleString("en")} x ${columns.toLocaleString("en")}`;
  return [
    {
      name: `squared-${rows}x${columns}`,
      title: `Least squares, ${size}`,
      data: { rows, columns, target: "linear" },
      objective: { loss: "squared" },
      ours: ours(),
      peers: [ridge(), ridge({ input: "column-major" })],
      targets: { faster: 2 },
    },
    {
      name: `logistic-${rows}x${columns}`,
      title: `Logistic, ${size}`,
      data: { rows, columns, target: "binary" },
      objective: { loss: "logistic" },
      ours: ours({ loss: "logistic" }),
      peers: [logistic("lbfgs", 1e-4, { scale: "timed" }), logistic("newton-cholesky", 1e-2)],
      alternatives: [logistic("lbfgs", 1e-4, { scale: "timed", threads: 1 })],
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
      peers: [ridge({ input: "column-major" })],
    },
    {
      ...leastSquares,
      name: "form-columns",
      title: "Least squares from an object of columns, 300,000 x 17",
      ours: ours({ target: "y" }, "columns"),
      peers: [ridge({ input: "column-major" })],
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
      peers: [python("statsmodels OLS", "ols_summary", {}, { method: "qr" }, { input: "column-major" })],
      alternatives: [python("statsmodels OLS", "ols_summary", {}, { method: "pinv" }, { input: "column-major" })],
    },
    {
      ...leastSquares,
      name: "summary-robust",
      title: "Fit and summary with HC3 errors, 300,000 x 17",
      ours: ours({ errors: "robust" }, undefined, "summary"),
      peers: [python("statsmodels OLS", "ols_summary", { cov_type: "HC3" }, {}, { input: "column-major" })],
    },
  ],
};
