// From the caller's arguments to rows that can answer a fit's requests.
import { refuseIfAborted } from "../base/abort.ts";
import { isFullBuild } from "../base/build.ts";
import type { FitOptions } from "../base/options.ts";
import { randomAt } from "../base/random.ts";
import { maskRows } from "../compute/blocks.ts";
import { RowSource } from "../compute/row-source.ts";
import type { Rows } from "../compute/rows.ts";
import type { Model } from "../model/model.ts";
import { scoreRows } from "../statistics/score.ts";
import { toTable } from "../table/columns.ts";
import type { Design } from "../table/design.ts";
import { isList, isTable, type MatrixInput, type TargetInput } from "../table/input.ts";
import { matrixDesign } from "../table/matrix.ts";
import { badData } from "../table/messages.ts";
import { tableDesign } from "../table/table-design.ts";
import type { Driven } from "./drive.ts";
import { checkOptions } from "./options.ts";
import { type Job, outputsOf } from "./setup.ts";
import { seedOf } from "./steppers.ts";

/** Data, once it has been made into terms. */
export interface Data {
  design: Design;
  rows: Rows;
}

export interface Prepared {
  job: Job;
  source: RowSource;
  /** Completes a model with what only the holder of the rows knows. */
  complete(driven: Driven<Model>): Model;
}

/** Holds out one row, at random, from each stretch of 1 / share rows, so that the count is right on few rows too. */
export function heldOutRows(share: number, seed: number): (row: number) => boolean {
  const isMost = share > 0.5;
  const lesser = isMost ? 1 - share : share;
  return (row) => {
    const stretch = Math.floor(row * lesser);
    const first = Math.ceil(stretch / lesser - 1e-9);
    const end = Math.ceil((stretch + 1) / lesser - 1e-9);
    return (row === first + Math.floor(randomAt(~seed, stretch) * (end - first))) !== isMost;
  };
}

export function prepareData({ design, rows }: Data, options: FitOptions): Prepared {
  refuseIfAborted(options.signal);
  const { weights, classWeight, holdout: share = 0 } = options;
  const seed = seedOf(options);
  const isHeldOut = share ? heldOutRows(share, seed) : undefined;
  const source = new RowSource(
    isHeldOut ? maskRows(rows, (row) => !isHeldOut(row)) : rows,
    design.loss,
    outputsOf(design),
    options.threads,
  );
  function complete({ result: model, passes }: Driven<Model>): Model {
    model.passes = passes;
    if (weights) model.weights = typeof weights !== "string" || weights;
    if (classWeight) model.classWeight = classWeight;
    if (!isHeldOut) return model;
    model.split = { share, seed };
    rows.checkFinite();
    model.holdout = scoreRows(model, maskRows(rows, isHeldOut));
    return model;
  }
  return { job: { design, options, costs: source.costs }, source, complete };
}

/** The options among the arguments `(table, options)` or `(x, y, options)`. */
export function optionsIn(data: unknown, second: unknown, third: unknown): unknown {
  return isTable(data) || (Array.isArray(data) && data.length === 0 && !isList(second)) ? second : third;
}

export function readArguments(data: unknown, second: unknown, options: FitOptions): Data {
  if (isTable(data)) return tableDesign(toTable(data, options), options);
  if (Array.isArray(data) && data.length === 0) throw badData("There are no rows to fit. Give at least two.");
  return matrixDesign(data as MatrixInput, second as TargetInput, options);
}

export function prepare(data: unknown, second: unknown, third: unknown): Prepared {
  if (isFullBuild && typeof data === "string") throw badData('To fit a file, use fitFile from "fall-line/files".');
  if (isTable(data) && isList(second)) {
    throw badData(
      'A table holds its own target. Name it, as in fit(table, { target: "price" }), or give x as a list of rows.',
    );
  }
  const options = checkOptions(optionsIn(data, second, third));
  return prepareData(readArguments(data, second, options), options);
}
