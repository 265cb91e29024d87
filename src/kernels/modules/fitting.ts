// Every kernel that `fit` can reach. As one module they share their losses, and gzip finds their repeats.
import { both, first, logGamma as logGammaOfPair } from "../math";

export { activate, scaleRows, sweep } from "../dual";
export { addExtendedSums } from "../extended";
export { addScaled, dot, gather } from "../lasso/vectors";
export { configure, propagate, update } from "../network/propagate";
export { addSums, run } from "../run";
export { adamStep } from "../updates";

export function logGamma(x: f64): f64 {
  return first(logGammaOfPair(both(x)));
}
