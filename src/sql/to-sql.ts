import { checkParameters } from "../model/check-parameters.ts";
import type { Model } from "../model/model.ts";
import { layout } from "../model/model-rows.ts";
import { allLayers, hasLogLink } from "../model/scores.ts";
import type { Input, Label } from "../table/design.ts";
import { badOption, listSome, show } from "../table/messages.ts";
import { planProducts } from "../table/table-rows.ts";
import { dialectOf } from "./options.ts";
import type { Dialect, DialectName } from "./spelling/dialects.ts";
import { cellOf, joined, literal } from "./spelling/expressions.ts";
import { entryOf, inputValue, timesCoefficient } from "./spelling/terms.ts";

/**
 * Options of `toSql`.
 *
 * @example
 * const options: ToSqlOptions = { probabilityOf: "yes" };
 */
export interface ToSqlOptions {
  /** For a logistic model: gives this class's probability, in place of the likeliest class. */
  probabilityOf?: Label;
  /** One offset for every row, in place of the model's column. It is needed if the offset was given as a list. */
  offset?: number;
}

function inputSql(input: Input, dialect: Dialect): string {
  const cell = cellOf(input.name, input.kind, dialect);
  return inputValue(input, input.kind === "text" ? `trim(${cell}, ${literal(" \t\n\r", dialect)})` : cell, dialect);
}

function offsetOf({ offset: saved }: Model, { offset }: ToSqlOptions, dialect: Dialect): string[] {
  if (offset === undefined && typeof saved === "object") return [inputSql(saved, dialect)];
  if (offset === undefined && saved)
    throw badOption("The model was fitted with an offset, so give `offset`: one number for all rows.");
  if (offset === undefined) return [];
  if (!Number.isFinite(offset)) throw badOption(`Option offset must be a finite number; found ${show(offset)}.`);
  return [dialect.number(offset)];
}

/** One score, or above two classes one for each. Each names every input, so that a gap in any makes it NULL. */
function scoresOf(model: Model, options: ToSqlOptions, dialect: Dialect): string[] {
  const { inputs, terms } = layout(model);
  const values = inputs.map((input) => inputSql(input, dialect));
  const products = planProducts(terms, inputs).filter(({ width }) => width > 0);
  const used = new Set(
    products.flatMap(({ numbers, categories }) => [...numbers, ...categories.map(({ input }) => input)]),
  );
  const unused = values.filter((_, input) => !used.has(input)).map((value) => `0 * ${value}`);
  const entries = products.map((term) => entryOf(term, values));
  const [{ intercept: intercepts, coefficients: runs }] = allLayers(model);
  return intercepts.map((intercept, run) => {
    const parts = entries.map((entry) => timesCoefficient(entry, runs[run], dialect));
    return joined([dialect.number(intercept), ...offsetOf(model, options, dialect), ...parts, ...unused], "+");
  });
}

/** PostgreSQL raises an error where e^x would round to 0, and its `greatest` passes over a NULL. */
function exp(exponent: string, dialect: Dialect): string {
  return dialect.name === "postgres"
    ? `(CASE WHEN ${exponent} < -745 THEN 0 ELSE exp(${exponent}) END)`
    : `exp(${exponent})`;
}

function probability({ loss, classes = [] }: Model, label: Label, scores: string[], dialect: Dialect): string {
  if (loss !== "logistic")
    throw badOption(`The ${loss} loss gives no probabilities. Leave out probabilityOf, or use the logistic loss.`);
  const own = classes.indexOf(label);
  if (own < 0)
    throw badOption(`The model has no class ${show(label)}. Its classes are ${listSome(classes.map(show))}.`);
  const all = scores.length === 1 ? [dialect.number(0), ...scores] : scores;
  const odds = all
    .filter((_, other) => other !== own)
    .map((score) => `exp(least(greatest(${score} - ${all[own]}, -700), 700))`);
  return `(CASE WHEN ${scores[0]} IS NOT NULL THEN 1 / ${joined(["1", ...odds], "+")} END)`;
}

/**
 * An expression that gives each row what `predict` would: a number, or a classifier's label. It is NULL for a row with
 * a missing input, or with a level that the model has not seen.
 *
 * @example
 * const sql = `SELECT id, ${toSql(model, "postgres")} AS prediction FROM houses`;
 */
export function toSql(model: Model, dialect: DialectName, options: ToSqlOptions = {}): string {
  const { classes, layers } = checkParameters(model);
  if (layers) throw badOption("toSql cannot write a network. Use predict, or fit without `hidden`.");
  const spelling = dialectOf(dialect);
  const scores = scoresOf(model, options, spelling);
  if (options.probabilityOf !== undefined) return probability(model, options.probabilityOf, scores, spelling);
  if (!classes) return hasLogLink(model) ? exp(scores[0], spelling) : scores[0];
  const labels = classes.map((label) => (Number.isSafeInteger(label) ? `${label}` : literal(label, spelling)));
  if (scores.length === 1)
    return `(CASE ${scores[0]} > 0 WHEN true THEN ${labels[1]} WHEN false THEN ${labels[0]} END)`;
  return `(CASE greatest(${scores.join(", ")}) ${scores.map((score, at) => `WHEN ${score} THEN ${labels[at]}`).join(" ")} END)`;
}
