import { readFile } from "node:fs/promises";
import { FallLineError } from "../../base/error.ts";
import { findSubtotals } from "../../files/csv/subtotals.ts";
import { countFromZero } from "../../files/formats/libsvm.ts";
import type { Batch, FileOptions } from "../../files/index.ts";
import { openBatches } from "../../files/node/open.ts";
import type { Model } from "../../model/model.ts";
import { createLearner, type Learner, restoreLearner, schemaOf } from "../../online/learner.ts";
import { checkLearnerOptions, type LearnerOptions } from "../../online/options.ts";
import { isSorted } from "../../online/schema.ts";
import type { LearnerState } from "../../online/state.ts";
import { formatCount } from "../../statistics/format.ts";
import { chooseColumns, namedColumns } from "../../table/choose-columns.ts";
import { readingOf } from "../../table/describe-table.ts";
import type { SparseMatrix } from "../../table/input.ts";
import { badData, badOption, show } from "../../table/messages.ts";
import { whyNoFeature } from "../../table/row-names.ts";
import type { Table } from "../../table/table.ts";
import { checkDestinations, print, printNotes, saveFile, systemReason } from "../io/output.ts";
import { readingProgress, withProgress } from "../io/progress.ts";
import { paragraphs } from "../text/grid.ts";
import { equationLines } from "../text/model.ts";
import { printableJson } from "../text/printable.ts";

export interface LearnFlags extends LearnerOptions, Pick<FileOptions, "format" | "separator" | "header" | "encoding"> {
  state?: string;
  save?: string;
  json?: boolean;
}

/** Above this many features, a few terms of the equation tell nothing. */
const mostForEquation = 1000;

/** The learner that a file holds, or nothing if there is no such file yet. */
async function readLearner(path: string): Promise<{ learner: Learner; state: LearnerState } | undefined> {
  const bytes = await readFile(path).catch((cause) => {
    if (cause.code === "ENOENT") return undefined;
    throw new FallLineError("bad-file", `Cannot read the state "${path}": ${systemReason(cause)}.`, { cause });
  });
  if (!bytes) return undefined;
  let state: LearnerState;
  try {
    state = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    const message = `"${path}" is not JSON, so it is no learner's state. Name a new file, or one that --state wrote.`;
    throw new FallLineError("bad-model", message, { cause });
  }
  return { learner: restoreLearner(state), state };
}

/** A learner keeps its options for life, so flags that are typed again must say the same, but for how a file is spelled. */
function refuseChanges(given: LearnerOptions, { options, schema }: LearnerState): void {
  const defaults = { l1: 0, l2: 0, forget: 0, reduction: "mean", missing: "drop", target: schema.fields?.[0].name };
  const saved: Record<string, unknown> = { ...defaults, loss: schema.loss, ...options };
  for (const [name, value] of Object.entries(given)) {
    const isSame =
      name === "ignore"
        ? given.ignore?.every((column) => options.ignore?.includes(column))
        : JSON.stringify(value) === JSON.stringify(saved[name]);
    if (isSame || name === "decimal" || name === "dateOrder") continue;
    const before = saved[name] === undefined ? "was not given" : `was ${JSON.stringify(saved[name])}`;
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    throw badOption(
      `${value === false ? `--no-${name}` : flag} ${before} when this state was begun, and cannot change. Leave it out, or begin a new state.`,
    );
  }
}

/** Begins a learner on the columns that `fit` would choose, were the first batch the whole file. */
function begin(options: LearnerOptions, { data, labels }: Batch, notes: string[]): Learner {
  if (labels) return createLearner(options);
  const table = data as Table;
  const { columns, rowCount } = table;
  const { ignore, categorical, weights, offset, features } = options;
  // Named features are the learner's to find, since one may first turn up in a later row.
  const choice = features ? { features: [] } : { categorical };
  const chosen = chooseColumns(
    columns,
    rowCount,
    { target: options.target, ignore, weights, offset, ...choice },
    (column) => whyNoFeature(table, column),
  );
  const target = columns[chosen.target].name;
  if (features) return createLearner({ ...options, target });
  notes.push(...chosen.notes);
  const used = [chosen.target, chosen.weights, chosen.offset, ...chosen.effects.flat()];
  const unused = columns.filter((_, column) => !used.includes(column));
  return createLearner({ ...options, target, ignore: unused.map(({ name }) => name) });
}

