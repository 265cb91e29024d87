// Least squares by the normal equations, refined against residuals that are summed to 32 digits.
import { solve } from "../algebra/cholesky.ts";
import { ExtendedSum } from "../algebra/extended.ts";
import { addTo, dot, largest, zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import type { Rank } from "../objective/rank.ts";
import type { Scaling } from "../objective/scaling.ts";
import type { Survey } from "../objective/survey.ts";

export interface LeastSquares {
  /** In standard coordinates. */
  point: Float64Array;
  /** The mean squared residual there, in standard units. */
  value: number;
  /** In the user's units, each the double nearest its exact value once refined. */
  parameters: Float64Array;
}

const mostRounds = 8;

/** The intercept in the user's units is a small difference of large numbers, so it is taken before any rounding. */
function toUser(
  { frame: { shift, scale } }: Survey,
  combination: Float64Array,
  remainders: Float64Array,
): Float64Array {
  const target = combination.length - 1;
  const parameters = zeros(target);
  const intercept = new ExtendedSum(shift[target]);
  let size = 0;
  for (let column = 0; column < target; column++) {
    const unit = -scale[column] / scale[target];
    const slope = combination[column] * unit;
    const place = column === 0 ? 1 : -shift[column];
    parameters[column] = slope + 0;
    intercept.addProduct(combination[column], remainders[column], place * unit, 0);
    size += Math.abs(slope * place);
  }
  parameters[0] = Math.abs(intercept.value) < 1e-25 * size ? 0 : intercept.value;
  return parameters;
}

/**
 * @param mustRefine If not, the extra pass is made only where the error would otherwise show in ten digits.
 * @param isRemote A database sums residuals in doubles, so ten digits are all that refining can aim at there.
 */
export function* leastSquares(
  survey: Survey,
  scaling: Scaling,
  rank: Rank,
  mustRefine: boolean,
  isRemote: boolean,
): Task<LeastSquares> {
  const { frame, weight } = survey;
  const { kept, width, spreads, target } = scaling;
  const spread = target.unit * frame.scale[width];
  const point = zeros(kept.length);
  // The residual is the target, less its centre, less the fit: one combination of all the frame's columns.
  const combination = zeros(width + 1);
  const remainders = zeros(width + 1);
  combination[width] = 1;
  let products = rank.matrix.subarray(width * (width + 1));
  let squares = products[width];
  let value = 0;
  for (let round = 0, lastSize = Infinity; ; round++) {
    const slopes = scaling.sumsFromFrame(products, 1 / (weight * spread));
    const step = solve(rank.factor, slopes);
    const change = scaling.toFrame(step);
    for (let column = 0; column < width; column++) {
      const sum = new ExtendedSum(combination[column], remainders[column]).add(-change[column] * spread);
      combination[column] = sum.value;
      remainders[column] = sum.remainder;
    }
    addTo(point, 1, step);
    const before = squares / weight / spread ** 2;
    value = before - dot(step, slopes);
    const size = largest(step);
    const doubt = Math.min(1, 10 * Number.EPSILON * rank.condition);
    const isSettled =
      round === 0
        ? !mustRefine && doubt < 1e-10 && value > 1e-5 * before * (1 + size ** 2)
        : doubt * size < (isRemote ? 1e-10 : 1e-24) * largest(point) && (value > 1e-4 * before || value < 1e-40);
    if (isSettled || round === mostRounds || (round > 2 && size > lastSize / 2) || (round > 0 && size === 0)) break;
    lastSize = size;
    ({ squares, products } = yield* ask({ kind: "residuals", frame, combination, remainders }));
  }
  // What is left of a true zero is far below anything that doubles could have put there.
  const noise = 1e-26 * Math.max(1, largest(point)) * spread;
  for (let place = 0; place < kept.length; place++) {
    if (kept[place] === 0 || Math.abs(combination[kept[place]]) * spreads[place] > noise) continue;
    combination[kept[place]] = 0;
    remainders[kept[place]] = 0;
  }
  if (scaling.hasIntercept) point[0] -= ((target.shift - frame.shift[width]) * frame.scale[width]) / spread;
  return { point, value: value < 1e-40 ? 0 : value, parameters: toUser(survey, combination, remainders) };
}
