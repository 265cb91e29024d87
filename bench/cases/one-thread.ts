import type { Case, Data, Objective, Peer, Topic } from "../case.ts";
import {
  columnMajor,
  cost,
  glmnet,
  glum,
  hingeAccuracy,
  logistic,
  ours,
  python,
  regressor,
  ridge,
  scaled,
  scikitLearn,
} from "./contenders.ts";

const rows = 200_000;
const l2 = 1e-3;
// HuberRegressor cannot be given a threshold. This is the one that it finds here, so all solve the same problem.
const delta = 0.9616;

function lossCase(
  name: string,
  target: Data["target"],
  objective: Objective,
  peers: Peer[],
  alternatives: Peer[] = [],
): Case {
  return {
    name: `one-thread-${name}`,
    title: `Loss: ${name}`,
    data: { rows, columns: 30, target },
    objective,
    accuracy: objective.loss === "hinge" ? hingeAccuracy : undefined,
    threads: 1,
    ours: ours(objective),
    peers,
    alternatives,
    targets: { faster: 1 },
  };
}

function machine(loss: string, settings: Record<string, unknown>): Peer {
  return scikitLearn("LinearSVC", { loss, C: cost(l2, rows), max_iter: 100_000, random_state: 0 }, settings, scaled);
}

export const oneThread: Topic = {
  name: "one-thread",
  title: "Each loss on one thread, 200,000 x 30",
  cases: [
    lossCase("squared", "linear", { loss: "squared" }, [ridge(), ridge(columnMajor)]),
    lossCase(
      "huber",
      "outliers",
      { loss: "huber", delta },
      [python("SciPy L-BFGS-B", "huber_lbfgs", { delta }, { ftol: 1e-6 }, { ...scaled, ...columnMajor })],
      [
        python("SciPy L-BFGS-B", "huber_lbfgs", { delta }, { ftol: 1e-7 }, scaled),
        scikitLearn("HuberRegressor", { alpha: 0, epsilon: 1.345 }, {}, scaled),
      ],
    ),
    lossCase(
      "logistic",
      "binary",
      { loss: "logistic" },
      [logistic("newton-cholesky", 0.1), glum("binomial", { gradient_tol: 1e-3 }, columnMajor)],
      [logistic("lbfgs", 1e-4, scaled), glmnet({ family: "binomial", lambda: 0 }, 1e-7)],
    ),
    lossCase(
      "multiclass",
      "classes",
      { loss: "logistic" },
      [logistic("lbfgs", 1e-4, scaled)],
      [
        logistic("newton-cg", 1e-3, scaled),
        logistic("newton-cg", 1e-4, scaled),
        glmnet({ family: "multinomial", lambda: 0 }, 1e-7),
      ],
    ),
    lossCase(
      "hinge",
      "binary",
      { loss: "hinge", l2 },
      [machine("hinge", { tol: 0.3 })],
      [machine("hinge", { tol: 1 }), machine("hinge", { tol: 0.1 })],
    ),
    lossCase(
      "squared-hinge",
      "binary",
      { loss: "squared-hinge", l2 },
      [0.3, 0.1].map((tol) => machine("squared_hinge", { dual: true, tol })),
      [1e-2, 1e-3].map((tol) => machine("squared_hinge", { dual: false, tol })),
    ),
    lossCase(
      "poisson",
      "counts",
      { loss: "poisson" },
      [
        regressor("Poisson", "lbfgs", 3e-4, { ...scaled, ...columnMajor }),
        glum("poisson", { gradient_tol: 0.01 }, columnMajor),
      ],
      [regressor("Poisson", "newton-cholesky", 0.1), glmnet({ family: "poisson", lambda: 0 }, 1e-7)],
    ),
    lossCase(
      "gamma",
      "amounts",
      { loss: "gamma" },
      [
        regressor("Gamma", "lbfgs", 3e-4, { ...scaled, ...columnMajor }),
        glum("gamma", { gradient_tol: 0.01 }, columnMajor),
      ],
      [regressor("Gamma", "lbfgs", 3e-4, scaled), regressor("Gamma", "newton-cholesky", 0.1)],
    ),
  ],
};
