import { describe, test } from "vitest";
import { expectLeastSquares, noisyMethods, parametersOf, preciseMethods } from "../support/agreement.ts";
import { interfaces } from "../support/interfaces.ts";
import { dataPath, readJson, readTerms } from "./data.ts";

const wine = readJson("reference.json").wine.expected;

const sets = [
  { file: "real/winequality-red.csv", target: "quality", features: wine.features, exact: parametersOf(wine) },
  {
    file: "real/mtcars.csv",
    target: "mpg",
    features: ["cyl", "disp", "hp", "drat", "wt", "qsec", "vs", "am", "gear", "carb"],
    // From R's lm.
    exact: [
      12.3033741559962, -0.111440477886862, 0.0133352399133411, -0.0214821189891364, 0.787110972236117,
      -3.71530392832748, 0.821040749674631, 0.317762814185414, 2.52022688720843, 0.655413017081791, -0.199419254856264,
    ],
  },
];

describe.each(interfaces)("through $name", ({ fitPath }) => {
  describe.each(sets)("$file", ({ file, target, features, exact }) => {
    const rows = readTerms(file, [...features, target]);

    test.each([...preciseMethods, ...noisyMethods])("%s converges with no tuning", async (method) => {
      expectLeastSquares(await fitPath(dataPath(file), { target, method }), rows, exact);
    });
  });
});
