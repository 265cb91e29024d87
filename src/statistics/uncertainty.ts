// Standard errors. The covariance is never formed: its factor has twice the digits.
import { factoriseFloored, invert, multiplyUpper, solveLower, type Triangle } from "../algebra/cholesky.ts";
import { copy, dot, dotFrom, largest, range, toList, zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import type { FitStatistics, Uncertainty } from "../model/model.ts";
import type { Scaling } from "../objective/scaling.ts";
import type { Fitted } from "./fit-statistics.ts";

/** The sandwich's middle, over whitened rows z = T v / sqrt(weight), so that the covariance is T' middle T / weight. */
function* middleOfSandwich(
  { loss, survey, scaling, point }: Fitted,
  inverse: Triangle,
  dispersion: number,
): Task<{ middle: Float64Array; lone: number }> {
  const { size } = inverse;
  const whitening = scaling.expand(inverse.entries, scaling.centres, scaling.spreads, survey.weight ** -0.5);
  const isSquared = loss === "squared";
  const parameters = scaling.toFrame(point);
  const { matrix, lone } = yield* ask({
    kind: "sandwich",
    frame: scaling.frame,
    parameters,
    delta: 2 * Math.sqrt(dispersion),
    whitening,
    size,
    withLeverage: isSquared,
    isSound: largest(inverse.entries) < 300,
  });
  // The squared loss's slope is twice the residual.
  return { middle: isSquared ? matrix.map((sum) => sum / 4) : matrix, lone };
}

/** Rows whose squares add up to the covariance in standard coordinates, as the user's errors and factor. */
function inUserUnits(
  { scaling }: Fitted,
  rows: Float64Array,
  multiple: number,
): Pick<Uncertainty, "standardErrors" | "centre" | "factor"> {
  const { kept, size, outputs, width, means, units, target } = scaling;
  const squares = zeros(size);
  const factor: number[][] = [];
  const unit = multiple * target.unit;
  for (let start = 0; start < rows.length; start += size) {
    const vector: number[] = [];
    for (let first = 0; first < size; first += kept.length) {
      let atZero = 0;
      for (let place = 0; place < kept.length; place++) {
        const entry = rows[start + first + place];
        if (entry === 0) continue;
        atZero += kept[place] === 0 ? entry : -entry * (means[place] / units[place]);
        if (kept[place] > 0) squares[first + place] += entry * entry;
        while (outputs === 1 && vector.length < kept[place]) vector.push(0);
        if (outputs === 1) vector.push(entry * (unit / units[place]) + 0);
      }
      if (scaling.hasIntercept) squares[first] += atZero * atZero;
    }
    if (outputs === 1) factor.push(vector);
  }
  const standardErrors = new Array<number | null>(outputs * width).fill(null);
  const centre = zeros(width);
  for (let index = 0; index < size; index++) {
    const place = index % kept.length;
    standardErrors[((index - place) / kept.length) * width + kept[place]] =
      Math.sqrt(squares[index]) * (unit / units[place]);
    centre[kept[place]] = means[place];
  }
  return { standardErrors, centre: toList(centre, 1), factor };
}

/** Each feature's variance, over what it would be if the feature were uncorrelated with the rest. */
function inflation({ kept, width }: Scaling, factor: Triangle, inverse: Triangle): (number | null)[] {
  const factors = new Array<number | null>(width - 1).fill(null);
  for (let place = 1; place < kept.length; place++) {
    let variance = 0;
    for (let row = place; row < inverse.size; row++) variance += inverse.entries[row * inverse.size + place] ** 2;
    const own = place * factor.stride + 1;
    factors[kept[place] - 1] = Math.max(1, variance * dotFrom(factor.entries, own, factor.entries, own, place));
  }
  return factors;
}

/** Removes what is the same for every class, which a softmax cannot see, from the first `count` parameters of each row. */
export function centreClasses(rows: Float64Array, outputs: number, width: number, count: number = width): void {
  const size = outputs * width;
  for (let start = 0; start < rows.length; start += size) {
    for (let place = start; place < start + count; place++) {
      let sum = 0;
      for (let index = place; index < start + size; index += width) sum += rows[index];
      for (let index = place; index < start + size; index += width) rows[index] -= sum / outputs;
    }
  }
}

/**
 * Adds standard errors to the statistics of an unpenalised minimum.
 *
 * @param information The factor of the information in a unit of weight, before any dispersion.
 * @returns How many rows have no residual for robust errors to go by.
 */
export function* addUncertainty(
  statistics: FitStatistics,
  fitted: Fitted,
  information: Triangle,
  errors: Uncertainty["errors"],
): Task<number> {
  const { loss, survey, scaling, value, sums, point } = fitted;
  const inverse = invert(information);
  const { size } = inverse;
  const spread = loss === "squared" ? survey.weight * value : loss === "gamma" ? sums?.slopeSquares : undefined;
  let dispersion = spread === undefined ? 1 : spread / statistics.residualDegrees;
  let rows = inverse.entries;
  let lone = 0;
  if (errors === "robust" && dispersion > 0) {
    const sandwich = yield* middleOfSandwich(fitted, inverse, dispersion);
    const root = factoriseFloored(sandwich.middle);
    rows = zeros(size * size);
    for (let column = 0; column < size; column++) {
      const own = multiplyUpper(
        root,
        zeros(size).map((_, row) => inverse.entries[row * size + column]),
      );
      for (let row = 0; row < size; row++) rows[row * size + column] = own[row];
    }
    if (statistics.fStatistic !== undefined) {
      // Whitening is triangular, so the slopes are all 0 exactly when the whitened ones are.
      const first = Number(scaling.hasIntercept);
      const slopes = multiplyUpper(information, copy(point)).subarray(first);
      solveLower(factoriseFloored(sandwich.middle, range(size).slice(first)), slopes);
      statistics.fStatistic = (survey.weight * dot(slopes, slopes)) / slopes.length;
    }
    lone = sandwich.lone;
    dispersion = 1;
  }
  if (scaling.outputs > 1) centreClasses(rows, scaling.outputs, scaling.kept.length);
  const { standardErrors, centre, factor } = inUserUnits(fitted, rows, Math.sqrt(dispersion / survey.weight));
  statistics.uncertainty = {
    errors,
    distribution: spread === undefined ? "normal" : "t",
    standardErrors,
    centre,
    factor,
  };
  if (scaling.hasIntercept && scaling.outputs === 1)
    statistics.uncertainty.inflation = inflation(scaling, information, inverse);
  return lone;
}
