import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { checkGradient, type Minimizable, minimize, minimizeSteps } from "../../src/index.ts";
import { distance, problems, rosenbrock } from "./problems.ts";

const valley = rosenbrock(2);
const firstOrder = ["batch", "momentum", "nesterov", "adam", "rk4"] as const;
const failure = (code: string, message: RegExp) =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });
const bowl: Minimizable = ([x], gradient) => {
  gradient[0] = 2 * x;
  return x * x;
};

describe("minimize", () => {
  test.each(Object.keys(problems))("solves %s to 1e-6", (name) => {
    const { f, start, answer } = problems[name];
    let calls = 0;
    const result = minimize((point, gradient) => {
      calls++;
      return f(point, gradient);
    }, start);
    expect(result).toMatchObject({ status: "converged", method: "lbfgs", evaluations: calls });
    expect(distance(result.point, answer)).toBeLessThan(1e-6);
    expect(result.value).toBeLessThan(1e-12);
  });

  test.each(Object.keys(problems).filter((name) => !name.includes("100")))("solves %s with no gradient", (name) => {
    const { f, start, answer } = problems[name];
    const result = minimize((point) => f(point, new Float64Array(point.length)), start);
    expect(distance(result.point, answer)).toBeLessThan(1e-6);
    expect(result.notes[0]).toMatch(/estimated by differences/);
  });

  test("keeps its tolerance from any start, where the curvature vanishes at the minimum", () => {
    const { f, answer } = problems["Powell singular"];
    const random = seededRandom(3);
    for (let round = 0; round < 100; round++) {
      const start = answer.map(() => 10 * random() - 5);
      expect(distance(minimize(f, start).point, answer)).toBeLessThan(1e-6);
    }
  });

  test.each(firstOrder)("%s converges with no rate, and with one", (method) => {
    for (const rate of [undefined, method === "adam" ? 0.02 : 0.0005]) {
      expect(distance(minimize(valley.f, valley.start, { method, rate }).point, [1, 1])).toBeLessThan(1e-6);
    }
  });

  test.each([
    ["batch", 0.64],
    ["momentum", 0.46],
    ["nesterov", 0.496],
    ["rk4", (1 - 0.2 + 0.2 ** 2 / 2 - 0.2 ** 3 / 6 + 0.2 ** 4 / 24) ** 2],
    ["adam", 0.9 - (0.1 * (0.36 / 0.19)) / Math.sqrt(0.007236 / 0.001999)],
  ] as const)("%s with a rate takes the textbook's steps", (method, expected) => {
    const { point, status } = minimize(bowl, [1], { method, rate: 0.1, epochs: 2 });
    expect(point[0]).toBeCloseTo(expected, 8);
    expect(status).toBe("stopped");
  });

  test.each([1e-250, 1e-12, 1e12, 1e250])("finds the same point when the function is scaled by %d", (scale) => {
    const result = minimize((point, gradient) => {
      const value = valley.f(point, gradient);
      gradient.set(gradient.map((slope) => scale * slope));
      return scale * value;
    }, valley.start);
    expect(distance(result.point, [1, 1])).toBeLessThan(1e-6);
    expect(result.evaluations).toBeLessThan(60);
  });

  test.each([1e-9, 1e12])("follows coordinates of size %d", (unit) => {
    const { point } = minimize(([x, y]) => (x / unit - 2) ** 2 + Math.cosh(y / unit - 3), [unit, unit]);
    expect(distance([point[0] / unit, point[1] / unit], [2, 3])).toBeLessThan(1e-6);
  });

  test.each<[string, Minimizable, number[], number[]]>([
    ["a large constant", ([x, y]) => 1e9 + (x - 1) ** 2 + (y - 2) ** 2, [0, 0], [1, 2]],
    ["a start on a summit", ([x]) => Math.cos(x), [0], [Math.PI]],
    ["a start on a ridge", ([x]) => x * x - Math.abs(x), [0], [0.5]],
    ["a path into a saddle", ([x, y]) => x * x + (y * y - 1) ** 2, [1, 0], [0, 1]],
    ["NaN on a trial step", ([x]) => x - Math.log(x) / 100, [5], [0.01]],
    ["Infinity on a trial step", ([x]) => (x <= 0 ? Infinity : x + 1e-4 / x), [5], [0.01]],
    ["a very flat floor", ([x], gradient) => (gradient.fill(10 * (x - 1) ** 9)[0] * (x - 1)) / 10, [3.3], [1]],
    ["a start at the minimum", ([x, y]) => 1 + x * x + y * y, [1e-9, 1e-12], [0, 0]],
    ["corners", ([x, y]) => Math.abs(x - 1) + Math.abs(y - 2), [0.3, 5], [1, 2]],
  ])("is not misled by %s", (_, f, start, answer) => {
    expect(distance(minimize(f, start).point.map(Math.abs), answer)).toBeLessThan(1e-6);
  });

  test("finds one nearly flat direction, and one saddle, among a hundred", () => {
    const { point } = minimize((x, gradient) => {
      let sum = (x[0] ** 2 - 1) ** 2;
      gradient[0] = 4 * x[0] * (x[0] ** 2 - 1);
      for (let index = 1; index < 100; index++) {
        const curvature = index === 77 ? 1e-10 : index;
        gradient[index] = 2 * curvature * (x[index] - 1);
        sum += curvature * (x[index] - 1) ** 2;
      }
      return sum;
    }, new Float64Array(100));
    expect(distance(point.map(Math.abs), Array(100).fill(1))).toBeLessThan(1e-6);
  });

  test("accepts any of a valley of minima", () => {
    expect(minimize(([x, y]) => (x * y - 1) ** 2, [3, 2]).value).toBeLessThan(1e-12);
    expect(minimize(([x, y]) => (x * x + y * y - 1) ** 2, [0.3, 0.4]).value).toBeLessThan(1e-12);
    expect(minimize(([x, y]) => (x + 3 * y - 1) ** 2, [3, 4]).notes.join()).toMatch(/level in some direction/);
  });

  test("leaves the start alone, and is not harmed by a function that changes its point", () => {
    const start = Float64Array.of(3);
    const { point } = minimize((x) => x.fill(x[0] - 1)[0] ** 2, start);
    expect([start[0], point[0]]).toEqual([3, expect.closeTo(1, 6)]);
  });
});

