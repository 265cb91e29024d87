import type { LossName } from "../src/base/options.ts";
import type { Answer, Data, Objective } from "./case.ts";
import { linearScores, parameterCount, readBuffer, readInputs } from "./data/arrays.ts";
import { arrayFiles, classCount } from "./data/generate.ts";

/**
 * The formulas are spelled out here, apart from the library's kernels, so that the judge shares no code with a
 * contender. Poisson and gamma are shifted to be 0 at a perfect fit, which gives a relative gap its meaning.
 */
const losses: Record<LossName, (y: number, z: number, delta: number) => number> = {
  squared: (y, z) => (z - y) ** 2,
  huber: (y, z, delta) => (Math.abs(z - y) <= delta ? (z - y) ** 2 : 2 * delta * Math.abs(z - y) - delta ** 2),
  logistic: (y, z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - y * z,
  hinge: (y, z) => Math.max(0, 1 - (2 * y - 1) * z),
  "squared-hinge": (y, z) => Math.max(0, 1 - (2 * y - 1) * z) ** 2,
  poisson: (y, z) => Math.exp(z) - y * z + (y > 0 ? y * Math.log(y) - y : 0),
  gamma: (y, z) => y * Math.exp(-z) + z - Math.log(y) - 1,
};

function meanLoss({ loss, delta = Number.NaN }: Objective, y: Float64Array, scores: ArrayLike<number>[]): number {
  const rows = scores[0].length;
  const ofRow = losses[loss];
  let total = 0;
  for (let row = 0; row < rows; row++) {
    if (scores.length === 1) total += ofRow(y[row], scores[0][row], delta);
    else total += Math.log(scores.reduce((sum, ofClass) => sum + Math.exp(ofClass[row] - scores[y[row]][row]), 0));
  }
  return total / rows;
}

/** Each dense column's population covariance with whatever `other` gives for a row and that column. */
function covariances({ rows, columns }: Data, x: Float64Array, other: (row: number, column: number) => number) {
  const means = new Float64Array(columns);
  const sums = new Float64Array(columns);
  for (let at = 0; at < x.length; at++) means[at % columns] += x[at] / rows;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      sums[column] += (x[row * columns + column] - means[column]) * other(row, column);
    }
  }
  return sums.map((sum) => sum / rows);
}

/** The one routine that scores every answer to a case. */
export interface Judge {
  /** The values of `l1` along the case's path, if it has one. */
  strengths?: number[];
  score(answer: Answer): number;
}

export function makeJudge(training: Data, objective: Objective): Judge {
  const { l2 = 0, path, heldOut, standardize = true } = objective;
  const data = heldOut ? { ...training, rows: heldOut } : training;
  const files = arrayFiles(data, heldOut ? "held-out" : "training");
  const inputs = readInputs(files);
  const y = new Float64Array(readBuffer(files.y));
  const spreads =
    standardize && (l2 > 0 || path)
      ? covariances(data, inputs.x, (row, column) => inputs.x[row * data.columns + column]).map(Math.sqrt)
      : new Float64Array(data.columns).fill(1);

  let strengths: number[] | undefined;
  if (path) {
    const slopes = covariances(data, inputs.x, (row) => y[row]);
    const factor = objective.loss === "squared" ? 2 : 1;
    const top = factor * slopes.reduce((most, slope, column) => Math.max(most, Math.abs(slope) / spreads[column]), 0);
    strengths = Array.from({ length: path.count }, (_, step) => top * path.ratio ** (step / (path.count - 1)));
  }

  const width = parameterCount(data);
  const scoreCount = data.target === "classes" ? classCount : 1;
  function objectiveAt(parameters: number[], l1: number): number {
    // A reader of a sparse file never learns of the last columns if no row uses them.
    const padded = new Float64Array(width * scoreCount);
    padded.set(parameters);
    const runs = Array.from({ length: scoreCount }, (_, run) => padded.subarray(run * width, (run + 1) * width));
    let penalty = 0;
    for (const run of runs) {
      spreads.forEach((spread, column) => {
        const size = Math.abs(run[1 + column] * spread);
        penalty += l1 * size + l2 * size ** 2;
      });
    }
    const scores = runs.map((run) => linearScores(data, inputs, run));
    return meanLoss(objective, y, scores) + penalty;
  }

  function score(answer: Answer): number {
    if ("predictions" in answer) return meanLoss(objective, y, [answer.predictions]);
    const steps = strengths ?? [0];
    if (answer.parameters.length !== steps.length) {
      throw new Error(`The answer has ${answer.parameters.length} fits in place of ${steps.length}.`);
    }
    return steps.reduce((sum, l1, step) => sum + objectiveAt(answer.parameters[step], l1), 0) / steps.length;
  }
  return { strengths, score };
}
