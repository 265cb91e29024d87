import { isStochastic } from "../base/options.ts";
import { checkParameters } from "../model/check-parameters.ts";
import type { FitStatistics, Model } from "../model/model.ts";
import type { Label } from "../table/design.ts";
import { checkLevel, criticalValue, fTail, twoSidedTail } from "./distributions.ts";
import { linearScores } from "./linear-scores.ts";

/**
 * One row of the table of coefficients. What would be invalid is absent, and never NaN.
 *
 * @example
 * const slope: TermSummary = summary(fit([1, 2, 3], [3, 5, 8])).terms[1];
 */
export interface TermSummary {
  /** The feature's name, or `"(intercept)"`. */
  name: string;
  /** Above two classes, the class whose score the term belongs to. */
  class?: Label;
  estimate: number;
  standardError?: number;
  /** The estimate over its standard error: t or z, as `Summary.distribution` says. */
  statistic?: number;
  /** Two-sided, against a true value of 0. */
  pValue?: number;
  /** The ends of the confidence interval. */
  lower?: number;
  upper?: number;
  /** How many times larger the variance is than it would be if the features were uncorrelated. */
  inflation?: number;
}

/**
 * What can be inferred from a model. Each measure is present where it applies.
 *
 * @example
 * const { r, rSquared }: Summary = summary(fit([1, 2, 3], [3, 5, 8]));
 */
export interface Summary {
  /** The intercept, if the model has one, then the features. Above two classes, one such run for each class. A network has none. */
  terms: TermSummary[];
  /** The confidence level of the terms' intervals. */
  level: number;
  errors?: "classical" | "robust";
  distribution?: "t" | "normal";
  residualDegrees?: number;
  /** The correlation of the one feature with the target. */
  r?: number;
  rSquared?: number;
  adjustedRSquared?: number;
  residualSd?: number;
  /** Tests all features at once, on `fDegrees` and `residualDegrees` degrees of freedom. */
  fStatistic?: number;
  fDegrees?: number;
  fPValue?: number;
  deviance?: number;
  aic?: number;
  /** The model's notes, and why anything is absent here. */
  notes: string[];
}

/**
 * Options of `summary`.
 *
 * @example
 * const options: SummaryOptions = { level: 0.99 };
 */
export interface SummaryOptions {
  /** The confidence level of the intervals. Default: 0.95. */
  level?: number;
}

export const interceptName = "(intercept)";

/** Residuals smaller than this share of the fitted values are rounding, not noise in the data. */
const roundingShare = 1e-14;

/** The degrees of freedom of an estimate over its standard error. They are infinite for the normal. */
export function testDegrees(statistics: FitStatistics): number {
  return statistics.uncertainty?.distribution === "normal" ? Number.POSITIVE_INFINITY : statistics.residualDegrees;
}

/** Residuals below this share of the target's spread may be all that a converged method has left undone. */
function unresolvedShare({ method }: Model): number {
  if (method === "exact") return roundingShare;
  return isStochastic(method) ? 1e-4 : 1e-6;
}

/** Whether the residuals hold no noise from the data, so that a test would compare one error of ours with another. */
function isPerfect(model: Model): boolean {
  const { statistics, rows } = model;
  if (statistics?.uncertainty?.distribution !== "t") return false;
  const { residualSd, fStatistic = 0, deviance = 0, rank, residualDegrees, uncertainty } = statistics;
  // The gamma deviance adds up squared relative errors, so it has no units.
  if (model.loss === "gamma") return deviance < roundingShare * rows;
  if (residualSd === 0 || fStatistic * rank * unresolvedShare(model) ** 2 > residualDegrees) return true;
  // Far from 0, it is the mean that sets the size of rounding.
  const [{ intercept, coefficients }] = linearScores(model);
  const mean = coefficients.reduce((sum, value, place) => sum + value * uncertainty.centre[place], intercept);
  const meanError = uncertainty.factor.reduce((length, row) => Math.hypot(length, row[0] ?? 0), 0);
  return meanError > 0 && Math.abs(mean) * roundingShare > meanError * Math.sqrt(rows);
}

