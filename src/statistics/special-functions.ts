import betainc from "@stdlib/math-base-special-betainc";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";

const functions = { betainc, erfc, erfcinv, tQuantile };

/**
 * The functions that distributions are made from. They sit behind a call so that the build can put off evaluating
 * their two hundred modules until the first one: see scripts/defer-special-functions.ts.
 */
export function specialFunctions(): typeof functions {
  return functions;
}
