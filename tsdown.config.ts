import { defineConfig } from "tsdown";
import { deferSpecialFunctions } from "./scripts/defer-special-functions.ts";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    plot: "src/plot/index.ts",
    sql: "src/sql/index.ts",
    cli: "src/cli/main.ts",
    files: "src/files/index.ts",
    "files-browser": "src/files/browser.ts",
    "files-worker": "src/files/node/worker.ts",
  },
  // Of development dependencies, only these may be copied in. Node is slow to load a whole package for a few functions.
  deps: { neverBundle: [/^node:/], onlyBundle: ["valibot"] },
  platform: "neutral",
  inputOptions: { optimization: { inlineConst: { mode: "all", pass: 3 } } },
  target: "node20",
  dts: true,
  // Less text loads sooner. Names are kept, so that stack traces and profiles can be read.
  minify: { mangle: false },
  outputOptions: {
    // Each file costs Node about half a millisecond, so all that the main entry needs goes in one.
    codeSplitting: { groups: [{ name: "core", test: /src[\\/]index\.ts$/ }] },
  },
  plugins: [deferSpecialFunctions()],
});