/** The notes of a model's summary, without the cost of its tests. */
export function summaryNotes(model: Model, perfect: boolean = isPerfect(model)): string[] {
  const notes = [...model.notes];
  if (perfect) notes.push("The fit is perfect, as far as can be told, so there is no noise to test it against.");
  return notes;
}

function summariseTerms(model: Model, level: number, perfect: boolean): TermSummary[] {
  const { statistics, features } = model;
  const degrees = statistics ? testDegrees(statistics) : 0;
  const uncertainty = degrees > 0 ? statistics?.uncertainty : undefined;
  const reach = uncertainty ? criticalValue(level, degrees) : 0;
  const terms: TermSummary[] = [];
  for (const [run, score] of linearScores(model).entries()) {
    for (let place = model.hasIntercept ? -1 : 0; place < features.length; place++) {
      const name = place < 0 ? interceptName : features[place];
      const estimate = place < 0 ? score.intercept : score.coefficients[place];
      const term: TermSummary = "class" in score ? { name, class: score.class, estimate } : { name, estimate };
      terms.push(term);
      const standardError = uncertainty?.standardErrors[run * (features.length + 1) + place + 1];
      if (typeof standardError !== "number") continue;
      term.standardError = standardError;
      if (!perfect && Number.isFinite(estimate / standardError)) {
        term.statistic = estimate / standardError;
        term.pValue = twoSidedTail(term.statistic, degrees);
        term.lower = estimate - reach * standardError;
        term.upper = estimate + reach * standardError;
      }
      const inflation = uncertainty?.inflation?.[place];
      if (typeof inflation === "number") term.inflation = inflation;
    }
  }
  return terms;
}

function summariseFit(model: Model, statistics: FitStatistics, perfect: boolean): Partial<Summary> {
  const { rank, residualDegrees, rSquared, residualSd, fStatistic, deviance, aic, uncertainty } = statistics;
  if (model.layers) return { rSquared };
  const fDegrees = rank - Number(model.hasIntercept);
  const measures: Partial<Summary> = {
    errors: uncertainty?.errors,
    distribution: uncertainty?.distribution,
    residualDegrees,
    rSquared,
    residualSd,
    deviance,
    aic: perfect ? undefined : aic,
  };
  // Both identities hold only at the least-squares optimum.
  if (rSquared !== undefined && model.loss === "squared" && model.status === "converged" && !model.l1 && !model.l2) {
    if (residualDegrees > 0) measures.adjustedRSquared = 1 - (1 - rSquared) * (1 + fDegrees / residualDegrees);
    if (model.hasIntercept && model.features.length === 1 && fDegrees === 1) {
      measures.r = Math.sign(linearScores(model)[0].coefficients[0]) * Math.sqrt(Math.max(rSquared, 0));
    }
  }
  if (fStatistic !== undefined && fDegrees > 0 && residualDegrees > 0 && !perfect) {
    Object.assign(measures, {
      fStatistic,
      fDegrees,
      fPValue: fTail(Math.max(fStatistic, 0), fDegrees, residualDegrees),
    });
  }
  return Object.fromEntries(Object.entries(measures).filter(([, value]) => value !== undefined));
}

/**
 * The table of coefficients, with standard errors, tests and confidence intervals, and measures of the fit.
 *
 * @example
 * const { terms, rSquared } = summary(fit([1, 2, 3, 4], [3.1, 4.9, 7.2, 8.8]), { level: 0.9 });
 * console.log(terms[1].estimate, terms[1].lower, terms[1].upper, rSquared);
 */
export function summary(model: Model, options: SummaryOptions = {}): Summary {
  const level = checkLevel(options.level);
  const perfect = isPerfect(checkParameters(model));
  return {
    terms: model.layers ? [] : summariseTerms(model, level, perfect),
    level,
    ...(model.statistics && summariseFit(model, model.statistics, perfect)),
    notes: summaryNotes(model, perfect),
  };
}