describe("steps", () => {
  test("come one an epoch, as in the trace, and end in the result", () => {
    const steps = minimizeSteps(valley.f, valley.start, { trace: true });
    const seen = [];
    let next = steps.next();
    for (; !next.done; next = steps.next()) seen.push(next.value);
    expect(next.value).toEqual(minimize(valley.f, valley.start, { trace: true }));
    expect(next.value.trace?.slice(1)).toEqual(seen);
    expect(next.value.trace?.[0]).toMatchObject({ epoch: 0, point: [-1.2, 1], value: expect.closeTo(24.2, 10) });
    expect(next.value.trace?.[0].gradient).toEqual([expect.closeTo(-215.6, 9), expect.closeTo(-88, 9)]);
  });

  test("of two runs of Adam can be interleaved", () => {
    const options = { method: "adam", rate: 0.1, epochs: 20 } as const;
    const other = minimizeSteps(valley.f, valley.start, options);
    const points = Array.from(minimizeSteps(bowl, [1], options), (step) => other.next() && step.point);
    expect(points.at(-1)).toEqual(minimize(bowl, [1], options).point);
  });

  test("stop at the caller's budget or signal", () => {
    expect(minimize(valley.f, valley.start, { epochs: 3 })).toMatchObject({ status: "stopped", epochs: 3 });
    expect(minimize(valley.f, valley.start, { signal: AbortSignal.abort() })).toMatchObject({
      status: "stopped",
      epochs: 0,
    });
  });
});

