import { type ErrorCode, FallLineError } from "../../base/error.ts";
import { descentMethods, type FitOptions, type MethodName, methodNames } from "../../base/options.ts";
import { checkFileOptions } from "../../files/options.ts";
import { checkOptions } from "../../fitting/options.ts";
import type { Model } from "../../model/model.ts";
import type { Run } from "../../plot/index.ts";
import { linearScores } from "../../statistics/linear-scores.ts";
import { checkDestinations, print, printNotes } from "../io/output.ts";
import { canTrace, failedRun, type PictureFlags, savePictures } from "../io/pictures.ts";
import { type ShowProgress, withProgress } from "../io/progress.ts";
import { readOptions, type Source, type SourceFlags, withSource } from "../sources/source.ts";
import { comparisonBlocks, type Entry } from "../text/comparison.ts";
import { paragraphs } from "../text/grid.ts";
import { printableJson } from "../text/printable.ts";

export interface CompareFlags extends SourceFlags, PictureFlags {
  json?: boolean;
  methods?: MethodName[];
}

type Result = { method: MethodName; milliseconds: number } & (
  | { model: Model }
  | { model?: undefined; error: string; code: ErrorCode }
);

/** The options that a method has a use for. */
function optionsFor(method: MethodName, options: FitOptions): FitOptions {
  const { rate, epochs, start, batchSize, momentum, ...common } = options;
  return {
    ...common,
    method,
    ...(descentMethods.includes(method) && { rate }),
    ...(method !== "exact" && { epochs }),
    ...(method !== "exact" && method !== "dual" && { start }),
    ...((method === "minibatch" || method === "adam") && { batchSize }),
    ...((method === "momentum" || method === "nesterov") && { momentum }),
  };
}

async function runMethods(
  source: Source,
  options: FitOptions,
  named: MethodName[] | undefined,
  show: ShowProgress,
): Promise<Result[]> {
  const methods = named ?? methodNames.filter((method) => method !== "auto");
  const results: Result[] = [];
  for (const [place, method] of methods.entries()) {
    const began = performance.now();
    try {
      const model = await source.fit(optionsFor(method, options), (label) =>
        show(`${method}: ${label}`, place / methods.length),
      );
      results.push({ method, model, milliseconds: performance.now() - began });
    } catch (error) {
      if (!(error instanceof FallLineError)) throw error;
      const { code, message } = error;
      if (code !== "bad-option")
        results.push({ method, code, error: message, milliseconds: performance.now() - began });
      // Batch descent suits every problem, so what it refuses is a fault in the flags. Another method may just not apply.
      else if (named || method === "batch") throw error;
    }
  }
  return results;
}

/** The worst error of a coefficient on a standardised column, as a share of the largest such coefficient. */
function distance(model: Model, best: Model, spreads: readonly number[]): number {
  const scores = linearScores(model);
  let worst = 0;
  let largest = 0;
  for (const [run, { coefficients }] of linearScores(best).entries()) {
    for (const [place, wanted] of coefficients.entries()) {
      worst = Math.max(worst, Math.abs(scores[run].coefficients[place] - wanted) * spreads[place]);
      largest = Math.max(largest, Math.abs(wanted) * spreads[place]);
    }
  }
  return worst / (largest || 1);
}

function toEntry(result: Result, best: Model, spreads: readonly number[]): Entry {
  if (!result.model) return { ...result, status: "failed" };
  const { method, model, milliseconds } = result;
  const { status, objective, epochs, passes, intercept, coefficients } = model;
  const excess = Math.max(0, objective - best.objective);
  const gap = distance(model, best, spreads);
  return { method, status, gap, objective, excess, epochs, passes, milliseconds, intercept, coefficients };
}

/** Runs each method on one problem, and prints how near it came to the best answer and what that cost. */
export async function compareCommand(location: string, flags: CompareFlags): Promise<void> {
  const { json, report, plots, methods, ...sourceFlags } = flags;
  const options = await readOptions(sourceFlags);
  for (const method of methods ?? methodNames) checkOptions(optionsFor(method, checkFileOptions(options)));
  await checkDestinations([report], location);

  const { best, notes, entries } = await withProgress((show) =>
    withSource(location, options, show, async (source) => {
      const untuned = { ...optionsFor("exact", source.options), method: undefined, tolerance: undefined };
      const reference = await source.fit(untuned, show);
      // What the data settled is settled once, so that every method has the same problem.
      const { l1, l2, delta } = reference;
      const trace = (report ?? plots) !== undefined && canTrace(source);
      const shared = { ...source.options, l1, l2, delta, folds: undefined, trace };
      const results = await runMethods(source, shared, methods, show);
      const models = results.flatMap(({ model }) => (model?.status === "converged" ? model : []));
      const lower = (one: Model, other: Model): Model => (other.objective < one.objective ? other : one);
      const exact = [...models, reference].find(({ method }) => method === "exact");
      const best = exact ?? models.reduce(lower, reference);
      const spreads = await source.spreads();
      const toRun = ({ method, ...result }: Result): Run =>
        result.model ?? failedRun(source, optionsFor(method, shared), { code: result.code, message: result.error });
      const runs = (report ?? plots) === undefined ? [] : results.map(toRun);
      await savePictures(flags, runs, source, location, { milliseconds: results.map((result) => result.milliseconds) });
      return { best, notes: reference.notes, entries: results.map((result) => toEntry(result, best, spreads)) };
    }),
  );
  printNotes(notes.filter((note) => !note.includes("standard errors")));
  return print(
    json
      ? printableJson({ best: { ...best, trace: undefined }, methods: entries }, best.features.length)
      : paragraphs(...comparisonBlocks(best, entries)),
  );
}
