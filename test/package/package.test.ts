import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { useBrowser } from "../browser/browser.ts";
import { scratchFolder } from "../support/command.ts";
import { install, nodeVersion, root, run } from "./project.ts";

const scratch = scratchFolder();
const folder = scratch("packed");
const dist = join(folder, "node_modules/fall-line/dist");

/** For the programs' four points the slope is 11/5, and t² = 242/9 on two degrees of freedom. */
const slope = expect.closeTo(2.2, 9);
const p = expect.closeTo(1 - Math.sqrt(242 / 260), 9);
const chocolateLine = "= -3.7922 + 2.5487 × chocolate";

async function expectEntriesToWork(cwd, node) {
  expect(JSON.parse(await run(cwd, node, "entries.js"))).toEqual({
    slopes: [slope, slope, slope],
    p,
    picture: expect.stringContaining("<svg"),
    sql: expect.stringContaining('"x"'),
  });
  const table = "node_modules/fall-line/examples/chocolate.csv";
  expect(await run(cwd, node, "node_modules/.bin/fall-line", "fit", table)).toContain(chocolateLine);
}

async function expectPlaygroundToServe(cwd, { onTestFinished }) {
  const server = spawn("node_modules/.bin/fall-line", ["playground", "--port", "0"], { cwd });
  onTestFinished(() => void server.kill());
  const [address] = /http:\S+/.exec(String(await once(server.stdout, "data")));
  const page = await (await fetch(address)).text();
  const assets = page.match(/(?<=")\.\/assets\/[^"]+/g);
  expect(assets.some((asset) => asset.endsWith(".js"))).toBe(true);
  for (const asset of assets) expect((await fetch(new URL(asset, address))).status, asset).toBe(200);
}

