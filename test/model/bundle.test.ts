import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "vitest";

test("a browser bundle of predict is under 10 kB gzipped, with no solver or WebAssembly", async () => {
  const library = fileURLToPath(new URL("../../dist/browser/index.js", import.meta.url));
  const page = {
    name: "page",
    resolveId: (id) => (id === "page" ? id : undefined),
    load: (id) =>
      id === "page" ? `import { predict } from ${JSON.stringify(library)}; window.predict = predict;` : undefined,
  };
  const { output } = await build({
    configFile: false,
    logLevel: "silent",
    plugins: [page],
    build: { write: false, rollupOptions: { input: "page" } },
  });
  expect(output).toHaveLength(1);
  expect(output[0].code).toContain("the model has not seen");
  expect(output[0].code).not.toContain("WebAssembly");
  expect(gzipSync(output[0].code).length).toBeLessThan(10_000);
});