/** One pass cannot go back to leave them out, as `fit` does. */
function refuseSubtotals(table: Table): void {
  const [first] = findSubtotals(table) ?? [];
  if (first !== undefined)
    throw badData(
      `${table.locate(first)} is a subtotal of the rows above. Delete the subtotals, or use "fall-line fit".`,
    );
}

/** LIBSVM rows are read with their indices as written, since the learner must know which kind the file has. */
function sparseRows({ data, locate }: Batch, isZeroBased: boolean): SparseMatrix {
  const matrix = data as SparseMatrix;
  if (isZeroBased) return matrix;
  const indices = matrix.indices as Int32Array;
  if (countFromZero(indices)) {
    const entry = indices.indexOf(-1);
    const row = (matrix.indptr as Int32Array).findIndex((start) => start > entry) - 1;
    throw badData(
      `${locate(row)} has index 0, but indices count from 1 here. If they count from 0, begin with \`zeroBased\`.`,
    );
  }
  return { ...matrix, columns: Math.max(0, matrix.columns - 1) };
}

/** Learns a file in one pass. Nothing is written unless all of it was learned. */
export async function learnCommand(path: string, flags: LearnFlags): Promise<void> {
  const { state: statePath, save, json, format, separator, header, encoding, ...given } = flags;
  checkLearnerOptions(given);
  await checkDestinations([statePath, save], path);
  const earlier = statePath === undefined ? undefined : await readLearner(statePath);
  if (earlier) refuseChanges(given, earlier.state);
  const options = { ...(earlier?.state.options ?? given) };
  const before = earlier?.learner.rows ?? 0;
  const notes: string[] = [];
  let learner = earlier?.learner;
  let rowsRead = 0;

  await withProgress(async (progress) => {
    const { target, loss, categorical, dateOrder, decimal } = { ...options, ...given };
    const reading = {
      target,
      loss,
      categorical,
      dateOrder,
      decimal,
      format,
      separator,
      header,
      encoding,
      zeroBased: true,
    };
    const { features } = options;
    const needed = features && target !== undefined ? [...namedColumns(options), ...features] : undefined;
    const readings = earlier?.state.schema.fields?.filter(({ kind }) => kind).map(readingOf);
    const onProgress = readingProgress("Learning", progress);
    for await (const batch of openBatches(path, { ...reading, onProgress }, { needed, readings, isBrief: true })) {
      const { data, labels, locate, rowCount } = batch;
      notes.push(...batch.notes);
      if (rowCount === 0) continue;
      if (!labels) refuseSubtotals(data as Table);
      if (labels && !learner) options.zeroBased ??= ((data as SparseMatrix).indices as Int32Array).includes(0);
      learner ??= begin(options, batch, notes);
      if (labels) learner.learn(sparseRows(batch, options.zeroBased ?? false), labels, { locate });
      else learner.learn(data, { locate });
      rowsRead += rowCount;
    }
  });
  if (!learner) throw badData("The data has no rows.");
  if (rowsRead > 0 && learner.rows === before) {
    const { lastGap } = schemaOf(learner);
    throw badData(
      `No row was learned, since each has ${lastGap === undefined ? "weight 0" : `a missing cell, the last in column ${show(lastGap)}`}.`,
    );
  }
  // A state may yet be given other rows, and one that forgets is meant to follow the latest.
  if (statePath === undefined && !options.forget && isSorted(schemaOf(learner))) {
    throw badData(
      'The rows are sorted by class, so one pass would lean to the last. Shuffle them, or use "fall-line fit".',
    );
  }

  const progress = `Learned ${formatCount(learner.rows - before, "row")}${before > 0 ? `, of ${formatCount(learner.rows, "row")} in all` : ""}.`;
  const model = modelIfAny(learner, statePath === undefined || save !== undefined || Boolean(json));
  // The state is saved last, so that after a failure the same command can be run again with no row learned twice.
  if (save !== undefined) await saveFile(save, `${JSON.stringify(model)}\n`);
  if (statePath !== undefined) await saveFile(statePath, `${JSON.stringify(learner)}\n`);
  printNotes([...notes, ...(model?.notes ?? [])]);
  const equations = model && model.features.length <= mostForEquation ? equationLines(model) : [];
  await print(json ? printableJson(model) : paragraphs(equations, [progress]));
}

/** A state is worth saving even while it has met too few classes to make a model of. */
function modelIfAny(learner: Learner, isNeeded: boolean): Model | undefined {
  try {
    return learner.model();
  } catch (error) {
    if (isNeeded || !(error instanceof FallLineError && error.code === "too-few-rows")) throw error;
    return undefined;
  }
}
