import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "tsdown";
import { benchFolder, peersFolder } from "./places.ts";

const libraries = ["scikit-learn", "glum", "polars", "pandas", "statsmodels", "scipy", "r-glmnet", "vowpalwabbit"];
// glum is built for Python 3.11, and vowpalwabbit imports pkg_resources, which setuptools 80 deprecates.
const pins = ["python=3.11", "setuptools<80"];

function run(program: string, args: string[], whenMissing: string): void {
  const { error, status } = spawnSync(program, args, { cwd: benchFolder, stdio: ["ignore", 2, 2] });
  if (error) throw new Error(whenMissing);
  if (status !== 0) throw new Error(`"${program} ${args.join(" ")}" failed with status ${status}.`);
}

function nativeVersion(name: string): string | undefined {
  const folder = join(peersFolder, "conda-meta");
  if (!existsSync(folder)) return undefined;
  const record = new RegExp(`^${name}-(\\d[^-]*)-`);
  return readdirSync(folder)
    .map((file) => record.exec(file)?.[1])
    .find(Boolean);
}

function readManifest(...folder: string[]): { version: string; dependencies: Record<string, string> } {
  return JSON.parse(readFileSync(join(benchFolder, ...folder, "package.json"), "utf8"));
}

/** Installs whichever peers are missing, and lists them all with their versions. */
export function installPeers(): string {
  if (!libraries.every(nativeVersion)) {
    run(
      "micromamba",
      ["create", "--yes", "--prefix", peersFolder, "--override-channels", "-c", "conda-forge", ...pins, ...libraries],
      "The peers are installed with micromamba, which is not on the PATH. Install it, or pass --ours to time fall-line alone.",
    );
  }
  const packages = Object.keys(readManifest().dependencies);
  if (!packages.every((name) => existsSync(join(benchFolder, "node_modules", name)))) {
    run("npm", ["ci", "--ignore-scripts"], "The JavaScript peers are installed with npm, which is not on the PATH.");
  }
  return [
    ...libraries.map((name) => `${name} ${nativeVersion(name)}`),
    ...packages.map((name) => `${name} ${readManifest("node_modules", name).version}`),
  ].join(", ");
}

/** Compiles the JavaScript runner, so that it runs under plain Node with no loader in the way. */
export async function buildRunner(): Promise<void> {
  await build({
    config: false,
    cwd: benchFolder,
    entry: "runners/javascript.ts",
    platform: "node",
    dts: false,
    logLevel: "error",
  });
}
