import { defineConfig, type UserConfig } from "tsdown";
import { compress } from "./scripts/compress.ts";
import { deferSpecialFunctions } from "./scripts/defer-special-functions.ts";
import { shortNames } from "./scripts/short-names/plugin.ts";

/** The entry points that run in a browser too. */
const portable = {
  index: "src/index.ts",
  plot: "src/plot/index.ts",
  sql: "src/sql/index.ts",
  "files-browser": "src/files/browser.ts",
};

const common: UserConfig = {
  // Of development dependencies, only these may be copied in. Node is slow to load a whole package for a few functions.
  deps: { neverBundle: [/^node:/], onlyBundle: ["valibot"] },
  platform: "neutral",
  target: "node20",
  inputOptions: { optimization: { inlineConst: { mode: "all", pass: 3 } } },
};

export default defineConfig([
  {
    ...common,
    entry: {
      ...portable,
      cli: "src/cli/main.ts",
      files: "src/files/index.ts",
      "files-worker": "src/files/node/worker.ts",
    },
    dts: true,
    outputOptions: {
      // Each file costs Node about half a millisecond, so all that the main entry needs goes in one.
      codeSplitting: { groups: [{ name: "core", test: /src[\\/]index\.ts$/ }] },
    },
    define: { SMALL_BUILD: "undefined" },
    // Less text loads sooner. Names are kept, so that stack traces and profiles can be read.
    minify: { mangle: false },
    plugins: [deferSpecialFunctions()],
  },
  // The same code for a browser, where size counts: with no threads, and with short names for internal properties.
  {
    ...common,
    entry: portable,
    outDir: "dist/browser",
    dts: false,
    tsconfig: "tsconfig.browser.json",
    outputOptions: { codeSplitting: { groups: [{ name: "fit", test: /(?:fitting[\\/]fit|model[\\/]predict)\.ts$/ }] } },
    define: { SMALL_BUILD: "true" },
    plugins: [
      // The special functions are built apart, so their names must stay.
      shortNames(Object.values(portable), /^src\/(?!plot|sql|files|online|minimize|statistics\/special)/),
      deferSpecialFunctions(),
      compress("fit", ["fit", "predict"]),
    ],
  },
]);
