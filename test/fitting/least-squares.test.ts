import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { FallLineError, fit, predict } from "../../src/index.ts";
import { failure, flat, makeRows, makeTarget, normals } from "../support/data.ts";
import { coefficientError } from "../support/plain-objective.ts";
import { exactLeastSquares } from "../support/rational.ts";

const descents = ["batch", "momentum", "nesterov", "rk4", "lbfgs"];
const asModel = ([intercept, ...coefficients]) => ({ intercept, coefficients });

/** Columns of any size and place, some nearly dependent, with an outlier or sorted by the target. */
const awkward = fc
  .record({
    seed: fc.nat(),
    rows: fc.integer({ min: 8, max: 300 }),
    columns: fc.array(
      fc.record({
        power: fc.oneof(fc.integer({ min: -3, max: 6 }), fc.integer({ min: -140, max: 140 })),
        distance: fc.constantFrom(0, 0, 1e3, 1e9),
        likeness: fc.constantFrom(1, 1, 1, 1e-3, 1e-6),
      }),
      { minLength: 1, maxLength: 6 },
    ),
    targetPower: fc.oneof(fc.constant(0), fc.integer({ min: -140, max: 140 })),
    noise: fc.constantFrom(1, 1e-3, 1e-9),
    outlier: fc.constantFrom(1, 1, 1e6),
    isSorted: fc.boolean(),
    isWeighted: fc.boolean(),
    intercept: fc.constantFrom(true, true, false),
  })
  .map(({ seed, rows, columns, targetPower, noise, outlier, isSorted, isWeighted, intercept }) => {
    const normal = normals(seed);
    const made = Array.from({ length: rows }, (_, row) => {
      let plain = 0;
      let y = noise * normal();
      const x = columns.map(({ power, distance, likeness }, column) => {
        plain =
          column > 0 && likeness < 1 ? plain + likeness * normal() : normal() * (row === seed % rows ? outlier : 1);
        y += plain * (column - 1.5);
        return (plain + distance) * 10 ** power;
      });
      return { x, y: y * 10 ** targetPower };
    });
    if (isSorted) made.sort((a, b) => a.y - b.y);
    const weights = isWeighted ? made.map(() => Math.exp(2 * normal())) : undefined;
    return { x: made.map(({ x }) => x), y: made.map(({ y }) => y), options: { weights, intercept } };
  });

