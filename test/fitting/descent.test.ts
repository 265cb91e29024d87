import { describe, expect, test } from "vitest";
import { descend, fit, objectiveSurface } from "../../src/index.ts";
import { failure, makeRows, makeTarget, sparse } from "../support/data.ts";
import { coefficientError, parametersOf, plainObjective } from "../support/plain-objective.ts";

const x = [1, 2, 4, 5, 8];
const y = [2, 3, 9, 8, 17];
const rows = x.map((value) => [value]);

// The curvature of the mean squared loss is 2 [[1, 4], [4, 22]], and its minimum is at these parameters.
const [flattest, steepest] = [-1, 1].map((sign) => 23 + sign * Math.sqrt(21 ** 2 + 64));
const best = [7.8 - (4 * 64) / 30, 64 / 30];

const gradientAt = (point, options = {}, data = rows, target = y) =>
  plainObjective(data, target, options, [point]).gradient[0];
const combine = (a, factor, b) => a.map((value, at) => value + factor * b[at]);
const pointOf = (model) => parametersOf(model)[0];

function expectClose(actual, expected, digits = 11) {
  expect(actual).toHaveLength(expected.length);
  for (const [at, value] of expected.entries()) expect(actual[at]).toBeCloseTo(value, digits);
}

describe("with a rate", () => {
  const settings = { rate: 0.01, epochs: 12, start: [1, -1] };

  test("momentum and nesterov take the textbook's steps", () => {
    for (const method of ["momentum", "nesterov"]) {
      let [point, velocity] = [settings.start, [0, 0]];
      for (let epoch = 0; epoch < settings.epochs; epoch++) {
        const slope = gradientAt(method === "nesterov" ? combine(point, 0.8, velocity) : point);
        velocity = combine(
          velocity.map((value) => 0.8 * value),
          -settings.rate,
          slope,
        );
        point = combine(point, 1, velocity);
      }
      expectClose(pointOf(fit(x, y, { ...settings, method, momentum: 0.8 })), point);
    }
  });

  test("adam takes Kingma and Ba's steps", () => {
    let [point, mean, square] = [settings.start, [0, 0], [0, 0]];
    for (let step = 1; step <= settings.epochs; step++) {
      const slope = gradientAt(point);
      mean = mean.map((value, at) => 0.9 * value + 0.1 * slope[at]);
      square = square.map((value, at) => 0.999 * value + 0.001 * slope[at] ** 2);
      point = point.map(
        (value, at) =>
          value - (0.01 * mean[at]) / (1 - 0.9 ** step) / (Math.sqrt(square[at] / (1 - 0.999 ** step)) + 1e-8),
      );
    }
    expectClose(pointOf(fit(x, y, { ...settings, method: "adam" })), point);
  });

  test.each(["mean", "sum"])(
    "one minibatch of every row is batch descent, under a %s, with weights and penalties",
    (reduction) => {
      const options = { ...settings, rate: 0.001, reduction, weights: [1, 2, 1, 3, 1], l1: 0.3, l2: 0.2 };
      expectClose(
        pointOf(fit(x, y, { ...options, method: "minibatch", batchSize: 5 })),
        pointOf(fit(x, y, { ...options, method: "batch" })),
      );
    },
  );

  test("a stochastic epoch visits each row once, in an order that the seed and the epoch decide", () => {
    const orders = (left) =>
      left.length === 0
        ? [[]]
        : left.flatMap((row) => orders(left.filter((other) => other !== row)).map((rest) => [row, ...rest]));
    const found = new Set();
    let from = settings.start;
    for (const { parameters } of descend(x, y, { ...settings, method: "stochastic" })) {
      const matching = orders([0, 1, 2, 3, 4]).filter((order) => {
        const reached = order.reduce(
          (point, row) => combine(point, -0.01, gradientAt(point, {}, [rows[row]], [y[row]])),
          from,
        );
        return reached.every((value, at) => Math.abs(value - parameters[at]) < 1e-12);
      });
      expect(matching).toHaveLength(1);
      found.add(matching[0].join());
      from = parameters;
    }
    expect(found.size).toBeGreaterThan(8);
    const run = (seed) => fit(x, y, { ...settings, method: "stochastic", seed }).coefficients;
    expect(run(5)).toEqual(run(5));
    expect(run(5)).not.toEqual(run(6));
  });

  test("penalties applied lazily to sparse rows give the dense steps", () => {
    const made = makeRows({ rows: 60, columns: 6, filled: 0.3 });
    const options = { method: "stochastic", loss: "logistic", rate: 1e-4, epochs: 5, l1: 0.05, l2: 0.02 };
    const labels = makeTarget("logistic", made.scores);
    expectClose(pointOf(fit(sparse(made.x), labels, options)), pointOf(fit(made.x, labels, options)));
  });

  test("stochastic descent ends near the minimum on rows that are sorted by their target", () => {
    const inputs = Array.from({ length: 100_000 }, (_, row) => row / 50_000 - 1);
    const outputs = inputs.map((value) => value ** 3);
    const model = fit(inputs, outputs, { method: "stochastic", rate: 2e-5, epochs: 6 });
    expectClose(pointOf(model), [0, 0.6], 1.7);
  });

  test("the error of rk4 against the closed-form flow falls at fourth order, and batch descent's at first", () => {
    const time = 0.08;
    const flow = [flattest, steepest].reduce((point, curvature) => {
      const direction = [8, curvature - 2];
      const share = (-best[0] * direction[0] - best[1] * direction[1]) / (direction[0] ** 2 + direction[1] ** 2);
      return combine(point, share * Math.exp(-curvature * time), direction);
    }, best);
    const error = (method, epochs) =>
      Math.hypot(...combine(pointOf(fit(x, y, { method, rate: time / epochs, epochs })), -1, flow));
    expect(Math.log2(error("rk4", 64) / error("rk4", 128))).toBeCloseTo(4, 1);
    expect(Math.log2(error("batch", 512) / error("batch", 1024))).toBeCloseTo(1, 1);
  });

  test("the model reports 2 over the steepest curvature, and the condition number", () => {
    const model = fit(x, y);
    expect(model.stableRateLimit / (2 / steepest)).toBeCloseTo(1, 13);
    expect(model.conditionNumber / (steepest / flattest)).toBeCloseTo(1, 11);
    expect(model.scaledConditionNumber).toBeCloseTo(1, 12);
    expect(fit(x, y, { reduction: "sum" }).stableRateLimit / (0.4 / steepest)).toBeCloseTo(1, 13);
  });

  test.each([
    ["batch", 2],
    ["rk4", 2.7852935634],
    ["momentum", 2 * 1.9],
    ["nesterov", (2 * 1.9) / 2.8],
  ])("%s converges 1%% under its stable limit, and diverges 1%% over it", (method, reach) => {
    const limit = reach / steepest;
    const model = fit(x, y, { method, rate: 0.99 * limit });
    expect(model.status).toBe("converged");
    expectClose(pointOf(model), best, 6);
    for (const epochs of [undefined, 60, 100_000]) {
      const error = failure(() => fit(x, y, { method, rate: 1.01 * limit, epochs }));
      expect(error.code).toBe("diverged");
      expect(error.message).toContain(`stable limit of ${Number(limit.toPrecision(3))}`);
    }
  });

  test.each(["stochastic", "minibatch", "batch"])("%s at a wild rate throws for every loss", (method) => {
    const made = makeRows({ rows: 100, columns: 3 });
    for (const loss of ["squared", "logistic", "poisson", "gamma"]) {
      expect(
        failure(() => fit(made.x, makeTarget(loss, made.scores), { method, loss, rate: 50, epochs: 30 })).code,
      ).toBe("diverged");
    }
  });

  test("every epoch is run unless a tolerance is given, and the status says where they ended", () => {
    expect(fit(x, y, { rate: 0.04, epochs: 5 })).toMatchObject({ method: "batch", epochs: 5, status: "stopped" });
    expect(fit(x, y, { rate: 0.04, epochs: 5000 })).toMatchObject({ epochs: 5000, status: "converged" });
    expect(fit(x, y, { rate: 0.04, epochs: 5000, tolerance: 1e-3 }).epochs).toBeLessThan(400);
    expect(failure(() => fit(x, y, { rate: 1e-9 })).code).toBe("not-converged");
  });

  test("a run continues from a model as if it had never stopped", () => {
    const half = fit(x, y, { rate: 0.04, epochs: 20 });
    expect(pointOf(fit(x, y, { rate: 0.04, epochs: 20, start: half }))).toEqual(
      pointOf(fit(x, y, { rate: 0.04, epochs: 40 })),
    );
  });
});

