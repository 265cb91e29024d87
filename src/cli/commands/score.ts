import type { Rows } from "../../compute/rows.ts";
import type { FileOptions, SparseFile } from "../../files/index.ts";
import { openColumns } from "../../files/node/open.ts";
import type { Model, Score } from "../../model/model.ts";
import { modelReadings, modelRows } from "../../model/model-rows.ts";
import { formatCount } from "../../statistics/format.ts";
import { score, scoreParts, targetOutcome } from "../../statistics/score.ts";
import { badOption } from "../../table/messages.ts";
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

/** About how many entries of a LIBSVM file are in memory at once. */
const partEntries = 2 ** 18;

function* sparseParts(model: Model, file: SparseFile, offset?: number): Generator<Rows> {
  for (let start = 0, count = 16; start < file.rowCount; ) {
    const { x, y } = file.matrix(start, start + count);
    yield modelRows(model, x, { offset }, { target: targetOutcome(model, y, start) });
    start += count;
    count = Math.min(4 * count, Math.ceil((partEntries * count) / (x.data.length + count)));
  }
}

/** Prints how well a saved model does on a file whose targets are known. */
export async function scoreCommand(modelPath: string, path: string, flags: ScoreFlags): Promise<void> {
  const { json, offset, weights, ...reading } = flags;
  const model = await readModel(modelPath);
  const needed = [...modelReadings(model).map(({ name }) => name), model.target].concat(
    typeof weights === "string" ? weights : [],
  );
  const file = await withProgress((show) =>
    openColumns(path, { ...reading, model, onProgress: readingProgress("Reading", show) }, needed),
  );
  let measures: Score;
  try {
    if (file.table) measures = score(model, file.table, { offset, weights });
    else if (weights) throw badOption("A LIBSVM file has no named columns. Leave out `weights`.");
    else measures = scoreParts(model, file.rowCount, sparseParts(model, file, offset));
  } finally {
    file.close();
  }
  const skipped = file.rowCount - measures.rows;
  printNotes(file.notes);
  if (skipped > 0)
    printNotes([`Skipped ${formatCount(skipped, "row")} with a missing cell${weights ? " or no weight" : ""}.`]);
  return print(json ? printableJson(measures) : paragraphs(...scoreBlocks(measures)));
}
