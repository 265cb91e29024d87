import type { Data, Peer, Topic } from "../case.ts";
import { columnMajor, glum, ours, python, ridge, scaled, scikitLearn } from "./contenders.ts";

const million: Data = { rows: 1_000_000, columns: 50, target: "linear" };
const fiveEpochs = { penalty: null, max_iter: 5, tol: null, random_state: 0 };
const library = "ml-regression-multivariate-linear";
const multivariate: Peer = { runner: "javascript", library, call: library, input: "rows" };
const noStatistics: Peer = { ...multivariate, setting: "statistics=false", options: { statistics: false } };

export const leastSquares: Topic = {
  name: "regression",
  title: "Least squares",
  cases: [
    {
      name: "least-squares",
      title: "Least squares, 1,000,000 x 50",
      data: million,
      objective: { loss: "squared" },
      ours: ours(),
      peers: [ridge(), ridge(columnMajor), glum("normal", {}, { ...columnMajor, blasThreads: 1 })],
      alternatives: [
        ridge({ threads: 1 }),
        scikitLearn("Ridge", { alpha: 0 }, { solver: "cholesky", copy_X: true }),
        scikitLearn("Ridge", { alpha: 0, copy_X: false }, { solver: "lsqr", tol: 1e-4 }, scaled),
        glum("normal", {}, columnMajor),
      ],
      targets: { faster: 2 },
    },
    {
      name: "batch",
      title: "Batch descent to convergence, 1,000,000 x 50, one thread",
      data: million,
      objective: { loss: "squared" },
      threads: 1,
      ours: ours({ method: "batch" }),
      peers: [scikitLearn("LinearRegression", { copy_X: false }, {}, columnMajor)],
      alternatives: [scikitLearn("LinearRegression", { copy_X: false })],
      targets: { faster: 4, megabytes: 64 },
    },
    {
      name: "stochastic",
      title: "Five shuffled stochastic epochs, 1,000,000 x 50",
      data: million,
      objective: { loss: "squared" },
      // Five epochs do not reach the minimum, so the peer need only be near it.
      accuracy: { peer: 0.02, tie: 1e-4 },
      // The tolerance keeps ours from stopping before the fifth.
      ours: ours({ method: "stochastic", epochs: 5, tolerance: 1e-12 }),
      peers: [scikitLearn("SGDRegressor", fiveEpochs, { learning_rate: "constant", eta0: 1e-4 }, { scale: "free" })],
      alternatives: [
        scikitLearn("SGDRegressor", fiveEpochs, {}, { scale: "free" }),
        scikitLearn("SGDRegressor", fiveEpochs, { average: true }, { scale: "free" }),
      ],
      targets: { faster: 4 },
    },
    {
      name: "lists-small",
      title: "Lists of rows, 100 x 5",
      data: { rows: 100, columns: 5, target: "linear" },
      objective: { loss: "squared" },
      ours: ours({}, "rows"),
      peers: [multivariate, noStatistics],
      targets: { faster: 2 },
    },
    {
      name: "lists-large",
      title: "Lists of rows, 100,000 x 50",
      data: { rows: 100_000, columns: 50, target: "linear" },
      objective: { loss: "squared" },
      ours: ours({}, "rows"),
      peers: [noStatistics],
      alternatives: [multivariate],
      targets: { faster: 20 },
    },
    {
      name: "objects",
      title: "Fit and summary of 1,000,000 objects: 10 numbers, and categories of 4, 10 and 20 levels",
      data: { rows: 1_000_000, columns: 10, levels: [4, 10, 20], target: "linear" },
      objective: { loss: "squared" },
      ours: ours({ target: "y" }, "objects", "summary"),
      peers: [python("statsmodels formula ols", "formula_summary", {}, { method: "pinv" }, { input: "columns" })],
      alternatives: [python("statsmodels formula ols", "formula_summary", {}, { method: "qr" }, { input: "columns" })],
      targets: { faster: 15 },
    },
  ],
};
