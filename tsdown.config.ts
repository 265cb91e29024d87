import { defineConfig } from "tsdown";
import { deferSpecialFunctions } from "./scripts/defer-special-functions.ts";

export default defineConfig({
  entry: {
    index: "src/index.ts",
    plot: "src/plot/index.ts",
    files: "src/files/index.ts",
    "files-browser": "src/files/browser.ts",
    "files-worker": "src/files/node/worker.ts",
  },
  deps: { neverBundle: [/^node:/] },
  platform: "neutral",
  target: "node20",
  dts: true,
  plugins: [deferSpecialFunctions()],
});
