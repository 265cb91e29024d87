import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { command, run, scratchFolder, start } from "../support/command.ts";

const scratch = scratchFolder();
const line = scratch("line.json", JSON.stringify(fit({ x: [1, 2, 3], y: [3, 5, 7] })));
const manyRows = "123456,some words to make the row longer\n".repeat(20_000);
const endless = ["fit", "examples/chocolate.csv", "--method", "stochastic", "--rate", "1e-9", "--epochs", "1e9"];

describe("on a terminal", () => {
  test("a descent ends with a chart of its objective, which a pipe does not get", async () => {
    const args = ["fit", "examples/simple.csv", "--rate", "0.01", "--epochs", "500"];
    expect(await text(start(args, { terminal: true }).child.stdout)).toMatch(/^Objective .* █[▁-█]{38}▁ /m);
    expect(run(args).stdout).not.toMatch(/[▁-█]/);
  });

  test("long work shows a bar, and Ctrl-C ends it with no file and no stack trace", async () => {
    mkdirSync(scratch("interrupted"));
    const { child, ended } = start([...endless, "--save", scratch("interrupted/model.json")], { terminal: true });
    await new Promise((shown) => child.stderr.on("data", (text) => text.includes("Fitting") && shown()));
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ signal: "SIGINT", stderr: expect.not.stringMatching(/Error|^\s+at /m) });
    expect(readdirSync(scratch("interrupted"))).toEqual([]);
  });
});

describe("in a pipe", () => {
  test("long work shows nothing", async () => {
    const { child, ended } = start(endless);
    await setTimeout(1000);
    child.kill("SIGINT");
    expect(await ended).toMatchObject({ signal: "SIGINT", stderr: "" });
  });

  test("predict answers before its input ends, and stops quietly when its reader leaves", async () => {
    const { child, ended } = start(["predict", line, "-"]);
    child.stdin.write(`x,note\n${manyRows.repeat(4)}`);
    const [first] = await once(child.stdout, "data");
    expect(first).toMatch(/^x,note,prediction\n123456,.*,246913\n/);
    child.stdout.destroy();
    expect(await ended).toEqual({ status: 0, signal: null, stderr: "" });
  });

  test("predict stops reading while nobody takes its output, and loses no row", async () => {
    const { child, ended } = start(["predict", line, "-"]);
    child.stdin.end(`x,note\n${manyRows.repeat(12)}`);
    await once(child.stdout, "readable");
    await setTimeout(1000);
    expect(child.stdin.writableFinished).toBe(false);
    expect((await text(child.stdout)).split("\n")).toHaveLength(240_002);
    expect((await ended).status).toBe(0);
  });
});

describe.skipIf(process.platform === "win32")("writing", () => {
  /** Runs the command where no file may grow past one block, which fails a write midway as a full disk does. */
  function runWithoutRoom(args, redirect = "") {
    const script = `ulimit -f 1; exec "$0" "$@" ${redirect}`;
    return spawnSync("sh", ["-c", script, process.execPath, command, ...args], { encoding: "utf8" });
  }

  test("with no room, --save leaves the old file and nothing else", () => {
    mkdirSync(scratch("full"));
    const path = scratch("full/model.json", "old");
    const result = runWithoutRoom(["fit", "examples/multiple.csv", "--save", path]);
    expect(result).toMatchObject({ status: 1, stderr: `Error: Cannot write "${path}": file too large.\n` });
    expect([readdirSync(scratch("full")), readFileSync(path, "utf8")]).toEqual([["model.json"], "old"]);
  });

  test("with no room for standard output, the command says so", () => {
    const result = runWithoutRoom(["predict", line, "examples/simple.csv"], `> "${scratch("out.csv")}"`);
    expect(result).toMatchObject({ status: 1, stderr: "Error: Cannot write to standard output: file too large.\n" });
  });

  test("--save writes through a link", () => {
    symlinkSync(scratch("real.json", "old"), scratch("link.json"));
    run(["fit", "examples/simple.csv", "--save", scratch("link.json")]);
    expect(lstatSync(scratch("link.json")).isSymbolicLink()).toBe(true);
    expect(JSON.parse(readFileSync(scratch("real.json"), "utf8")).rows).toBe(100);
  });
});
