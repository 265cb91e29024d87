import { groups } from "d3";
import license, { type Dependency } from "rollup-plugin-license";
import { defineConfig, type Plugin } from "vite";
import { sharedStyle } from "../src/plot/report/style.ts";

/** Vite's own list of licences leaves out the worker's, so both builds add theirs here. */
const bundled: Dependency[] = [];
const gatherLicences = (): Plugin => license({ thirdParty: (found) => bundled.push(...found) }) as Plugin;

const writeLicences: Plugin = {
  name: "write-licences",
  generateBundle() {
    const terms = ({ noticeText, licenseText, license }: Dependency): string =>
      [noticeText, licenseText ?? license].join("\n").trim();
    const parts = groups(bundled, terms).map(
      ([text, members]) => `${[...new Set(members.map(({ name }) => name))].join(", ")}\n\n${text}\n`,
    );
    this.emitFile({ type: "asset", fileName: "licences.txt", source: parts.join(`\n${"-".repeat(80)}\n\n`) });
  },
};

const addSharedStyle: Plugin = {
  name: "add-shared-style",
  transformIndexHtml: (page) => page.replace("</title>", `</title><style>${sharedStyle}</style>`),
};

const rolldownOptions = { output: { comments: false }, checks: { pluginTimings: false } };

export default defineConfig({
  base: "./",
  logLevel: "warn",
  build: { outDir: "../dist/web", emptyOutDir: true, chunkSizeWarningLimit: 1500, rolldownOptions },
  worker: { format: "es", plugins: () => [gatherLicences()], rolldownOptions },
  plugins: [addSharedStyle, gatherLicences(), writeLicences],
});
