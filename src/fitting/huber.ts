import { dot, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import { ask } from "../compute/task.ts";
import { deltaPerMedian } from "../objective/losses.ts";
import type { PenaltySettings } from "../objective/penalty.ts";
import { Scaling } from "../objective/scaling.ts";
import { solveQuietly } from "./run.ts";
import { makeProblem, type Setup } from "./setup.ts";

const mostRounds = 40;

export interface HuberSetup {
  setup: Setup;
  delta?: number;
  /** Near the minimum, in the new setup's standard coordinates. */
  warm?: Float64Array;
}

/**
 * Finds delta by turns: fit, then measure the residuals, until it settles. A given delta is reached the same way, from
 * above. Outliers inflate the target's mean and spread, so each turn also centres and scales it on the fit so far.
 */
export function* prepareHuber(first: Setup, penalty: PenaltySettings): Task<HuberSetup> {
  if (first.design.loss !== "huber") return { setup: first };
  const given = first.options.delta;
  const { kept, hasIntercept } = first.scaling;
  // While the penalty is still to be chosen, a fit with none would pass through every row of wide data.
  const crowding = kept.length / first.survey.rowCount;
  const isLoose = crowding > 0.2 && (first.options.l1 === "auto" || first.options.l2 === "auto");
  const interim: PenaltySettings = isLoose ? { l1: 0, l2: crowding, standardize: true, reduction: "mean" } : penalty;
  let setup = first;
  let point = zeros(kept.length);
  let delta = Infinity;
  for (let round = 0; round < mostRounds; round++) {
    const { scaling } = setup;
    const { shift, unit } = scaling.target;
    const median =
      unit * (yield* ask({ kind: "median", frame: scaling.frame, parameters: scaling.toFrame(point), delta: 0 }));
    const centre = hasIntercept ? shift + unit * point[0] : 0;
    const slopes = point.subarray(Number(hasIntercept));
    const explained = unit * Math.sqrt(dot(slopes, slopes));
    // Where most rows fit exactly the median is only rounding, and delta stays a little above that.
    const floor = Math.max(1e-9 * explained, 1e-14 * Math.abs(centre), 1e-40 * first.scaling.target.unit);
    const measured = Math.max(deltaPerMedian * median, floor);
    const isSettled = round > 0 && measured > 0.99 * delta && measured < 1.01 * delta;
    const isReached = given !== undefined && (measured < 3 * given || measured > delta / 2);
    delta = isReached ? given : measured;
    const parameters = scaling.toUser(point);
    const target = { shift: centre, unit: Math.max(explained, Math.min(measured, unit)) };
    setup = { ...setup, scaling: new Scaling(setup.survey, kept, 1, hasIntercept, target) };
    point = setup.scaling.fromUser(parameters);
    if (isReached || (isSettled && given === undefined)) break;
    point = (yield* solveQuietly(makeProblem(setup, interim, delta), setup, 1e-4, round > 0 ? point : undefined))
      .standard.point;
  }
  return { setup, delta, warm: point.some(Boolean) ? point : undefined };
}
