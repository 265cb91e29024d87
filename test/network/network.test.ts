import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { fitAsync } from "../../src/fitting/fit-async.ts";
import { readArguments } from "../../src/fitting/prepare.ts";
import {
  checkModel,
  descend,
  fit,
  penaltyPath,
  predict,
  predictInterval,
  predictProbabilities,
  score,
  summary,
} from "../../src/index.ts";
import { plots, report } from "../../src/plot/index.ts";
import { toSql } from "../../src/sql/index.ts";
import { bentRows, spirals } from "./data.ts";

const hidden = [16, 8];
const rows = bentRows(1500, 1);
const fresh = bentRows(500, 2);
const options = { target: "y", features: ["a", "kind", "b"], hidden };
const model = fit(rows, options);
const rmseOf = (fitted, table = fresh) => score(fitted, table).rmse;

describe("a network learns", () => {
  test.each(["logistic", "squared", "hinge"])("XOR with the %s loss, from any seed", (loss) => {
    const x = [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ];
    for (let seed = 0; seed < 5; seed++) {
      const learnt = fit(x, [0, 1, 1, 0], { hidden: [4], loss, seed });
      expect(predict(learnt, x)).toEqual([0, 1, 1, 0].map((label) => expect.closeTo(label, 2)));
      expect(learnt.notes.join()).toMatch(/may have learnt noise/);
    }
  });

  test.each([1, 4])("the two spirals of 194 points, from seed %d", (seed) => {
    const learnt = fit(...spirals(97, 0), { hidden: [32, 32], seed });
    expect(score(learnt, ...spirals(97, 0)).accuracy).toBeGreaterThan(0.99);
    expect(score(learnt, ...spirals(97, 0.5)).accuracy).toBeGreaterThan(0.95);
  });

  test("a bent surface with a category, down to its noise of 0.1", () => {
    expect(rmseOf(model)).toBeLessThan(0.13);
    expect(rmseOf(fit(rows, { ...options, hidden: undefined }))).toBeGreaterThan(0.5);
    expect(model).toMatchObject({ status: "converged", method: "adam", rows: 1500 });
    expect(model.objective).toBeCloseTo(rmseOf(model, rows) ** 2, 6);
  });

  test("the same in any units", () => {
    const scaled = (table) =>
      table.map((row) => ({ ...row, a: 1e9 + 1e3 * row.a, b: 1e-12 * row.b, y: 5e7 + 1e6 * row.y }));
    expect(rmseOf(fit(scaled(rows), options), scaled(fresh))).toBeLessThan(0.13e6);
  });

  test("three classes, with probabilities", () => {
    const labelled = (table) =>
      table.map((row) => ({ ...row, y: row.y < 0.5 ? "low" : row.y < 1.5 ? "middle" : "top" }));
    const classifier = fit(labelled(rows), options);
    expect(score(classifier, labelled(fresh)).accuracy).toBeGreaterThan(0.88);
    expect(predictProbabilities(classifier, fresh)[0].reduce((sum, share) => sum + share)).toBeCloseTo(1, 12);
  });

  test.each(["poisson", "gamma"])("large amounts with an offset, by the %s loss", (loss) => {
    const amounts = (table) =>
      table.map((row, at) => ({ ...row, exposure: at % 4, y: Math.round(1e4 * Math.exp(row.y + (at % 4))) }));
    const predicted = predict(fit(amounts(rows), { ...options, loss, offset: "exposure" }), amounts(fresh));
    const misses = amounts(fresh).map(({ y }, at) => Math.abs(Math.log(predicted[at] / y)));
    expect(misses.reduce((sum, miss) => sum + miss) / misses.length).toBeLessThan(0.15);
  });

  test("past wild outliers, by the Huber loss", () => {
    const spoilt = rows.map((row, at) => (at % 20 === 3 ? { ...row, y: 1e4 } : row));
    expect(rmseOf(fit(spoilt, { ...options, loss: "huber" }))).toBeLessThan(0.25);
  });

  test("nothing from noise", () => {
    const random = seededRandom(5);
    const noise = (table) => table.map((row) => ({ ...row, y: random() < 0.5 ? "heads" : "tails" }));
    expect(score(fit(noise(rows), { ...options, hidden: [64, 32] }), noise(fresh)).logLoss).toBeLessThan(0.72);
  });

  test("the weighted mean where rows disagree, and nothing from rows with no weight", () => {
    const x = [0, 0, 1, 1, 1];
    const learnt = fit(x, [0, 4, 2, 6, 1e9], { hidden: [4], weights: [3, 1, 1, 3, 0] });
    expect(predict(learnt, [0, 1])).toEqual([expect.closeTo(1, 2), expect.closeTo(5, 2)]);
  });

  test("from sparse rows, and around a constant column", () => {
    const sparse = (table) => ({
      data: table.flatMap(({ a, b, kind }) => [a, b, 1, 7].map((value, at) => (at === 2 && !kind ? 0 : value))),
      indices: table.flatMap(({ kind }) => [0, 1, 2 + "pqr".indexOf(kind), 5]),
      indptr: Array.from({ length: table.length + 1 }, (_, row) => 4 * row),
      rows: table.length,
      columns: 7,
    });
    const targets = (table) => table.map(({ y }) => y);
    expect(score(fit(sparse(rows), targets(rows), { hidden }), sparse(fresh), targets(fresh)).rmse).toBeLessThan(0.14);
  });
});

