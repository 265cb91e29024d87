import { groups } from "d3";
import type { Model, Score } from "../../model/model.ts";
import {
  formatCount,
  formatEquations,
  formatLegend,
  formatMeasures,
  formatNumber,
  formatPercent,
  formatPValue,
} from "../../statistics/format.ts";
import { type Summary, summary, summaryNotes, type TermSummary } from "../../statistics/summary.ts";
import { html, type Markup } from "../draw/markup.ts";
import { type Effect, effectsOf, largestEffects, termName } from "../figures/coefficients.ts";
import { hasFailed, type Run, runNames } from "../scene/run.ts";
import type { Scene } from "../scene/scene.ts";
import { type Reading, readRun } from "./reading.ts";

const mostTerms = 200;
const mostEquations = 12;

/** A column's heading and its cell in each row. A column with no cell at all is left out. */
type Column = [heading: string, cells: (string | undefined)[]];

/** A table whose first column names the rows. */
export function table(caption: string, allColumns: Column[]): Markup {
  const columns = allColumns.filter(([, cells]) => cells.some((cell) => cell !== undefined));
  if (columns.length === 0) return html``;
  const [[, names], ...rest] = columns;
  const rows = names.map(
    (name, row) => html`<tr><th scope="row">${name}</th>${rest.map(([, cells]) => html`<td>${cells[row]}</td>`)}</tr>`,
  );
  const headings = columns.map(([heading]) => html`<th scope="col">${heading}</th>`);
  return html`<div class="card scroll" tabindex="0" role="region" aria-label="${caption}"><table style="max-width:${`${8 + 11 * columns.length}`}rem"><caption>${caption}</caption><thead><tr>${headings}</tr></thead><tbody>${rows}</tbody></table></div>`;
}

function optional(value: number | undefined, format: (value: number) => string = formatNumber): string | undefined {
  return value === undefined ? undefined : format(value);
}

export function equationSection(model: Model): Markup {
  const equations = formatEquations(model);
  const rest = equations.length - mostEquations;
  const lines = equations.slice(0, mostEquations).map((equation) => html`<p class="equation">${equation}</p>`);
  return html`<div class="card">${lines}${rest > 0 && html`<p class="muted">And ${formatCount(rest, "more class", "more classes")}.</p>`}</div>`;
}

/** Respells the options that a sentence of the library's names, for a reader who sets them in another way. */
export type Reword = (sentence: string) => string;

const asItIs: Reword = (text) => text;

/** An option in backticks, or a flag with any value that ends its clause. */
const setting = /(`\w+`|(?<= )--[a-z][\w-]*(?: [\w.-]*\w(?=[.,)](?: |$)))?)/;

