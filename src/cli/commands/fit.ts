import { FallLineError } from "../../base/error.ts";
import { checkFileOptions } from "../../files/options.ts";
import { checkOptions } from "../../fitting/options.ts";
import { checkLevel } from "../../statistics/distributions.ts";
import { summary } from "../../statistics/summary.ts";
import { checkDestinations, print, printNotes, saveFile } from "../io/output.ts";
import { canTrace, failedRun, isFailedRun, type PictureFlags, savePictures } from "../io/pictures.ts";
import { withProgress } from "../io/progress.ts";
import type { DatabaseFlags } from "../sources/location.ts";
import { readOptions, type SourceFlags, withSource } from "../sources/source.ts";
import { objectiveChart } from "../text/chart.ts";
import { paragraphs } from "../text/grid.ts";
import { modelBlocks, traceLines } from "../text/model.ts";
import { printableJson } from "../text/printable.ts";

export interface FitFlags extends SourceFlags, DatabaseFlags, PictureFlags {
  json?: boolean;
  save?: string;
  level?: number;
  allTerms?: boolean;
}

/** Classes that the other columns give away are often a label that happened to come last. */
function withTargetHint(error: unknown): unknown {
  if (!(error instanceof FallLineError && error.code === "separable")) return error;
  return new FallLineError(error.code, `${error.message} To predict another column, name it in \`target\`.`);
}

/** Fits a model, writes the files that were asked for, and prints it. */
export async function fitCommand(location: string, flags: FitFlags): Promise<void> {
  const { json, save, report, plots, level, allTerms = false, from, fromQuery, ...sourceFlags } = flags;
  const options = await readOptions(sourceFlags);
  const { method = "auto", rate, hidden, trace: keepsTrace } = checkOptions(checkFileOptions(options));
  checkLevel(level);
  await checkDestinations([save, report], location);
  const isDescent = method === "auto" ? (rate ?? hidden) !== undefined : method !== "exact";
  const isCharted = isDescent && process.stdout.isTTY && !json;
  const isDrawn = isCharted || report !== undefined || plots !== undefined;

  const { model, trace = [] } = await withProgress((show) =>
    withSource(location, { ...options, from, fromQuery }, show, async (source) => {
      const trace = keepsTrace || (isDrawn && canTrace(source));
      const traced = await source.fit({ ...source.options, trace }, show).catch(async (error) => {
        if (isFailedRun(error) && (report ?? plots) !== undefined) {
          await savePictures(flags, failedRun(source, source.options, error), source, location);
        }
        throw options.target === undefined ? withTargetHint(error) : error;
      });
      const model = keepsTrace ? traced : { ...traced, trace: undefined };
      if (save !== undefined) await saveFile(save, printableJson(model, model.features.length));
      if (report ?? plots) show("Drawing");
      await savePictures(flags, traced, source, location);
      return { model, trace: traced.trace };
    }),
  );

  const summarised = summary(model, { level });
  printNotes(summarised.notes);
  if (json) return print(printableJson({ ...model, summary: summarised }, model.features.length));
  const chart = isCharted && trace.length > 1 ? [objectiveChart(trace)] : [];
  return print(paragraphs(keepsTrace ? traceLines(model) : [], ...modelBlocks(model, summarised, allTerms), chart));
}
