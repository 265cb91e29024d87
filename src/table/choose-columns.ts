import type { DataOptions } from "../base/options.ts";
import { findColumn } from "./find-column.ts";
import { badData, badOption, listSome, show } from "./messages.ts";
import type { Column } from "./table.ts";

/** The part that each column plays, by its position in the table. */
export interface Selection {
  target: number;
  weights?: number;
  offset?: number;
  /** The columns of each feature asked for: one, or several for an interaction. */
  effects: number[][];
  notes: string[];
}

/** Why a column is no default feature, as the end of a sentence that starts with "it". Undefined if it is one. */
export type Unfit = (column: number) => string | undefined;

/** The columns that the options name, apart from those in `features`. */
export function namedColumns({ target, weights, offset, ignore = [], categorical = [] }: DataOptions): string[] {
  return [target, weights, offset, ...ignore, ...categorical].filter((name) => typeof name === "string");
}

/** The columns of a feature such as "a:b". A name may itself hold a colon, so the longest that fits is taken. */
function readEffect(columns: readonly Column[], feature: string): number[] {
  const pieces = feature.split(":");
  const effect: number[] = [];
  while (pieces.length > 0) {
    const joined = (count: number): string => pieces.slice(0, count).join(":");
    let count = pieces.length;
    while (count > 1 && !columns.some(({ name }) => name === joined(count))) count--;
    effect.push(findColumn(columns, joined(count), "bad-option"));
    pieces.splice(0, count);
  }
  if (new Set(effect).size < effect.length) {
    throw badOption(`The feature ${show(feature)} repeats a column. For powers, use \`degree\`.`);
  }
  return effect;
}

function namedEffects(columns: readonly Column[], features: readonly string[], target: number): number[][] {
  const effects = new Map<string, number[]>();
  for (const feature of features) {
    const effect = readEffect(columns, feature);
    if (effect.includes(target)) {
      throw badOption(
        `${show(columns[target].name)} is the target, so it cannot be a feature too. Name the column to predict in \`target\`.`,
      );
    }
    const key = effect.toSorted().join();
    if (!effects.has(key)) effects.set(key, effect);
  }
  return [...effects.values()];
}

function defaultEffects(columns: readonly Column[], candidates: number[], unfit: Unfit, notes: string[]): number[][] {
  const reasons = new Map(candidates.map((column) => [column, unfit(column)]));
  let kept = candidates.filter((column) => !reasons.get(column));
  // With nothing else to go on, a row number is what the user means to fit against.
  if (kept.length === 0) kept = candidates.filter((column) => reasons.get(column) === numbersRows).slice(0, 1);
  const leftOut = candidates.filter((column) => reasons.get(column) && !kept.includes(column));
  const phrases = leftOut.map((column) => `${show(columns[column].name)} was left out, as it ${reasons.get(column)}`);
  if (kept.length === 0) {
    throw badData(
      phrases.length > 0
        ? `No column is left to predict from, since ${listSome(phrases)}. Add a column of numbers, categories, or dates like 2024-12-31.`
        : "The table has no column to predict from, apart from the target.",
    );
  }
  notes.push(...phrases.map((phrase) => `Column ${phrase}. To use it, name it in \`features\`.`));
  return kept.map((column) => [column]);
}

/** The reason that `Unfit` gives for a column of row numbers. */
export const numbersRows = "only numbers the rows";

/** Resolves the options' names, and fills in the default target and features. It reads no rows. */
export function chooseColumns(
  columns: readonly Column[],
  rowCount: number,
  options: DataOptions,
  unfit: Unfit,
): Selection {
  const find = (name: unknown): number | undefined =>
    typeof name === "string" ? findColumn(columns, name, "bad-option") : undefined;
  const isEmpty = (column: number): boolean => columns[column].missingCount === rowCount && !columns[column].problem;
  const categorical = options.categorical?.map(find) ?? [];
  const weights = find(options.weights);
  const offset = find(options.offset);
  const taken = [weights, offset, ...(options.ignore?.map(find) ?? [])];
  const free = [...columns.keys()].filter((column) => !taken.includes(column));
  const target = find(options.target) ?? free.findLast((column) => !isEmpty(column));
  if (target === undefined) throw badData("The table has no column with values to predict.");

  const notes: string[] = [];
  const candidates = free.filter((column) => column !== target);
  const reason: Unfit = (column) =>
    isEmpty(column) ? "is empty" : categorical.includes(column) ? undefined : unfit(column);
  const effects = options.features
    ? namedEffects(columns, options.features, target)
    : defaultEffects(columns, candidates, reason, notes);
  return { target, weights, offset, effects, notes };
}
