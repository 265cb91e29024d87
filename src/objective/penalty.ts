import { zeros } from "../base/vector.ts";
import type { Scaling } from "./scaling.ts";
import type { Survey } from "./survey.ts";

export interface PenaltySettings {
  l1: number;
  l2: number;
  standardize: boolean;
  reduction: "mean" | "sum";
}

/** How many rows' worth of loss the user's objective holds. */
function lossShare(survey: Survey, reduction: "mean" | "sum"): number {
  return reduction === "sum" ? survey.weight : 1;
}

/** The user's objective over the solvers'. */
export function valueUnit(survey: Survey, scaling: Scaling, reduction: "mean" | "sum"): number {
  return scaling.target.unit ** 2 * lossShare(survey, reduction);
}

/** The user's l1 * sum |b s| + l2 * sum (b s)^2, as a weight on each parameter in standard coordinates. */
export function standardPenalty(
  survey: Survey,
  scaling: Scaling,
  { l1, l2, standardize, reduction }: PenaltySettings,
): { lasso: Float64Array | undefined; ridge: Float64Array | undefined } {
  const { kept, size, spreads, units, target } = scaling;
  const lasso = l1 > 0 ? zeros(size) : undefined;
  const ridge = l2 > 0 ? zeros(size) : undefined;
  const share = lossShare(survey, reduction);
  for (let index = 0; (lasso || ridge) && index < size; index++) {
    const place = index % kept.length;
    if (kept[place] === 0) continue;
    const ratio = standardize ? survey.deviations[kept[place]] / spreads[place] : 1 / units[place];
    if (lasso) lasso[index] = Math.min((l1 / share / target.unit) * ratio, 1e300);
    if (ridge) ridge[index] = Math.min(((2 * l2) / share) * ratio ** 2, 1e300);
  }
  return { lasso, ridge };
}
