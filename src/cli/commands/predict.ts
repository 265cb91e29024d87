import { distinctNames } from "../../files/chunk.ts";
import type { Batch, FileOptions } from "../../files/index.ts";
import { openBatches } from "../../files/node/open.ts";
import type { Model } from "../../model/model.ts";
import { predict, predictProbabilities } from "../../model/predict.ts";
import { noteOverdispersion } from "../../statistics/fit-statistics.ts";
import { formatCount } from "../../statistics/format.ts";
import { type IntervalOptions, planIntervals, predictInterval } from "../../statistics/predict-interval.ts";
import { badOption, show } from "../../table/messages.ts";
import { print, printNotes } from "../io/output.ts";
import { readingProgress, withProgress } from "../io/progress.ts";
import { readModel } from "../io/read-model.ts";
import { csvCell } from "../text/csv.ts";
import { cellsPart, columnPart, joinLines, numbersPart, type Part } from "../text/csv-lines.ts";

export interface PredictFlags extends Omit<FileOptions, "offset">, Pick<IntervalOptions, "interval" | "level"> {
  probabilities?: boolean;
  offset?: number;
}

/** Columns that are added to the input's, after the prediction. */
interface Addition {
  names: string[];
  parts(data: Batch["data"], predictions: readonly unknown[]): Part[];
}

function planAdditions(
  model: Model,
  { interval, level, probabilities, offset, weights }: PredictFlags,
  notes: Set<string>,
): Addition[] {
  const additions: Addition[] = [];
  const hasInterval = interval !== undefined || level !== undefined;
  if (weights && !hasInterval)
    throw badOption("Option weights only widens or narrows an interval. Add `interval`, or leave it out.");
  // A classifier's interval is that of a probability, which would be unreadable beside a label alone.
  if (probabilities || (hasInterval && model.loss === "logistic")) {
    if (model.loss !== "logistic")
      throw badOption(`Only a logistic model has probabilities, and this one's loss is ${model.loss}.`);
    const classes = model.classes ?? [];
    additions.push({
      names: classes.map((label) => `probability_${label}`),
      parts(data) {
        const rows = predictProbabilities(model, data, { offset });
        return classes.map((_, position) => numbersPart(rows.map((row) => row?.[position])));
      },
    });
  }
  if (hasInterval) {
    const options = { interval, level, offset, weights };
    planIntervals(model, options);
    for (const note of noteOverdispersion(model)) notes.add(note);
    additions.push({
      names: ["lower", "upper"],
      parts(data, predictions) {
        const rows = predictInterval(model, data, options);
        if (rows.some((row, at) => row === null && predictions[at] !== null))
          notes.add("A row with no weight has no prediction interval.");
        return [numbersPart(rows.map((row) => row?.lower)), numbersPart(rows.map((row) => row?.upper))];
      },
    });
  }
  return additions;
}

/** The input's names, then the added ones, numbered where the input has them already. */
function headerLine(header: readonly string[], additions: Addition[]): string {
  const added = ["prediction", ...additions.flatMap(({ names }) => names)];
  return `${[...header, ...distinctNames([...header, ...added]).slice(header.length)].map(csvCell).join(",")}\n`;
}

/** Streams a file to standard output as CSV, with a prediction after each row's own cells. */
export async function predictCommand(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const model = await readModel(modelPath);
  const notes = new Set<string>();
  const additions = planAdditions(model, flags, notes);
  const { interval: _interval, level: _level, probabilities: _probabilities, offset, ...reading } = flags;
  let width: number | undefined;
  let unpredicted = 0;

  await withProgress(async (progress) => {
    // Rows on a terminal show the progress themselves, and a bar would be drawn through them.
    const onProgress = process.stdout.isTTY ? undefined : readingProgress("Predicting", progress);
    for await (const batch of openBatches(
      path,
      { ...reading, model, onProgress },
      { isLive: true, isBrief: true, echo: true },
    )) {
      const { header, rowCount, data, echo } = batch;
      for (const note of batch.notes) notes.add(note);
      const heading = width === undefined ? headerLine(header, additions) : "";
      width ??= header.length;
      for (const name of header.slice(width)) {
        notes.add(`The key ${show(name)} first appears after the header was written, so it is not copied.`);
      }
      if (rowCount === 0) {
        await print(heading);
        continue;
      }
      const predictions = predict(model, data, { offset });
      for (const prediction of predictions) if (prediction === null) unpredicted++;
      const parts: Part[] = [
        ...(echo ? [{ bytes: echo, mark: "\0" as const }] : batch.columns().slice(0, width).map(columnPart)),
        model.classes ? cellsPart(predictions) : numbersPart(predictions as (number | null)[]),
        ...additions.flatMap((addition) => addition.parts(data, predictions)),
      ];
      const lines = joinLines(parts, rowCount);
      await print(heading ? Buffer.concat([Buffer.from(heading), lines]) : lines);
    }
  });
  if (unpredicted > 0) notes.add(`A missing input left ${formatCount(unpredicted, "row")} with no prediction.`);
  printNotes([...notes]);
}
