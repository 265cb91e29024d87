import { describe, expect, test } from "vitest";
import { methodNames } from "../../src/base/options.ts";
import { FallLineError, fit, predict } from "../../src/index.ts";
import { failure, flat, makeRows, makeTarget, sparse } from "../support/data.ts";
import { coefficientError, parametersOf, plainObjective } from "../support/plain-objective.ts";

const { x, scores } = makeRows({ rows: 150, columns: 5, filled: 0.7 });
const weights = x.map((_, row) => 1 + Number(row % 4 === 0));
const repeat = (list) => list.flatMap((item, row) => (weights[row] === 2 ? [item, item] : [item]));

const losses = [
  ["squared", "squared"],
  ["huber", "huber"],
  ["logistic", "logistic"],
  ["logistic", "classes"],
  ["hinge", "hinge"],
  ["hinge", "classes"],
  ["squared-hinge", "hinge"],
  ["squared-hinge", "classes"],
  ["poisson", "poisson"],
  ["gamma", "gamma"],
];
const penalties = {
  none: {},
  ridge: { l2: 0.02 },
  lasso: { l1: 0.04 },
  "both, in the data's units": { l1: 0.02, l2: 0.01, standardize: false },
};

/** The word that the refusal must name, for a pairing that cannot work. */
function refusal(loss, { l1, l2 }, method) {
  if (loss.endsWith("hinge") && !l1 && !l2) return "penalty";
  if (method === "exact" && (loss !== "squared" || l1)) return "exact";
  if (method === "dual" && (loss !== "hinge" || l1)) return "dual";
  return method === "rk4" && l1 ? "rk4" : undefined;
}

/** The lowest value that a compass search finds from a point. It needs no gradient, so it can check the hinge. */
function searched(y, options, start) {
  let best = start;
  let lowest = plainObjective(x, y, options, best).value;
  for (let size = 0.1, trial = 0; trial < 400; trial++, size *= 0.98) {
    const moved = best.map((own, k) =>
      own.map((b, at) => b + size * (b || 0.01) * Math.sin(1e3 * (trial + 1) * (at + 1) + k)),
    );
    const { value } = plainObjective(x, y, options, moved);
    if (value < lowest) [best, lowest] = [moved, value];
  }
  return lowest;
}

describe.each(losses)("the %s loss on a target for %s", (loss, kind) => {
  const y = makeTarget(kind, scores);
  describe.each(Object.entries(penalties))("with penalty: %s", (_, penalty) => {
    const problem = { loss, ...penalty, ...(loss === "huber" && { delta: 6 }) };
    const weighted = { ...problem, weights };
    let best = null;
    /** The default fit, once plain code has confirmed that it is the minimum. */
    function minimum() {
      if (best) return best;
      best = fit(x, y, weighted);
      const { value, violation } = plainObjective(x, y, weighted, parametersOf(best));
      if (loss === "hinge") expect(searched(y, weighted, parametersOf(best))).toBeGreaterThan(value * (1 - 1e-5));
      else expect(violation).toBeLessThan(1e-8);
      return best;
    }

    test.each(methodNames)("%s is refused by name, or finds the minimum however the rows are stored", (method) => {
      const word = refusal(loss, penalty, method);
      if (word) {
        const error = failure(() => fit(x, y, { ...weighted, method }));
        expect(error).toBeInstanceOf(FallLineError);
        expect(error.message).toContain(word);
        return;
      }
      const reference = minimum();
      const isLoose = loss === "hinge" || ["stochastic", "minibatch", "adam"].includes(method);
      const models = [
        fit(x, y, { ...weighted, method }),
        fit(sparse(x), y, { ...weighted, method }),
        fit(flat(repeat(x)), repeat(y), { ...problem, method }),
      ];
      for (const model of models) {
        const { value, violation } = plainObjective(x, y, weighted, parametersOf(model));
        expect(model.status).toBe("converged");
        expect(model.objective / value).toBeCloseTo(1, 11);
        expect((value - reference.objective) / Math.abs(value)).toBeLessThan(isLoose ? 1e-4 : 1e-11);
        if (!isLoose) expect(violation).toBeLessThan(1e-5);
        if (!isLoose) expect(coefficientError(x, model, reference)).toBeLessThan(1e-6);
        expect(predict(JSON.parse(JSON.stringify(model)), x)).toEqual(predict(model, x));
      }
    });
  });

  test("offsets, a sum of losses and no intercept give the minimum of that objective", () => {
    const offset = scores.map((_, row) => Math.sin(row));
    for (const extra of [{ offset }, { reduction: "sum" }, { intercept: false }]) {
      if (extra.offset && kind === "classes") continue;
      const options = { loss, l2: 0.02, weights, ...extra, ...(loss === "huber" && { delta: 6 }) };
      const model = fit(x, y, options);
      const { value, violation } = plainObjective(x, y, options, parametersOf(model));
      expect(model.objective / value).toBeCloseTo(1, 11);
      if (loss !== "hinge") expect(violation).toBeLessThan(1e-6);
      else if (extra.intercept !== false)
        expect(searched(y, options, parametersOf(model))).toBeGreaterThan(value * (1 - 1e-4));
    }
  });
});

describe("with more parameters than a matrix holds", () => {
  const wide = makeRows({ rows: 600, columns: 2100, filled: 0.01 });
  const rows = sparse(wide.x);

  test.each(losses)("the %s loss on a target for %s reaches its minimum", (loss, kind) => {
    const y = makeTarget(kind, wide.scores);
    for (const penalty of [{ l2: 0.3 }, { l1: 0.01, l2: 0.1 }]) {
      const options = { loss, ...penalty, ...(loss === "huber" && { delta: 6 }) };
      const model = fit(rows, y, options);
      const { value, violation } = plainObjective(wide.x, y, options, parametersOf(model));
      expect(model.objective / value).toBeCloseTo(1, 10);
      // The ridge alone bends the objective by 2 * l2, so this slope bounds the error of the coefficients.
      if (loss !== "hinge") expect(violation).toBeLessThan(1e-6);
      for (const method of ["stochastic", "nesterov"]) {
        if (loss === "hinge" && method === "stochastic") {
          expect(failure(() => fit(rows, y, { ...options, method })).message).toContain("Give epochs");
          continue;
        }
        expect(Math.abs(fit(rows, y, { ...options, method }).objective / value - 1)).toBeLessThan(1e-4);
      }
    }
  });

  test.each(["squared", "logistic"])("the %s loss reaches its minimum with no intercept", (loss) => {
    const y = makeTarget(loss, wide.scores);
    const options = { loss, l2: 0.3, intercept: false };
    const model = fit(rows, y, options);
    expect(plainObjective(wide.x, y, options, parametersOf(model)).violation).toBeLessThan(1e-6);
  });
});
