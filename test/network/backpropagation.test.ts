import { expect, test } from "vitest";
import { lossNames } from "../../src/base/options.ts";
import { seededRandom } from "../../src/base/random.ts";
import { driveToEnd } from "../../src/fitting/drive.ts";
import { prepare } from "../../src/fitting/prepare.ts";
import { setUp } from "../../src/fitting/setup.ts";
import { GRADIENT, RATES } from "../../src/kernels/network/layout.ts";
import { Network } from "../../src/network/network.ts";
import { bentRows } from "./data.ts";

const delta = 0.4;
const margins = (y, z) => z.map((score, at) => Math.max(0, 1 - (y === (z.length > 1 ? at : 1) ? score : -score)));
const add = (values) => values.reduce((sum, value) => sum + value, 0);

const formulas = {
  squared: (y, [z]) => (z - y) ** 2,
  huber: (y, [z]) => (Math.abs(z - y) <= delta ? (z - y) ** 2 : 2 * delta * Math.abs(z - y) - delta ** 2),
  logistic: (y, z) => (z.length > 1 ? Math.log(add(z.map(Math.exp))) - z[y] : Math.log1p(Math.exp(z[0])) - y * z[0]),
  hinge: (y, z) => add(margins(y, z)),
  "squared-hinge": (y, z) => add(margins(y, z).map((margin) => margin ** 2)),
  poisson: (y, [z]) => Math.exp(z) - y * z,
  gamma: (y, [z]) => y * Math.exp(-z) + z,
};

/** The weighted mean loss, in plain doubles and the data's own units. */
function meanLoss(loss, layers, rows) {
  const losses = rows.map(({ a, b, kind, y, weight, offset }) => {
    let values = [a, Number(kind === "q"), Number(kind === "r"), b];
    for (const [depth, { intercept, coefficients }] of layers.entries()) {
      const sums = coefficients.map((run, unit) => intercept[unit] + add(run.map((each, at) => each * values[at])));
      values = sums.map((sum) => (depth < layers.length - 1 ? Math.max(0, sum) : sum + offset));
    }
    return weight * formulas[loss](y, values);
  });
  return add(losses) / add(rows.map(({ weight }) => weight));
}

const isClassifier = (loss) => ["logistic", "hinge", "squared-hinge"].includes(loss);
const cases = lossNames.flatMap((loss) => (isClassifier(loss) ? [2, 3] : [0]).map((classes) => [loss, classes]));

// 107 rows are more than a chunk and no multiple of a tile, and the layers are no multiples of a tile either.
test.each(cases)("the gradient of the %s loss, with %d classes, agrees with finite differences", (loss, classes) => {
  const random = seededRandom(7);
  const hasOffset = classes < 3;
  const rows = bentRows(107, 3).map((row, at) => ({
    ...row,
    y: classes ? at % classes : 1 + Math.round(Math.abs(3 * row.y)),
    weight: 0.5 + random(),
    offset: hasOffset ? random() / 3 : 0,
  }));
  const options = { target: "y", features: ["a", "kind", "b"], weights: "weight", loss, l2: 1 };
  const { job, source } = prepare(rows, hasOffset ? { ...options, offset: "offset" } : options, undefined);
  const setup = driveToEnd(setUp(job, false), (request) => source.answer(request)).result;
  const network = new Network(
    source.answer({ kind: "rows" }),
    setup,
    [11, 5, 3],
    () => false,
    loss === "huber" ? delta : 0,
  );
  const point = network.fill((_layer, _inputs, isBias) => (isBias ? random() / 2 : random() - 0.45));
  const valueAt = (moved) => meanLoss(loss, network.toLayers(moved), rows) / network.records.unit ** 2;

  network.use(point);
  expect(network.propagate(0, rows.length, true) / rows.length).toBeCloseTo(valueAt(point), 5);
  network.list(RATES).fill(0);
  network.kernels.update(1 / rows.length, 1, 1, 1);
  const gradient = network.list(GRADIENT);
  expect(gradient.filter((slope) => Math.abs(slope) > 1e-4).length).toBeGreaterThan(60);
  for (const [index, value] of point.entries()) {
    if (value === 0) continue;
    const difference = (valueAt(point.with(index, value + 1e-7)) - valueAt(point.with(index, value - 1e-7))) / 2e-7;
    expect(Math.abs(gradient[index] - difference)).toBeLessThan(2e-6 * Math.max(1, Math.abs(difference)));
  }
});
