// Finds the columns that depend on earlier ones, by a rule that is the same in any units.
import {
  type Factorisation,
  factorise,
  factoriseExtended,
  solve,
  solveUpper,
  type Triangle,
} from "../algebra/cholesky.ts";
import { conditionOf } from "../algebra/eigenvalues.ts";
import { randomAt } from "../base/random.ts";
import { addTo, dot, zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import { spreadOf } from "./scaling.ts";
import { rounding, type Survey } from "./survey.ts";

export interface Rank {
  kept: number[];
  /** The factor of the kept columns' mean products, in standard coordinates. */
  factor: Triangle;
  /** The condition number of those products. */
  condition: number;
  /** Columns that are not combinations of the others, yet differ from one by less than their own rounding. */
  blurred: number[];
  /** The sums of w u u' that the factor came from. */
  matrix: Float64Array;
}

/** Text files round to 15 digits, so a derived column in one is off by up to about this share of its spread. */
const textRounding = 1e-13;

/** A column less its best fit by the kept ones, and how far from 0 rounding alone could leave that. */
interface Leftover {
  combination: Float64Array;
  /** Root mean squares. */
  fromSpread: number;
  fromSize: number;
}

function leftover(survey: Survey, column: number, factor: Triangle, kept: readonly number[]): Leftover {
  const { frame, means, deviations } = survey;
  const own = factor.size * factor.stride;
  const fitted = solveUpper(factor, factor.entries.slice(own, own + factor.size));
  const combination = zeros(means.length);
  combination[column] = 1;
  for (let place = 0; place < kept.length; place++) combination[kept[place]] = -fitted[place];
  let spread = 0;
  let size = 0;
  for (let term = 1; term < means.length; term++) {
    spread += Math.abs(combination[term]) * Math.hypot(deviations[term], means[term]);
    size += Math.abs(combination[term] * (frame.shift[term] * frame.scale[term] + means[term]));
  }
  return { combination, fromSpread: textRounding * spread, fromSize: rounding * size };
}

/** One pass checks every suspect: if each is a combination of the kept columns, so is a random blend of them. */
function* areDependent(survey: Survey, suspects: Leftover[], { factor, kept }: Factorisation): Task<boolean> {
  const combination = zeros(survey.means.length);
  for (const [index, suspect] of suspects.entries()) {
    addTo(combination, (0.5 + randomAt(0, index) / 2) / (suspect.fromSpread + suspect.fromSize), suspect.combination);
  }
  const remainders = zeros(combination.length);
  const { squares, products } = yield* ask({ kind: "residuals", frame: survey.frame, combination, remainders });
  const slopes = Float64Array.from(kept, (column) => products[column]);
  return squares - dot(slopes, solve(factor, slopes)) + 1e-12 * squares <= survey.weight * suspects.length;
}

function standardise(survey: Survey, { factor, kept }: Factorisation, matrix: Float64Array, blurred: number[]): Rank {
  const { size, stride } = factor;
  const hasIntercept = kept[0] === 0;
  const entries = zeros(size * size);
  if (hasIntercept) entries[0] = 1;
  for (let row = Number(hasIntercept); row < size; row++) {
    const unit = 1 / (spreadOf(survey, kept[row], hasIntercept) * Math.sqrt(survey.weight));
    for (let column = Number(hasIntercept); column <= row; column++) {
      entries[row * size + column] = factor.entries[row * stride + column] * unit;
    }
  }
  const standard = { size, stride: size, entries };
  return { kept, factor: standard, condition: conditionOf(standard), blurred, matrix };
}

/** The rank of all the columns, if they are plainly independent. Those of a sample are then so in the whole. */
export function fullRank(survey: Survey, columns: number[]): Rank | undefined {
  const matrix = survey.matrix as Float64Array;
  const all = factorise(matrix, columns, (left, column) =>
    left > 1e-6 * matrix[column * (survey.means.length + 1)] ? left : 0,
  );
  const rank = all.kept.length === columns.length ? standardise(survey, all, matrix, []) : undefined;
  return rank && rank.condition < 1e8 ? rank : undefined;
}

/**
 * Squaring the columns halves the digits that tell them apart. Where the condition number passes `trusted`, or a column
 * is nearly but not quite dependent, the products are summed again to 32 digits.
 */
export function* analyseRank(survey: Survey, columns: number[], trusted: number, derived: boolean): Task<Rank> {
  const matrix = survey.matrix as Float64Array;
  const width = survey.means.length;
  const suspects: Leftover[] = [];
  let isBlurred = false;
  const quick = factorise(matrix, columns, (left, column, factor, kept) => {
    const diagonal = matrix[column * (width + 1)];
    const blur = (rounding * survey.frame.shift[column] * survey.frame.scale[column]) ** 2 * survey.weight;
    if (left > 1e-6 * diagonal && left > 1e4 * blur) return left;
    const suspect = leftover(survey, column, factor, kept);
    if (left > 1e-9 * diagonal && left > (suspect.fromSpread + suspect.fromSize) ** 2 * survey.weight) return left;
    suspects.push(suspect);
    isBlurred ||= derived && suspect.fromSize > suspect.fromSpread;
    return 0;
  });
  const rank = standardise(survey, quick, matrix, []);
  const isSound = rank.condition <= trusted && !isBlurred;
  if (isSound && (suspects.length === 0 || (yield* areDependent(survey, suspects, quick)))) return rank;

  const sums = yield* ask({ kind: "products", frame: survey.frame, extended: true });
  const blurred: number[] = [];
  const careful = factoriseExtended(
    sums.matrix,
    sums.remainders as Float64Array,
    columns,
    (left, column, factor, kept) => {
      const { fromSpread, fromSize } = leftover(survey, column, factor, kept);
      const distance = Math.sqrt(left / survey.weight);
      if (distance > fromSpread + fromSize) return left;
      if (distance > fromSpread) blurred.push(column);
      return 0;
    },
  );
  return standardise(survey, careful, sums.matrix, blurred);
}
