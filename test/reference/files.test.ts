import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { fitFile, openFile, readBatches } from "../../src/files/index.ts";
import { predict, score } from "../../src/index.ts";
import { collect, scratchFolder } from "../files/helpers.ts";

const path = (name) => fileURLToPath(new URL(`../../../shared/data/${name}`, import.meta.url));
const json = (name) => JSON.parse(readFileSync(path(name), "utf8"));
const write = scratchFolder();

test.each(readdirSync(path("csv-spectrum/csvs")))("csv-spectrum's %s gives its cells", async (name) => {
  const [{ header, rowCount, cells }] = await collect(readBatches(path(`csv-spectrum/csvs/${name}`)));
  const rows = Array.from({ length: rowCount }, (_, row) =>
    Object.fromEntries(cells(row).map((cell, at) => [header[at], cell])),
  );
  expect(rows).toEqual(json(`csv-spectrum/json/${name.replace(".csv", ".json")}`));
});

test.each(Object.entries(json("hard-inputs.json").tables))(
  "the file %s holds",
  async (name, { csv, options, expected }) => {
    const fitting = fitFile(write(`${name}.csv`, csv), options);
    const { fails, mentions, intercept, coefficients, ...facts } = expected;
    if (fails) await expect(fitting).rejects.toThrow(mentions);
    else {
      const near = (value) => expect.closeTo(value, 8);
      expect(await fitting).toMatchObject({
        ...facts,
        intercept: near(intercept),
        coefficients: coefficients.map(near),
      });
    }
  },
);

test.each(Object.entries(json("reference.json")))(
  "%s agrees with its reference from its file",
  async (_, { file, options, expected }) => {
    const model = await fitFile(path(file), options);
    expect([model.rows, model.droppedRows]).toEqual([expected.rows, expected.droppedRows]);
    expect(Math.abs(model.objective / expected.objective - 1)).toBeLessThan(options.loss === "hinge" ? 1e-4 : 1e-8);
  },
);

test("a model of a9a predicts its test set, whose highest index is lower", async () => {
  const model = await fitFile(path("libsvm/a9a"), { loss: "logistic", l2: 2e-5, standardize: false });
  let right = 0;
  for await (const { data, labels } of readBatches(path("libsvm/a9a.t"), { model })) {
    right += predict(model, data).filter((label, row) => label === labels[row]).length;
  }
  expect(right / 16_281).toBeCloseTo(0.85, 2);
  const { x, y } = (await openFile(path("libsvm/a9a.t"), { model })).matrix();
  expect(score(model, x, y).accuracy).toBeCloseTo(right / 16_281, 12);
});
