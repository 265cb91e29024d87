// From what is known of a table's columns to its design. Nothing here reads rows, so it serves a database too.
import { isFullBuild } from "../base/build.ts";
import type { DataOptions, LossName } from "../base/options.ts";
import type { Selection } from "./choose-columns.ts";
import type { Description, Design, Input, Label } from "./design.ts";
import { classifies, sortLabels } from "./labels.ts";
import { badData, counted, listSome, show } from "./messages.ts";
import { planTerms } from "./plan-terms.ts";
import { type Findings, listGaps } from "./survey.ts";
import type { Column, Reading } from "./table.ts";
import { balancingFactors, checkClasses, chooseLoss } from "./targets.ts";
import { spellLevel } from "./terms.ts";

/** How each chosen column is treated, by its position in the table. */
export interface Roles extends Selection {
  loss: LossName;
  predictors: number[];
  /** The weights and the offset. */
  amounts: number[];
  used: number[];
  /** A row with a gap in one of these is dropped. */
  required: number[];
  /** The predictors that have levels, and then a classifier's target. */
  categories: number[];
  /** The predictors whose gaps take their mean. */
  averaged: number[];
}

export function readingOf({
  name,
  kind = "number",
  decimal,
  dateOrder,
  unit = "",
}: Pick<Column, "name"> & Partial<Reading>): Reading {
  return {
    name,
    kind,
    ...(decimal && { decimal }),
    ...(dateOrder && { dateOrder }),
    ...(kind === "number" && { unit }),
  };
}

/** The weight of each level, from that of each stored value. */
function byLabel({ name, kind, levels }: Column, weights: Map<number, number>): Map<Label, number> {
  const label = (value: number): Label => {
    if (Math.abs(value) <= Number.MAX_SAFE_INTEGER)
      return kind === "text" ? levels[value] : kind === "boolean" ? value === 1 : value;
    throw badData(
      `Column ${show(name)} has levels, such as ${value}, with too many digits to tell apart. Put a letter before them.`,
    );
  };
  return new Map([...weights].map(([value, weight]) => [label(value), weight]));
}

function refuseWrongKinds(target: Column, loss: LossName, amounts: readonly Column[]): void {
  if (target.kind === "text" && !classifies(loss)) {
    const example = target.levels.length > 0 ? ` such as ${show(target.levels[0])},` : "";
    throw badData(
      `${show(target.name)} holds text,${example} and the ${loss} loss needs numbers. Use the logistic loss, or choose another \`target\`.`,
    );
  }
  if (target.kind === "date" && classifies(loss)) {
    throw badData(`${show(target.name)} holds dates, which are not classes. Choose another \`target\`.`);
  }
  const wrong = amounts.find(({ kind }) => kind === "text" || kind === "date");
  if (wrong) throw badData(`Column ${show(wrong.name)} must hold numbers to serve as weights or as an offset.`);
}

/** A note on the first two levels that may be one, typed two ways. They stay apart, since case can matter. */
function noteLookalikes({ name, levels = [] }: Input): string[] {
  const met = new Map<string, Label>();
  for (const level of levels) {
    const key = String(level)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s'’]|\.$/g, "");
    const other = met.get(key);
    if (other !== undefined)
      return [
        `Column ${show(name)} has both ${show(other)} and ${show(level)}, as two levels. If they are one, spell them alike.`,
      ];
    met.set(key, level);
  }
  return [];
}

/** Among codes such as EU and AS, the gaps may be North America, or Namibia. */
function noteTwoLetterCodes({ name, levels, missingCount }: Column): string[] {
  if (missingCount === 0 || levels.length === 0 || !levels.every((level) => /^[A-Z]{2}$/.test(level))) return [];
  return [`NA counts as missing. If it is one of the codes in ${show(name)}, spell it another way, such as NAM.`];
}

/** Notes on what a reader of the coefficients could otherwise get wrong. */
function describeInputs(inputs: readonly Input[], used: readonly Column[]): string[] {
  const notes = inputs
    .filter(({ levels }) => levels?.length === 1)
    .map(
      (input) =>
        `Column ${show(input.name)} is constant: its only level is ${show(spellLevel(input, input.levels?.[0] ?? ""))}.`,
    );
  notes.push(...inputs.flatMap(noteLookalikes));
  if (isFullBuild) notes.push(...used.flatMap(noteTwoLetterCodes));
  const percents = used.filter(({ unit }) => unit === "%").map(({ name }) => show(name));
  if (percents.length > 0) notes.push(`Percentages in ${listSome(percents)} count as written: 12% is 12.`);
  return notes;
}

