import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, onTestFinished } from "vitest";

/** The built command. */
export const command = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** Runs the command to its end, with `input` on its standard input. */
export function run(args, input = "") {
  return spawnSync(process.execPath, [command, ...args], { input, encoding: "utf8", maxBuffer: 2 ** 28 });
}

const pretendTerminal = `
  import { WriteStream } from "node:tty";
  const { cursorTo, clearLine } = WriteStream.prototype;
  for (const stream of [process.stdout, process.stderr]) Object.assign(stream, { isTTY: true, cursorTo, clearLine });`;

/** Starts the command. `ended` resolves to how it ended and what it wrote to standard error. */
export function start(args, { terminal = false } = {}) {
  const preload = terminal ? ["--import", `data:text/javascript,${encodeURIComponent(pretendTerminal)}`] : [];
  const child = spawn(process.execPath, [...preload, command, ...args]);
  onTestFinished(() => void child.kill());
  let stderr = "";
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8");
  child.stderr.setEncoding("utf8").on("data", (text) => {
    stderr += text;
  });
  const ended = once(child, "close").then(([status, signal]) => ({ status, signal, stderr }));
  return { child, ended };
}

/** What a run that must succeed prints with `--json`. */
export function runJson(args, input = "") {
  const { status, stdout, stderr } = run([...args, "--json"], input);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The flags that say what the library's options say. */
export function toFlags(options) {
  return Object.entries(options).flatMap(([name, value]) => {
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    if (typeof value === "boolean") return [value ? `--${flag}` : `--no-${flag}`];
    return [`--${flag}`, String(value)];
  });
}

/** A folder that lasts as long as the test file. The result gives a path in it, and writes the file if given a text. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fall-line-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, text?) => {
    const path = join(folder, name);
    if (text !== undefined) writeFileSync(path, text);
    return path;
  };
}

/** An object of columns as CSV. Nothing is quoted. */
export function toCsv(columns) {
  const lists = Object.values(columns);
  const rows = lists[0].map((_, row) => lists.map((list) => list[row]));
  return `${[Object.keys(columns), ...rows].join("\n")}\n`;
}
