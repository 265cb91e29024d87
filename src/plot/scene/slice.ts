import { max, range, transpose } from "d3";
import type { FitOptions } from "../../base/options.ts";
import { objectiveSurface } from "../../fitting/fit.ts";
import type { Model } from "../../model/model.ts";
import { largestFew } from "../draw/few.ts";
import { survey, type Terrain } from "../figures/contour.ts";
import type { Descent } from "../figures/descent.ts";
import { attempt, type Problem } from "./problem.ts";
import { parameterNames, parametersOf } from "./run.ts";
import { featureValues, type Sample } from "./sample.ts";
import { rowsOf, scoresAt } from "./scores.ts";
import { pointNotes, type Subject } from "./subject.ts";

export type Surface = (parameters: number[]) => number;
type Plane = (point: number[]) => number;

const mostFeatures = 100;

/** The options with which a sample's random rows stand for all of a model's. */
function standingFor(best: Model, sample: Sample): FitOptions {
  const { loss, l1, l2, delta, standardize, reduction, hasIntercept: intercept } = best;
  const weights = sample.weights.map((weight, row) => (row < sample.random ? (weight * best.rows) / sample.random : 0));
  return { loss, l1, l2, delta, standardize, reduction, intercept, weights, offset: sample.offsets };
}

/**
 * A sample's objective over two parameters, less a constant. The others' part of each score is an offset, so a point
 * costs the same however many features there are.
 */
function planeOnSample(best: Model, sample: Sample, places: number[]): Plane | undefined {
  const minimum = parametersOf(best);
  const held = minimum.map((value, place) => (place === 0 || places.includes(place) ? 0 : value));
  const [offset] = scoresAt(best, held, rowsOf(sample));
  const columns = places.filter((place) => place > 0).map((place) => featureValues(sample.terms, place - 1));
  const data = Float64Array.from(transpose<number>(columns).flat());
  const x = { data, rows: offset.length, columns: columns.length };
  const objective = attempt<Surface>(objectiveSurface, [x, sample.targets], { ...standingFor(best, sample), offset });
  return objective && ((point) => objective(places[0] === 0 ? point : [minimum[0], ...point]));
}

/**
 * The objective over two parameters, with the others held at the minimum, and each descent's path seen from above.
 * Of more than two, it takes those that start furthest from the minimum, as the objective measures it.
 */
export function sliceObjective(
  { data, options }: Problem,
  subject: Subject,
  best: Model,
  descents: readonly Descent[],
): Terrain | undefined {
  if (descents.length === 0 || Array.isArray(best.intercept) || best.features.length > mostFeatures) return undefined;
  const names = parameterNames(best);
  const free = range(names.length).filter((place) => names[place] !== undefined);
  if (free.length < 2) return undefined;
  const { sample } = subject;
  const { loss, l1, l2, delta } = best;
  // Least squares costs nothing for each point once it has read the rows. Other losses read them again.
  const isSampled = loss !== "squared" && !sample.whole;
  const objective = isSampled
    ? attempt<Surface>(objectiveSurface, [sample.terms, sample.targets], standingFor(best, sample))
    : attempt<Surface>(objectiveSurface, data, { ...options, l1, l2, delta });
  if (!objective) return undefined;
  const minimum = parametersOf(best);
  const rise = (at: number): number =>
    max(descents, ({ steps }) => objective(minimum.with(free[at], steps[0].parameters[free[at]]))) ?? 0;
  const [across, up] = largestFew(free.length, 2, rise)
    .sort((a, b) => a - b)
    .map((at) => free[at]);
  // Only `fit` knows which of a whole sample's rows it held out.
  const isNarrowed = isSampled || (loss !== "squared" && !best.holdout);
  const plane: Plane =
    (isNarrowed && planeOnSample(best, sample, [across, up])) ||
    (([x, y]) => objective(minimum.with(across, x).with(up, y)));
  const paths = descents.map(({ name, steps }) => ({
    name,
    points: steps.map(({ parameters }) => [parameters[across], parameters[up]]),
    epochs: steps.map(({ epoch }) => epoch),
  }));
  const label = (place: number): string => (place === 0 ? "intercept" : `coefficient of ${names[place]}`);
  const view = { paths, minimum: [minimum[across], minimum[up]], xLabel: label(across), yLabel: label(up) };
  const terrain = survey(plane, view, loss === "squared" ? 110 : 56);
  if (free.length > 2) {
    terrain.notes.push(
      `A slice through the minimum, across 2 of ${free.length} parameters. Paths are shadows cast on it, so they need not cross the contours squarely.`,
    );
  }
  if (isSampled) terrain.notes.push(...pointNotes(subject, false));
  return terrain;
}