describe("a run", () => {
  test("is fixed by its seed, and is the same through descend and a file's driver", async () => {
    const brief = { ...options, epochs: 3 };
    const once = fit(rows, brief);
    const steps = descend(rows, brief);
    const seen = [steps.next(), steps.next(), steps.next()].map(({ value }) => value);
    expect(steps.next().value).toEqual(once);
    expect(await fitAsync(readArguments(rows, undefined, brief), brief)).toEqual(once);
    expect(fit(rows, { ...brief, seed: 2 }).coefficients).not.toEqual(once.coefficients);
    expect(once).toMatchObject({ status: "stopped", epochs: 3 });
    expect(seen.map(({ epoch, parameters }) => [epoch, parameters.length])).toEqual(
      [1, 2, 3].map((epoch) => [epoch, 5 * 16 + 17 * 8 + 9]),
    );
  });

  test("goes on from a network", () => {
    const still = fit(fresh, { ...options, start: model, epochs: 0 });
    expect(predict(still, fresh)).toEqual(predict(model, fresh).map((value) => expect.closeTo(value, 10)));
    expect(rmseOf(fit(rows, { ...options, start: model, epochs: 2 }))).toBeLessThan(0.13);
  });

  test("keeps a trace, and scores a holdout", () => {
    const { trace, holdout, epochs } = fit(rows, { ...options, trace: true, holdout: 0.2 });
    expect([trace[0].epoch, trace.at(-1).epoch]).toEqual([0, epochs]);
    expect(trace[20].heldBackLoss).toBeLessThan(trace[0].heldBackLoss / 10);
    expect(holdout).toMatchObject({ rows: 300, rmse: expect.closeTo(0.11, 1) });
  });

  test("ends at its signal with the best so far", () => {
    const controller = new AbortController();
    const steps = descend(rows, { ...options, signal: controller.signal });
    steps.next();
    controller.abort();
    expect(steps.next().value).toMatchObject({ status: "stopped", epochs: 1 });
  });

  test("with a rate runs every epoch, and says when the rate is too large", () => {
    expect(fit(rows, { ...options, rate: 0.001, epochs: 7, batchSize: 50 })).toMatchObject({ epochs: 7, rate: 0.001 });
    expect(() => fit(rows, { ...options, rate: 1e6, epochs: 5 })).toThrow(/diverged at epoch 1: rate 1000000/);
  });

  test.each([
    [{ l1: 0.1 }, /Option l1 cannot be 0.1 for a network/],
    [{ l2: "auto" }, /Option l2 cannot be "auto" for a network/],
    [{ method: "newton" }, /Option method cannot be "newton"/],
    [{ tolerance: 0.1 }, /Option tolerance/],
    [{ errors: "robust" }, /Option errors/],
    [{ intercept: false }, /Option intercept/],
    [{ standardize: false }, /Option standardize/],
    [{ reduction: "sum" }, /Option reduction/],
    [{ hidden: [] }, /Option hidden must be a list/],
    [{ hidden: 8 }, /Option hidden must be a list/],
    [{ hidden: [8, 0] }, /Option hidden must be a whole number from 1 up; found 0/],
    [{ hidden: [1e5, 1e5] }, /working memory/],
    [{ start: [1, 2] }, /Option start must be a network/],
    [{ start: model, hidden: [8] }, /same hidden layers/],
    [{ start: model, hidden: undefined }, /Option start is a network/],
  ])("refuses %#: %o", (wrong, message) => {
    expect(() => fit(rows, { ...options, ...wrong })).toThrow(message);
  });

  test("has no R² for a constant target, and refuses one whose square overflows", () => {
    expect(summary(fit([1, 2, 3], [5, 5, 5], { hidden, epochs: 1 })).rSquared).toBeUndefined();
    expect(() => fit([1, 2, 3], [1e200, 3e200, 2e200], { hidden, epochs: 1 })).toThrow(/beyond the range/);
  });

  test("names a value that is not finite", () => {
    expect(() => fit([1, NaN, 3], [1, 2, 3], { hidden })).toThrow(/Row 2/);
    expect(() => predict(fit([1, 2, 3], [1, 2, 3], { hidden, epochs: 1 }), Float64Array.of(1, -Infinity))).toThrow(
      /Row 2/,
    );
  });
});

