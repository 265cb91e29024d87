import type { Model, Step } from "../../model/model.ts";
import {
  formatCount,
  formatEnding,
  formatEquations,
  formatLegend,
  formatMeasures,
  formatNumber,
  formatPercent,
  formatPValue,
} from "../../statistics/format.ts";
import { interceptName, type Summary, type TermSummary } from "../../statistics/summary.ts";
import { type Field, fieldGrid } from "./grid.ts";
import { measuresLine, scoreBlocks } from "./score.ts";

/** A table of more terms than `mostTerms` is cut down to `shownTerms`. */
const mostTerms = 60;
const shownTerms = 25;
const mostEquations = 6;
const mostTracedParameters = 8;

/** The terms of a wide model that say most, in their own order, and a line that accounts for the others. */
function chooseTerms(terms: TermSummary[]): { shown: TermSummary[]; rest: string[] } {
  const used = terms.filter(({ estimate }) => estimate !== 0);
  const isTested = used.some(({ statistic }) => statistic !== undefined);
  const size = ({ name, statistic = 0, estimate }: TermSummary): number =>
    name === interceptName && terms[0].class === undefined
      ? Number.MAX_VALUE
      : Math.abs(isTested ? statistic : estimate);
  const least = used.length > mostTerms ? Float64Array.from(used, size).sort()[used.length - shownTerms] : 0;
  const above = used.filter((term) => size(term) > least).length;
  let ties = (used.length > mostTerms ? shownTerms : used.length) - above;
  const shown = used.filter((term) => size(term) > least || (size(term) === least && ties-- > 0));
  const parts = [
    [used.length - shown.length, `with ${isTested ? "weaker evidence" : "smaller coefficients"}`],
    [terms.length - used.length, "at 0"],
  ] as const;
  const hidden = parts.filter(([count]) => count > 0).map(([count, why]) => `${formatCount(count, "term")} ${why}`);
  return { shown, rest: [`Not shown: ${hidden.join(", and ")}. --all-terms lists them.`] };
}

function termLines({ terms, level, distribution, errors }: Summary, allTerms: boolean): string[] {
  const { shown, rest } = allTerms || terms.length <= mostTerms ? { shown: terms, rest: [] } : chooseTerms(terms);
  const field = (
    heading: string,
    key: Exclude<keyof TermSummary, "name" | "class">,
    format: (value: number) => string = formatNumber,
  ): Field<TermSummary> => [heading, (term) => (term[key] === undefined ? undefined : format(term[key]))];
  const brief = (value: number): string => formatNumber(value, 3);
  // With one feature there is nothing for it to be correlated with.
  const isInflated = terms.some(({ inflation = 1 }) => inflation > 1.005);
  const names: Field<TermSummary>[] = [
    ["Class", (term) => term.class?.toString()],
    ["Term", (term) => term.name],
  ];
  const numbers = [
    field("Estimate", "estimate", (value) => formatNumber(value, 7)),
    field(errors === "robust" ? "Robust error" : "Std. error", "standardError"),
    field(distribution === "normal" ? "z" : "t", "statistic", brief),
    field("p", "pValue", formatPValue),
    field(`Lower ${formatPercent(level)}`, "lower"),
    field(`Upper ${formatPercent(level)}`, "upper"),
    ...(isInflated ? [field("VIF", "inflation", brief)] : []),
  ];
  return [...(shown.length > 0 ? fieldGrid(shown, names, numbers) : []), ...rest];
}

/** A model's equations, unless it has too many classes for them to be read. */
export function equationLines(model: Model): string[] {
  return !model.layers && (model.classes?.length ?? 0) > mostEquations ? [] : formatEquations(model);
}

/** A row for each step of a trace, with the parameters where there are few. */
export function traceLines({ trace = [], features, intercept, layers }: Model): string[] {
  const isFew = !layers && typeof intercept === "number" && features.length < mostTracedParameters;
  const parameters = (isFew ? [interceptName, ...features] : []).map(
    (name, place): Field<Step> => [name, (step) => formatNumber(step.parameters[place], 8)],
  );
  return fieldGrid(
    trace,
    [],
    [
      ["Epoch", (step) => String(step.epoch)],
      ["Objective", (step) => formatNumber(step.objective, 8)],
      ["Change", (step) => (step.epoch > 0 ? formatNumber(step.relativeChange, 2) : undefined)],
      ["Held-back loss", (step) => (step.heldBackLoss === undefined ? undefined : formatNumber(step.heldBackLoss, 8))],
      ...parameters,
    ],
  );
}

/** A model as blocks of lines: its equation, its coefficients, its measures and how the run ended. */
export function modelBlocks(model: Model, summary: Summary, allTerms: boolean): string[][] {
  const penalties = (["l1", "l2"] as const).filter((name) => model[name] > 0);
  const measures = formatMeasures(summary).concat(penalties.map((name) => [name, formatNumber(model[name])]));
  return [
    equationLines(model),
    termLines(summary, allTerms),
    formatLegend(model),
    measures.length > 0 ? [measuresLine(measures)] : [],
    ...(model.holdout ? scoreBlocks(model.holdout, "held-out row") : []),
    [formatEnding(model)],
  ];
}
