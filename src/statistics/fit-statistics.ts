// Measures of how well a model fits its own rows. None needs a distribution, so `fit` stays small.
import type { LossName } from "../base/options.ts";
import type { LossSums } from "../compute/requests.ts";
import { emptyScratch } from "../compute/scratch.ts";
import type { FitStatistics, ModelBase } from "../model/model.ts";
import { type Scaling, spreadOf } from "../objective/scaling.ts";
import type { Survey } from "../objective/survey.ts";

/** A fit, in standard coordinates. */
export interface Fitted {
  loss: LossName;
  survey: Survey;
  scaling: Scaling;
  point: Float64Array;
  /** The mean loss, with no penalty. */
  value: number;
  sums: LossSums | undefined;
}

/** Deviance and AIC as R's `lm` and `glm` have them. */
function likelihood({ loss, survey, scaling, value, sums }: Fitted, rank: number): { deviance: number; aic: number } {
  const { weight, rowCount, logWeights } = survey;
  const total = weight * value;
  if (loss === "squared") {
    const logVariance = Math.log(total / rowCount) + 2 * Math.log(scaling.target.unit);
    const aic = rowCount * (Math.log(2 * Math.PI) + 1 + logVariance) - logWeights + 2 * (rank + 1);
    return { deviance: total * scaling.target.unit ** 2, aic };
  }
  if (loss === "logistic") return { deviance: 2 * total, aic: 2 * total + 2 * rank };
  if (!sums?.curvature || (loss !== "poisson" && loss !== "gamma")) return { deviance: Number.NaN, aic: Number.NaN };
  const deviance = Math.max(0, 2 * (total - sums.saturated));
  if (loss === "poisson") return { deviance, aic: 2 * (total + sums.normaliser) + 2 * rank };
  const shape = weight / deviance;
  const constant = shape * Math.log(shape) - emptyScratch().kernels.logGamma(shape);
  const logLikelihood = weight * constant - shape * total + (shape - 1) * (sums.saturated - weight);
  return { deviance, aic: 2 * (rank + 1) - 2 * logLikelihood };
}

/** @param isBest Whether it is the unpenalised minimum, which alone has a likelihood and an F statistic. */
export function measureFit(fitted: Fitted, isBest: boolean): FitStatistics {
  const { loss, survey, scaling, value } = fitted;
  const { kept, outputs, hasIntercept, width, target } = scaling;
  const rank = kept.length * (loss === "logistic" && outputs > 1 ? outputs - 1 : outputs);
  const residualDegrees = Math.max(0, survey.rowCount - rank);
  const statistics: FitStatistics = { rank, residualDegrees };
  if (isBest) {
    const { deviance, aic } = likelihood(fitted, rank);
    if (Number.isFinite(deviance)) statistics.deviance = deviance;
    if (Number.isFinite(aic)) statistics.aic = aic;
  }
  if (loss !== "squared") return statistics;
  // The target's variance is the unit of the value, so the constant model's is 1.
  const isVaried = spreadOf(survey, width, hasIntercept) > 0;
  if (isVaried) statistics.rSquared = isBest ? Math.max(0, 1 - value) : 1 - value;
  if (residualDegrees === 0) return statistics;
  statistics.residualSd = target.unit * Math.sqrt((survey.weight * value) / residualDegrees);
  const fStatistic = Math.max(0, 1 - value) / (rank - Number(hasIntercept)) / (value / residualDegrees);
  if (isBest && isVaried && Number.isFinite(fStatistic)) statistics.fStatistic = fStatistic;
  return statistics;
}

/** A note if a Poisson model's errors, and so its intervals, count on less noise than its rows have. */
export function noteOverdispersion({ loss, statistics }: Pick<ModelBase, "statistics"> & { loss: LossName }): string[] {
  const { deviance = 0, residualDegrees = 0, uncertainty } = statistics ?? {};
  const excess = deviance / residualDegrees;
  if (loss !== "poisson" || uncertainty?.errors !== "classical" || residualDegrees < 30 || excess <= 2) return [];
  return [
    `The counts vary about ${Number(excess.toPrecision(2))} times as much as Poisson counts would, so the standard errors are too small. Fit with errors: "robust".`,
  ];
}
