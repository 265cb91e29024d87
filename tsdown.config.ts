import { defineConfig } from "tsdown";
import { deferSpecialFunctions } from "./scripts/defer-special-functions.ts";

export default defineConfig({
  entry: { index: "src/index.ts" },
  platform: "neutral",
  target: "node20",
  dts: true,
  plugins: [deferSpecialFunctions()],
});
