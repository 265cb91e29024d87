import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { openFile } from "../../src/files/index.ts";
import { createLearner, fit, score } from "../../src/index.ts";

async function readRows(name, shift) {
  const file = await openFile(fileURLToPath(new URL(`../../../shared/data/libsvm/${name}`, import.meta.url)), {
    format: "libsvm",
  });
  const { x, y } = file.matrix();
  file.close();
  return [{ ...x, indices: x.indices.map((index) => index + shift), columns: 123 + shift }, y];
}

test.each([
  ["newton", 0],
  ["stochastic", 1000],
])("one pass over a9a by %s predicts a9a.t nearly as well as fit", async (method, shift) => {
  const [training, held] = await Promise.all(["a9a", "a9a.t"].map((name) => readRows(name, shift)));
  const model = createLearner({ loss: "logistic" })
    .learn(...training)
    .model();
  const exact = fit(...training, { loss: "logistic", l2: 1e-4, standardize: false });
  expect(model.method).toBe(method);
  expect(score(model, ...held).logLoss / score(exact, ...held).logLoss).toBeLessThan(1.005);
});