describe("a run that cannot succeed", () => {
  test.each<[string, Minimizable, number[]]>([
    ["a slope", ([x]) => x, [1]],
    ["a saddle", ([x, y]) => x * x - y * y, [1, 0]],
    ["a cube", ([x]) => x ** 3, [0]],
    ["a decay", ([x, y]) => Math.exp(-x) + y * y, [0, 1]],
    ["a decay to a constant", ([x]) => 1 + Math.exp(-x), [0]],
    ["a logarithm", ([x]) => -Math.log(x), [1]],
    ["an overflow", ([x]) => -Math.exp(x), [1]],
  ])("says that %s has no minimum", (_, f, start) => {
    expect(() => minimize(f, start)).toThrow(failure("diverged", /has no minimum/));
  });

  test("does not take a pole or a plateau for a minimum", () => {
    expect(() => minimize(([x]) => -1 / (x * x), [1.3])).toThrow(/pole|no minimum/);
    expect(() => minimize(([x]) => -Math.exp(-x * x), [100])).toThrow(/level all around \[100\]/);
  });

  test("names the place where the function is NaN", () => {
    expect(() => minimize(([x]) => Math.sqrt(x), [-1])).toThrow(failure("bad-data", /is NaN at \[-1\]/));
    expect(() => minimize(([x]) => (x < 1 ? NaN : x * x), [3])).toThrow(failure("bad-data", /NaN.* downhill of \[1\]/));
    expect(() => minimize(([x]) => x - Math.log(x), [5], { rate: 10 })).toThrow(failure("diverged", /\[-3\].* is NaN/));
  });

  test("gives the stable limit of a rate", () => {
    expect(() => minimize(bowl, [1], { rate: 1.5 })).toThrow(
      failure("diverged", /stable limit of 1 for this function/),
    );
  });

  test("does not call a saddle converged when a rate leaves it there", () => {
    expect(minimize(([x, y]) => x * x - y * y, [1, 0], { rate: 0.25, epochs: 200 }).status).toBe("stopped");
  });

  test.each<[unknown[], RegExp]>([
    [[3, [1]], /must be a function/],
    [[bowl, []], /one or more numbers/],
    [[bowl, [1, "2"]], /Coordinate 1 .* found "2"/],
    [[async () => 1, [1]], /returned a promise/],
    [[bowl, [1], { method: "newton" }], /"newton" does not apply/],
    [[bowl, [1], { method: "lbfgs", rate: 1 }], /rate does not apply/],
    [[bowl, [1], { tolerence: 1 }], /Did you mean "tolerance"/],
    [[bowl, [1], { epochs: -1 }], /epochs must be/],
  ])("refuses bad arguments: %j", (given, message) => {
    expect(() => Reflect.apply(minimize, undefined, given)).toThrow(message);
  });
});

describe("the gradient check", () => {
  const spoilt: Minimizable = (point, gradient) => {
    const value = problems.Wood.f(point, gradient);
    gradient[2] *= 1.001;
    return value;
  };

  test("passes right gradients, at their starts and their minima", () => {
    for (const { f, start, answer } of Object.values(problems)) {
      for (const point of [start, answer]) expect(() => checkGradient(f, point)).not.toThrow();
    }
  });

  test("names the wrong component", () => {
    const message = /^Component 2 of the gradient is wrong .* gives -10818.8, and its values show -10808\./;
    expect(() => checkGradient(spoilt, problems.Wood.start)).toThrow(message);
    expect(() => minimize(spoilt, problems.Wood.start, { checkGradient: true })).toThrow(message);
  });

  test("runs unasked when a wrong gradient spoils a descent", () => {
    const shifted: Minimizable = (point, gradient) => bowl(point, gradient) - 2 * point[0];
    expect(() => minimize(shifted, [-3])).toThrow(/Component 0 of the gradient is wrong/);
  });

  test("needs a gradient", () => {
    expect(() => checkGradient(([x]) => x * x, [1])).toThrow(/no gradient to check/);
  });
});
