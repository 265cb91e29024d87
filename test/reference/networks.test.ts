import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { fit, score } from "../../src/index.ts";

// The held-out RMSE of scikit-learn 1.9's MLPRegressor((64, 32), random_state=0), with its inputs and target scaled,
// when every fifth row is held out, starting from each of the first five.
const tables = [
  ["housing", "median_house_value", [51216, 52658, 52245, 51920, 52942]],
  ["diamonds", "price", [651.4, 564, 593.1, 579.5, 599.2]],
];

test.each(tables)("a network predicts %s no worse than MLPRegressor", (name, target, errors) => {
  const rows = parse(readFileSync(new URL(`../../../shared/data/real/${name}.csv`, import.meta.url)), {
    columns: true,
  });
  for (const [fold, error] of errors.entries()) {
    const model = fit(
      rows.filter((_, row) => row % 5 !== fold),
      { target, hidden: [64, 32] },
    );
    expect
      .soft(
        score(
          model,
          rows.filter((_, row) => row % 5 === fold),
        ).rmse,
      )
      .toBeLessThan(error);
  }
});
