import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checkModel, createLearner } from "../../src/index.ts";
import { matrixOf, sparseStream } from "../online/streams.ts";
import { run, runJson, scratchFolder } from "../support/command.ts";

const scratch = scratchFolder();
const read = (name) => readFileSync(scratch(name), "utf8");

test("a table is learned on the columns that fit chooses, to the same answer", () => {
  const [learned, fitted] = ["learn", "fit"].map((command) => runJson([command, "examples/chocolate.csv"]));
  expect(learned).toMatchObject({ features: fitted.features, status: "converged" });
  expect(learned.coefficients).toEqual(fitted.coefficients.map((value) => expect.closeTo(value, 8)));
  expect(run(["learn", "-"], "x,y\n1,3\n2,5\n3,7\n").stdout).toMatch(/^y = 1 \+ 2 × x\n\nLearned 3 rows\.\n$/);
});

test.each([0, 1])("LIBSVM rows that count from %d give the library's model, whole or piped in parts", (base) => {
  const { x, y } = sparseStream("logistic", 6000);
  const lines = x.map(
    ({ indices, data }, row) => `${y[row]} ${indices.map((index, at) => `${index + base}:${data[at]}`).join(" ")}\n`,
  );
  const flags = ["--format", "libsvm", "--loss", "logistic", "--forget", "0.001"];
  run(["learn", scratch("rows", lines.join("")), ...flags, "--save", scratch("whole.json")]);
  const state = ["--state", scratch(`state${base}.json`)];
  run(["learn", "-", ...flags, ...state], lines.slice(0, 777).join(""));
  const { stdout } = run(
    ["learn", "-", "--format", "libsvm", ...state, "--save", scratch("parts.json")],
    lines.slice(777).join(""),
  );
  expect(stdout).toContain("Learned 5,223 rows, of 6,000 rows in all.");
  expect(read("parts.json")).toBe(read("whole.json"));
  const model = checkModel(JSON.parse(read("whole.json")));
  expect(model.features[0]).toBe(`x${base}`);
  expect(model.coefficients).toEqual(
    createLearner({ loss: "logistic", forget: 0.001 }).learn(matrixOf(x), y).model().coefficients,
  );
});

test("a later file is read as the earlier ones were", () => {
  const [header, first, second] = [
    "day,code,y\n",
    "25/01/2024,A1,1\n26/01/2024,007,5\n27/01/2024,A1,2\n28/01/2024,B2,3\n29/01/2024,B2,7\n",
    "01/02/2024,007,9\n02/02/2024,007,8\n",
  ];
  const state = ["--state", scratch("days.json")];
  runJson(["learn", "-", ...state], header + first);
  expect(runJson(["learn", "-", ...state], header + second)).toEqual(runJson(["learn", "-"], header + first + second));
});

test.each([
  [[], "x,y\n4,9\n5,1o\n6,13\n", 1, /Line 3, column "y"/],
  [[], "z,y\n4,9\n5,11\n", 1, /No row was learned.*"x"/],
  [["--forget", "0.1"], "x,y\n4,9\n", 2, /--forget was 0 when this state was begun/],
  [["--format", "libsvm"], "1 1:2\n", 1, /named columns/],
])("a failure (%j, %j) leaves the state as it was, and saves no model", (flags, input, code, message) => {
  const state = ["--state", scratch("kept.json")];
  run(["learn", "-", ...state], "x,y\n1,3\n2,5\n");
  const before = read("kept.json");
  const { status, stderr } = run(["learn", "-", ...state, "--save", scratch("never.json"), ...flags], input);
  expect([status, stderr]).toEqual([code, expect.stringMatching(message)]);
  expect([read("kept.json"), existsSync(scratch("never.json"))]).toEqual([before, false]);
});

test("a file that is no state is not overwritten", () => {
  const { status, stderr } = run(["learn", "examples/simple.csv", "--state", scratch("notes.txt", "mine")]);
  expect([status, stderr, read("notes.txt")]).toEqual([1, expect.stringContaining("is not JSON"), "mine"]);
});

test("rows sorted by class are refused, unless they go to a state, which names them", () => {
  const rows = (label) => Array.from({ length: 30 }, (_, row) => `${row % 7},${label}\n`).join("");
  const sorted = `x,y\n${rows("no")}${rows("yes")}`;
  expect(run(["learn", "-"], sorted)).toMatchObject({ status: 1, stderr: expect.stringMatching(/sorted by class/) });
  const args = ["learn", "-", "--state", scratch("sorted.json")];
  expect(run(args, sorted)).toMatchObject({ status: 0, stderr: expect.stringMatching(/sorted by class/) });
  expect(run(args, "x,y\n1,no\n2,yes\n").stderr).not.toMatch(/sorted/);
});

test("--classes names the labels, and a message names the learner's flags", () => {
  expect(runJson(["learn", "-", "--classes", "3,7"], "x,y\n1,3\n2,3\n").classes).toEqual([3, 7]);
  expect(run(["learn", "-", "--forget", "0.99"], "x,y\n1,3\n").stderr).toMatch(/Option --forget must be/);
});
