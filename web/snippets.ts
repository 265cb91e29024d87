import type { FitOptions } from "../src/base/options.ts";
import type { Surface } from "./surfaces/surfaces.ts";

function literal(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(literal).join(", ")}]` : JSON.stringify(value);
}

/** Options as they are written between braces, each on its own. */
function properties(options: object): string[] {
  return Object.entries(options).map(([name, value]) => `${name}: ${literal(value)}`);
}

/** TypeScript that makes the same fits from the same file. */
export function fitCode(file: string, shared: FitOptions, runs: readonly FitOptions[]): string {
  const calls = runs.flatMap((run) => [
    `const ${run.method} = await fitFile(${literal(file)}, { ${["...options", ...properties(run)].join(", ")} });`,
    `console.log(${run.method}.intercept, ${run.method}.coefficients);`,
  ]);
  const options = ["const options = {", ...properties(shared).map((property) => `  ${property},`), "} as const;"];
  return ['import { fitFile } from "fall-line/files";', "", ...options, ...calls].join("\n");
}

/** TypeScript that makes the same descents on the same function. */
export function minimizeCode(
  { id, code }: Pick<Surface, "id" | "code">,
  start: readonly number[],
  runs: readonly FitOptions[],
): string {
  const calls = runs.map(
    (run) => `console.log(minimize(${id}, ${literal(start)}, { ${properties(run).join(", ")} }));`,
  );
  return ['import { minimize } from "fall-line";', "", code.replace("export ", ""), ...calls].join("\n");
}

/** A word that a POSIX shell passes on as it is. */
function quote(word: string): string {
  return /^[\w,./+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** An item of a flag's list. In double quotes it keeps its commas and outer spaces. */
function listItem(item: unknown): string {
  return /[,"]|^\s|\s$/.test(`${item}`) ? `"${`${item}`.replaceAll('"', '""')}"` : `${item}`;
}

/** A command for each run. */
export function fitCommands(file: string, shared: FitOptions, runs: readonly FitOptions[]): string {
  const words = (options: FitOptions): string[] =>
    Object.entries(options).flatMap(([name, value]) => [
      `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
      Array.isArray(value) ? value.map(listItem).join(",") : `${value}`,
    ]);
  const path = file.startsWith("-") ? `./${file}` : file;
  return runs.map((run) => ["fall-line", "fit", path, ...words({ ...shared, ...run })].map(quote).join(" ")).join("\n");
}
