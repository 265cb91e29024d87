import { badOption, show } from "../table/messages.ts";
import { specialFunctions } from "./special-functions.ts";

/** The chance that F, with these degrees of freedom, is above `value`. */
export function fTail(value: number, numerator: number, denominator: number): number {
  const { betainc } = specialFunctions();
  const ratio = (numerator * value) / denominator;
  // Each form takes the argument that is nearer to 0, since the other has lost its digits in rounding toward 1.
  return ratio > 1
    ? betainc(1 / (1 + ratio), denominator / 2, numerator / 2)
    : betainc(ratio / (1 + ratio), numerator / 2, denominator / 2, true, true);
}

/** The chance that Student's t is further from 0 than `statistic`. With infinite degrees it is the normal. */
export function twoSidedTail(statistic: number, degrees: number): number {
  return Number.isFinite(degrees)
    ? fTail(statistic ** 2, 1, degrees)
    : specialFunctions().erfc(Math.abs(statistic) * Math.SQRT1_2);
}

/** The distance from 0 within which a share `level` of Student's t lies. With infinite degrees it is the normal. */
export function criticalValue(level: number, degrees: number): number {
  const { tQuantile, erfcinv } = specialFunctions();
  return Number.isFinite(degrees) ? -tQuantile((1 - level) / 2, degrees) : Math.SQRT2 * erfcinv(1 - level);
}

/** The confidence level that was asked for, or 0.95. */
export function checkLevel(level: unknown = 0.95): number {
  if (typeof level === "number" && level > 0 && level < 1) return level;
  throw badOption(`\`level\` must be a share between 0 and 1, such as 0.95, found ${show(level)}.`);
}
