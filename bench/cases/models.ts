import type { Data, Topic } from "../case.ts";
import {
  columnMajor,
  cost,
  glmnet,
  glum,
  hingeAccuracy,
  logistic,
  ours,
  regressor,
  scaled,
  scikitLearn,
} from "./contenders.ts";

const dense: Data = { rows: 200_000, columns: 50, target: "binary" };
const denseL2 = 2.5e-4;
const denseMachine = { loss: "hinge", C: cost(denseL2, dense.rows), max_iter: 100_000, random_state: 0 };

const sparse: Data = { rows: 200_000, columns: 100_000, entries: 50, target: "binary" };
// This is LIBLINEAR's own problem at C = 1. It would penalise an intercept, so neither side has one.
const sparsePenalty = { l2: 1 / (2 * sparse.rows), standardize: false };
const sparseProblem = { C: 1, fit_intercept: false, max_iter: 100_000, random_state: 0 };

export const models: Topic = {
  name: "models",
  title: "Classification and counts",
  cases: [
    {
      name: "logistic",
      title: "Logistic, 1,000,000 x 50",
      data: { rows: 1_000_000, columns: 50, target: "binary" },
      objective: { loss: "logistic" },
      ours: ours({ loss: "logistic" }),
      peers: [
        glum("binomial", { gradient_tol: 1e-3 }, { ...columnMajor, blasThreads: 1 }),
        logistic("newton-cholesky", 0.1),
      ],
      alternatives: [
        logistic("lbfgs", 1e-4, scaled),
        logistic("lbfgs", 1e-4, { ...scaled, ...columnMajor }),
        logistic("newton-cholesky", 1e-4),
        logistic("newton-cg", 1e-4, scaled),
        glum("binomial", { gradient_tol: 1e-3 }),
        glum("binomial", { gradient_tol: 1e-3 }, columnMajor),
        glmnet({ family: "binomial", lambda: 0 }, 1e-7),
      ],
      targets: { faster: 4 },
    },
    {
      name: "poisson",
      title: "Poisson, 1,000,000 x 50",
      data: { rows: 1_000_000, columns: 50, target: "counts" },
      objective: { loss: "poisson" },
      ours: ours({ loss: "poisson" }),
      peers: [
        glum("poisson", { gradient_tol: 0.01 }, { ...columnMajor, blasThreads: 1 }),
        regressor("Poisson", "lbfgs", 3e-4, { ...scaled, ...columnMajor }),
      ],
      alternatives: [
        regressor("Poisson", "lbfgs", 3e-4, scaled),
        regressor("Poisson", "newton-cholesky", 1e-4),
        glum("poisson", { gradient_tol: 1e-3 }),
        glum("poisson", { gradient_tol: 1e-3 }, columnMajor),
        glmnet({ family: "poisson", lambda: 0 }, 1e-7),
      ],
      targets: { faster: 3 },
    },
    {
      name: "poisson-categories",
      title: "Poisson, 1,000,000 rows: 5 numbers, and 5 categories of 5 to 200 levels",
      data: { rows: 1_000_000, columns: 5, levels: [5, 12, 30, 80, 200], target: "counts" },
      objective: { loss: "poisson" },
      ours: ours({ loss: "poisson", target: "y" }, "columns"),
      peers: [glum("poisson", { gradient_tol: 0.01 }, { input: "columns", blasThreads: 1 })],
      alternatives: [0.1, 1e-2, 1e-4].map((gradient_tol) => glum("poisson", { gradient_tol }, { input: "columns" })),
      targets: { faster: 2 },
    },
    {
      name: "svm",
      title: "Linear SVM, 200,000 x 50",
      data: dense,
      objective: { loss: "hinge", l2: denseL2 },
      accuracy: hingeAccuracy,
      ours: ours({ loss: "hinge", l2: denseL2 }),
      peers: [0.3, 0.1].map((tol) => scikitLearn("LinearSVC", denseMachine, { tol }, scaled)),
      alternatives: [1, 1e-4].map((tol) => scikitLearn("LinearSVC", denseMachine, { tol }, scaled)),
      targets: { faster: 4 },
    },
    {
      name: "sparse-logistic",
      title: "Sparse logistic, 200,000 x 100,000, 50 entries a row",
      data: sparse,
      objective: { loss: "logistic", ...sparsePenalty },
      ours: ours({ loss: "logistic", intercept: false, ...sparsePenalty }),
      // The dual solver reaches full precision even at a tolerance of 1, so it is fastest with a cap on its passes.
      peers: [scikitLearn("LogisticRegression", sparseProblem, { solver: "liblinear", dual: true, max_iter: 6 })],
      alternatives: [
        { solver: "liblinear", dual: true, tol: 1 },
        { solver: "liblinear", tol: 1e-3 },
        { solver: "lbfgs", tol: 1e-6 },
        { solver: "newton-cg", tol: 1e-5 },
        { solver: "sag", tol: 1e-2 },
      ].map((settings) => scikitLearn("LogisticRegression", sparseProblem, settings, { blasThreads: 1 })),
      targets: { faster: 2 },
    },
    {
      name: "sparse-svm",
      title: "Sparse SVM, 200,000 x 100,000, 50 entries a row",
      data: sparse,
      objective: { loss: "hinge", ...sparsePenalty },
      accuracy: hingeAccuracy,
      ours: ours({ loss: "hinge", intercept: false, ...sparsePenalty }),
      peers: [0.015, 0.01].map((tol) => scikitLearn("LinearSVC", { ...sparseProblem, loss: "hinge" }, { tol })),
      alternatives: [0.1, 0.03, 1e-3].map((tol) =>
        scikitLearn("LinearSVC", { ...sparseProblem, loss: "hinge" }, { tol }),
      ),
      targets: { faster: 2 },
    },
  ],
};
