// Limited-memory BFGS (Nocedal 1980). With a lasso it keeps each step within one orthant (Andrew and Gao 2007).
import { dot } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { type Evaluation, type Objective, steepestSlope } from "../objective/objective.ts";
import { lineSearch, type Search } from "./line-search.ts";
import type { Stepper } from "./loop.ts";
import { Secants } from "./secants.ts";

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
export function lbfgs(objective: Objective, isScaled: boolean, memory?: number): Stepper {
  const { lasso } = objective;
  const secants = new Secants(memory);
  return function* step(current: Evaluation): Task<Evaluation | undefined> {
    const slope = steepestSlope(current, lasso);
    const direction = secants.direction(slope);
    const search = lasso ? withinOrthant(lasso, current.point, slope, direction) : { untilEased: true };
    if (secants.isEmpty && !isScaled) search.length = 1 / Math.sqrt(dot(slope, slope));
    const next = (yield* lineSearch(objective, current, direction, search))?.reached;
    if (next) secants.add(current, next, lasso !== undefined);
    if (next || secants.isEmpty) return next;
    secants.clear();
    return yield* step(current);
  };
}
