import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { csvCell } from "../../src/cli/text/csv.ts";
import { fit, predictInterval, score } from "../../src/index.ts";
import inference from "../fixtures/inference.json" with { type: "json" };
import { expectClose } from "../support/agreement.ts";
import { run, runJson, scratchFolder, toCsv } from "../support/command.ts";

const scratch = scratchFolder();
const { data, cases } = inference;
const newRows = toCsv(inference.newRows);
const save = (name, model) => scratch(`${name}.json`, JSON.stringify(model));
const saveCase = (name) => save(name, fit(data, cases[name].options));
const line = save("line", fit({ x: [1, 2, 3], y: [3, 5, 7] }));
const numbers = (csv, names) => parse(csv, { columns: true }).flatMap((row) => names.map((name) => Number(row[name])));

describe("predict", () => {
  test("keeps the input's cells, matches columns by name and goes on past a missing input", () => {
    const { status, stdout, stderr } = run(["predict", line, "-"], 'note,x\n"a, ""b""",4.0\nnone,NA\nlow,-3\n');
    expect([status, stdout]).toEqual([0, 'note,x,prediction\n"a, ""b""",4.0,9\nnone,NA,\nlow,-3,-5\n']);
    expect(stderr).toMatch(/1 row with no prediction/);
  });

  test("writes no formula, in a heading, a cell or a label", () => {
    const model = save("labels", fit({ x: [1, 2, 3, 4], y: ["=A1", "@b", "=A1", "@b"] }));
    expect(run(["predict", model, "-"], "x,=SUM(1)\n-9,+cmd\n9,-2\n").stdout).toBe(
      "x,'=SUM(1),prediction\n-9,'+cmd,'=A1\n9,-2,'@b\n",
    );
  });

  test.each([",", ";"])("writes any cell between %s as it writes a label", (separator) => {
    const unit = fc.constantFrom(...'a1.,;"\t\n =+-@e$é€…\u001b\u007f\u0085\u00a0\u202e\u2066\u3000');
    const cells = fc.sample(fc.string({ unit, maxLength: 5 }), { seed: 1, numRuns: 20_000 });
    const spell = (cell) => (/^[^\s",;][^\n,;]*(?<!\s)$/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`);
    const rows = ["a", "b", ...cells, "z"];
    const input = `x${separator}note\n${rows.map((cell) => `1${separator}${spell(cell)}\n`).join("")}`;
    const { stdout } = run(["predict", line, "-", "--separator", separator, "--header"], input);
    expect(stdout).toBe(`x,note,prediction\n${rows.map((cell) => `1,${csvCell(cell)},3\n`).join("")}`);
  });

  test("writes JSON's values as cells", () => {
    const row = '{"x":1.50,"sure":true,"tags":[1,"a"],"note":"=1","gap":null}\n';
    expect(run(["predict", line, "-"], row.repeat(5000)).stdout).toBe(
      `x,sure,tags,note,gap,prediction\n${'1.5,true,"[1,""a""]",\'=1,,4\n'.repeat(5000)}`,
    );
  });

  test("gives its column another name where the input has one", () => {
    expect(run(["predict", line, "-"], "x,prediction\n1,0\n").stdout).toBe("x,prediction,prediction_2\n1,0,3\n");
  });

  test("gives just the header for no rows", () => {
    expect(run(["predict", line, "-"], "x,note\n")).toMatchObject({ status: 0, stdout: "x,note,prediction\n" });
  });

  test.each([
    ["plain", "confidence", "prediction"],
    ["plain", "prediction", "prediction"],
    ["poisson", "confidence", "prediction"],
    ["logistic", "confidence", "probability_1"],
  ])("gives R's intervals for the %s fit: %s", (name, interval, centre) => {
    const { stdout } = run(["predict", saveCase(name), "-", "--interval", interval, "--level", "0.9"], newRows);
    expectClose(numbers(stdout, [centre, "lower", "upper"]), cases[name][interval], 1e-5);
  });

  test("says again that a Poisson model's intervals are too narrow", () => {
    const x = Array.from({ length: 40 }, (_, row) => row);
    const args = [
      "predict",
      save("lumpy", fit({ x, y: x.map((row) => 1 + 50 * (row % 2)) }, { loss: "poisson" })),
      "-",
    ];
    expect(run([...args, "--interval", "confidence"], "x\n1\n").stderr).toContain("Fit with --errors robust.");
    expect(run(args, "x\n1\n").stderr).toBe("");
  });

  test("narrows a prediction interval by the row's weight", () => {
    const model = fit({ x: [1, 2, 3, 4], w: [90, 100, 110, 80], y: [1.2, 1.9, 3.3, 3.8] }, { weights: "w" });
    const [{ lower, upper }] = predictInterval(model, [5], { weights: [100] });
    const args = ["predict", save("weighted", model), "-", "--interval", "prediction"];
    expectClose(numbers(run(args, "x,w\n5,100\n").stdout, ["lower", "upper"]), [lower, upper], 1e-12);
    expectClose(numbers(run([...args, "--weights", "n"], "x,n\n5,100\n").stdout, ["lower"]), [lower], 1e-12);
    expect(run(args, "x,w\n5,100\n6,\n").stderr).toContain("A row with no weight has no prediction interval.");
    expect(run(args, "x,w\n5,100\n,90\n").stderr).not.toContain("no weight");
    expect(run(args, "x,w\n5,100\n\n6,-1\n").stderr).toContain('Line 4, column "w"');
    expect(predictInterval(model, [5], { weights: [0], interval: "confidence" })[0].lower).toBeLessThan(5);
  });

  test("gives each class's probability, and blanks for a missing input", () => {
    const { stdout } = run(["predict", saveCase("logistic"), "-", "--probabilities"], "size,age\n3,5\n,2\n");
    const [sold] = cases.logistic.confidence;
    expectClose(numbers(stdout, ["probability_0", "probability_1"]).slice(0, 2), [1 - sold, sold], 1e-5);
    expect(stdout).toMatch(/\n,2,,,\n$/);
  });

  test.each([
    [1, /Line 3.*"z"/, [saveCase("plain"), "-"], "size,age,town\n1,2,a\n1,2,z\n"],
    [1, /no column "x"/, [line, "-"], "width,height\n1,2\n"],
    [1, /not JSON/, ["examples/simple.csv", line], ""],
    [1, /damaged/, [save("damaged", { format: 1 }), "-"], "x\n1\n"],
    [2, /--weights.*--interval/, [line, "-", "--weights", "x"], "x\n1\n"],
    [2, /logistic/, [line, "-", "--probabilities"], "x\n1\n"],
    [2, /--interval to "confidence"/, [saveCase("gamma"), "-", "--interval", "prediction"], newRows],
  ])("exits with %d and says %s", (status, reason, args, input) => {
    expect(run(["predict", ...args], input)).toMatchObject({
      status,
      stdout: "",
      stderr: expect.stringMatching(reason),
    });
  });
});

describe("score", () => {
  test("measures a regression, and counts the rows that it skips", () => {
    const input = "y,x\n9,4\n12,5\n,6\n";
    const { rows, rmse, mae, rSquared } = runJson(["score", line, "-"], input);
    expectClose([rows, rmse, mae, rSquared], [2, Math.SQRT1_2, 0.5, 1 - 1 / 4.5], 1e-12);
    expect(run(["score", line, "-"], input)).toMatchObject({
      stdout: "On 2 rows:  RMSE 0.70711   MAE 0.5   R² 0.77778\n",
      stderr: expect.stringContaining("Skipped 1 row"),
    });
  });

  test("measures a long LIBSVM file as the library measures its rows, and names a bad row", () => {
    const x = Array.from({ length: 3000 }, (_, row) => [1 + (row % 7), 1 + (row % 11)]);
    const y = x.map(([a, b], row) => (a + b + (row % 5) > 12 ? 1 : -1));
    const model = fit(x, y, { loss: "logistic" });
    const text = x.map(([a, b], row) => `${y[row]} 1:${a} 2:${b} 9:1\n`).join("");
    const args = ["score", save("sparse", model), "-", "--format", "libsvm"];
    expect(runJson(args, text)).toEqual(score(model, x, y));
    expect(run(args, `${text}7 1:1\n`).stderr).toMatch(/Row 3001.*found 7/);
  });

  test("shows a classifier's confusion matrix", () => {
    const model = save("answers", fit({ x: [1, 2, 3, 4], y: ["no", "yes", "no", "yes"] }));
    const { stdout } = run(["score", model, "-"], "x,y\n-5,no\n9,no\n9,yes\n8,yes\n");
    expect(stdout).toMatch(/Accuracy 0\.75.*\nno +1 +1\nyes +0 +2\n$/s);
  });
});
