// From what a learner has met, in the order that it met it, to a model in the order that `fit` would give.

import { FallLineError } from "../base/error.ts";
import { range } from "../base/vector.ts";
import type { Model } from "../model/model.ts";
import { columnName } from "../table/dense-matrix.ts";
import { readingOf } from "../table/describe-table.ts";
import type { Description, Input, Label } from "../table/design.ts";
import { classifies, sortLabels } from "../table/labels.ts";
import { counted, listSome, show } from "../table/messages.ts";
import { planTerms } from "../table/plan-terms.ts";
import type { Engine } from "./engine.ts";
import { type Field, isSorted, type Schema } from "./schema.ts";

interface Layout extends Pick<Description, "features" | "inputs" | "terms"> {
  /** The learner's column for each feature. */
  columns: number[];
  late: Field[];
}

/** The features that a table's first `width` columns give. With `keepsAll`, no level is a baseline. */
function tableLayout({ state, options }: Schema, width: number, keepsAll: boolean): Layout {
  const fields = (state.fields ?? []).filter(({ columns }) => columns[0] < width);
  const inputs = fields.map((field): Input => {
    const levels = field.levels?.filter((_, position) => field.columns[position] < width);
    return levels ? { ...readingOf(field), levels: sortLabels(levels) } : readingOf(field);
  });
  // Planned alone and with no intercept, a category keeps its first level.
  const plans = keepsAll
    ? inputs.map((_, input) => planTerms(inputs, [[input]], { intercept: false }))
    : [
        planTerms(
          inputs,
          inputs.map((_, input) => [input]),
          { intercept: options.intercept },
        ),
      ];
  const terms = plans.flatMap((plan) => plan.terms);
  const columns = terms.flatMap(([{ input, allLevels }]) => {
    const { levels, columns: own } = fields[input];
    const places = new Map(levels?.map((level, position) => [level, own[position]]));
    return inputs[input].levels?.slice(allLevels ? 0 : 1).map((level) => places.get(level) as number) ?? own;
  });
  const late = fields.filter(({ isLate }) => isLate);
  return { features: plans.flatMap((plan) => plan.features), inputs, terms, columns, late };
}

/** Of the first `width` columns, those that are not a category's baseline. */
export function freeColumns(schema: Schema, width: number): number[] {
  if (!schema.state.fields) return range(width);
  const { columns, late } = tableLayout(schema, width, false);
  return [...late.flatMap(({ presence }) => presence ?? []), ...columns];
}

function matrixLayout({ state: { width }, options }: Schema): Layout {
  const columns = range(width);
  return {
    features: columns.map((column) => (options.zeroBased ? `x${column}` : columnName(column, width))),
    columns,
    late: [],
  };
}

/** The classes met. One alone is joined by its usual opposite, so that there is a model from the first row on. */
function classesMet(classes: readonly Label[], notes: string[]): readonly Label[] {
  if (classes.length > 1) return classes;
  const [only] = classes;
  const opposite = new Map<Label, Label>([
    [true, false],
    [false, true],
    [0, 1],
    [1, 0],
    [-1, 1],
  ]).get(only);
  if (opposite === undefined) {
    throw new FallLineError(
      "too-few-rows",
      `Every row so far is of the class ${show(only)}. Learn one of another, or list them in \`classes\`.`,
    );
  }
  notes.push(`Every row so far is of the class ${show(only)}, and the other is taken to be ${show(opposite)}.`);
  return [only, opposite];
}

function noRows({ state: { droppedRows, lastGap } }: Schema): FallLineError {
  const message =
    droppedRows > 0
      ? `Every row so far was dropped for a missing cell, the last in column ${show(lastGap)}. Fill it in, or name it in \`ignore\`.`
      : "No row has been learned yet, so there is no model.";
  return new FallLineError("too-few-rows", message);
}

export function describeModel(schema: Schema, engine: Engine | undefined): Model {
  if (!engine?.rows) throw noRows(schema);
  const { fields, width, droppedRows, lastGap, hasOffset } = schema.state;
  const { loss, forget, hasIntercept, l1, l2, standardize, reduction } = engine.aim;
  const { columns, late, ...layout } = fields ? tableLayout(schema, width, engine.isWide) : matrixLayout(schema);
  const { runs, objective, delta, isExact, leftOut } = engine.estimate();
  const notes: string[] = [];
  const description: Description = { target: fields?.[0].name ?? "y", ...layout };
  if (fields) description.targetReading = readingOf(fields[0]);
  const offsetField = fields?.find(({ role }) => role === "offset");
  if (hasOffset || offsetField) description.offset = offsetField ? readingOf(offsetField) : true;

  let ordered = runs;
  let sign = 1;
  if (classifies(loss)) {
    const met = classesMet(schema.state.classes, notes);
    description.classes = sortLabels([...met]);
    if (met.length > 2) ordered = description.classes.map((label) => runs[met.indexOf(label)]);
    else if (description.classes[0] !== met[0]) sign = -1;
    if (!schema.options.loss) notes.push(`${show(description.target)} holds labels, so this is a logistic regression.`);
  }
  // Adding 0 turns -0, which JSON does not keep, into 0.
  const coefficients = ordered.map((run) =>
    columns.map((column) => (column + 1 < run.length ? sign * run[column + 1] + 0 : 0)),
  );
  const intercepts = ordered.map((run) => {
    const lateShare = ({ presence, origin = 0, columns: [own] }: Field): number =>
      presence === undefined ? 0 : run[presence + 1] - origin * run[own + 1];
    return sign * late.reduce((sum, field) => sum + lateShare(field), run[0]) + 0;
  });

  if (droppedRows > 0)
    notes.push(`Dropped ${counted(droppedRows, "row")} for missing cells, the last in column ${show(lastGap)}.`);
  if (late.length > 0)
    notes.push(`Some rows lacked ${listSome(late.map(({ name }) => show(name)))}, and were learned without.`);
  const unused = leftOut.flatMap((column) => layout.features[columns.indexOf(column)] ?? []);
  if (unused.length > 0)
    notes.push(
      `These are constant so far, or depend on earlier terms, and have coefficient 0: ${listSome(unused.map(show))}.`,
    );
  if (isSorted(schema.state)) notes.push("The rows came sorted by class, so this leans to the last one. Shuffle them.");
  if (forget > 0) notes.push(`Each row has lost ${forget} of its weight with every row after it.`);
  const status = isExact && late.length === 0 ? "converged" : "stopped";
  if (status === "stopped")
    notes.push("This was learned in one pass, so it is an estimate of the minimum, and so is its objective.");
  notes.push("There are no standard errors, since a learner does not keep its rows.");
  return {
    format: 1,
    loss,
    method: engine.isWide ? "stochastic" : "newton",
    ...description,
    intercept: runs.length > 1 ? intercepts : intercepts[0],
    coefficients: runs.length > 1 ? coefficients : coefficients[0],
    ...{ hasIntercept, l1, l2, standardize, reduction },
    ...(loss === "huber" && { delta }),
    ...{ objective, status, epochs: 1, passes: 1, rows: engine.rows, droppedRows, notes },
  } as Model;
}