describe("the packed package", () => {
  const newPage = useBrowser();
  beforeAll(async () => {
    const tarball = (await run(root, "npm", "pack", "--pack-destination", scratch(""))).trim().split("\n").at(-1);
    await install(folder, scratch(tarball));
  });

  test.each([20, 22, 24])("runs every entry point and the command on Node %i", async (major) => {
    const node = await nodeVersion(major);
    expect(await run(folder, node, "--version")).toMatch(`v${major}.`);
    await expectEntriesToWork(folder, node);
  });

  test.each([20, 22, 24])("can be required on Node %i", async (major) => {
    const script = `
      for (const entry of ["files", "files/browser", "plot", "sql"]) require("fall-line/" + entry);
      require("fall-line").fit([1, 2, 3, 4], [3, 4, 8, 9]).coefficients[0]`;
    expect(Number(await run(folder, await nodeVersion(major), "--print", script))).toEqual(slope);
  });

  test("serves the playground", (context) => expectPlaygroundToServe(folder, context));

  test.each(["nodenext", "bundler"])("has types that resolve under %s", async (resolution) => {
    const flags = ["--module", resolution === "bundler" ? "esnext" : resolution, "--moduleResolution", resolution];
    const tsc = join(root, "node_modules/.bin/tsc");
    expect(
      await run(folder, tsc, "--noEmit", "--declaration", "--strict", "--target", "es2022", ...flags, "types.ts"),
    ).toBe("");
  });

  test("loads no plotting code, nor any other package, for the main entry", async () => {
    const script = `
      require("node:module").registerHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });
      import("fall-line");`;
    const loaded = (await run(folder, await nodeVersion(24), "--eval", script)).trim().split("\n");
    expect(loaded.length).toBeGreaterThan(1);
    for (const url of loaded) {
      expect(url).toContain("/node_modules/fall-line/dist/");
      expect(readFileSync(new URL(url), "utf8")).not.toMatch(/src\/plot\/|<svg/);
    }
  });

  test("ships the licences of the code that it copies from other packages", () => {
    expect(readFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), "utf8")).toMatch(/@stdlib.*Apache License.*valibot/s);
    expect(readFileSync(join(dist, "web/licences.txt"), "utf8")).toContain("@observablehq/plot");
    expect(readdirSync(join(dist, ".."))).toContain("LICENSE");
  });

  test("still fits with threads from inside a Node bundle", async () => {
    const outfile = scratch("threads.cjs");
    await esbuild.build({
      entryPoints: [join(folder, "threads.js")],
      bundle: true,
      minify: true,
      platform: "node",
      outfile,
    });
    const { online, errors, one, two } = JSON.parse(await run(scratch(""), process.execPath, outfile));
    expect({ online, errors }).toEqual({ online: 1, errors: [] });
    expect(two).toEqual(one);
    expect(two[0]).toBeGreaterThan(1);
  });

  /** Each builds a module into a folder, with no settings that bear on how its imports are found. */
  const bundlers = {
    async esbuild(entry, outdir) {
      const { warnings } = await esbuild.build({ entryPoints: { main: entry }, bundle: true, minify: true, outdir });
      expect(warnings).toEqual([]);
    },
    async Vite(input, outDir) {
      const rolldownOptions = { input, output: { entryFileNames: "main.js", chunkFileNames: "[name]-[hash].js" } };
      await vite.build({ root: folder, configFile: false, logLevel: "error", build: { outDir, rolldownOptions } });
    },
  };

  describe.each(Object.entries(bundlers))("in a browser bundle by %s", (bundler, build) => {
    async function bundleOf(name) {
      const outDir = scratch(`${bundler}-${name}`);
      await build(
        scratch(`packed/${name}.js`, `import { ${name} } from "fall-line"; globalThis.kept = ${name};`),
        outDir,
      );
      expect(readdirSync(outDir)).toEqual(["main.js"]);
      const code = readFileSync(join(outDir, "main.js"), "utf8");
      return { code, size: gzipSync(code).length };
    }

    test("carries no Node module, and works in Chromium", async () => {
      const outDir = scratch(`${bundler}-page`);
      await build(join(folder, "page.js"), outDir);
      for (const file of readdirSync(outDir)) {
        const nodeImports = readFileSync(join(outDir, file), "utf8").match(
          /browser-external|(?:from|require\()\s*["'`]node:/g,
        );
        expect(nodeImports, file).toBeNull();
      }
      scratch(
        `${bundler}-page/index.html`,
        '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
      );
      const server = await vite.preview({
        root: folder,
        configFile: false,
        build: { outDir },
        preview: { host: "127.0.0.1", port: 0 },
      });
      onTestFinished(() => server.close());
      const page = await newPage();
      await page.goto(server.resolvedUrls.local[0]);
      expect(await page.evaluate("globalThis.result")).toEqual({
        prediction: expect.closeTo(22.5, 9),
        p,
        report: expect.stringContaining("<svg"),
        sql: expect.stringContaining('"x"'),
      });
    });

    test("predict is under 10 kB gzipped, with no WebAssembly", async () => {
      const { code, size } = await bundleOf("predict");
      expect(code).toContain("the model has not seen");
      expect(code).not.toContain("WebAssembly");
      expect(size).toBeLessThan(10_000);
    });

    test("fit is under 60 kB gzipped", async () => {
      const { code, size } = await bundleOf("fit");
      expect(code).toContain("WebAssembly");
      expect(size).toBeLessThan(60_000);
    });
  });
});

// These two see what is committed, and nothing else.
describe.concurrent("the repository", () => {
  test("installs from a git URL with every entry point, the command and the playground", async (context) => {
    await install(scratch("from-git"), `git+${pathToFileURL(root)}`);
    await expectEntriesToWork(scratch("from-git"), process.execPath);
    await expectPlaygroundToServe(scratch("from-git"), context);
  });

  test("runs the README's first command in a fresh clone", async () => {
    await run(root, "git", "clone", "--quiet", root, scratch("clone"));
    const [line] = /^npm install && .*/m.exec(readFileSync(scratch("clone/README.md"), "utf8"));
    expect(await run(scratch("clone"), "sh", "-c", line)).toContain(chocolateLine);
  });
});