export function assignRoles(columns: readonly Column[], selection: Selection, options: DataOptions): Roles {
  const { target } = selection;
  const notes = [...selection.notes];
  const predictors = [...new Set(selection.effects.flat())];
  const amounts = [selection.weights, selection.offset].filter((column) => column !== undefined);
  const used = [...new Set([target, ...predictors, ...amounts])];
  const isCategory = (column: number): boolean => {
    const { kind, name } = columns[column];
    return kind === "text" || kind === "boolean" || (options.categorical?.includes(name) ?? false);
  };
  const loss = chooseLoss(options, columns[target].name, isCategory(target), notes);
  // A boolean has a mean, its share of true, but a category has none, so its gaps still drop their rows.
  const hasMean = (column: number): boolean =>
    options.missing === "mean" &&
    (!isCategory(column) || (columns[column].kind === "boolean" && columns[column].missingCount > 0));
  const averaged = predictors.filter(hasMean);
  const categories = predictors.filter((column) => isCategory(column) && !hasMean(column));
  if (classifies(loss)) categories.push(target);
  const required = used.filter((column) => !averaged.includes(column) || amounts.includes(column));
  return { ...selection, notes, loss, predictors, amounts, used, required, categories, averaged };
}

/** Refuses a column that cannot be used, or not in the part that it has. */
export function checkRoles(columns: readonly Column[], { used, target, loss, amounts }: Roles): void {
  for (const column of used) if (columns[column].problem) throw badData(columns[column].problem);
  refuseWrongKinds(
    columns[target],
    loss,
    amounts.map((column) => columns[column]),
  );
}

/** A design, less what only its rows tell, and what `classWeight` multiplies the weights of each class by. */
export interface Described extends Omit<Design, "derived"> {
  description: Description & Required<Pick<Description, "inputs" | "terms" | "targetReading">>;
  classFactors?: number[];
}

export function describeTable(
  columns: readonly Column[],
  rowCount: number,
  roles: Roles,
  found: Findings,
  options: DataOptions,
): Described {
  const { target, effects, loss, predictors, used, required, averaged } = roles;
  const notes = [...roles.notes];
  const categories = roles.categories.filter((column) => column !== target);
  const targetReading = readingOf(columns[target]);
  const { droppedRows } = found;
  if (droppedRows > 0) {
    notes.push(
      `Dropped ${droppedRows} of ${counted(rowCount, "row")} for missing cells, in ${listGaps(columns, required)}.`,
    );
  }

  const inputs = predictors.map((column): Input => readingOf(columns[column]));
  const positions = new Map(predictors.map((column, position) => [column, position]));
  const positionOf = (column: number): number => positions.get(column) as number;
  categories.forEach((column, index) => {
    const present = [...byLabel(columns[column], found.levelWeights[index]).keys()];
    inputs[positionOf(column)].levels = columns[column].kind === "boolean" ? [false, true] : sortLabels(present);
  });
  averaged.forEach((column, index) => {
    const input = inputs[positionOf(column)];
    input.mean = found.means[index];
    if (Number.isNaN(input.mean))
      throw badData(`Column ${show(input.name)} has no values to take a mean of. Leave it out.`);
    const filled = found.filled[index];
    if (filled > 0) notes.push(`Filled ${counted(filled, "missing cell")} of ${show(input.name)} with its mean.`);
  });
  notes.push(
    ...describeInputs(
      inputs,
      used.map((column) => columns[column]),
    ),
  );

  const { terms, features } = planTerms(
    inputs,
    effects.map((effect) => effect.map(positionOf)),
    options,
  );
  const description: Described["description"] = { target: targetReading.name, features, inputs, terms, targetReading };
  if (roles.offset !== undefined) description.offset = readingOf(columns[roles.offset]);
  else if (options.offset !== undefined) description.offset = true;
  if (!classifies(loss)) return { description, loss, droppedRows, notes };
  const classWeights = byLabel(columns[target], found.levelWeights[categories.length]);
  const classes = [...classWeights.keys()];
  checkClasses(classes, rowCount - droppedRows, targetReading.name);
  description.classes = sortLabels(classes);
  notes.push(...noteLookalikes({ ...targetReading, levels: classes }));
  const classFactors = options.classWeight && balancingFactors(classes.map((label) => classWeights.get(label) ?? 0));
  return { description, loss, droppedRows, notes, classFactors };
}
