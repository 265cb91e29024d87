import { distinctNames } from "../../files/chunk.ts";
import { type Batch, type FileOptions, readBatches } from "../../files/index.ts";
import type { Model } from "../../model/model.ts";
import { predict, predictProbabilities } from "../../model/predict.ts";
import { formatCount } from "../../statistics/format.ts";
import { type IntervalOptions, planIntervals, predictInterval } from "../../statistics/predict-interval.ts";
import { badOption, show } from "../../table/messages.ts";
import { print, printNotes } from "../io/output.ts";
import { readingProgress, withProgress } from "../io/progress.ts";
import { readModel } from "../io/read-model.ts";
import { csvCell } from "../text/csv.ts";

export interface PredictFlags extends Omit<FileOptions, "offset">, Pick<IntervalOptions, "interval" | "level"> {
  probabilities?: boolean;
  offset?: number;
}

/** Columns that are added to the input's. `cells` gives each row's as CSV, or nothing where an input is missing. */
interface Addition {
  names: string[];
  cells(data: Batch["data"]): (string | undefined)[];
}

function planAdditions(model: Model, { interval, level, probabilities, offset }: PredictFlags): Addition[] {
  const additions: Addition[] = [
    {
      names: ["prediction"],
      cells: (data) =>
        predict(model, data, { offset }).map((value) =>
          typeof value === "string" ? csvCell(value) : value?.toString(),
        ),
    },
  ];
  const hasInterval = interval !== undefined || level !== undefined;
  // A classifier's interval is that of a probability, which would be unreadable beside a label alone.
  if (probabilities || (hasInterval && model.loss === "logistic")) {
    if (model.loss !== "logistic")
      throw badOption(`Only a logistic model has probabilities, and this one's loss is ${model.loss}.`);
    additions.push({
      names: model.classes?.map((label) => `probability_${label}`) ?? [],
      cells: (data) => predictProbabilities(model, data, { offset }).map((row) => row?.join(",")),
    });
  }
  if (hasInterval) {
    const options = { interval, level, offset };
    planIntervals(model, options);
    additions.push({
      names: ["lower", "upper"],
      cells: (data) =>
        predictInterval(model, data, options).map((row) => (row ? `${row.lower},${row.upper}` : undefined)),
    });
  }
  return additions;
}

/** The input's names, then the added ones, numbered where the input has them already. */
function headerLine(header: readonly string[], additions: Addition[]): string {
  const added = additions.flatMap(({ names }) => names);
  return `${[...header, ...distinctNames([...header, ...added]).slice(header.length)].map(csvCell).join(",")}\n`;
}

/** Streams a file to standard output as CSV, with a prediction after each row's own cells. */
export async function predictCommand(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const model = await readModel(modelPath);
  const additions = planAdditions(model, flags);
  const blanks = additions.map(({ names }) => ",".repeat(names.length - 1));
  const { interval: _interval, level: _level, probabilities: _probabilities, offset: _offset, ...reading } = flags;
  const notes = new Set<string>();
  let width: number | undefined;
  let unpredicted = 0;

  await withProgress(async (progress) => {
    // Rows on a terminal show the progress themselves, and a bar would be drawn through them.
    const onProgress = process.stdout.isTTY ? undefined : readingProgress("Predicting", progress);
    for await (const batch of readBatches(path, { ...reading, model, onProgress })) {
      const { header, rowCount } = batch;
      for (const note of batch.notes) notes.add(note);
      let text = width === undefined ? headerLine(header, additions) : "";
      width ??= header.length;
      for (const name of header.slice(width)) {
        notes.add(`The key ${show(name)} first appears after the header was written, so it is not copied.`);
      }
      const columns = rowCount > 0 ? additions.map(({ cells }) => cells(batch.data)) : [];
      for (let row = 0; row < rowCount; row++) {
        const cells = batch.cells(row);
        for (let column = 0; column < width; column++) text += `${csvCell(cells[column])},`;
        text += columns[0][row] ?? "";
        for (let added = 1; added < columns.length; added++) text += `,${columns[added][row] ?? blanks[added]}`;
        text += "\n";
        if (columns[0][row] === undefined) unpredicted++;
      }
      await print(text);
    }
  });
  if (unpredicted > 0) notes.add(`A missing input left ${formatCount(unpredicted, "row")} with no prediction.`);
  printNotes([...notes]);
}
