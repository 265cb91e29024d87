import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { descend } from "../src/index.ts";
import worked from "./fixtures/worked-examples.json" with { type: "json" };
import { expectClose, expectLeastSquares, noisyMethods, parametersOf, preciseMethods } from "./support/agreement.ts";
import { interfaces } from "./support/interfaces.ts";

const examples = ["chocolate", "simple", "multiple"].map((name) => {
  const path = `examples/${name}.csv`;
  const lines = readFileSync(path, "utf8").trim().split("\n").slice(1);
  const rows = lines.map((line) =>
    line
      .split(",")
      .slice(name === "chocolate" ? 1 : 0)
      .map(Number),
  );
  const { reduction, rate, start } = worked[name].batch;
  return { name, path, rows, options: { method: "batch", reduction, rate, start }, ...worked[name] };
});

/** Expects agreement to 1e-11, or to the printed digits of a value that was published with 8 decimals. */
function expectPublished(actual, published) {
  expect(actual).toHaveLength(published.length);
  for (const [place, value] of published.entries()) {
    expectClose(actual[place], value, 0, value === Number(value.toFixed(8)) ? 0.51e-8 : 1e-11);
  }
}

test.each(examples)("descend passes through every published step of $name", ({ rows, options, batch }) => {
  const x = rows.map((row) => row.slice(0, -1));
  const y = rows.map((row) => row.at(-1));
  const steps = [...descend(x, y, { ...options, epochs: batch.trace.at(-1).afterSteps })];
  for (const { afterSteps, parameters } of batch.trace) {
    expectPublished(steps.find((step) => step.epoch === afterSteps).parameters, parameters);
  }
});

describe.each(interfaces)("through $name", ({ fitPath }) => {
  describe.each(examples)("$name", ({ path, rows, options, batch, exact }) => {
    test("batch descent stops where the published trace does, and knows its stable limit", async () => {
      for (const { afterSteps, parameters } of new Set([...batch.trace.slice(0, 2), batch.trace.at(-1)])) {
        const model = await fitPath(path, { ...options, epochs: afterSteps });
        expectPublished(parametersOf(model), parameters);
        expectClose(model.stableRateLimit, batch.stableRateLimit, 1e-9);
      }
    });

    test("the default fit is the exact answer", async () => {
      expectPublished(parametersOf(await fitPath(path, {})), exact);
    });

    test.each([...preciseMethods, ...noisyMethods])("%s converges with no tuning", async (method) => {
      expectLeastSquares(await fitPath(path, { method }), rows, exact);
    });
  });

  test("stochastic descent at a given rate ends beside the published run", async () => {
    const { ratePerRow, epochs, parameters } = worked.simple.stochastic;
    const model = await fitPath("examples/simple.csv", { method: "stochastic", rate: ratePerRow, epochs });
    expectClose(parametersOf(model), parameters, 0, 0.005);
  });

  test("the chocolate line has the published r, p and standard errors", async () => {
    const { r, terms } = (await fitPath("examples/chocolate.csv", {})).summary;
    const expected = worked.chocolate;
    expectClose(
      [r, terms[1].pValue, ...terms.map((term) => term.standardError)],
      [expected.r, expected.pValue, ...expected.standardErrors],
      1e-10,
    );
  });
});
