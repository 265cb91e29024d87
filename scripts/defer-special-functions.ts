import { readFileSync } from "node:fs";
import { Rolldown } from "tsdown";

const source = "src/statistics/special-functions.ts";
const fileName = "special-functions.js";
const licenceFileName = "special-functions.LICENSE.txt";

/** Each distinct licence and notice of the packages that some modules come from. */
function licencesOf(moduleIds: string[]): string {
  const folders = moduleIds.flatMap((id) => id.match(/^.*node_modules[\\/]@stdlib[\\/][^\\/]+/) ?? []).sort();
  const texts = ["NOTICE", "LICENSE"].flatMap((name) =>
    folders.map((folder) => readFileSync(`${folder}/${name}`, "utf8").trim()),
  );
  const opening = `${fileName} holds minified code from stdlib (https://stdlib.io), under these terms.`;
  return `${[opening, ...new Set(texts)].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/**
 * Builds the special functions into a file of their own, as the body of one function. Importing the library then
 * evaluates none of them, and a bundler drops the whole file unless something calls that function.
 */
export function deferSpecialFunctions(): Rolldown.Plugin {
  return {
    name: "defer-special-functions",
    resolveId: {
      filter: { id: /\/special-functions\.ts$/ },
      handler: () => ({ id: `./${fileName}`, external: "absolute", moduleSideEffects: false }),
    },
    async generateBundle() {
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
      this.emitFile({ type: "asset", fileName: licenceFileName, source: licencesOf(moduleIds) });
    },
  };
}
