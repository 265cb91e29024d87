import type { FitOptions, StartingModel } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import type { Task } from "../compute/task.ts";
import type { Problem } from "../objective/problem.ts";
import type { Scaling } from "../objective/scaling.ts";
import { badOption, counted } from "../table/messages.ts";

function fromModel(model: StartingModel, features: readonly string[], outputs: number): number[] {
  const intercepts = [model.intercept].flat();
  const coefficients = (typeof model.intercept === "number" ? [model.coefficients] : model.coefficients) as number[][];
  if (intercepts.length !== outputs) {
    throw badOption(
      `Option start is a model with ${counted(intercepts.length, "score")} a row, and this fit has ${outputs}. Start from a model of the same classes.`,
    );
  }
  const places = new Map(model.features.map((name, place) => [name, place]));
  if (features.length > 0 && !features.some((name) => places.has(name))) {
    throw badOption(
      "Option start is a model that shares no feature with this fit. Start from a model of the same columns.",
    );
  }
  return intercepts.flatMap((intercept, output) => [
    intercept,
    ...features.map((name) => coefficients[output]?.[places.get(name) ?? -1] ?? 0),
  ]);
}

function fromList(list: number[], { outputs, width, hasIntercept }: Scaling): number[] {
  if (!hasIntercept && outputs === 1 && list.length === width - 1) return [0, ...list];
  if (list.length === outputs * width) return list;
  const layout = `the intercept, then ${counted(width - 1, "coefficient")}${outputs > 1 ? `, for each of ${outputs} classes` : ""}`;
  throw badOption(
    `Option start has ${counted(list.length, "number")}, and this fit needs ${outputs * width}: ${layout}.`,
  );
}

/** The caller's start, in the user's units, with 0 for whatever the fit leaves out. */
export function givenStart(
  start: NonNullable<FitOptions["start"]>,
  features: readonly string[],
  scaling: Scaling,
): Float64Array {
  const { outputs, width, kept } = scaling;
  const given = "features" in start ? fromModel(start, features, outputs) : fromList(Array.from(start).flat(), scaling);
  if (!scaling.hasIntercept && !("features" in start) && given[0] !== 0) {
    throw badOption(`Option start has the intercept ${given[0]}, but intercept is false. Make it 0, or leave it out.`);
  }
  const parameters = zeros(outputs * width);
  for (let first = 0; first < parameters.length; first += width) {
    for (const column of kept) parameters[first + column] = given[first + column];
  }
  return parameters;
}

/** The best constant model, or near it, in standard coordinates. */
export function* constantStart(problem: Problem, hasOffset: boolean): Task<Float64Array> {
  const { scaling, typical, parts } = problem;
  const point = zeros(scaling.size);
  if (!scaling.hasIntercept || scaling.outputs > 1) return point;
  point[0] = typical.score;
  if (!hasOffset || (parts.loss !== "poisson" && parts.loss !== "gamma")) return point;
  // Under a log link, the mean curvature shows by what factor the offset has put the fitted mean off.
  const { sums } = yield* problem.evaluate(point);
  const excess = sums ? Math.log(sums.curvatureTotal / sums.weight / typical.curvature) : 0;
  point[0] += parts.loss === "poisson" ? -excess : excess;
  return point;
}
