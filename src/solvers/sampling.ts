// On many rows, a sample gives most of the answer and a good guess at the curvature for a fraction of one pass.
import { addTo, largest, zeros } from "../base/vector.ts";
import type { Costs } from "../compute/requests.ts";
import type { Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Survey } from "../objective/survey.ts";
import { newton } from "./newton.ts";

/** Rows that a sample needs for each column, for its curvature to be within about a tenth of the whole's. */
const rowsPerColumn = 500;

/** The share of the rows to sample, unless they are too few to repay it. */
export function sampleShare(
  { rowCount, entriesPerRow, isRemote }: Costs,
  columns: number,
  outputs: number,
): number | undefined {
  const wanted = Math.max(rowsPerColumn * Math.min(columns, 10 * (entriesPerRow + 1)), 8192);
  const share = Math.max(Math.min(wanted / rowCount, 1 / 8), 1 / 64);
  return isRemote || share * rowCount < Math.max(2048, 20 * columns * outputs) ? undefined : share;
}

/** Thrown where a sample stood in for the survey and the whole is unlike it, so that the fit begins again. */
export const misled: Error = /* @__PURE__ */ new Error("The sample is unlike the whole.");

/** A far-out row that the sample missed shows as a slope, at the sample's minimum, that chance cannot explain. */
export function checkSample(survey: Survey, sampled: Evaluation | undefined, whole: Evaluation): void {
  if (!sampled?.sums || (whole.sums?.rowCount ?? 0) <= survey.rowCount) return;
  const chance = Math.sqrt(sampled.sums.slopeSquares / sampled.sums.weight / survey.rowCount);
  if (!(largest(whole.gradient) < 30 * chance)) throw misled;
}

/** The fit to a sample of the rows, with the curvature there. */
export function* sampledStart(problem: Problem, start: Float64Array): Task<Evaluation | undefined> {
  const { costs, ridge } = problem.parts;
  const { size, width, outputs } = problem.scaling;
  const sample = sampleShare(costs, width, outputs);
  if (!sample) return undefined;
  const rowCount = sample * costs.rowCount;
  // A sample may be separable, or miss a rare level. One row's worth of ridge keeps it from running away.
  const pull = zeros(size).map((_, index) =>
    problem.scaling.isIntercept(index) ? 0 : problem.typical.curvature / rowCount,
  );
  const small = problem.with({ sample, ridge: ridge ? addTo(pull, 1, ridge) : pull });
  const step = newton(small);
  let current = yield* small.evaluate(start, true);
  for (let round = 0; round < 12 && Number.isFinite(current.value); round++) {
    const next = yield* step(current);
    if (!next?.sums) break;
    const fall = current.value - next.value;
    current = next;
    // The sample's minimum is about this far above the true one anyway.
    const noise = (size * next.sums.slopeSquares) / (next.sums.curvatureTotal * rowCount);
    if (fall < 10 * noise) break;
  }
  return Number.isFinite(current.value) ? current : undefined;
}
