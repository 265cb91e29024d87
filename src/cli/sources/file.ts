import { stat } from "node:fs/promises";
import { FallLineError } from "../../base/error.ts";
import { RowSource } from "../../compute/row-source.ts";
import { type FileOptions, openFile, readBatches } from "../../files/index.ts";
import { checkFileOptions } from "../../files/options.ts";
import { driveToEnd } from "../../fitting/drive.ts";
import { fitAsync } from "../../fitting/fit-async.ts";
import { spreadOf } from "../../objective/scaling.ts";
import { surveyRows } from "../../objective/survey.ts";
import { readingProgress, type ShowProgress } from "../io/progress.ts";
import type { Source } from "./source.ts";

/** Joins again the parts of any column's name that a list was split at the commas of. */
function rejoin(parts: readonly string[], header: readonly string[]): string[] {
  const split = header.filter((name) => name.includes(",")).map((name) => ({ name, pieces: name.split(/\s*,\s*/) }));
  const names: string[] = [];
  for (let at = 0; at < parts.length; ) {
    const match = split.find(({ pieces }) => pieces.every((piece, next) => piece === parts[at + next]));
    names.push(match?.name ?? parts[at]);
    at += match?.pieces.length ?? 1;
  }
  return names;
}

/** The options with such names joined, if there are any and the file can be read again. */
async function withWholeNames(path: string, options: FileOptions): Promise<FileOptions | undefined> {
  if (!(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  for await (const { header } of readBatches(path, options)) {
    const changes = (["features", "ignore", "categorical"] as const).flatMap((name) => {
      const parts = options[name] ?? [];
      const joined = rejoin(parts, header);
      return joined.length < parts.length ? [[name, joined]] : [];
    });
    return changes.length > 0 ? { ...options, ...Object.fromEntries(changes) } : undefined;
  }
}

async function open(path: string, fileOptions: FileOptions, show: ShowProgress): Promise<Source> {
  const options = checkFileOptions(fileOptions);
  const file = await openFile(path, { ...fileOptions, onProgress: readingProgress("Reading", show) });
  try {
    const data = file.design();
    const { loss, description } = data.design;
    return {
      options,
      featureCount: description.features.length,
      fit: (given, showFit) => fitAsync(data, given, ({ pass, share }) => showFit(`Fitting, pass ${pass}`, share)),
      async spreads() {
        const rows = new RowSource(data.rows, loss, 1, options.threads);
        const hasIntercept = options.intercept !== false;
        const survey = driveToEnd(surveyRows(false, hasIntercept, String), (request) => rows.answer(request)).result;
        return description.features.map(
          (_, place) => spreadOf(survey, place + 1, hasIntercept) / survey.frame.scale[place + 1],
        );
      },
      plotData() {
        if (file.table) return [file.table];
        const { x, y } = file.matrix();
        return [x, y];
      },
      close: file.close,
    };
  } catch (error) {
    file.close();
    throw error;
  }
}

/** A file, or standard input, parsed once. */
export async function openFileSource(path: string, options: FileOptions, show: ShowProgress): Promise<Source> {
  try {
    return await open(path, options, show);
  } catch (error) {
    const isMisnamed = error instanceof FallLineError && error.code === "bad-option";
    const corrected = isMisnamed && (await withWholeNames(path, options));
    if (!corrected) throw error;
    return open(path, corrected, show);
  }
}
