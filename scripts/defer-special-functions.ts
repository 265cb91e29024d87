import { readdirSync, readFileSync } from "node:fs";
import { Rolldown } from "tsdown";

const source = "src/statistics/special-functions.ts";
const fileName = "special-functions.js";
const licenceFileName = "THIRD-PARTY-LICENSES.txt";

/** Each distinct licence and notice of the packages that some modules come from, under those packages' names. */
function licencesOf(moduleIds: string[]): string {
  const folders = new Set(moduleIds.flatMap((id) => id.match(/^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/) ?? []));
  const holders = new Map<string, string[]>();
  for (const folder of [...folders].sort()) {
    for (const file of readdirSync(folder).filter((name) => /^(?:licen[cs]e|notice)/i.test(name))) {
      const text = readFileSync(`${folder}/${file}`, "utf8").trim();
      holders.set(text, [...(holders.get(text) ?? []), folder.replace(/^.*node_modules./, "")]);
    }
  }
  const sections = [...holders].map(([text, names]) => `${names.join(", ")}\n\n${text}\n`);
  return ["The scripts in this folder include code from these packages.\n", ...sections].join(
    `\n${"-".repeat(80)}\n\n`,
  );
}

/**
 * Builds the special functions into a file of their own, as the body of one function. Importing the library then
 * evaluates none of them, and a bundler drops the whole file unless something calls that function. It also
 * writes out the licences of all that the build copies from other packages.
 */
export function deferSpecialFunctions(): Rolldown.Plugin {
  return {
    name: "defer-special-functions",
    resolveId: {
      filter: { id: /\/special-functions\.ts$/ },
      handler: () => ({ id: `./${fileName}`, external: "absolute", moduleSideEffects: false }),
    },
    async generateBundle(_, bundle) {
      const { output } = await Rolldown.build({
        input: source,
        platform: "browser",
        write: false,
        output: { format: "iife", name: "bundle", minify: true, comments: false },
      });
      const [{ code, moduleIds }] = output;
      const lines = [
        `/*! Includes stdlib, copyright The Stdlib Authors, Apache-2.0 and BSL-1.0. See ${licenceFileName}. */`,
        `function load() {${code}\nreturn bundle.specialFunctions();}`,
        "let loaded;",
        "export function specialFunctions() { return (loaded ??= load()); }",
      ];
      this.emitFile({ type: "asset", fileName, source: `${lines.join("\n")}\n` });
      const others = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      this.emitFile({ type: "asset", fileName: licenceFileName, source: licencesOf([...moduleIds, ...others]) });
    },
  };
}
