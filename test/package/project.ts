import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** `npm run` puts this repository's programs on the PATH and names it as the prefix, which a user's shell would not. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config)|^npm_.*prefix$|^NODE_(ENV|PATH)$/.test(name)),
  ),
  PATH: process.env.PATH.split(":")
    .filter((folder) => !folder.includes("node_modules/.bin"))
    .join(":"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  // So that npx never fetches a command that it should have found.
  npm_config_yes: "false",
};

/** Runs a program in a folder, and gives what it printed. It throws if the program fails. */
export async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** Installs the package in an empty folder, and then copies in a user's programs. */
export async function install(folder, source) {
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await run(folder, "npm", "install", source);
  cpSync(join(root, "test/fixtures/package"), folder, { recursive: true });
}

/** The path of a major version of Node, which is fetched from conda-forge once. */
export async function nodeVersion(major) {
  const prefix = join(homedir(), ".cache/fall-line", `node-${major}`);
  const node = join(prefix, "bin/node");
  if (existsSync(node)) return node;
  await run(root, "micromamba", "--version").catch(() => {
    throw new Error(`Installing Node ${major} needs micromamba on the PATH: https://mamba.readthedocs.io`);
  });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  await run(root, "micromamba", "create", "--quiet", "--yes", "--prefix", prefix, ...channel, `nodejs=${major}`);
  return node;
}