describe("against exact arithmetic", () => {
  const isLeftOut = (model) => model.notes.some((note) => /coefficients? (is|are) 0/.test(note));

  test("the exact solver has 12 digits in every coefficient, or names what it left out", () => {
    let compared = 0;
    fc.assert(
      fc.property(awkward, ({ x, y, options }) => {
        const model = fit(x, y, options);
        if (isLeftOut(model)) return;
        compared++;
        const exact = exactLeastSquares(x, y, options);
        // Sums of 32 digits cannot give 12 once the condition number has taken 20.
        const tolerance = Math.max(1e-12, 1e-32 * Math.min(model.scaledConditionNumber, 1e25));
        for (const [at, value] of [model.intercept, ...model.coefficients].entries()) {
          expect(Math.abs(value - exact[at])).toBeLessThanOrEqual(tolerance * Math.abs(exact[at]));
        }
      }),
      { seed: 1, numRuns: 400 },
    );
    expect(compared).toBeGreaterThan(330);
  });

  test("a descent is right to 1e-6, or says why not", () => {
    let compared = 0;
    fc.assert(
      fc.property(awkward, fc.constantFrom(...descents), ({ x, y, options }, method) => {
        let model = null;
        try {
          model = fit(x, y, { ...options, method });
        } catch (error) {
          expect(error).toBeInstanceOf(FallLineError);
          expect(error.code).toBe("ill-conditioned");
          return;
        }
        if (isLeftOut(model)) return;
        compared++;
        const exact = asModel(exactLeastSquares(x, y, options));
        const spreads = x[0].map((_, column) =>
          Math.max(...x.map((row) => Math.abs(row[column] - (options.intercept ? x[0][column] : 0)))),
        );
        const sizes = (values) => Math.max(...values.map((value, column) => Math.abs(value * spreads[column])));
        expect(sizes(model.coefficients.map((b, column) => b - exact.coefficients[column]))).toBeLessThan(
          1e-6 * sizes(exact.coefficients),
        );
      }),
      { seed: 2, numRuns: 300 },
    );
    expect(compared).toBeGreaterThan(180);
  });

  test("a polynomial of degree 9 far from zero keeps 12 digits", () => {
    const normal = normals(3);
    const x = Array.from({ length: 60 }, (_, row) => [3 + row / 9.7]);
    const y = x.map(([value]) => Math.sin(value) + 0.01 * normal());
    const model = fit(x, y, { degree: 9 });
    const exact = exactLeastSquares(x, y, { degree: 9 });
    for (const [at, value] of [model.intercept, ...model.coefficients].entries())
      expect(value / exact[at]).toBeCloseTo(1, 12);
  });

  test("many blocks of rows give the same digits as one", () => {
    const { x, scores } = makeRows({ rows: 30_000, columns: 7 });
    const y = makeTarget("squared", scores);
    const exact = asModel(exactLeastSquares(x, y));
    expect(coefficientError(x, fit(flat(x), y, { method: "exact" }), exact)).toBeLessThan(1e-15);
    expect(coefficientError(x, fit(x, y), exact)).toBeLessThan(1e-11);
  });
});

describe("units", () => {
  const { x, scores } = makeRows({ rows: 80, columns: 4 });
  const y = makeTarget("squared", scores);

  test.each(["auto", ...descents, "stochastic", "minibatch", "adam"])(
    "rescaling or shifting a column changes no prediction of %s",
    (method) => {
      const expected = predict(fit(x, y, { method }), x);
      for (const change of [(value) => value * 1e-9, (value) => value * 3e150, (value) => 1e6 - value]) {
        const changed = x.map((row) => row.with(1, change(row[1])));
        const predictions = predict(fit(changed, y, { method }), changed);
        for (const [row, value] of predictions.entries()) expect(value).toBeCloseTo(expected[row], 6);
      }
    },
  );

  test("a penalty on standardised columns is the same in any units", () => {
    const changed = x.map((row) => row.map((value, column) => (value + 1e4) * 10 ** (20 * column - 30)));
    const expected = predict(fit(x, y, { l1: 1, l2: 0.1 }), x);
    for (const [row, value] of predict(fit(changed, y, { l1: 1, l2: 0.1 }), changed).entries())
      expect(value).toBeCloseTo(expected[row], 6);
  });

  test("coefficients that no double can hold are refused", () => {
    expect(failure(() => fit([1e-200, 2e-200, 4e-200], [1e150, 3e150, 2e150])).code).toBe("too-large");
    expect(failure(() => fit([1e200, 2e200, 4e200], [1e-150, 3e-150, 2e-150])).code).toBe("too-large");
  });
});

