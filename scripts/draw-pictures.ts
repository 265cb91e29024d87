// Redraws the pictures in docs/images from the examples. Run it with `npm run pictures`.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import type { FitOptions } from "../src/base/options.ts";
import { parseTable } from "../src/files/browser.ts";
import { fit } from "../src/fitting/fit.ts";
import { type PlotName, plots } from "../src/plot/index.ts";

const folder = "docs/images";

interface Picture {
  /** Each plot is saved as `<prefix>-<plot>.svg`. */
  prefix: string;
  example: string;
  runs: FitOptions[];
  plots: PlotName[];
}

const chocolate = { method: "batch", reduction: "sum", start: [4, 1], trace: true } as const;
const race = { rate: 0.01, epochs: 400, trace: true } as const;

const pictures: Picture[] = [
  {
    prefix: "chocolate",
    example: "chocolate",
    runs: [{ ...chocolate, rate: 0.001, epochs: 300 }],
    plots: ["data", "contour", "gradient"],
  },
  {
    prefix: "simple",
    example: "simple",
    runs: (["batch", "momentum", "nesterov"] as const).map((method) => ({ ...race, method })),
    plots: ["contour", "gap"],
  },
  { prefix: "multiple", example: "multiple", runs: [{ method: "batch" }], plots: ["predicted", "coefficients"] },
  { prefix: "exam", example: "simulated-exam", runs: [{}], plots: ["boundary"] },
];

await mkdir(folder, { recursive: true });
for (const picture of pictures) {
  const table = await parseTable(await readFile(`examples/${picture.example}.csv`, "utf8"));
  const drawn = plots(
    picture.runs.map((options) => fit(table, options)),
    table,
  );
  for (const name of picture.plots) await writeFile(`${folder}/${picture.prefix}-${name}.svg`, `${drawn[name]}\n`);
}
