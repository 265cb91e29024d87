import { readdirSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { fitFile } from "../../src/files/index.ts";
import { predict } from "../../src/index.ts";
import { expectClose } from "../support/agreement.ts";
import { run, runJson, scratchFolder, toFlags } from "../support/command.ts";
import { dataPath, readJson, readLibsvm } from "./data.ts";

const scratch = scratchFolder();

describe("a real file, with only its target named", () => {
  // R² is from R's lm on every column that does not just name the rows.
  const fits = [
    ["auto-mpg.csv", "mpg", 0.821478076481],
    ["diamonds.csv", "price", 0.919791495094],
    ["hour.csv", "cnt", 1],
    ["housing.csv", "median_house_value", 0.64646383203],
    ["insurance.csv", "charges", 0.750913034599],
    ["mtcars.csv", "mpg", 0.869015764478],
    ["penguins.csv", "body_mass_g", 0.876813809925],
    ["titanic.csv", "Survived", 0.401043116891],
    ["winequality-red.csv", "quality", 0.360551703039],
  ];

  test("is listed here", () => {
    expect([...fits.map(([file]) => file), "sms_spam.csv"].sort()).toEqual(readdirSync(dataPath("real")).sort());
  });

  test.each(fits)("%s gives R's fit, which then predicts every row", (file, target, rSquared) => {
    const path = dataPath(`real/${file}`);
    const model = runJson(["fit", path, "--target", target, "--save", scratch("model.json")]);
    expectClose(model.summary.rSquared, rSquared, 1e-9);
    expectClose(runJson(["score", scratch("model.json"), path]).rSquared, rSquared, 1e-9);

    const { stdout } = run(["fit", path, "--target", target]);
    expect(stdout).toMatch(new RegExp(`^${target} = `));
    expect(stdout).not.toMatch(/NaN|undefined|Infinity/);

    const rows = parse(run(["predict", scratch("model.json"), path]).stdout, { columns: true });
    expect(rows).toHaveLength(model.rows + model.droppedRows);
    const errors = rows.filter((row) => row.prediction !== "").map((row) => (row.prediction - row[target]) ** 2);
    expectClose(errors.reduce((sum, error) => sum + error) / model.rows, model.objective, 1e-9, 1e-18);
  });

  test.each([
    ["sms_spam.csv", "type", /"text".*Add a column/],
    ["penguins.csv", "species", /separable.*--l2/],
  ])("%s with the target %s is refused with what to do", (file, target, advice) => {
    const result = run(["fit", dataPath(`real/${file}`), "--target", target]);
    expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(advice) });
  });
});

describe("a model of a9a, on a9a.t, whose highest index is lower,", () => {
  const { file, options, expected } = readJson("reference.json")["a9a-logistic"];
  const testFile = dataPath("libsvm/a9a.t");
  const { rows, labels } = readLibsvm("libsvm/a9a.t", expected.coefficients.length);
  const scores = rows.map((row) =>
    row.reduce((sum, value, column) => sum + value * expected.coefficients[column], expected.intercept),
  );
  const wanted = scores.map(Math.sign);

  test("predicts what the reference model does, through the library", async () => {
    expect(predict(await fitFile(dataPath(file), options), rows)).toEqual(wanted);
  });

  test("predicts and scores the same, through the command", () => {
    runJson(["fit", dataPath(file), ...toFlags(options), "--save", scratch("a9a.json")]);
    const predicted = parse(run(["predict", scratch("a9a.json"), testFile, "--probabilities"]).stdout, {
      columns: true,
    });
    expect(predicted.map((row) => Number(row.prediction))).toEqual(wanted);
    expectClose(
      predicted.map((row) => Number(row.probability_1)),
      scores.map((score) => 1 / (1 + Math.exp(-score))),
      0,
      1e-4,
    );
    const accuracy = labels.filter((label, row) => label === wanted[row]).length / labels.length;
    expectClose(runJson(["score", scratch("a9a.json"), testFile]).accuracy, accuracy, 1e-12);
  });
});
