import type { LossName } from "../base/options.ts";

/** What the solvers need to know of a loss. Its formula is in kernels/losses.ts. */
export interface LossFacts {
  /** It depends on z - y alone, so the target can be shifted and scaled. */
  isResidual?: boolean;
  /** Its curvature jumps, and is 0 for some rows. */
  isPiecewise?: boolean;
  /** With no penalty, it can keep falling as coefficients grow without end. */
  canRunAway?: boolean;
  needsPenalty?: boolean;
  /** The best constant score for a mean target, and the second derivative to expect there. */
  atMean(mean: number): { score: number; curvature: number };
}

/** Huber's default delta: 1.345 standard deviations, each taken to be the median absolute residual over 0.6745, as for normal errors. */
export const deltaPerMedian = 1.345 / 0.6744897501960817;

const level = (): { score: number; curvature: number } => ({ score: 0, curvature: 2 });

export const losses: Record<LossName, LossFacts> = {
  squared: { isResidual: true, atMean: level },
  huber: { isResidual: true, isPiecewise: true, atMean: level },
  logistic: {
    canRunAway: true,
    atMean: (mean) => ({ score: Math.log(mean / (1 - mean)), curvature: mean * (1 - mean) }),
  },
  hinge: { isPiecewise: true, needsPenalty: true, atMean: () => ({ score: 0, curvature: 0.5 }) },
  "squared-hinge": { isPiecewise: true, needsPenalty: true, atMean: () => ({ score: 0, curvature: 1 }) },
  poisson: { canRunAway: true, atMean: (mean) => ({ score: Math.log(mean), curvature: mean }) },
  gamma: { atMean: (mean) => ({ score: Math.log(mean), curvature: 1 }) },
};
