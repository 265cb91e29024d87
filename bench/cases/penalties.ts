import type { Topic } from "../case.ts";
import { columnMajor, glmnet, ours, python, scaled, scikitLearn } from "./contenders.ts";

const fiveFolds = { cv: 5, alphas: 100, copy_X: false };

export const penalties: Topic = {
  name: "penalties",
  title: "The lasso",
  cases: [
    {
      name: "lasso-cv",
      title: "Lasso, 5-fold cross-validation of 100 strengths, 200,000 x 50",
      data: { rows: 200_000, columns: 50, target: "linear" },
      objective: { loss: "squared", heldOut: 100_000 },
      // Each side has folds and strengths of its own, so their choices differ a little.
      accuracy: { peer: 1e-3, tie: 1e-3 },
      ours: ours({ l1: "auto", folds: 5 }),
      peers: [
        scikitLearn("LassoCV", fiveFolds, { tol: 1e-2 }, scaled),
        scikitLearn("LassoCV", fiveFolds, { n_jobs: 2, tol: 1e-2 }, { ...scaled, threads: 1 }),
      ],
      alternatives: [
        scikitLearn("LassoCV", fiveFolds, {}, scaled),
        scikitLearn("LassoCV", fiveFolds, {}, { ...scaled, ...columnMajor }),
        glmnet({ nfolds: 5 }, 1e-7, "cv.glmnet"),
      ],
      targets: { faster: 5 },
    },
    {
      name: "lasso-path",
      title: "Lasso path of 100 strengths, 500 x 10,000",
      data: { rows: 500, columns: 10_000, target: "linear" },
      objective: { loss: "squared", path: { count: 100, ratio: 0.01 } },
      // Loose enough for glmnet's default threshold.
      accuracy: { peer: 1e-4, tie: 1e-8 },
      ours: ours({ l1: "auto" }, undefined, "penaltyPath"),
      peers: [glmnet({}, 1e-7), glmnet({}, 1e-6)],
      alternatives: [
        glmnet({}, 1e-10),
        python("scikit-learn lasso_path", "lasso_path", {}, { tol: 1e-3 }, { ...scaled, ...columnMajor }),
      ],
      targets: { faster: 2 },
    },
    {
      name: "logistic-path",
      title: "Logistic lasso path of 100 strengths, 500 x 10,000",
      data: { rows: 500, columns: 10_000, target: "binary" },
      objective: { loss: "logistic", path: { count: 100, ratio: 0.01 } },
      accuracy: { peer: 1e-4, tie: 1e-8 },
      ours: ours({ loss: "logistic", l1: "auto" }, undefined, "penaltyPath"),
      peers: [glmnet({ family: "binomial" }, 1e-7), glmnet({ family: "binomial" }, 1e-6)],
      alternatives: [glmnet({ family: "binomial" }, 1e-10)],
      targets: { faster: 2 },
    },
  ],
};