describe("steps", () => {
  const made = makeRows({ rows: 50, columns: 3 });

  test.each(["squared", "huber", "logistic", "squared-hinge", "hinge", "poisson", "gamma"])(
    "of the %s loss have the true objective and gradient",
    (loss) => {
      const target = makeTarget(loss, made.scores);
      const options = { loss, l2: 0.1, ...(loss === "huber" && { delta: 6 }) };
      const objective = objectiveSurface(made.x, target, options);
      for (const step of descend(made.x, target, { ...options, rate: 1e-5, epochs: 3, start: [0.5, 1, -0.2, 0.03] })) {
        const plain = plainObjective(made.x, target, options, [step.parameters]);
        expect(step.objective / plain.value).toBeCloseTo(1, 12);
        expectClose(step.gradient, plain.gradient[0], 9);
        const nudged = (at, by) => objective(step.parameters.with(at, step.parameters[at] + by));
        expectClose(
          step.gradient,
          step.gradient.map((_, at) => (nudged(at, 1e-7) - nudged(at, -1e-7)) / 2e-7),
          3,
        );
      }
    },
  );

  test.each(["logistic", "hinge", "squared-hinge", "huber", "poisson", "gamma"])(
    "of the %s loss stay finite at extreme scores",
    (loss) => {
      for (const score of [-1e4, -700, -40, 40, 700, 1e4]) {
        const options = { loss, l2: 0.1, rate: 1e-9, epochs: 0, trace: true, start: [score, 0, 0, 0] };
        const target = makeTarget(loss, made.scores);
        const [{ objective, gradient }] = fit(made.x, target, options).trace;
        expect([objective, ...gradient].every(Number.isFinite)).toBe(true);
        if (loss === "logistic")
          expect(objective / plainObjective(made.x, target, options, [options.start]).value).toBeCloseTo(1, 13);
      }
    },
  );

  test("descend yields each epoch, returns fit's model, and can take turns with another", () => {
    const target = makeTarget("squared", made.scores);
    const runs = ["nesterov", "adam"].map((method) => ({
      method,
      steps: descend(made.x, target, { method }),
      count: 0,
    }));
    while (runs.some(({ model }) => !model)) {
      for (const run of runs.filter(({ model }) => !model)) {
        const { done, value } = run.steps.next();
        if (done) run.model = value;
        else expect(value.epoch).toBe(++run.count);
      }
    }
    for (const { method, model, count } of runs) {
      expect(model).toEqual(fit(made.x, target, { method }));
      expect(model.epochs).toBe(count);
    }
  });

  test("a trace holds at most 1,000 of them, the first and the last among them", () => {
    const model = fit(x, y, { rate: 1e-4, epochs: 123_457, trace: true });
    const epochs = model.trace.map(({ epoch }) => epoch);
    expect(epochs.length).toBeLessThanOrEqual(1000);
    expect(epochs.length).toBeGreaterThan(300);
    expect(epochs.slice(0, 101)).toEqual([...Array(101).keys()]);
    expect(model.trace.at(-1)).toMatchObject({
      epoch: 123_457,
      parameters: pointOf(model),
      objective: model.objective,
    });
    const [before, after] = model.trace;
    expect(after.relativeChange).toBeCloseTo((before.objective - after.objective) / before.objective, 14);
  });

  test("a signal stops a descent where it stands", () => {
    const controller = new AbortController();
    const steps = descend(x, y, { rate: 0.01, signal: controller.signal });
    const { parameters } = steps.next().value;
    controller.abort();
    expect(steps.next().value).toMatchObject({ status: "stopped", epochs: 1, intercept: parameters[0] });
    expect(failure(() => fit(x, y, { signal: controller.signal })).code).toBe("aborted");
  });
});

test("with no rate, strongly correlated columns still converge", () => {
  const years = Array.from({ length: 40 }, (_, year) => 1980 + year);
  const level = years.map((year) => Math.sin(year / 9));
  const model = fit(years, level, { degree: 2, method: "batch" });
  expect(
    coefficientError(
      years.map((year) => [year, year ** 2]),
      model,
      fit(years, level, { degree: 2 }),
    ),
  ).toBeLessThan(1e-6);
});
