import { zeros } from "../base/vector.ts";
import type { Block } from "../compute/rows.ts";
import { columnName } from "../table/dense-matrix.ts";
import { isList, isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { readLabel } from "../table/matrix.ts";
import { openMatrix } from "../table/matrix-rows.ts";
import { badCell, badData, badOption, counted } from "../table/messages.ts";
import { asNumber, checkLength, readVector } from "../table/numbers.ts";
import { type CheckedSparse, sparseMatrix } from "../table/sparse-matrix.ts";
import { checkWeight } from "../table/targets.ts";
import { checkSize, type Examples, type Locate, largestValue, type Schema } from "./schema.ts";

/**
 * What goes with the rows of one call of `learn`.
 *
 * @example
 * createLearner().learn([1, 2], [3, 5], { weights: [1, 4] });
 */
export interface LearnOptions {
  /** One number for all the rows, or one for each. */
  weights?: number | ArrayLike<number>;
  /** Likewise. It is added to the score with no coefficient. */
  offset?: number | ArrayLike<number>;
  /** What errors call a row of this call, counted from 0. Default: "Row 1" and so on. */
  locate?: Locate;
}

const tableOptions = ["target", "features", "categorical", "ignore", "weights", "offset"] as const;
let counting = /* @__PURE__ */ new Int32Array(0);

/** The weights or offsets that came with a call. */
export function readExtra(
  given: LearnOptions["weights"],
  name: "weights" | "offset",
  count: number,
  locate: Locate,
): Float64Array | undefined {
  if (given === undefined) return undefined;
  const values = readVector(typeof given === "number" ? zeros(count).fill(given) : given, name, count);
  for (let row = 0; row < count; row++) {
    checkSize(values[row], name, row, locate);
    if (name === "weights") checkWeight(values[row], name, row, locate);
  }
  return values;
}

/** One row as a matrix. A sparse one need not say how many columns there are. */
function asMatrix(x: unknown): unknown {
  if (!isRecord(x)) return [x];
  if (!isList(x.indices) || x.indptr) return x;
  const highest = Array.from(x.indices, Number).reduce((most, index) => (index > most ? Math.floor(index) : most), 0);
  return { rows: 1, columns: highest + 1, ...x, indptr: [0, x.indices.length] };
}

function asDoubles(list: ArrayLike<number>): Float64Array {
  return list instanceof Float64Array ? list : Float64Array.from(list);
}

function asWords(list: ArrayLike<number>): Int32Array {
  return list instanceof Int32Array ? list : Int32Array.from(list);
}

function findOversized(values: Float64Array): number {
  for (let at = 0; at < values.length; at++) if (!(Math.abs(values[at]) <= largestValue)) return at;
  return -1;
}

function readFeatures(schema: Schema, x: unknown, locate: Locate): Omit<Examples, "targets"> {
  let sparse: CheckedSparse | undefined;
  const matrix = openMatrix(x, (checked) => {
    sparse = checked;
    return sparseMatrix(checked);
  });
  const { count, denseColumns, sparseColumns } = matrix;
  const { state } = schema;
  if (count > 0 && !sparse && (denseColumns === 0 || denseColumns !== (state.width || denseColumns))) {
    const expected = state.width > 0 ? `${counted(state.width, "value")}, as in earlier rows` : "some values";
    throw badData(`${locate(0)}: expected ${expected}, found ${denseColumns}. With a list for y, x is a list of rows.`);
  }
  if (count > 0) schema.set(state, "width", Math.max(state.width, denseColumns + sparseColumns));
  if (counting.length < denseColumns) counting = new Int32Array(2 * denseColumns).map((_, column) => column);
  const values = asDoubles(sparse?.data ?? matrix.flat ?? zeros(count * denseColumns));
  if (!sparse && !matrix.flat) matrix.read(0, count, { dense: values } as Block, 0);
  const starts = sparse && asWords(sparse.indptr);
  const indices = sparse ? asWords(sparse.indices) : counting;
  const at = findOversized(values);
  if (at >= 0) {
    const row = starts ? starts.findIndex((start) => start > at) - 1 : Math.floor(at / denseColumns);
    checkSize(values[at], columnName(starts ? indices[at] : at % denseColumns, state.width), row, locate);
  }
  return { count, starts, indices, values };
}

/** Checks a matrix and its targets or, where `y` is no list, one row. */
export function readMatrix(schema: Schema, x: unknown, y: unknown, extras: LearnOptions, locate: Locate): Examples {
  if (schema.state.fields)
    throw badData("The learner has learned named columns, so give it objects or a table, with no y.");
  const misplaced = schema.state.loss ? undefined : tableOptions.find((name) => schema.options[name] !== undefined);
  if (misplaced)
    throw badOption(`\`${misplaced}\` names columns, but x has no named columns. Leave it out, or learn objects.`);
  const cells = isList(y) ? y : [y];
  const { count, starts, indices, values } = readFeatures(schema, isList(y) ? x : asMatrix(x), locate);
  checkLength(cells, "y", count);
  const weights = readExtra(extras.weights, "weights", count, locate);
  const offsets = readExtra(extras.offset, "offset", count, locate);
  const targets = zeros(count);
  for (let row = 0; row < count; row++) {
    const cell = cells[row];
    const amount = asNumber(cell);
    const takesLabels = classifies(
      schema.settleLoss(typeof cell === "boolean" || (typeof cell === "string" && Number.isNaN(amount))),
    );
    if (!Number.isFinite(amount) && !(takesLabels && typeof cell === "string")) {
      throw badCell(locate(row), "y", takesLabels ? "a label" : "a finite number", cell);
    }
    if (weights?.[row] !== 0)
      targets[row] = schema.target(takesLabels ? readLabel(cell, row) : amount, "y", row, locate);
  }
  return { count, starts, indices, values, targets, weights, offsets };
}
