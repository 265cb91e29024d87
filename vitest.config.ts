import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

/** Suites that need something a bare clone lacks. Each has a folder under test/ and a script of its own. */
const outside = ["reference", "browser", "servers", "package"];

/** Where the browser build has what each of these source files exports. */
const inBrowserBuild = {
  "index.ts": "index.js",
  "plot/index.ts": "plot.js",
  "sql/index.ts": "sql.js",
  "files/browser.ts": "files-browser.js",
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: outside.map((name) => `test/${name}/**`),
          testTimeout: 60_000,
        },
      },
      // The tests that call public names alone, again on the browser build, whose internal names have been shortened.
      {
        resolve: {
          alias: Object.entries(inBrowserBuild).map(([source, built]) => ({
            find: new RegExp(`^[./]+/src/${source}$`),
            replacement: fileURLToPath(new URL(`dist/browser/${built}`, import.meta.url)),
          })),
        },
        test: {
          name: "browser-build",
          include: [
            "test/*.test.ts",
            "test/files/layout.test.ts",
            "test/{fitting,lasso,minimize,network,online,plot,sql,statistics}/*.test.ts",
          ],
          exclude: ["**/{hard-cases,command,backpropagation,drawing,playground,distributions,format}.test.ts"],
          testTimeout: 60_000,
        },
      },
      ...outside.map((name) => ({
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 300_000, hookTimeout: 300_000 },
      })),
    ],
  },
});
