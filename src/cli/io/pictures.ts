import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { FallLineError } from "../../base/error.ts";
import type { FitOptions } from "../../base/options.ts";
import { descend } from "../../fitting/fit.ts";
import type { Step } from "../../model/model.ts";
import type { ReportOptions, Run } from "../../plot/index.ts";
import type { Source } from "../sources/source.ts";
import { inFlagTerms } from "../text/flag-terms.ts";
import { saveFile, writeFailure } from "./output.ts";

export interface PictureFlags {
  report?: string;
  plots?: string;
}

/** A trace keeps a thousand copies of the parameters, so a wider model is traced only when the user asks. */
const mostTracedFeatures = 2000;

export function canTrace({ featureCount }: Source): boolean {
  return featureCount <= mostTracedFeatures;
}

const mostFailedSteps = 1000;

/** Whether an error is how a run ended, and no fault in the data or the flags. */
export function isFailedRun(error: unknown): error is FallLineError {
  return error instanceof FallLineError && ["diverged", "not-converged", "separable"].includes(error.code);
}

/** A run that failed, for the plots. It left no trace, so a descent is run again, which takes the same steps. */
export function failedRun(
  source: Source,
  options: FitOptions,
  { code, message }: Pick<FallLineError, "code" | "message">,
): Run {
  const { method = "auto", rate, hidden } = options;
  const ran = method !== "auto" ? method : hidden ? "adam" : rate === undefined ? method : "batch";
  const trace: Step[] = [];
  const watch = descend as (...fitArguments: unknown[]) => Iterable<Step>;
  try {
    for (const step of ran !== "auto" && canTrace(source) ? watch(...source.plotData(), options) : []) {
      if (trace.push(step) === mostFailedSteps) break;
    }
  } catch (error) {
    if (!(error instanceof FallLineError)) throw error;
  }
  return { method: ran, rate, code, error: message, trace };
}

/** Writes the report and the plots that were asked for. The code that draws is loaded only then. */
export async function savePictures(
  flags: PictureFlags,
  runs: Run | Run[],
  source: Source,
  location: string,
  details: ReportOptions = {},
): Promise<void> {
  const folder = flags.plots;
  if (flags.report === undefined && folder === undefined) return;
  const data = source.plotData();
  const options = { ...source.options, ...details, source: location === "-" ? undefined : basename(location) };
  if (flags.report !== undefined) {
    const { buildScene } = await import("../../plot/scene/scene.ts");
    const { sceneReport } = await import("../../plot/report/report.ts");
    await saveFile(flags.report, sceneReport(buildScene(runs, [...data, options], true), options, inFlagTerms));
  }
  if (folder === undefined) return;
  const { plots } = await import("../../plot/index.ts");
  const files = data.length === 1 ? plots(runs, ...data, options) : plots(runs, ...data, options);
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw writeFailure(`in "${folder}"`, error);
  });
  for (const [name, svg] of Object.entries(files)) await saveFile(join(folder, `${name}.svg`), svg);
}
