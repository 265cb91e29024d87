import { describe, expect, test } from "vitest";
import { expectClose } from "../support/agreement.ts";
import { interfaces } from "../support/interfaces.ts";
import { dataPath, readJson } from "./data.ts";

const sets = Object.entries(readJson("nist/certified.json"));

describe.each(interfaces)("through $name", ({ fitPath }) => {
  test.each(sets)("%s has its certified values", async (name, certified) => {
    const options = { target: "y", degree: certified.degree ?? 1, ...(!certified.intercept && { intercept: false }) };
    const { terms, residualSd, rSquared, fStatistic } = (await fitPath(dataPath(`nist/${name}.csv`), options)).summary;
    const column = (field) => terms.map((term) => term[field]);
    expectClose(column("estimate"), certified.estimates, 10 ** -12.5);
    expectClose(rSquared, certified.rSquared, 1e-10);
    if (certified.residualSd === 0) {
      expect(column("pValue")).toEqual(terms.map(() => undefined));
      return;
    }
    expectClose(column("standardError"), certified.standardErrors, 1e-10);
    expectClose([residualSd, fStatistic], [certified.residualSd, certified.fStatistic], 1e-10);
  });
});
