import { isFullBuild } from "../base/build.ts";
import type { DataOptions, LossName } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import type { Rows } from "../compute/rows.ts";
import { isGap } from "./cells.ts";
import { columnName, withPowers } from "./dense-matrix.ts";
import type { Description, Design, Label } from "./design.ts";
import { classifies, sortLabels } from "./labels.ts";
import { checkFeatureCount, matrixRows, openMatrix } from "./matrix-rows.ts";
import { badCell, badData, badOption, locateRow } from "./messages.ts";
import { asNumber, checkLength, readVector } from "./numbers.ts";
import { powerName, productRemainder } from "./products.ts";
import { splitMatrix } from "./sparse-matrix.ts";
import {
  balancingFactors,
  checkClasses,
  checkSomeCount,
  checkTarget,
  checkTotalWeight,
  checkWeight,
  chooseLoss,
  classLimit,
  limitsTarget,
} from "./targets.ts";

const target = "y";
const forTables = ["target", "features", "ignore", "categorical", "missing", "dateOrder", "decimal"];
/** Making a name costs as much as reading a few dozen values, so the usual ones are kept. */
const usualNames: string[] = [];

function refuseTableOptions(options: DataOptions): void {
  for (const [name, value] of Object.entries(options)) {
    if (typeof value === "string" && (name === "weights" || name === "offset"))
      throw badOption(
        `\`${name}\` names a column, but x has no named columns. Give one number a row, or pass a table.`,
      );
    if (value !== undefined && forTables.includes(name) && !(name === "missing" && value === "error"))
      throw badOption(`\`${name}\` is for tables. Leave it out, or call fit(table, options) with named columns.`);
  }
}

function featureNames(columns: number, degree: number): string[] {
  if (isFullBuild && degree === 1 && columns > 1 && columns <= 1000) {
    while (usualNames.length < columns) usualNames.push(columnName(usualNames.length, columns));
    return usualNames.slice(0, columns);
  }
  const names: string[] = [];
  for (let column = 0; column < columns; column++) {
    for (let power = 1; power <= degree; power++) names.push(powerName(columnName(column, columns), power));
  }
  return names;
}

/** Whether most of y is words or booleans. A few words among numbers are slips, which are refused later. */
function holdsLabels(y: ArrayLike<unknown>): boolean {
  if (!Array.isArray(y)) return false;
  let labels = 0;
  for (let row = 0; row < y.length && 2 * labels <= y.length; row++) {
    const cell = y[row];
    if (typeof cell === "boolean" || (typeof cell === "string" && Number.isNaN(asNumber(cell)))) labels++;
  }
  return 2 * labels > y.length;
}

/** A cell of y as a label, or else an error. */
export function readLabel(cell: unknown, row: number): Label {
  if (typeof cell === "bigint") return Number(cell);
  const isLabel = typeof cell === "string" ? !isGap(cell.trim()) : typeof cell === "boolean" || Number.isFinite(cell);
  if (!isLabel) throw badCell(locateRow(row), target, "a label", cell);
  return cell as Label;
}

/** The sorted classes of the rows that have any weight, and each row's position among them. */
function readClasses(y: ArrayLike<unknown>, weights?: Float64Array): { classes: Label[]; targets: Float64Array } {
  const targets = zeros(y.length);
  const met: Label[] = [];
  const codes = new Map<unknown, number>();
  const firstCells: unknown[] = [Number.NaN, Number.NaN];
  for (let row = 0; row < y.length && met.length <= classLimit; row++) {
    // Most targets have two classes, which are told apart with neither a hash nor a branch that is a coin toss.
    const isSecond = Number(y[row] === firstCells[1]);
    let code = isFullBuild && Number(y[row] === firstCells[0]) | isSecond ? isSecond : codes.get(y[row]);
    if (code === undefined) {
      const label = readLabel(y[row], row);
      if (weights?.[row] === 0) continue;
      // 1 and "1" are one class.
      code = met.findIndex((other) => String(other) === String(label));
      if (code < 0) code = met.push(label) - 1;
      codes.set(y[row], code);
      if (isFullBuild && code < 2) firstCells[code] = y[row];
    }
    targets[row] = code;
  }
  checkClasses(met, y.length, target);
  const classes = sortLabels([...met]);
  const positions = met.map((label) => classes.indexOf(label));
  for (let row = 0; row < y.length; row++) targets[row] = positions[targets[row]];
  return { classes, targets };
}

/** A weight for each row: none negative, and not all 0. */
export function readWeights(list: unknown, count: number): Float64Array {
  const weights = readVector(list, "weights", count);
  let total = 0;
  for (let row = 0; row < count; row++) {
    checkWeight(weights[row], "weights", row, locateRow);
    total += weights[row];
  }
  checkTotalWeight(total);
  return weights;
}

function readAmounts(y: ArrayLike<unknown>, loss: LossName, weights?: Float64Array): Float64Array {
  const targets = readVector(y, target, y.length);
  if (limitsTarget(loss)) {
    let largest = 0;
    for (let row = 0; row < targets.length; row++) {
      checkTarget(targets[row], loss, target, row, locateRow);
      if (targets[row] > largest && weights?.[row] !== 0) largest = targets[row];
    }
    checkSomeCount(largest, target);
  }
  return targets;
}

function balance(targets: Float64Array, classCount: number, weights?: Float64Array): Float64Array {
  const totals = new Array<number>(classCount).fill(0);
  for (let row = 0; row < targets.length; row++) totals[targets[row]] += weights ? weights[row] : 1;
  const factors = balancingFactors(totals);
  return targets.map((position, row) => factors[position] * (weights ? weights[row] : 1));
}

/** The design and rows of features with no names: a list of numbers or of rows, or a flat or sparse matrix. */
export function matrixDesign(x: unknown, y: unknown, options: DataOptions): { design: Design; rows: Rows } {
  let matrix = openMatrix(x, splitMatrix);
  const { count } = matrix;
  const columns = matrix.denseColumns + matrix.sparseColumns;
  if (count === 0 || columns === 0) throw badData(`The data has no ${count === 0 ? "rows" : "columns"}.`);
  refuseTableOptions(options);
  checkLength(y, target, count);

  const { degree = 1 } = options;
  checkFeatureCount(columns * degree);
  const description: Description = { target, features: featureNames(columns, degree) };
  if (degree > 1) {
    if ("indptr" in (x as object))
      throw badOption("`degree` is for dense data. Add the powers as columns of their own.");
    matrix = withPowers(matrix, degree, productRemainder);
    description.degree = degree;
  }

  const notes: string[] = [];
  const loss = chooseLoss(options, target, !options.loss && holdsLabels(y), notes);
  let weights = options.weights === undefined ? undefined : readWeights(options.weights, count);
  const offsets = options.offset === undefined ? undefined : readVector(options.offset, "offset", count);
  if (offsets) description.offset = true;
  let targets: Float64Array;
  if (classifies(loss)) {
    const read = readClasses(y, weights);
    targets = read.targets;
    description.classes = read.classes;
    if (options.classWeight) weights = balance(targets, read.classes.length, weights);
  } else targets = readAmounts(y, loss, weights);

  const design = { description, loss, derived: matrix.derived, droppedRows: 0, notes };
  return { design, rows: matrixRows(matrix, targets, weights, offsets) };
}
