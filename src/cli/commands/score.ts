import { type FileOptions, openFile } from "../../files/index.ts";
import type { Score } from "../../model/model.ts";
import { formatCount } from "../../statistics/format.ts";
import { score } from "../../statistics/score.ts";
import { print, printNotes } from "../io/output.ts";
import { readingProgress, withProgress } from "../io/progress.ts";
import { readModel } from "../io/read-model.ts";
import { paragraphs } from "../text/grid.ts";
import { printableJson } from "../text/printable.ts";
import { scoreBlocks } from "../text/score.ts";

export interface ScoreFlags extends Omit<FileOptions, "offset"> {
  json?: boolean;
  offset?: number;
}

/** Prints how well a saved model does on a file whose targets are known. */
export async function scoreCommand(modelPath: string, path: string, flags: ScoreFlags): Promise<void> {
  const { json, offset, weights, ...reading } = flags;
  const model = await readModel(modelPath);
  const file = await withProgress((show) =>
    openFile(path, { ...reading, model, onProgress: readingProgress("Reading", show) }),
  );
  let measures: Score;
  try {
    if (file.table) measures = score(model, file.table, { offset, weights });
    else {
      const { x, y } = file.matrix();
      measures = score(model, x, y, { offset, weights });
    }
  } finally {
    file.close();
  }
  const skipped = file.rowCount - measures.rows;
  printNotes(file.notes);
  if (skipped > 0)
    printNotes([`Skipped ${formatCount(skipped, "row")} with a missing cell${weights ? " or no weight" : ""}.`]);
  return print(json ? printableJson(measures) : paragraphs(...scoreBlocks(measures)));
}
