import { descentMethods } from "../base/options.ts";
import type { Model, Score } from "../model/model.ts";
import { listSome } from "../table/messages.ts";
import { spellLevel } from "../table/terms.ts";
import { type LinearScore, linearScores } from "./linear-scores.ts";
import type { Summary } from "./summary.ts";

// Everything here is plain text that may hold users' names. Whoever shows it escapes it for a page or a terminal.

/** A number to some significant digits. It keeps every digit before the point, and takes an exponent at extremes. */
export function formatNumber(value: number, digits = 5): string {
  const size = Math.abs(value);
  if (size === 0 || !Number.isFinite(size)) return String(value);
  if (size < 1e-4 || size >= 1e12) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  return String(size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** A p-value to two digits. One too small for a double is shown as a bound, since it is not 0. */
export function formatPValue(value: number): string {
  return value < 1e-250 ? "<1e-250" : formatNumber(value, 2);
}

/** A count with its noun, such as "1 row" or "53,940 rows". */
export function formatCount(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}

/** A share as a percentage, such as "95%". */
export function formatPercent(share: number): string {
  return `${formatNumber(100 * share, 4)}%`;
}

function leftSide(model: Model, score: LinearScore): string {
  const { target, loss, classes } = model;
  if (loss === "poisson" || loss === "gamma") return `log(mean ${target})`;
  if (!classes) return target;
  const kind = loss === "logistic" && classes.length === 2 ? "log-odds" : "score";
  return `${kind}(${target} = ${score.class ?? classes[1]})`;
}

function rightSide(model: Model, { intercept, coefficients }: LinearScore, maxTerms: number): string {
  let text = model.hasIntercept ? formatNumber(intercept) : "";
  let count = 0;
  for (const [place, value] of coefficients.entries()) {
    if (value === 0 || ++count > maxTerms) continue;
    const name = model.features[place];
    // Brackets mark a level of a category, and a bare index that would read as a number.
    const factor = /=|^[\d.]+$/.test(name) ? `[${name}]` : name;
    const sign = text === "" ? "" : value < 0 ? " - " : " + ";
    text += `${sign}${formatNumber(sign ? Math.abs(value) : value)} × ${factor}`;
  }
  if (count > maxTerms) text += ` + … (${formatCount(count - maxTerms, "more term")})`;
  return text || "0";
}

/** A model's equation, such as "price = 10 + 0.2 × area", less terms that are 0. Above two classes, one for each. */
export function formatEquations(model: Model, maxTerms = 8): string[] {
  if (model.layers) {
    const sizes = model.layers.map(({ intercept }) => intercept.length).join(", ");
    return [
      `${model.target} from ${formatCount(model.features.length, "feature")}, by a network with hidden layers of ${sizes} units`,
    ];
  }
  return linearScores(model).map((score) => `${leftSide(model, score)} = ${rightSide(model, score, maxTerms)}`);
}

/** What a table of coefficients does not show: what levels are set against, what dates count, and what a lasso left out. */
export function formatLegend(model: Model): string[] {
  const { inputs = [], terms = [], features, l1, layers } = model;
  if (layers) return [];
  const contrasted = new Set(terms.flat().flatMap(({ input, allLevels }) => (allLevels ? [] : inputs[input])));
  const baselines = [...contrasted].flatMap((input) =>
    input.levels && input.levels.length > 1 && input.kind !== "boolean"
      ? `${input.name}=${spellLevel(input, input.levels[0])}`
      : [],
  );
  const dates = inputs.filter(({ kind, levels }) => kind === "date" && !levels).map(({ name }) => name);
  const lines = [
    ...(baselines.length > 0 ? [`Levels are set against ${listSome(baselines)}.`] : []),
    ...(dates.length > 0 ? [`Counted in days from 1970-01-01: ${listSome(dates)}.`] : []),
  ];
  if (!l1) return lines;
  const scores = linearScores(model);
  const dropped = features.filter((_, place) => scores.every(({ coefficients }) => coefficients[place] === 0));
  const kept = `The lasso kept ${features.length - dropped.length} of ${formatCount(features.length, "feature")}`;
  return [...lines, dropped.length > 0 ? `${kept}, and left out ${listSome(dropped)}.` : `${kept}.`];
}

function formatPresent(numbers: [string, number | undefined][]): [string, string][] {
  return numbers.flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name, formatNumber(value)]],
  );
}

/** The measures that a score has, each as a name and a value. */
export function formatScore(score: Score): [name: string, value: string][] {
  return formatPresent([
    ["Accuracy", score.accuracy],
    ["AUC", score.auc],
    ["Log loss", score.logLoss],
    ["RMSE", score.rmse],
    ["MAE", score.mae],
    ["R²", score.rSquared],
    ["Mean deviance", score.meanDeviance],
  ]);
}

/** The measures of fit that a summary has, each as a name and a value. */
export function formatMeasures(summary: Summary): [name: string, value: string][] {
  const { fStatistic, fDegrees, fPValue, residualDegrees } = summary;
  const numbers: [string, number | undefined][] = [
    ["r", summary.r],
    ["R²", summary.rSquared],
    ["Adjusted R²", summary.adjustedRSquared],
    ["Residual SD", summary.residualSd],
    ["Deviance", summary.rSquared === undefined ? summary.deviance : undefined],
    ["AIC", summary.aic],
  ];
  const measures = formatPresent(numbers);
  if (fStatistic !== undefined && fPValue !== undefined) {
    measures.push([`F(${fDegrees}, ${residualDegrees})`, `${formatNumber(fStatistic)} (p ${formatPValue(fPValue)})`]);
  }
  return measures;
}

/** The stable limit of the rate and the condition number, each as a phrase, where the model has them. */
export function formatConditioning({ stableRateLimit, conditionNumber }: Model): string[] {
  return [
    ...(stableRateLimit ? [`stable rate limit ${formatNumber(stableRateLimit, 4)}`] : []),
    ...(conditionNumber ? [`condition number ${formatNumber(conditionNumber, 3)} in the data's units`] : []),
  ];
}

/** How a run ended, in a word or two. A network has no optimum that it could be said to reach. */
export function formatStatus({ status, layers }: Model): string {
  return status === "stopped" ? "Stopped" : layers ? "Stopped improving" : "Converged";
}

/** One line on how a run ended. For a descent it gives the stable limit of the rate and the condition number. */
export function formatEnding(model: Model): string {
  const { method, epochs, rate } = model;
  const rows = formatCount(model.rows, "row");
  const ending = `${formatStatus(model)} after ${formatCount(epochs, "epoch")}`;
  const opening =
    method === "exact"
      ? `Solved exactly on ${rows}`
      : `${ending} of ${method}${rate === undefined ? "" : ` at rate ${rate}`} on ${rows}`;
  const facts = [`objective ${formatNumber(model.objective, 7)}`];
  if (descentMethods.includes(method)) facts.push(...formatConditioning(model));
  return `${opening}: ${facts.join(", ")}.`;
}
