// With no penalty, logistic and Poisson fits have no minimum if some direction only ever lowers the loss. Far along it
// the slope and the curvature both vanish, which looks just like convergence.

import { factoriseFloored, multiply, solve } from "../algebra/cholesky.ts";
import { FallLineError } from "../base/error.ts";
import { randomAt } from "../base/random.ts";
import { dot, largest, plus, times, zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Description } from "../table/design.ts";
import { listSome, show } from "../table/messages.ts";
import { factorOf } from "./newton.ts";

/** A direction is suspect when its curvature is this share of what the columns would lead one to expect. */
const collapsed = 1e-6;

/**
 * A direction in which the objective never rises, if there is one.
 *
 * @param march Newton's step, where that is still long although the objective has stopped falling.
 */
export function* runawayDirection(
  problem: Problem,
  at: Evaluation,
  march: Float64Array | undefined,
): Task<Float64Array | undefined> {
  const curvature = at.curvature as Float64Array;
  const expected = problem.expectedCurvature();
  const length = (direction: Float64Array): number => Math.sqrt(dot(direction, multiply(expected, direction)));
  const isCollapsed = (direction: Float64Array, share = collapsed): boolean =>
    dot(direction, multiply(curvature, direction)) < share * length(direction) ** 2;
  // The way to a minimum that one far-out row holds back is a march too, so only a very long one is proof.
  if (march && isCollapsed(march, 1e-10)) return march;

  // One long step can land where nothing is left to measure. Inverse iteration finds the flattest direction there.
  const usual = factorOf(curvature);
  const isFloored = at.point.some(
    (_, row) =>
      !(usual.entries[row * (usual.stride + 1)] ** 2 > 1e-7 * curvature[row * (at.point.length + 1)]) ||
      curvature[row * (at.point.length + 1)] <= 0,
  );
  const factor = isFloored ? factoriseFloored(curvature, undefined, 1e-15) : usual;
  let flattest: Float64Array = zeros(at.point.length).map((_, index) => randomAt(0, index) - 0.5);
  for (let round = 0; round < 3; round++) {
    flattest = solve(factor, multiply(expected, flattest));
    flattest = times(1 / largest(flattest), flattest);
  }
  if (!isCollapsed(flattest)) return undefined;
  // One far-out row also flattens a direction, but then going far enough either way is costly.
  const reach = (10 * (1 + length(at.point))) / length(flattest);
  for (const direction of [times(reach, flattest), times(-reach, flattest), at.point]) {
    const { value } = yield* problem.evaluate(plus(at.point, 1, direction));
    if (value - at.value < 1e-10 * (problem.typical.curvature + Math.abs(at.value))) return direction;
  }
  return undefined;
}

export function runawayError(
  { scaling, parts }: Problem,
  direction: Float64Array,
  { features, target }: Description,
): FallLineError {
  const sizes = new Map<string, number>();
  for (let index = 0; index < direction.length; index++) {
    const name = features[scaling.kept[index % scaling.kept.length] - 1];
    if (name !== undefined) sizes.set(name, Math.max(sizes.get(name) ?? 0, Math.abs(direction[index])));
  }
  const ranked = [...sizes].sort((a, b) => b[1] - a[1]).filter(([, size], _, [top]) => size > top[1] / 20);
  const names = listSome(
    ranked.map(([name]) => show(name)),
    3,
  );
  const cause =
    parts.loss === "logistic" ? "the classes are separable" : "rows with a count of 0 are separable from the rest";
  const cure = "Add a penalty such as l2: 0.001, or leave out what separates them.";
  return new FallLineError(
    "separable",
    `Target ${show(target)}: ${cause} by ${names}, so the best coefficients are infinite. ${cure}`,
  );
}
