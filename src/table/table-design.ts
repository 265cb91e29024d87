import type { DataOptions, LossName } from "../base/options.ts";
import type { Rows } from "../compute/rows.ts";
import { chooseColumns } from "./choose-columns.ts";
import type { Description, Design, Input, Label } from "./design.ts";
import { classifies, sortLabels } from "./labels.ts";
import { readWeights } from "./matrix.ts";
import { badData, counted, listSome, show } from "./messages.ts";
import { readVector } from "./numbers.ts";
import { planTerms } from "./plan-terms.ts";
import { whyNoFeature } from "./row-names.ts";
import { listGaps, survey } from "./survey.ts";
import type { Column, Reading, Table } from "./table.ts";
import { type Extras, tableRows } from "./table-rows.ts";
import { balancingFactors, checkClasses, chooseLoss } from "./targets.ts";
import { spellLevel } from "./terms.ts";

function readingOf({ name, kind, decimal, dateOrder }: Column): Reading {
  return { name, kind, ...(decimal && { decimal }), ...(dateOrder && { dateOrder }) };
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
    throw badData(
      `${show(target.name)} holds text, such as ${show(target.levels[0])}, and the ${loss} loss needs numbers. Use the logistic loss, or choose another \`target\` (--target).`,
    );
  }
  if (target.kind === "date" && classifies(loss)) {
    throw badData(`${show(target.name)} holds dates, which are not classes. Choose another \`target\` (--target).`);
  }
  const wrong = amounts.find(({ kind }) => kind === "text" || kind === "date");
  if (wrong) throw badData(`Column ${show(wrong.name)} must hold numbers to serve as weights or as an offset.`);
}

/** Notes on what a reader of the coefficients could otherwise get wrong. */
function describeInputs(inputs: readonly Input[], used: readonly Column[]): string[] {
  const notes = inputs
    .filter(({ levels }) => levels?.length === 1)
    .map(
      (input) =>
        `Column ${show(input.name)} is constant: its only level is ${show(spellLevel(input, input.levels?.[0] ?? ""))}.`,
    );
  const percents = used.filter(({ percent }) => percent).map(({ name }) => show(name));
  if (percents.length > 0) notes.push(`Percentages in ${listSome(percents)} count as written: 12% is 12.`);
  return notes;
}

/** The design and rows of a table: which columns are used, which rows are kept, and what terms they give. */
export function tableDesign(table: Table, options: DataOptions): { design: Design; rows: Rows } {
  const { columns, rowCount } = table;
  if (rowCount === 0) throw badData("The data has no rows.");
  const selection = chooseColumns(columns, rowCount, options, (column) => whyNoFeature(table, column));
  const { target, effects, notes } = selection;
  const predictors = [...new Set(effects.flat())];
  const amounts = [selection.weights, selection.offset].filter((column) => column !== undefined);
  const used = [...new Set([target, ...predictors, ...amounts])];
  for (const column of used) if (columns[column].problem) throw badData(columns[column].problem);

  const isCategory = (column: number): boolean => {
    const { kind, name } = columns[column];
    return kind === "text" || kind === "boolean" || (options.categorical?.includes(name) ?? false);
  };
  const targetReading = readingOf(columns[target]);
  const loss = chooseLoss(options, targetReading.name, isCategory(target), notes);
  refuseWrongKinds(
    columns[target],
    loss,
    amounts.map((column) => columns[column]),
  );

  // A boolean has a mean, its share of true, but a category has none, so its gaps still drop their rows.
  const hasMean = (column: number): boolean =>
    options.missing === "mean" &&
    (!isCategory(column) || (columns[column].kind === "boolean" && columns[column].missingCount > 0));
  const averaged = predictors.filter(hasMean);
  const categories = predictors.filter((column) => isCategory(column) && !hasMean(column));
  const required = used.filter((column) => !averaged.includes(column) || amounts.includes(column));
  const givenWeights = typeof options.weights === "object" ? readWeights(options.weights, rowCount) : undefined;
  const found = survey(table, {
    required,
    categories: classifies(loss) ? [...categories, target] : categories,
    averaged,
    target,
    weights: selection.weights ?? givenWeights,
    loss,
    missing: options.missing,
  });
  const { droppedRows } = found;
  if (droppedRows > 0) {
    notes.push(
      `Dropped ${droppedRows} of ${counted(rowCount, "row")} for missing cells, in ${listGaps(table, required)}.`,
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
  const description: Description = { target: targetReading.name, features, inputs, terms, targetReading };
  const extras: Extras = { target: targetReading, weights: givenWeights, standInRow: found.firstRow };
  if (selection.weights !== undefined) extras.weights = readingOf(columns[selection.weights]);
  if (selection.offset !== undefined) description.offset = extras.offset = readingOf(columns[selection.offset]);
  else if (options.offset !== undefined) {
    extras.offset = readVector(options.offset, "offset", rowCount);
    description.offset = true;
  }
  if (classifies(loss)) {
    const classWeights = byLabel(columns[target], found.levelWeights[categories.length]);
    const classes = [...classWeights.keys()];
    checkClasses(classes, rowCount - droppedRows, targetReading.name);
    description.classes = sortLabels(classes);
    extras.target = { ...targetReading, levels: classes };
    if (options.classWeight)
      extras.classFactors = balancingFactors(classes.map((label) => classWeights.get(label) ?? 0));
  }

  const rows = tableRows(table, { inputs, terms, features }, extras);
  return { design: { description, loss, derived: rows.derived, droppedRows, notes }, rows };
}
