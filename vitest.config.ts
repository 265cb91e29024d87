import { defineConfig } from "vitest/config";

/** Suites that need something a bare clone lacks. Each has a folder under test/ and a script of its own. */
const outside = ["reference", "browser", "servers", "package"];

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
      ...outside.map((name) => ({
        test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 300_000, hookTimeout: 300_000 },
      })),
    ],
  },
});
