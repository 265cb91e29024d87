import { expect, test } from "vitest";
import { readJson, readRecords } from "../../reference/data.ts";
import { expectAgreement, expectSamePredictions } from "./compare.ts";

const cases = Object.entries(readJson("reference.json")).filter(([, { file }]) => file.endsWith(".csv"));

/** A file's rows with the types and the NULLs that a database would hold, less the column that has no name. */
function typedRows(file, dialect) {
  const records = readRecords(file);
  const isGap = (cell) => ["", "NA", "?"].includes(cell);
  const names = Object.keys(records[0]).filter(Boolean);
  const numeric = names.map((name) => records.every((record) => isGap(record[name]) || !Number.isNaN(+record[name])));
  const typed = (cell, column) => (isGap(cell) ? null : numeric[column] ? Number(cell) : cell);
  // Trino keeps every name in lower case, so a model has another spelling only where the options give it.
  const stored = (name) => (dialect === "trino" && name === "pH" ? "ph" : name);
  return records.map((record) =>
    Object.fromEntries(names.map((name, column) => [stored(name), typed(record[name], column)])),
  );
}

/** The reference cases that have a smooth loss and a CSV file. */
export function referenceSuite(engine) {
  const loaded = new Map();
  test.each(cases)(
    "%s agrees with fit and predict, within its budget of scans",
    async (_, { file, options, expected }) => {
      const table = /(\w+)\.csv/.exec(file)[1];
      if (!loaded.has(table)) {
        loaded.set(table, typedRows(file, engine.dialect));
        await engine.load(table, loaded.get(table));
      }
      const rows = loaded.get(table);
      const { model, statements } = await expectAgreement(engine, table, rows, options);
      expect(model.objective / expected.objective).toBeCloseTo(1, 7);
      // Even the statement that lists the columns, and reads no rows, is counted here.
      const budget = { squared: 4, logistic: 12, poisson: 12 }[model.loss];
      if (budget) expect(statements.length).toBeLessThanOrEqual(budget);
      expect(model.passes).toBe(statements.length - 1);

      const some = rows.slice(0, 300).map((row, position) => ({ ...row, position }));
      await engine.load("scored", some);
      await expectSamePredictions(engine, "scored", model, some);
    },
  );
}
