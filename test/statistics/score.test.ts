import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { score } from "../../src/index.ts";
import { matrixModel, tableModel } from "../model/make-model.ts";

const near = (value) => expect.closeTo(value, 12);
const line = tableModel({ x: [1, 2], y: [1, 2] }, {}, 1, [2]);

test("a regression is scored on the rows that are whole", () => {
  const expected = { rows: 2, rmse: near(Math.sqrt(0.5)), mae: 0.5, rSquared: near(1 - 1 / 4.5) };
  expect(score(line, [4, 5], [9, 12])).toEqual(expected);
  expect(score(line, { x: [4, null, 5, 6], y: [9, 1, "12", "NA"] })).toEqual(expected);
});

test("a weight of 2 counts as a repeated row, and one of 0 as none", () => {
  const repeated = score(line, [1, 1, 2], [4, 4, 9]);
  const weighted = score(line, { x: [1, 2, 3], y: [4, 9, 0], w: [2, 1, 0] }, { weights: "w" });
  expect(weighted).toEqual({
    rows: 2,
    rmse: near(repeated.rmse),
    mae: near(repeated.mae),
    rSquared: near(repeated.rSquared),
  });
});

test("R squared is absent where the target does not vary", () => {
  expect(score(line, [1, 2], [0.1, 0.1])).not.toHaveProperty("rSquared");
});

test("counts and amounts get their mean deviance", () => {
  const model = (loss) => matrixModel([1], [1], { loss }, Math.log(2), [0]);
  expect(score(model("poisson"), [1, 1], [0, 4]).meanDeviance).toEqual(near((4 + 2 * (4 * Math.log(2) - 2)) / 2));
  expect(score(model("gamma"), [1], [4]).meanDeviance).toEqual(near(2 * (1 - Math.log(2))));
});

test("a classifier gets accuracy, log loss, AUC and a confusion matrix", () => {
  const model = tableModel({ x: [1, 2], y: ["no", "yes"] }, {}, 0, [Math.log(3)]);
  expect(score(model, { x: [-1, 1, 1], y: ["no", "no", "yes"] })).toEqual({
    rows: 3,
    accuracy: 2 / 3,
    logLoss: near(-Math.log(0.75 * 0.25 * 0.75) / 3),
    auc: 0.75,
    classes: ["no", "yes"],
    confusion: [
      [1, 1],
      [0, 1],
    ],
  });
  expect(Object.keys(score({ ...model, loss: "hinge" }, [1], ["yes"]))).toEqual([
    "rows",
    "accuracy",
    "classes",
    "confusion",
  ]);
});

test("above two classes, AUC is the mean of each against the rest", () => {
  const model = matrixModel([1, 2, 3], ["a", "b", "c"], { loss: "hinge" }, [0, 0, 0], [[-1], [0], [1]]);
  expect(score(model, [-1, 0.5, 1], ["a", "b", "c"])).toMatchObject({ accuracy: 2 / 3, auc: near(2.5 / 3) });
});

test("AUC equals a weighted count of all pairs", () => {
  const model = matrixModel([1, 2], [0, 1], { loss: "logistic" }, 0, [1]);
  const row = fc.tuple(fc.integer({ min: -3, max: 3 }), fc.integer({ min: 0, max: 1 }), fc.integer({ min: 1, max: 4 }));
  fc.assert(
    fc.property(fc.array(row, { maxLength: 30 }), (drawn) => {
      const rows = [[0, 0, 1], [1, 1, 1], ...drawn];
      const pairs = rows.flatMap(([a, ya, wa]) =>
        rows.filter(([, yb]) => ya > yb).map(([b, , wb]) => [wa * wb, (Math.sign(a - b) + 1) / 2]),
      );
      const sum = (term) => pairs.reduce((total, pair) => total + term(pair), 0);
      const [x, y, weights] = [0, 1, 2].map((column) => rows.map((cells) => cells[column]));
      expect(score(model, x, y, { weights }).auc).toEqual(
        near(sum(([weight, win]) => weight * win) / sum(([weight]) => weight)),
      );
    }),
    { seed: 4 },
  );
});

test("what cannot be scored is refused", () => {
  const classifier = tableModel({ x: [1, 2], y: ["no", "yes"] }, {}, 0, [1]);
  expect(() => score(line, [1, 2])).toThrow(/needs the targets/);
  expect(() => score(line, { x: [1] })).toThrow(/no column "y"/);
  expect(() => score(line, { x: [1], y: [null] })).toThrow(/no row to score/);
  expect(() => score(line, { x: [1], y: [1], w: [-1] }, { weights: "w" })).toThrow(/Row 1.*-1/);
  expect(() => score(classifier, [1], ["maybe"])).toThrow(/Row 1.*"maybe"/);
  expect(() => score(classifier, [{ x: 1, y: "maybe" }])).toThrow(/Row 1.*"maybe"/);
});

test.each([
  ["spread evenly", (draw) => draw],
  ["mostly tied", (draw) => Math.round(20 * draw)],
  ["of every size", (draw) => Math.sign(Math.sin(99 * draw)) * 10 ** (600 * draw - 300)],
])("AUC is the weighted share of pairs in order, for scores that are %s", (_, shape) => {
  const random = seededRandom(2);
  const x = Array.from({ length: 1500 }, () => shape(random()));
  const y = x.map((value) => Number(random() < (value > 0.5 ? 0.7 : 0.2)));
  const weights = x.map(() => Math.floor(4 * random()) / 2);
  let [wins, pairs] = [0, 0];
  for (let one = 0; one < x.length; one++) {
    for (let other = 0; other < x.length; other++) {
      const weight = y[one] * (1 - y[other]) * weights[one] * weights[other];
      wins += (weight * (1 + Math.sign(x[one] - x[other]))) / 2;
      pairs += weight;
    }
  }
  const model = {
    format: 1,
    loss: "hinge",
    target: "y",
    features: ["x"],
    classes: [0, 1],
    intercept: 0,
    coefficients: [1],
  };
  expect(score(model, x, y, { weights }).auc).toBeCloseTo(wins / pairs, 12);
});
