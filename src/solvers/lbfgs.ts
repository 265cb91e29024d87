// Limited-memory BFGS (Nocedal 1980). With a lasso it keeps each step within one orthant (Andrew and Gao 2007).
import { addTo, dot, plus, times } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { type Evaluation, type Objective, steepestSlope } from "../objective/objective.ts";
import { lineSearch, type Search } from "./line-search.ts";
import type { Stepper } from "./loop.ts";

/** A step, and how the gradient changed over it. */
interface Secant {
  step: Float64Array;
  change: Float64Array;
  /** step . change */
  bend: number;
}

/** The two-loop recursion: minus the slope, times the inverse of the curvature that the secants suggest. */
function directionFrom(secants: Secant[], slope: Float64Array): Float64Array {
  const direction = times(-1, slope);
  const shares: number[] = [];
  for (let index = secants.length - 1; index >= 0; index--) {
    const { step, change, bend } = secants[index];
    shares[index] = dot(step, direction) / bend;
    addTo(direction, -shares[index], change);
  }
  const last = secants.at(-1);
  const scaled = last ? times(last.bend / dot(last.change, last.change), direction) : direction;
  for (const [index, { step, change, bend }] of secants.entries()) {
    addTo(scaled, shares[index] - dot(change, scaled) / bend, step);
  }
  return scaled;
}

/** Drops the parts of a direction that lead uphill from zero, and stops any parameter that would cross zero there. */
function withinOrthant(lasso: Float64Array, from: Float64Array, slope: Float64Array, direction: Float64Array): Search {
  for (let index = 0; index < from.length; index++) {
    if (lasso[index] > 0 && from[index] === 0 && direction[index] * slope[index] >= 0) direction[index] = 0;
  }
  return {
    project(point: Float64Array): void {
      for (let index = 0; index < from.length; index++)
        if (lasso[index] > 0 && point[index] * from[index] < 0) point[index] = 0;
    },
  };
}

/** @param isScaled Whether the curvature is about 1, so that the first step can be the gradient itself. */
export function lbfgs(objective: Objective, isScaled: boolean, memory = 10): Stepper {
  const { lasso } = objective;
  const secants: Secant[] = [];
  return function* step(current: Evaluation): Task<Evaluation | undefined> {
    const slope = steepestSlope(current, lasso);
    const direction = directionFrom(secants, slope);
    const search = lasso ? withinOrthant(lasso, current.point, slope, direction) : { untilEased: true };
    if (secants.length === 0 && !isScaled) search.length = 1 / Math.sqrt(dot(slope, slope));
    const next = (yield* lineSearch(objective, current, direction, search))?.reached;
    if (!next) return secants.splice(0).length > 0 ? yield* step(current) : undefined;
    const moved = plus(next.point, -1, current.point);
    const change = plus(next.gradient, -1, current.gradient);
    // A parameter held at zero is no part of the problem that the secants describe.
    for (let index = 0; lasso && index < moved.length; index++) if (moved[index] === 0) change[index] = 0;
    const bend = dot(moved, change);
    if (bend > 0 && secants.push({ step: moved, change, bend }) > memory) secants.shift();
    return next;
  };
}