describe("the model", () => {
  test("predicts the same bits once saved, whatever rows are beside", () => {
    const saved = checkModel(JSON.parse(JSON.stringify(model)));
    expect(saved).toEqual(model);
    expect(fresh.slice(0, 9).flatMap((row) => predict(saved, [row]))).toEqual(predict(model, fresh).slice(0, 9));
    expect(predict(saved, [{ ...fresh[0], a: null }])).toEqual([null]);
  });

  test("is read from a file that an earlier version wrote", () => {
    const saved = checkModel(JSON.parse(readFileSync(new URL("../fixtures/network.json", import.meta.url), "utf8")));
    const byHand = ({ a, b, kind }) => {
      let values = [a, Number(kind === "q"), Number(kind === "r"), b];
      const sum = (run) => run.reduce((total, weight, at) => total + weight * values[at], 0);
      for (const layer of saved.layers)
        values = layer.coefficients.map((run, at) => Math.max(0, layer.intercept[at] + sum(run)));
      return saved.intercept + sum(saved.coefficients);
    };
    expect(predict(saved, fresh)).toEqual(fresh.map((row) => expect.closeTo(byHand(row), 12)));
    expect(rmseOf(saved)).toBeLessThan(0.2);
  });

  test.each([
    (copy) => copy.layers[0].coefficients[3].pop(),
    (copy) => copy.layers[1].intercept.pop(),
    (copy) => copy.layers[1].coefficients[0].fill(null),
    (copy) => copy.layers.reverse(),
    (copy) => copy.layers.pop(),
    (copy) => copy.layers.push(null),
    (copy) => copy.layers.splice(0),
  ])("is refused when damaged: %s", (damage) => {
    const copy = structuredClone(model);
    damage(copy);
    expect(() => checkModel(copy)).toThrow(/damaged: `(layers|coefficients)`/);
  });

  test("is never shown as a line", () => {
    const { terms, rSquared, notes } = summary(model);
    expect([terms, rSquared]).toEqual([[], expect.closeTo(score(model, rows).rSquared, 6)]);
    expect(notes.join()).toMatch(/no standard errors.*no global optimum/);
    expect(() => predictInterval(model, fresh)).toThrow(/it is a network/);
    expect(() => toSql(model, { dialect: "duckdb" })).toThrow(/cannot write a network/);
    expect(() => penaltyPath(rows, { ...options, l2: 1 })).toThrow(/network|hidden/);
    const traced = fit(rows, { ...options, trace: true, epochs: 30 });
    expect(Object.keys(plots(traced, rows, options))).toEqual(["objective", "predicted", "residuals", "quantiles"]);
    const page = report(model, rows, options);
    expect(page).toMatch(/by a network with hidden layers of 16, 8 units/);
    expect(page).not.toMatch(/Converged|Least squares|<caption>Coefficients/);
  });
});