/** A sentence from the library, with the settings that it names set as code. */
function sentence(text: string): Markup[] {
  return text
    .split(setting)
    .map((part, at) => (at % 2 === 1 ? html`<code>${part.replaceAll("`", "")}</code>` : html`${part}`));
}

/** A headline for the runs that went alike, which opens on their explanation. A lone one, or a failure, starts open. */
export function readingSection(readings: readonly Reading[], names: readonly string[]): Markup {
  const alike = groups(readings.keys(), (at) => readings[at].headline);
  const items = alike.map(([headline, members]) => {
    const { ending } = readings[members[0]];
    const open = readings.length === 1 || ending === "failed";
    const who = readings.length > 1 && `${members.map((at) => names[at]).join(", ")}: `;
    const sentences = [...new Set(members.flatMap((at) => readings[at].sentences))].map(
      (text) => html`<p>${sentence(text)}</p>`,
    );
    return html`<details class="reading"${open && " open"}><summary>${who}<span class="${ending}">${headline}</span></summary>${sentences}</details>`;
  });
  return html`<div class="card">${items}</div>`;
}

export function runsSection(runs: readonly Run[], best: Model | undefined, reword: Reword = asItIs): Markup {
  const readings = runs.map((run) => readRun(run, best));
  return readingSection(
    readings.map((reading) => ({ ...reading, sentences: reading.sentences.map(reword) })),
    runNames(runs),
  );
}

/** The methods side by side. */
export function raceSection(
  runs: readonly Run[],
  best: Model | undefined,
  milliseconds: readonly number[] = [],
): Markup {
  const cells = (cell: (model: Model) => string | undefined): Column[1] =>
    runs.map((run) => (hasFailed(run) ? undefined : cell(run)));
  const gap = ({ objective }: Model): string | undefined =>
    best && formatNumber(Math.max(objective - best.objective, 0), 2);
  return table("The methods side by side", [
    ["Method", runNames(runs)],
    ["Ending", runs.map((run) => (hasFailed(run) ? (run.code ?? "failed") : run.status))],
    ["Epochs", cells(({ epochs }) => `${epochs}`)],
    ["Passes", cells(({ passes }) => formatNumber(passes))],
    ["Objective", cells(({ objective }) => formatNumber(objective, 9))],
    ["Above the minimum", cells(gap)],
    ["Time (ms)", runs.map((_, at) => optional(milliseconds[at], (time) => formatNumber(time, 3)))],
  ]);
}

/** The table of coefficients. A run that stopped short has the values at the minimum beside its own. */
function coefficientSection(
  { level, distribution, errors }: Summary,
  terms: readonly Effect[],
  exact: readonly TermSummary[],
): Markup {
  const shown = largestEffects(terms, mostTerms);
  const cells = (cell: (term: TermSummary) => string | undefined): Column[1] => shown.map((at) => cell(terms[at]));
  const interval = ({ lower, upper }: TermSummary): string | undefined =>
    lower === undefined || upper === undefined ? undefined : `${formatNumber(lower, 4)} to ${formatNumber(upper, 4)}`;
  const caption =
    shown.length < terms.length
      ? `The largest ${shown.length} of ${formatCount(terms.length, "coefficient")}, each judged times its term's standard deviation`
      : "Coefficients";
  return table(caption, [
    ["Term", cells(termName)],
    ["Estimate", cells(({ estimate }) => formatNumber(estimate, 6))],
    ["At the minimum", shown.map((at) => exact[at] && formatNumber(exact[at].estimate, 6))],
    [
      errors === "robust" ? "Robust standard error" : "Standard error",
      cells(({ standardError }) => optional(standardError)),
    ],
    [
      distribution === "t" ? "t" : "z",
      cells(({ statistic }) => optional(statistic, (value) => formatNumber(value, 3))),
    ],
    ["p", cells(({ pValue }) => optional(pValue, formatPValue))],
    [`${formatPercent(level)} interval`, cells(interval)],
  ]);
}

function measureSection(measures: readonly (readonly [string, string])[]): Markup {
  const items = measures.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`);
  return items.length > 0 ? html`<div class="card"><dl class="measures">${items}</dl></div>` : html``;
}

/** What the reader should know before trusting the fit. */
export function noteSection({ subject, notes }: Scene, reword: Reword = asItIs): Markup {
  const all = [...(subject ? summaryNotes(subject.model) : []), ...notes];
  const items = all.map((note) => html`<li>${sentence(reword(note))}</li>`);
  return items.length > 0
    ? html`<div class="card noted"><ul class="notes" aria-label="Notes">${items}</ul></div>`
    : html``;
}

function scoreMeasures(score: Score | undefined, where: string): [string, string][] {
  const { accuracy, auc, logLoss, rmse, rSquared, meanDeviance } = score ?? {};
  const all = Object.entries({
    Accuracy: accuracy,
    AUC: auc,
    "Log loss": logLoss,
    RMSE: rmse,
    "R²": rSquared,
    "Mean deviance": meanDeviance,
  });
  return all.flatMap(([name, value]): [string, string][] =>
    value === undefined ? [] : [[name + where, formatNumber(value, 4)]],
  );
}

function confusionSection(score: Score | undefined, where: string): Markup | undefined {
  const { classes, confusion } = score ?? {};
  if (!classes || !confusion || classes.length > mostEquations) return undefined;
  const columns = classes.map((label, at): Column => [`Predicted ${label}`, confusion.map((row) => `${row[at]}`)]);
  return table(`Confusion matrix${where}`, [["Actual", classes.map(String)], ...columns]);
}

/** The scores, those of held-out rows first, and then the coefficients, which may run to hundreds of lines. */
export function fitSection({ subject, best }: Scene): Markup | undefined {
  if (!subject) return undefined;
  const { model, score, spreads } = subject;
  const summarised = summary(model);
  const { holdout } = model;
  const where = holdout ? ", all rows" : "";
  const measures = [
    ...scoreMeasures(holdout, ", held out"),
    ...scoreMeasures(score, where),
    ...formatMeasures(summarised),
  ];
  const exact = model.status === "stopped" && best ? summary(best).terms : [];
  const effects = effectsOf(summarised.terms, spreads, model.hasIntercept);
  const confusion = holdout ? confusionSection(holdout, ", held out") : confusionSection(score, "");
  const legend = formatLegend(model).map((line) => html`<p class="muted">${line}</p>`);
  return html`${measureSection(measures)}${confusion}${coefficientSection(summarised, effects, exact)}${legend}`;
}
