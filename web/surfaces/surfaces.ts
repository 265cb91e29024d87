import { beale } from "./beale.ts";
import bealeCode from "./beale.ts?raw";
import { himmelblau } from "./himmelblau.ts";
import himmelblauCode from "./himmelblau.ts?raw";
import { ravine } from "./ravine.ts";
import ravineCode from "./ravine.ts?raw";
import { rosenbrock } from "./rosenbrock.ts";
import rosenbrockCode from "./rosenbrock.ts?raw";

/** A classic test function of two variables, whose least value is 0. */
export interface Surface {
  /** The function's name in `code`. */
  id: string;
  title: string;
  about: string;
  f(point: Float64Array, gradient: Float64Array): number;
  code: string;
  /** The ranges of x and y that show its shape. */
  view: [number, number][];
  minima: number[][];
  start: number[];
  rate: number;
  epochs: number;
}

export const surfaces: Surface[] = [
  {
    id: "ravine",
    title: "A ravine",
    about: "x² + 25y². The steep sides limit the rate, and the gentle floor sets how long it takes.",
    f: ravine,
    code: ravineCode,
    view: [
      [-10, 4],
      [-3, 3],
    ],
    minima: [[0, 0]],
    start: [-9, 2],
    rate: 0.025,
    epochs: 200,
  },
  {
    id: "rosenbrock",
    title: "Rosenbrock",
    about: "A curved valley that is easy to find and hard to follow.",
    f: rosenbrock,
    code: rosenbrockCode,
    view: [
      [-1.8, 1.8],
      [-0.8, 2.2],
    ],
    minima: [[1, 1]],
    start: [-1.2, 1],
    rate: 0.001,
    epochs: 1000,
  },
  {
    id: "himmelblau",
    title: "Himmelblau",
    about: "Four minima, all as low as each other. Change the start to find the rest.",
    f: himmelblau,
    code: himmelblauCode,
    view: [
      [-5.5, 5.5],
      [-5, 5],
    ],
    minima: [
      [3, 2],
      [-2.805118, 3.131313],
      [-3.77931, -3.283186],
      [3.584428, -1.848127],
    ],
    start: [-0.2, -0.8],
    rate: 0.005,
    epochs: 150,
  },
  {
    id: "beale",
    title: "Beale",
    about: "A wide, nearly level plain between steep walls.",
    f: beale,
    code: bealeCode,
    view: [
      [-1, 4.5],
      [-2.2, 2],
    ],
    minima: [[3, 0.5]],
    start: [1, 1.5],
    rate: 0.005,
    epochs: 600,
  },
];
