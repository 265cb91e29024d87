import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomAt, seededRandom } from "../../src/base/random.ts";
import type { ArrayFiles, Data } from "../case.ts";
import { cacheFolder, writeWhole } from "../places.ts";
import { type Inputs, linearScores, parameterCount, readInputs } from "./arrays.ts";

/** Raise it with any change to the numbers or their files, so that no cached data or time is used again. */
export const dataVersion = 1;

export const classCount = 5;

/** Held-out rows come from the same population as training rows, by other draws. */
type Part = "training" | "held-out";

const seeds = { scale: 1, centre: 2, truth: 3, training: 10, "held-out": 20 };

/** Marsaglia's polar method. */
function normalSource(random: () => number): () => number {
  let spare = Number.NaN;
  return () => {
    const kept = spare;
    spare = Number.NaN;
    if (!Number.isNaN(kept)) return kept;
    for (;;) {
      const u = 2 * random() - 1;
      const v = 2 * random() - 1;
      const square = u * u + v * v;
      if (square === 0 || square >= 1) continue;
      const factor = Math.sqrt((-2 * Math.log(square)) / square);
      spare = v * factor;
      return u * factor;
    }
  };
}

/** Spreads run from 0.1 to 300, and a mean lies up to five spreads from zero. */
function units(columns: number): { scales: Float64Array; centres: Float64Array } {
  const scales = Float64Array.from({ length: columns }, (_, column) => 10 ** (3.5 * randomAt(seeds.scale, column) - 1));
  return { scales, centres: scales.map((scale, column) => scale * (10 * randomAt(seeds.centre, column) - 5)) };
}

/** All columns share a factor, and each follows its neighbour: correlations run from 0.25 to 0.7. */
function denseInputs({ rows, columns, levels }: Data, random: () => number): Inputs {
  const normal = normalSource(random);
  const { scales, centres } = units(columns);
  const x = new Float64Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    const shared = 0.5 * normal();
    let chain = 0;
    for (let column = 0; column < columns; column++) {
      chain = column === 0 ? normal() : 0.6 * chain + 0.8 * normal();
      x[row * columns + column] = centres[column] + scales[column] * (shared + Math.sqrt(0.75) * chain);
    }
  }
  if (!levels) return { x };
  const codes = new Int32Array(rows * levels.length).map((_, at) => levels[at % levels.length] * random() ** 1.5);
  return { x, codes };
}

/** As with words, a few columns are common and most are rare. A row's length is about 1. */
function sparseInputs({ rows, columns }: Data, entries: number, random: () => number): Inputs {
  const scatter = 7919;
  const indices = new Int32Array(rows * entries);
  for (let row = 0; row < rows; row++) {
    const chosen = new Set<number>();
    while (chosen.size < entries) chosen.add((Math.floor(columns * random() ** 3) * scatter) % columns);
    indices.set(Int32Array.from(chosen).sort(), row * entries);
  }
  const x = new Float64Array(rows * entries).map(() => Math.round((1e4 * (0.5 + random())) / Math.sqrt(entries)) / 1e4);
  return { x, indices, indptr: new Int32Array(rows + 1).map((_, row) => row * entries) };
}

/** The parameters behind the target. A third of the dense columns have no effect, and nearly all of very many. */
function truth(data: Data, score: number): Float64Array {
  const normal = normalSource(seededRandom(seeds.truth + 100 * score));
  const parameters = new Float64Array(parameterCount(data)).map(normal);
  if (data.entries) return parameters.map((value, at) => (at === 0 ? 0 : 3 * value));
  const { scales, centres } = units(data.columns);
  const spacing = data.columns > 1000 ? Math.floor(data.columns / 50) : 1;
  const size = Math.sqrt((1.5 * spacing) / data.columns);
  parameters[0] = 0.3;
  for (let column = 0; column < data.columns; column++) {
    parameters[1 + column] *= column % spacing === 0 && column % 3 !== 2 ? size / scales[column] : 0;
    parameters[0] -= parameters[1 + column] * centres[column];
  }
  return parameters.map((value, at) => (at > data.columns ? 0.3 * value : value));
}

function drawTargets(data: Data, inputs: Inputs, random: () => number): Float64Array {
  const normal = normalSource(random);
  const exponential = () => -Math.log(1 - random());
  const scores = Array.from({ length: data.target === "classes" ? classCount : 1 }, (_, score) =>
    linearScores(data, inputs, truth(data, score)),
  );
  const draws: Record<Data["target"], (score: number, row: number) => number> = {
    linear: (score) => score + normal(),
    outliers: (score) => score + normal() * (random() < 0.05 ? 20 : 1),
    binary: (score) => Number(random() < 1 / (1 + Math.exp(-1.5 * score))),
    classes: (_, row) => {
      const waits = scores.map((ofClass) => exponential() / Math.exp(ofClass[row]));
      return waits.indexOf(Math.min(...waits));
    },
    counts: (score) => {
      let count = 0;
      for (let left = Math.exp(score / 2) - exponential(); left > 0; left -= exponential()) count++;
      return count;
    },
    amounts: (score) => (Math.exp(score / 2) * (exponential() + exponential())) / 2,
  };
  return scores[0].map(draws[data.target]);
}

export function dataFolder({ rows, columns, levels = [], entries }: Data, part: Part = "training"): string {
  const name = [`${rows}x${columns}`, ...levels, ...(entries ? [`sparse${entries}`] : []), part].join("-");
  return join(cacheFolder, `data-${dataVersion}`, name);
}

/** The files of some data, which are generated the first time that they are asked for. */
export function arrayFiles(data: Data, part: Part = "training"): ArrayFiles {
  const place = (name: string) => join(dataFolder(data, part), name);
  const save = (path?: string, array?: Float64Array | Int32Array) => {
    if (path && array) writeWhole(path, (draft) => writeFileSync(draft, array));
  };
  const files: ArrayFiles = {
    x: place("x"),
    y: place(`y-${data.target}`),
    ...(data.levels && { codes: place("codes") }),
    ...(data.entries && { indices: place("indices"), indptr: place("indptr") }),
  };
  if (!existsSync(files.x)) {
    const random = seededRandom(seeds[part]);
    const inputs = data.entries ? sparseInputs(data, data.entries, random) : denseInputs(data, random);
    // x goes last, since it stands for them all.
    for (const name of ["codes", "indices", "indptr", "x"] as const) save(files[name], inputs[name]);
  }
  if (!existsSync(files.y)) save(files.y, drawTargets(data, readInputs(files), seededRandom(seeds[part] + 1)));
  return files;
}
