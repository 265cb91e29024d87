import type { Rows } from "../compute/rows.ts";
import { columnName, withPowers } from "../table/dense-matrix.ts";
import type { Description, Input, Term } from "../table/design.ts";
import { findColumn } from "../table/find-column.ts";
import { isList, isTable } from "../table/input.ts";
import { knownTable } from "../table/known-table.ts";
import { matrixRows, openMatrix } from "../table/matrix-rows.ts";
import { badData, badOption, counted, listSome, locateRow, show } from "../table/messages.ts";
import { type Numbers, readVector } from "../table/numbers.ts";
import { sparseMatrix } from "../table/sparse-matrix.ts";
import type { Reading, Table } from "../table/table.ts";
import { tableRows } from "../table/table-rows.ts";
import { spellLevel } from "../table/terms.ts";
import { checkUnit } from "../table/units.ts";

/**
 * Options of `predict`.
 *
 * @example
 * const options: PredictOptions = { offset: Math.log(12) };
 */
export interface PredictOptions {
  /**
   * For a model that was fitted with an offset: one number for all rows, or one for each. It is needed if the offset
   * was given as a list, and otherwise takes the place of its column.
   */
  offset?: number | ArrayLike<number>;
}

/** What scoring reads beside the features: for a table maybe a column, else a list made once the rows are counted. */
export interface Outcomes {
  target?: Input | ((count: number) => Float64Array);
  weights?: Input | ((count: number) => Float64Array);
}

/** New rows as a model sees them. */
export interface ModelRows extends Rows {
  /** The dense part of every row, where one array already holds it and there is nothing else to read. */
  flat?: Numbers;
}

/** The columns that a model reads. One fitted on a matrix knows them as x, or as x1, x2 and so on. */
export function layout({ inputs, terms, features, degree = 1 }: Description): { inputs: Input[]; terms: Term[] } {
  if (inputs && terms) return { inputs, terms };
  const columns = features.length / degree;
  return {
    inputs: Array.from({ length: columns }, (_, column) => ({ name: columnName(column, columns), kind: "number" })),
    terms: features.map((_, place) => [{ input: Math.floor(place / degree), power: (place % degree) + 1 }]),
  };
}

/** How to read new rows' columns: the `readings` option of `toTable` and `openTable`. */
export function modelReadings(model: Description): Reading[] {
  const { inputs } = layout(model);
  return typeof model.offset === "object" ? [...inputs, model.offset] : inputs;
}

/** Unnamed values, in the order of the inputs, as named columns. */
function nameColumns(data: unknown, inputs: readonly Input[]): object {
  const names = inputs.map(({ name }) => name);
  if (!isList(data)) throw badData(`The model needs a table with the columns ${listSome(names.map(show))}.`);
  return Array.from(data, (row, at) => {
    const cells = isList(row) ? row : [row];
    if (cells.length !== names.length) {
      throw badData(
        `${locateRow(at)}: expected values for ${listSome(names.map(show))}, found ${counted(cells.length, "value")}.`,
      );
    }
    return Object.fromEntries(names.map((name, column) => [name, cells[column]]));
  });
}

/** Refuses a column that was typed without the model, and not as the model needs it. */
function checkColumn(table: Table, input: Input): void {
  const column = findColumn(table.columns, input.name, "bad-data");
  const { name, kind, problem, unit } = table.columns[column];
  if (problem) throw badData(problem);
  if (unit ? unit !== input.unit : input.unit === "%") {
    // A column is written in one way, so its first rows tell.
    table.read(column, 0, Math.min(table.rowCount, 1e4)).forEach((value, row) => {
      if (value) checkUnit(input, unit, value, row, table.locate);
    });
  }
  if (!input.levels && (kind === "text" || (kind === "date" && input.kind !== "date")))
    throw badData(`Column ${show(name)} holds ${kind === "text" ? "text" : "dates"}, where ${input.kind}s are needed.`);
}

function readOffset(model: Description, offset: PredictOptions["offset"], count: number): Float64Array | undefined {
  if (offset !== undefined) {
    return readVector(typeof offset === "number" ? new Float64Array(count).fill(offset) : offset, "offset", count);
  }
  if (!model.offset || count === 0) return undefined;
  throw badOption("The model was fitted with an offset, so give `offset`: one number for each row, or one for all.");
}

/**
 * The terms of new data, in the form that the model was fitted on. A table's row with a missing input has weight 0.
 * `data` is whatever `fit` takes as x or as a table.
 */
export function modelRows(
  model: Description,
  data: unknown,
  { offset }: PredictOptions = {},
  outcomes: Outcomes = {},
): ModelRows {
  const { features, degree = 1, inputs: saved, terms: savedTerms } = model;
  const resolve = (outcome: Outcomes["target"], count: number) =>
    typeof outcome === "function" ? outcome(count) : outcome;
  const isPlain =
    !saved ||
    (saved.length === savedTerms?.length &&
      saved.every(({ name, unit }, place) => name === features[place] && !(unit === "%" && isList(data))));
  const named = isTable(data) || (!isPlain && !(isList(data) && data.length === 0));

  if (named) {
    const { inputs, terms } = layout(model);
    const offsetColumn = offset === undefined && typeof model.offset === "object" ? model.offset : undefined;
    const readings = [...inputs, offsetColumn, outcomes.target, outcomes.weights].filter(
      (feed) => typeof feed === "object",
    );
    const table = knownTable(isTable(data) ? data : nameColumns(data, inputs), readings);
    const count = table.rowCount;
    for (const reading of readings) checkColumn(table, reading);
    return tableRows(
      table,
      { inputs, terms, features },
      {
        offset: offsetColumn ?? readOffset(model, offset, count),
        target: resolve(outcomes.target, count),
        weights: resolve(outcomes.weights, count),
        unseen(input, column, value, row) {
          const level = column.kind === "text" ? column.levels[value] : spellLevel(column, value);
          const known = listSome(input.levels?.map((other) => show(spellLevel(input, other))) ?? []);
          return badData(
            `${table.locate(row)}, column ${show(input.name)}: the model has not seen ${show(level)}. It knows ${known}. Correct the cell, or fit again.`,
          );
        },
      },
    );
  }

  const columns = features.length / degree;
  const plain = openMatrix(data, sparseMatrix, columns);
  const { count } = plain;
  if (count > 0 && plain.denseColumns !== columns && (plain.sparseColumns === 0 || degree > 1)) {
    throw badData(`The model needs a list of rows, with ${counted(columns, "value")} each.`);
  }
  const matrix = degree > 1 ? withPowers(plain, degree) : plain;
  const [targets, weights] = [outcomes.target, outcomes.weights].map(
    (outcome) => resolve(outcome, count) as Float64Array | undefined,
  );
  const offsets = readOffset(model, offset, count);
  return { ...matrixRows(matrix, targets, weights, offsets), flat: (targets ?? offsets) ? undefined : matrix.flat };
}
