import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import inference from "../fixtures/inference.json" with { type: "json" };
import worked from "../fixtures/worked-examples.json" with { type: "json" };
import { expectClose, noisyMethods, preciseMethods, spreads } from "../support/agreement.ts";
import { run, runJson, scratchFolder, toCsv, toFlags } from "../support/command.ts";

const scratch = scratchFolder();
const chocolate = "examples/chocolate.csv";
const houses = toCsv(inference.data);
const byMethod = ({ methods }) => Object.fromEntries(methods.map((entry) => [entry.method, entry]));

test("every method of least squares is shown, with its gap, passes and time", () => {
  const entries = byMethod(runJson(["compare", chocolate]));
  expect(Object.keys(entries).sort()).toEqual([...preciseMethods.slice(1), ...noisyMethods].sort());
  for (const { status, gap, coefficients, passes, milliseconds } of Object.values(entries)) {
    expect(status).toBe("converged");
    expectClose(gap, Math.abs(coefficients[0] / worked.chocolate.exact[1] - 1), 0, 1e-12);
    expect(Math.min(passes, milliseconds)).toBeGreaterThan(0);
  }
});

test("the gap is measured on standardised columns", () => {
  const { options, terms } = inference.cases.gamma;
  const { batch } = byMethod(
    runJson(["compare", "-", ...toFlags(options), "--methods", "batch", "--epochs", "1"], houses),
  );
  const units = spreads(inference.data.size.map((size, row) => [size, inference.data.age[row]]));
  const best = terms.estimate.slice(1);
  const largest = (values) => Math.max(...values.map((value, column) => Math.abs(value) * units[column]));
  expectClose(
    batch.gap,
    largest(best.map((value, column) => value - batch.coefficients[column])) / largest(best),
    1e-4,
  );
});

test("a method that diverges is shown with its reason, beside those that take no rate", () => {
  const { status, stdout } = run(["compare", chocolate, "--rate", "0.1", "--epochs", "200"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^batch +failed.*^exact +converged.*^batch: Descent diverged.*stable limit of 0\.0234/ms);
});

test("another loss is set against the best optimum, by the methods that apply", () => {
  const { options, terms } = inference.cases.logistic;
  const result = runJson(["compare", "-", ...toFlags(options)], houses);
  expectClose(result.best.coefficients, terms.estimate.slice(1), 1e-5);
  expect(Object.keys(byMethod(result))).toEqual(expect.arrayContaining(["batch", "adam", "newton"]));
  expect(Object.keys(byMethod(result))).not.toContain("exact");
});

test("a penalty is chosen once for all methods", () => {
  const { methods } = runJson([
    "compare",
    "examples/multiple.csv",
    "--l1",
    "auto",
    "--folds",
    "3",
    "--methods",
    "batch,coordinate",
  ]);
  expectClose(
    methods.map((entry) => entry.gap),
    [0, 0],
    0,
    1e-6,
  );
});

test("--report shows the methods side by side", () => {
  run(["compare", chocolate, "--rate", "0.02", "--epochs", "50", "--report", scratch("race.html")]);
  expect(readFileSync(scratch("race.html"), "utf8")).toMatch(/side by side.*nesterov/s);
});

test.each([[["--start", "1,2,3"]], [["--methods", "bach"]], [["--methods", "dual"]]])("%j is bad usage", (flags) => {
  expect(run(["compare", chocolate, ...flags])).toMatchObject({ status: 2, stdout: "" });
});
