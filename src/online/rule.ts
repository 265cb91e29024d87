// What the two rules of learning have in common.
import type { LossName } from "../base/options.ts";
import { losses } from "../objective/losses.ts";
import type { PenaltySettings } from "../objective/penalty.ts";
import { limitsTarget } from "../table/targets.ts";
import type { LearnerOptions } from "./options.ts";

/** One row. Its `count` entries start at `firstIndex` of `indices` and at `firstValue` of `values`. */
export interface Row {
  indices: Int32Array;
  values: Float64Array;
  firstIndex: number;
  firstValue: number;
  count: number;
  /** For a classifier, the position of the label among those met. */
  target: number;
  weight: number;
  offset: number;
}

/** What is minimised. */
export interface Aim extends PenaltySettings {
  loss: LossName;
  hasIntercept: boolean;
  forget: number;
  delta?: number;
}

export function aimOf(options: LearnerOptions, loss: LossName): Aim {
  const { l1 = 0, l2 = 0, standardize = true, reduction = "mean", intercept = true, forget = 0, delta } = options;
  return { loss, l1, l2, standardize, reduction, hasIntercept: intercept, forget, delta };
}

/** Where a rule stands, in the data's own units and the learner's order of columns and classes. */
export interface Estimate {
  /** For each output, the intercept and then a coefficient for each column met. */
  runs: Float64Array[];
  meanLoss: number;
  delta: number;
  /** Whether this is the minimum over all the rows. */
  isExact: boolean;
  /** Columns that were given 0, since they are constant or depend on others. */
  leftOut: number[];
}

/**
 * A curvature to step by. Where the loss's own is 0 or changes fast, this is that of the parabola with the same slope
 * whose lowest point is the row's best score, so that a step never passes that score.
 */
export function safeCurvature(loss: LossName, target: number, score: number, slope: number, curvature: number): number {
  if (loss === "hinge") return slope === 0 ? 0 : 1 / (1 + Math.sign(slope) * score);
  const best = losses[loss].isResidual ? target : limitsTarget(loss) && target > 0 ? Math.log(target) : Number.NaN;
  const isFar = loss === "huber" ? curvature === 0 : loss !== "squared" && Math.abs(score - best) > 1e-3;
  return isFar ? slope / (score - best) : curvature;
}
