import { productError } from "../algebra/extended.ts";
import type { FallLineError } from "../base/error.ts";
import { badData, show } from "./messages.ts";

/** What rounding takes from `(value + remainder) * factor`. It is 0 where the numbers are too large to split. */
export function productRemainder(value: number, remainder: number, factor: number): number {
  return productError(value, factor) + remainder * factor || 0;
}

/** Only a fit needs remainders, so it hands their function in, and a bundle that only predicts goes without. */
export type RemainderOf = typeof productRemainder;

export function overflow(place: string, feature: string): FallLineError {
  return badData(`${place}: ${show(feature)} is too large for a double. Lower \`degree\`, or use larger units.`);
}

export function powerName(name: string, power = 1): string {
  return power === 1 ? name : `${name}^${power}`;
}
