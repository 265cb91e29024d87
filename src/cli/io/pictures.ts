import { mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import type { ReportOptions, Run } from "../../plot/index.ts";
import type { Source } from "../sources/source.ts";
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
  const { plots, report } = await import("../../plot/index.ts");
  const data = source.plotData();
  const options = { ...source.options, ...details, source: location === "-" ? undefined : basename(location) };
  if (flags.report !== undefined) {
    await saveFile(flags.report, data.length === 1 ? report(runs, ...data, options) : report(runs, ...data, options));
  }
  if (folder === undefined) return;
  const files = data.length === 1 ? plots(runs, ...data, options) : plots(runs, ...data, options);
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw writeFailure(`in "${folder}"`, error);
  });
  for (const [name, svg] of Object.entries(files)) await saveFile(join(folder, `${name}.svg`), svg);
}
