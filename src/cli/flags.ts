import { InvalidArgumentError, Option } from "commander";
import { lossNames, methodNames } from "../base/options.ts";
import type { FileOptions } from "../files/options.ts";
import type { LearnerOptions } from "../online/options.ts";

/** How an option is typed, what it means, and how its text is read. */
export type Flag = [usage: string, help: string, parse?: (text: string, earlier: never) => unknown];

const numeral = /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*$/i;

export function number(text: string): number {
  if (numeral.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a number.");
}

function strength(text: string): number | "auto" {
  if (numeral.test(text) || text === "auto") return text === "auto" ? text : Number(text);
  throw new InvalidArgumentError('Expected a number or "auto".');
}

function separator(text: string): string {
  return text === "tab" || text === "\\t" ? "\t" : text;
}

/** Numbers, or else the path of a model, which the command reads later. */
function start(text: string): number[] | string {
  const parts = text.split(",");
  if (!numeral.test(parts[0])) return text;
  return parts.map(number);
}

/** Names between commas, added to those of an earlier use of the flag. A name in double quotes keeps its commas. */
export function names(text: string, earlier: string[] = []): string[] {
  const matches = `,${text}`.matchAll(/,(?:\s*"((?:[^"]|"")*)"\s*(?=,|$)|([^,]*))/g);
  return [...earlier, ...Array.from(matches, ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare.trim())];
}

function labels(text: string): (string | number)[] {
  const given = names(text);
  return given.every((label) => numeral.test(label)) ? given.map(Number) : given;
}

/** How a source's text is read. Every command that takes data has these. */
export const readingFlags = {
  format: ["--format <name>", "csv, tsv, json, jsonl, parquet or libsvm, where the file's name does not say"],
  separator: ["--separator <mark>", "the character between cells, or tab (default: found from the file)", separator],
  header: ["--header", "the first row names the columns (default: found from the file)"],
  noHeader: ["--no-header", "the first row is data"],
  encoding: ["--encoding <name>", "such as shift_jis; UTF-8, UTF-16 and Windows-1252 need none"],
  zeroBased: ["--zero-based", "LIBSVM indices count from 0 (default: only if index 0 occurs)"],
  dateOrder: ["--date-order <order>", "dmy, mdy or ymd: settles dates such as 01/02/2024"],
  decimal: ["--decimal <mark>", '"." or ",": settles numbers such as 1,234'],
} satisfies Record<string, Flag>;

export const databaseFlags = {
  from: ["--from <table>", "the table or view to fit, inside the database"],
  fromQuery: ["--from-query <select>", "a query whose rows to fit, in place of a table"],
} satisfies Record<string, Flag>;

export const columnFlags = {
  target: ["--target <column>", "the column to predict (default: the last)"],
  features: ["--features <columns>", "the columns to predict from, and interactions a:b (default: the rest)", names],
  ignore: ["--ignore <columns>", "columns to leave out of the default features", names],
  categorical: ["--categorical <columns>", "columns of numbers to read as categories", names],
  missing: ["--missing <rule>", "drop, error or mean: what to do with a missing cell (default: drop)"],
  degree: ["--degree <n>", "3 adds the square and the cube of each numeric feature", number],
  weights: ["--weights <column>", "a weight for each row"],
  offset: ["--offset <column>", "added to each row's score with no coefficient"],
  classWeight: ["--class-weight <rule>", "balanced gives every class the same total weight"],
  intercept: ["--no-intercept", "force the fit through the origin"],
} satisfies Record<string, Flag>;

export const objectiveFlags = {
  loss: ["--loss <name>", `${lossNames.join(", ")} (default: squared, or logistic for text)`],
  delta: ["--delta <x>", "where the Huber loss turns from square to straight", number],
  l1: ["--l1 <x|auto>", "the lasso penalty; auto chooses it by cross-validation", strength],
  l2: ["--l2 <x|auto>", "the ridge penalty; auto chooses it by cross-validation", strength],
  folds: ["--folds <n>", "folds of the cross-validation (default: 5)", number],
  standardize: ["--no-standardize", "penalise coefficients in the data's own units"],
  reduction: ["--reduction <how>", "mean or sum of the rows' losses (default: mean)"],
} satisfies Record<string, Flag>;

export const descentFlags = {
  rate: ["--rate <x>", "the textbook step, in the data's own units (default: chosen from the data)", number],
  epochs: ["--epochs <n>", "a budget of passes; with --rate and no --tolerance, all are run", number],
  start: ["--start <numbers|model>", "the intercept and coefficients to start from, or a saved model", start],
  tolerance: ["--tolerance <x>", "how close counts as converged; it has no units", number],
  batchSize: ["--batch-size <n>", "rows to a step of minibatch and adam", number],
  momentum: ["--momentum <share>", "how much of the last step momentum and nesterov keep, with --rate", number],
  seed: ["--seed <n>", "fixes every shuffle and split", number],
  threads: ["--threads <n>", "how many threads to use (default: the machine's)", number],
} satisfies Record<string, Flag>;

/** Options of `fit` that `compare` has no use for. */
export const singleFitFlags = {
  method: ["--method <name>", `${methodNames.join(", ")} (default: auto)`],
  hidden: [
    "--hidden <sizes>",
    "fit a neural network with these layers, such as 64,32",
    (text) => text.split(",").map(number),
  ],
  errors: ["--errors <kind>", "classical or robust standard errors (default: classical)"],
  holdout: ["--holdout <share>", "leave this share of the rows out of the fit, and score it on them", number],
  trace: ["--trace", "show the steps, and keep them in the model"],
} satisfies Record<string, Flag>;

export const intervalFlags = {
  interval: ["--interval <kind>", "add bounds: confidence for the mean of such rows, prediction for the row itself"],
  level: ["--level <share>", "the confidence level of intervals (default: 0.95)", number],
} satisfies Record<string, Flag>;

export const learnerFlags = {
  classes: ["--classes <labels>", "a classifier's labels, if known; any other is then an error", labels],
  forget: ["--forget <share>", "the weight that old rows lose with each new one: 0.01 remembers about 100", number],
} satisfies Record<string, Flag>;

type OptionName = Exclude<keyof FileOptions | keyof LearnerOptions, "signal" | "model" | "onProgress">;

/** The flag of each option. One that is added to the library does not compile until it has a flag. */
const optionFlags: Readonly<Record<string, Flag>> = {
  ...readingFlags,
  ...columnFlags,
  ...objectiveFlags,
  ...descentFlags,
  ...singleFitFlags,
  ...learnerFlags,
  ...intervalFlags,
  ...databaseFlags,
} satisfies Record<OptionName, Flag>;

/** The flag of an option, such as `--date-order`, if it has one. */
export function flagOf(name: string): string | undefined {
  return Object.hasOwn(optionFlags, name) ? optionFlags[name][0].split(" ")[0] : undefined;
}

export function toOption([usage, help, parse]: Flag): Option {
  const option = new Option(usage, help);
  return parse ? option.argParser(parse as (text: string, earlier: unknown) => unknown) : option;
}
