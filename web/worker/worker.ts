import { expose } from "comlink";
import { parseTable } from "../../src/files/browser.ts";
import { sceneReport } from "../../src/plot/report/report.ts";
import type { Scene } from "../../src/plot/scene/scene.ts";
import { badOption } from "../../src/table/messages.ts";
import { readingOptions, type Settings } from "../settings.ts";
import { surfaces } from "../surfaces/surfaces.ts";
import type { Outcome } from "./outcome.ts";
import { raceOnSurface } from "./surfaces.ts";
import { type Opened, raceOnTable, usualColumns } from "./tables.ts";

let opened: Opened | undefined;
let newestRequest = 0;

function current(): Opened {
  if (!opened) throw badOption("Choose an example, or open a CSV.");
  return opened;
}

/** The open file, read again if the settings now say something else of its categories, dates or decimal mark. */
async function readAs(settings: Settings): Promise<Opened> {
  const before = current();
  const reading = readingOptions(settings);
  if (JSON.stringify(reading) === JSON.stringify(before.reading)) return before;
  const after = { file: before.file, table: await parseTable(before.file, reading), reading };
  if (opened === before) opened = after;
  return after;
}

/** The names of a file's columns. */
interface Columns {
  columns: string[];
  /** Those that are no categories unless the settings say so. */
  numeric: string[];
}

const engine = {
  /** Reads a file, which takes the place of the last one only if it can be used. */
  async open(file: File): Promise<Columns & { rows: number } & Pick<Settings, "target" | "features">> {
    newestRequest++;
    const table = await parseTable(file);
    const usual = usualColumns(table);
    opened = { file, table, reading: {} };
    const amounts = table.columns.filter(({ kind }) => kind === "number" || kind === "date");
    const [columns, numeric] = [table.columns, amounts].map((some) => some.map(({ name }) => name));
    return { columns, numeric, rows: table.rowCount, ...usual };
  },

  usualFeatures: (target: string): string[] => usualColumns(current().table, target).features,

  /** Runs the chosen methods. It gives up, by throwing, as soon as a newer request arrives. */
  async run(settings: Settings): Promise<Outcome> {
    const request = ++newestRequest;
    const pause = async (progress: string): Promise<void> => {
      postMessage({ progress });
      await new Promise((resolve) => setTimeout(resolve));
      if (request !== newestRequest) throw new Error("The settings changed.");
    };
    await pause("Fitting");
    if (settings.methods.length === 0) throw badOption("Choose at least one method to race.");
    const surface = surfaces.find(({ id }) => id === settings.data);
    return surface ? raceOnSurface(surface, settings, pause) : raceOnTable(await readAs(settings), settings, pause);
  },

  report: (scene: Scene): string => sceneReport(scene, { source: current().file.name }),
};

/** What the page can ask of its worker. */
export type Engine = typeof engine;

expose(engine);
