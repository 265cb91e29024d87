import { defineConfig } from "vite";
import { sharedStyle } from "../src/plot/report/style.ts";

export default defineConfig({
  base: "./",
  logLevel: "warn",
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.md" },
  },
  worker: { format: "es" },
  plugins: [
    {
      name: "shared-style",
      transformIndexHtml: () => [{ tag: "style", children: sharedStyle, injectTo: "head-prepend" }],
    },
  ],
});
