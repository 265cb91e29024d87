// The same objective in other coordinates. Plain descent in well-chosen ones is preconditioned descent.
import { multiplyUpper, solveLower, solveUpper, type Triangle } from "../algebra/cholesky.ts";
import { copy, dot, plus, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Evaluation, Objective } from "./objective.ts";
import type { Scaling } from "./scaling.ts";

export interface Coordinates {
  toOriginal(point: Float64Array): Float64Array;
  fromOriginal(point: Float64Array): Float64Array;
  gradientFromOriginal(gradient: Float64Array): Float64Array;
  /** The new value over the original. */
  valueUnit: number;
}

export interface MovedObjective extends Objective {
  /** An evaluation of the original, as one of this. */
  enter(original: Evaluation, point?: Float64Array): Evaluation;
}

/** A lasso carries over only if each parameter that it weighs is a multiple of its original. */
export function inCoordinates(objective: Objective, coordinates: Coordinates): MovedObjective {
  function enter(original: Evaluation, point: Float64Array = coordinates.fromOriginal(original.point)): Evaluation {
    const gradient = coordinates.gradientFromOriginal(original.gradient);
    return { point, value: original.value * coordinates.valueUnit, gradient, original };
  }
  return {
    lasso: objective.lasso && coordinates.gradientFromOriginal(objective.lasso),
    enter,
    *evaluate(point: Float64Array): Task<Evaluation> {
      return enter(yield* objective.evaluate(coordinates.toOriginal(point)), point);
    },
  };
}

/** The intercept and coefficients as the user sees them. */
export function userCoordinates(scaling: Scaling, valueUnit: number): Coordinates {
  return {
    toOriginal: (point) => scaling.fromUser(point),
    fromOriginal: (point) => scaling.toUser(point),
    gradientFromOriginal: (gradient) => scaling.gradientToUser(gradient, valueUnit),
    valueUnit,
  };
}

/** Coordinates in which a curvature with this diagonal has a diagonal of 1. */
export function diagonalCoordinates(diagonal: Float64Array): Coordinates {
  const roots = diagonal.map(Math.sqrt);
  function scaled(vector: Float64Array, divide: boolean): Float64Array {
    const result = zeros(vector.length);
    for (let index = 0; index < result.length; index++) {
      result[index] = divide ? vector[index] / roots[index] : vector[index] * roots[index];
    }
    return result;
  }
  return {
    toOriginal: (point) => scaled(point, true),
    fromOriginal: (point) => scaled(point, false),
    gradientFromOriginal: (gradient) => scaled(gradient, true),
    valueUnit: 1,
  };
}

/** `diagonalCoordinates`, for a curvature that has `spike` times its transpose added to that diagonal. */
export function spikedCoordinates(diagonal: Float64Array, spike: Float64Array): Coordinates {
  const plain = diagonalCoordinates(diagonal);
  const along = plain.gradientFromOriginal(spike);
  const square = dot(along, along);
  const root = Math.sqrt(1 + square);
  const shrinking = -1 / (root * (root + 1));
  const stretch = (vector: Float64Array, by: number): Float64Array => plus(vector, by * dot(along, vector), along);
  return {
    toOriginal: (point) => plain.toOriginal(stretch(point, shrinking)),
    fromOriginal: (point) => stretch(plain.fromOriginal(point), 1 / (root + 1)),
    gradientFromOriginal: (gradient) => stretch(plain.gradientFromOriginal(gradient), shrinking),
    valueUnit: 1,
  };
}

/** Coordinates in which the curvature L L' is the identity. */
export function whitenedCoordinates(factor: Triangle): Coordinates {
  return {
    toOriginal: (point) => solveUpper(factor, copy(point)),
    fromOriginal: (point) => multiplyUpper(factor, copy(point)),
    gradientFromOriginal: (gradient) => solveLower(factor, copy(gradient)),
    valueUnit: 1,
  };
}