describe("dependent columns", () => {
  const { x, scores } = makeRows({ rows: 20_000, columns: 3 });
  const y = makeTarget("squared", scores);

  test.each([40, 20_000])("the later one is left out of %i rows, whatever its units", (count) => {
    const rows = x.slice(0, count);
    const expected = fit(rows, y.slice(0, count));
    for (const unit of [1e-12, 1, 1e12]) {
      const model = fit(
        rows.map(([a, b, c]) => [a, b, unit * (0.1 * a - 7 * b + 1000), c]),
        y.slice(0, count),
      );
      expect(model.coefficients[2]).toBe(0);
      expect(model.notes.join()).toContain('"x3" is a combination');
      expect(
        coefficientError(rows, { ...model, coefficients: model.coefficients.toSpliced(2, 1) }, expected),
      ).toBeLessThan(1e-10);
    }
  });

  test("one that differs in its ninth digit is kept", () => {
    const rows = x.map(([a, b]) => [a, a + 1e-9 * b]);
    const model = fit(rows, y);
    expect(model.coefficients[1] / exactLeastSquares(rows, y)[2]).toBeCloseTo(1, 10);
  });

  test("the square of a two-valued column is left out, and a cube of timestamps is refused", () => {
    expect(fit([0, 1, 0, 1, 1], [1, 3, 1, 3, 3], { degree: 2 }).coefficients).toEqual([2, 0]);
    const times = Array.from({ length: 50 }, (_, second) => 1.75e12 + 1000 * second);
    const error = failure(() =>
      fit(
        times,
        times.map((_, second) => second ** 3),
        { degree: 3 },
      ),
    );
    expect(error.code).toBe("ill-conditioned");
    expect(error.message).toContain("Subtract");
  });

  test("first rows with no weight do not mislead about a column's centre", () => {
    const rows = x.slice(0, 200).map((row, at) => row.map((value) => (at < 20 ? 0 : value + 1e9)));
    const weights = rows.map((_, at) => Number(at >= 20));
    const model = fit(rows, y.slice(0, 200), { weights });
    expect(model.rows).toBe(180);
    expect(coefficientError(x, model, asModel(exactLeastSquares(rows, y.slice(0, 200), { weights })))).toBeLessThan(
      1e-14,
    );
  });
});

test("a constant target, or one with no trend, converges to a level line", () => {
  for (const method of ["auto", ...descents, "stochastic", "adam"]) {
    for (const [y, level] of [
      [[0.1, 0.1, 0.1, 0.1], 0.1],
      [[0, 0, 0, 0], 0],
      [[1, 3, 3, 1], 2],
    ]) {
      const model = fit([1, 2, 3, 4], y, { method });
      expect(model.intercept).toBeCloseTo(level, 9);
      expect(model.coefficients[0]).toBeCloseTo(0, 9);
    }
  }
});

test("fit changes nothing that it is given", () => {
  const { x, scores } = makeRows({ rows: 30, columns: 3 });
  const [matrix, y] = [flat(x), Float64Array.from(scores)];
  fit(matrix, y, Object.freeze({ method: "stochastic", start: Object.freeze([0, 0, 0, 0]) }));
  expect(matrix).toEqual(flat(x));
  expect(y).toEqual(Float64Array.from(scores));
});

test.each([97, 130, 203])(
  "%i columns, some of which repeat others, give the planted coefficients and errors",
  (count) => {
    const normal = normals(count);
    const repeats = [5, 6, 50, count - 1];
    const base = Array.from({ length: 2 * count }, () => Array.from({ length: count }, normal));
    for (const row of base) for (const column of repeats) row[column] = row[column - 2] + row[0];
    // Each row comes twice, with opposite noise, so the planted coefficients are the exact answer.
    const x = [...base, ...base];
    const planted = base[0].map((_, column) => (repeats.includes(column) ? 0 : column / 10));
    const y = x.map((row, at) =>
      row.reduce((sum, value, column) => sum + value * planted[column], at < base.length ? 1 : -1),
    );
    const model = fit(x, y);
    expect(model.coefficients).toEqual(planted.map((value) => expect.closeTo(value, 9)));
    // A coefficient's variance is that of the noise, over the squares of what the other columns leave of its own.
    const others = x.map((row) => row.filter((_, column) => column !== 20 && !repeats.includes(column)));
    const left =
      fit(
        others,
        x.map((row) => row[20]),
      ).objective * x.length;
    const variance = x.length / (x.length - count + repeats.length - 1) / left;
    expect(model.statistics.uncertainty.standardErrors[21]).toBeCloseTo(Math.sqrt(variance), 10);
  },
);
