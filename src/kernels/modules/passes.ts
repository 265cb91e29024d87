import { both, first, logGamma as logGammaOfPair } from "../math";

export { addExtendedSums } from "../extended";
export { addSums, awaitTask, run, runNext, serve } from "../queue";
export { adamStep } from "../updates";

export function logGamma(x: f64): f64 {
  return first(logGammaOfPair(both(x)));
}
