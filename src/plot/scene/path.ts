import { range } from "d3";
import { penaltyPath } from "../../fitting/fit.ts";
import type { Model, PenaltyPath } from "../../model/model.ts";
import { spread } from "../draw/few.ts";
import { attempt, type Problem } from "./problem.ts";

/** In rows times parameters: the most for a path over the whole range of the penalty, and for one over part of it. */
const mostForWhole = 40_000;
const mostForPart = 1_000_000;
/** Least squares on this many features costs nothing for each strength once it has read the rows. */
const mostFreeFeatures = 100;
const mostFeatures = 20_000;

/** Leaves out the strengths at which every coefficient is 0, but for the weakest of them. */
function fromFirstCoefficient(path: PenaltyPath): PenaltyPath {
  const { features, strengths, parameters, objectives } = path;
  const isAlive = (fit: number[]): boolean => fit.some((value, at) => value !== 0 && at % (features.length + 1) > 0);
  const first = Math.max(parameters.findIndex(isAlive) - 1, 0);
  return {
    ...path,
    strengths: strengths.slice(first),
    parameters: parameters.slice(first),
    objectives: objectives.slice(first),
  };
}

/**
 * A whole path is a hundred fits, of which the weakest cost most. Where that would be slow, this makes a quarter of
 * them, and none far weaker than the model's own. Where even that would be, and no cross-validation was, there is none.
 */
export function followPenalty({ data, options }: Problem, best: Model): PenaltyPath | undefined {
  const { l1, l2, loss, rows, features, intercept, validation } = best;
  if (!(l1 || l2) || features.length > mostFeatures) return undefined;
  const varied = validation?.penalty ?? (l1 ? "l1" : "l2");
  const follow = (strengths?: readonly number[]): PenaltyPath | undefined =>
    attempt(penaltyPath, data, { ...options, holdout: undefined, [varied]: "auto", strengths });
  const values = rows * [intercept].flat().length * (features.length + 1);
  if (loss === "squared" ? features.length <= mostFreeFeatures : loss !== "hinge" && values <= mostForWhole)
    return follow();
  if (!validation && values > mostForPart) return undefined;
  const tried = validation?.strengths ?? range(20, -4, -1).map((fifths) => best[varied] * 10 ** (fifths / 5));
  const downTo = (weakest: number): PenaltyPath | undefined =>
    follow(
      spread(
        tried.filter((strength) => strength >= weakest),
        25,
      ),
    );
  // A strength weaker than the model's own may have no minimum that can be found.
  const path = downTo(best[varied] / 5) ?? downTo(best[varied]);
  return path && fromFirstCoefficient(path);
}
