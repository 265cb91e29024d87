import { FallLineError } from "../../src/base/error.ts";
import type { FitOptions } from "../../src/base/options.ts";
import type { FileTable } from "../../src/files/browser.ts";
import { descend, fit } from "../../src/fitting/fit.ts";
import { html } from "../../src/plot/draw/markup.ts";
import { equationSection, fitSection, noteSection, raceSection, runsSection } from "../../src/plot/report/sections.ts";
import { followPenalty } from "../../src/plot/scene/path.ts";
import { readProblem } from "../../src/plot/scene/problem.ts";
import { descentsOf, hasFailed, parameterNames, type Run } from "../../src/plot/scene/run.ts";
import { buildScene, type Solved } from "../../src/plot/scene/scene.ts";
import { chooseColumns } from "../../src/table/choose-columns.ts";
import { badOption } from "../../src/table/messages.ts";
import { whyNoFeature } from "../../src/table/row-names.ts";
import type { Table } from "../../src/table/table.ts";
import { methodOptions, problemOptions, type Settings } from "../settings.ts";
import { fitCode, fitCommands } from "../snippets.ts";
import type { Outcome } from "./outcome.ts";
import { follow, type Pause, usualRateFor } from "./race.ts";

/** A file that has been read. */
export interface Opened {
  file: File;
  table: FileTable;
  /** The options that it was read with. */
  reading: FitOptions;
  /** The last problem's answer, which a change of method or rate does not alter. */
  solved?: Solved & { key: string };
}

/** The target and the features that `fit` would choose, given the target if there is one. */
export function usualColumns(table: Table, target?: string): Pick<Settings, "target" | "features"> {
  const { columns, rowCount } = table;
  const chosen = chooseColumns(columns, rowCount, { target }, (column) => whyNoFeature(table, column));
  return { target: columns[chosen.target].name, features: chosen.effects.map(([column]) => columns[column].name) };
}

function solve(opened: Opened, options: FitOptions): Solved {
  const key = JSON.stringify(options);
  if (opened.solved?.key === key) return opened.solved;
  const best = fit(opened.table, options);
  opened.solved = { key, best, path: followPenalty(readProblem(best, [opened.table, options]), best) };
  return opened.solved;
}

async function runMethod(table: Table, options: FitOptions, pause: Pause): Promise<Run> {
  const traced = { ...options, trace: true };
  const { steps, result, failure } = await follow(() => descend(table, traced), options, pause);
  if (!failure) return result;
  // The start is not among the steps that are yielded.
  const start = steps.length > 0 ? (fit(table, { ...traced, epochs: 0 }).trace ?? []) : [];
  return { ...failure, trace: [...start, ...steps] };
}

/** Races the chosen methods on a table. */
export async function raceOnTable(opened: Opened, settings: Settings, pause: Pause): Promise<Outcome> {
  const { table } = opened;
  const { name } = opened.file;
  if (settings.features.length === 0) throw badOption("Choose at least one feature, under Columns and model.");
  const shared = problemOptions(settings);
  const solved = solve(opened, shared);
  const { best } = solved;
  const limit = best.stableRateLimit;
  const usualRate = usualRateFor(limit);
  const each = settings.methods.map((method) => methodOptions(settings, method, usualRate));
  const runs: Run[] = [];
  for (const options of each) runs.push(await runMethod(table, { ...shared, ...options }, pause));
  if (runs.every((run) => hasFailed(run) && run.code === "bad-option") && hasFailed(runs[0]))
    throw new FallLineError("bad-option", runs[0].error);
  await pause("Drawing");
  const scene = buildScene(runs, [table, shared], true, solved);
  const model = scene.subject?.model ?? best;
  const rescued =
    model === best && html`<p class="muted">No run ended in a fit. This is the one that default settings find.</p>`;
  return {
    view: { scene },
    descents: descentsOf(runs),
    names: parameterNames(best),
    limit,
    usualRate,
    readingHtml: runsSection(runs, best).markup,
    fitHtml:
      html`${rescued}${equationSection(model)}${noteSection(scene)}${runs.length > 1 && raceSection(runs, best)}${fitSection(scene)}`
        .markup,
    code: fitCode(name, shared, each),
    command: fitCommands(name, shared, each),
  };
}
