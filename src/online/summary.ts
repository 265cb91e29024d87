import { multiply } from "../algebra/cholesky.ts";
import { dot, zeros } from "../base/vector.ts";

/**
 * The summed loss of the rows that are gone, as a quadratic about `point`. Each output has a run of parameters: its
 * score at `centre`, then its coefficients.
 */
export interface Summary {
  centre: Float64Array;
  point: Float64Array;
  value: number;
  gradient: Float64Array;
  /** A full square. */
  curvature: Float64Array;
}

export function emptySummary(width: number, outputs: number): Summary {
  const size = (width + 1) * outputs;
  // These outlive the call, so they must not keep a shared buffer alive.
  const [centre, point, gradient, curvature] = [width, size, size, size * size].map(
    (length) => new Float64Array(length),
  );
  return { centre, point, value: 0, gradient, curvature };
}

/** A copy with room for more columns and outputs, of which the rows that are gone say nothing. */
export function enlarged(old: Summary, width: number, outputs: number): Summary {
  const summary = { ...emptySummary(width, outputs), value: old.value };
  const run = old.centre.length + 1;
  const oldSize = old.point.length;
  const size = summary.point.length;
  summary.centre.set(old.centre);
  for (let index = 0; index < oldSize; index++) {
    const place = Math.floor(index / run) * (width + 1) + (index % run);
    summary.point[place] = old.point[index];
    summary.gradient[place] = old.gradient[index];
    for (let from = 0, to = 0; from < oldSize; from += run, to += width + 1) {
      for (let at = 0; at < run; at++)
        summary.curvature[place * size + to + at] = old.curvature[index * oldSize + from + at];
    }
  }
  return summary;
}

/**
 * Turns the one score z of two classes into a score for each: -z / 2 and z / 2 for the softmax, which sees only their
 * difference, and -z and z for classes that each stand against the rest.
 */
export function splitInTwo(old: Summary, isSoftmax: boolean): Summary {
  const run = old.point.length;
  const summary = { ...emptySummary(run - 1, 2), centre: old.centre, value: isSoftmax ? old.value : 2 * old.value };
  for (let index = 0; index < 2 * run; index++) {
    const sign = index < run ? -1 : 1;
    summary.point[index] = sign * old.point[index % run] * (isSoftmax ? 0.5 : 1);
    summary.gradient[index] = sign * old.gradient[index % run];
    for (let other = 0; other < 2 * run; other++) {
      const factor = index < run === other < run ? 1 : isSoftmax ? -1 : 0;
      summary.curvature[index * 2 * run + other] = factor * old.curvature[(index % run) * run + (other % run)];
    }
  }
  return summary;
}

/** Describes the same quadratic from another centre, in place. One that drifted from the rows would cost digits. */
export function recentre(summary: Summary, centre: Float64Array): void {
  const { point, gradient, curvature } = summary;
  const size = point.length;
  const moves = centre.map((value, column) => value - summary.centre[column]);
  const shift = (list: Float64Array, from: number, step: number): void => {
    for (let first = 0; first < size; first += moves.length + 1) {
      const constant = list[from + first * step];
      for (let column = 0; column < moves.length; column++)
        list[from + (first + 1 + column) * step] -= moves[column] * constant;
    }
  };
  for (let first = 0; first < size; first += moves.length + 1) point[first] += dot(moves, point.subarray(first + 1));
  shift(gradient, 0, 1);
  for (let index = 0; index < size; index++) shift(curvature, index * size, 1);
  for (let index = 0; index < size; index++) shift(curvature, index, size);
  summary.centre.set(centre);
}

/** The quadratic's value and gradient at a point. */
export function summaryAt(summary: Summary, point: Float64Array): { value: number; gradient: Float64Array } {
  const move = zeros(point.length);
  for (let index = 0; index < move.length; index++) move[index] = point[index] - summary.point[index];
  const gradient = multiply(summary.curvature, move);
  const value = summary.value + dot(summary.gradient, move) + dot(gradient, move) / 2;
  for (let index = 0; index < move.length; index++) gradient[index] += summary.gradient[index];
  return { value, gradient };
}
