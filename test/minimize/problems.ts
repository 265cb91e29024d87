// Problems from Moré, Garbow and Hillstrom (1981), with their standard starts. Each is a sum of squared residuals.
import type { Minimizable } from "../../src/index.ts";

export interface TestProblem {
  f: Minimizable;
  start: number[];
  answer: number[];
}

/** A residual, then its derivatives in the coordinates from `first` on. */
type Residual = [value: number, first: number, ...slopes: number[]];

function squares(residuals: (x: Float64Array) => Residual[]): Minimizable {
  return (point, gradient) => {
    let sum = 0;
    for (const [value, first, ...slopes] of residuals(point)) {
      sum += value * value;
      for (const [index, slope] of slopes.entries()) gradient[first + index] += 2 * value * slope;
    }
    return sum;
  };
}

const count = (length: number) => Array.from({ length }, (_, index) => index);

/** With a stride of 1 each coordinate is tied to the next, as in SciPy's `rosen`. With 2 they are separate pairs. */
export function rosenbrock(size: number, stride = 1): TestProblem {
  const firsts = count(size - 1).filter((index) => index % stride === 0);
  return {
    f: squares((x) =>
      firsts.flatMap((i): Residual[] => [
        [10 * (x[i + 1] - x[i] ** 2), i, -20 * x[i], 10],
        [1 - x[i], i, -1],
      ]),
    ),
    start: count(size).map((index) => (index % 2 ? 1 : -1.2)),
    answer: count(size).fill(1),
  };
}

const [root5, root10, root90] = [5, 10, 90].map(Math.sqrt);

export const problems: Record<string, TestProblem> = {
  "Rosenbrock, 2": rosenbrock(2),
  "Rosenbrock, 100 chained": rosenbrock(100),
  "Rosenbrock, 100 in pairs": rosenbrock(100, 2),
  Beale: {
    f: squares(([x, y]) =>
      [1.5, 2.25, 2.625].map((c, i) => [c - x * (1 - y ** (i + 1)), 0, y ** (i + 1) - 1, x * (i + 1) * y ** i]),
    ),
    start: [1, 1],
    answer: [3, 0.5],
  },
  "Helical valley": {
    f: squares(([x, y, z]) => {
      const turn = Math.atan(y / x) / (2 * Math.PI) + (x < 0 ? 0.5 : 0);
      const r = Math.hypot(x, y);
      const pull = 50 / (Math.PI * r * r);
      return [
        [10 * (z - 10 * turn), 0, pull * y, -pull * x, 10],
        [10 * (r - 1), 0, (10 * x) / r, (10 * y) / r],
        [z, 2, 1],
      ];
    }),
    start: [-1, 0, 0],
    answer: [1, 0, 0],
  },
  Wood: {
    f: squares(([a, b, c, d]) => [
      [10 * (b - a * a), 0, -20 * a, 10],
      [1 - a, 0, -1],
      [root90 * (d - c * c), 2, -2 * root90 * c, root90],
      [1 - c, 2, -1],
      [root10 * (b + d - 2), 1, root10, 0, root10],
      [(b - d) / root10, 1, 1 / root10, 0, -1 / root10],
    ]),
    start: [-3, -1, -3, -1],
    answer: [1, 1, 1, 1],
  },
  "Powell singular": {
    f: squares(([a, b, c, d]) => [
      [a + 10 * b, 0, 1, 10],
      [root5 * (c - d), 2, root5, -root5],
      [(b - 2 * c) ** 2, 1, 2 * (b - 2 * c), -4 * (b - 2 * c)],
      [root10 * (a - d) ** 2, 0, 2 * root10 * (a - d), 0, 0, -2 * root10 * (a - d)],
    ]),
    start: [3, -1, 0, 1],
    answer: [0, 0, 0, 0],
  },
  "Brown badly scaled": {
    f: squares(([x, y]) => [
      [x - 1e6, 0, 1],
      [y - 2e-6, 1, 1],
      [x * y - 2, 0, y, x],
    ]),
    start: [1, 1],
    answer: [1e6, 2e-6],
  },
  "Powell badly scaled": {
    f: squares(([x, y]) => [
      [1e4 * x * y - 1, 0, 1e4 * y, 1e4 * x],
      [Math.exp(-x) + Math.exp(-y) - 1.0001, 0, -Math.exp(-x), -Math.exp(-y)],
    ]),
    start: [0, 1],
    answer: [1.0981593297e-5, 9.10614673987],
  },
  "Box three-dimensional": {
    f: squares(([x, y, z]) =>
      count(10).map((i) => {
        const t = (i + 1) / 10;
        const gap = Math.exp(-t) - Math.exp(-10 * t);
        return [Math.exp(-t * x) - Math.exp(-t * y) - z * gap, 0, -t * Math.exp(-t * x), t * Math.exp(-t * y), -gap];
      }),
    ),
    start: [0, 10, 20],
    answer: [1, 10, 1],
  },
  "Variably dimensioned, 10": {
    f: squares((x) => {
      const sum = x.reduce((total, value, i) => total + (i + 1) * (value - 1), 0);
      return [
        ...count(10).map((i): Residual => [x[i] - 1, i, 1]),
        [sum, 0, ...count(10).map((i) => i + 1)],
        [sum * sum, 0, ...count(10).map((i) => 2 * sum * (i + 1))],
      ];
    }),
    start: count(10).map((i) => 1 - (i + 1) / 10),
    answer: count(10).fill(1),
  },
};

/** The worst coordinate's distance from the answer, as a share of its size or of 1. */
export function distance(point: ArrayLike<number>, answer: number[]): number {
  return Math.max(...answer.map((value, index) => Math.abs(point[index] - value) / Math.max(1, Math.abs(value))));
}
