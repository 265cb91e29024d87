import { max, range } from "d3";
import { survey, type Terrain } from "../figures/contour.ts";
import type { Descent } from "../figures/descent.ts";
import { largestFew } from "../figures/descent.ts";

/**
 * The objective over two parameters, with the others held at the minimum, and each descent's path seen from above.
 * Of more than two, it takes those that start furthest from the minimum, as the objective measures it.
 * `names` is laid out like the parameters, with a gap for one that is fixed.
 */
export function sliceObjective(
  objective: (parameters: number[]) => number,
  minimum: readonly number[],
  descents: readonly Descent[],
  names: readonly (string | undefined)[],
  size: number,
): Terrain | undefined {
  const free = range(names.length).filter((place) => names[place] !== undefined);
  if (free.length < 2) return undefined;
  const rise = (at: number): number =>
    max(descents, ({ steps }) => objective(minimum.with(free[at], steps[0].parameters[free[at]]))) ?? 0;
  const [across, up] = largestFew(free.length, 2, rise)
    .sort((a, b) => a - b)
    .map((at) => free[at]);
  const paths = descents.map(({ name, steps }) => ({
    name,
    points: steps.map(({ parameters }) => [parameters[across], parameters[up]]),
    epochs: steps.map(({ epoch }) => epoch),
  }));
  const label = (place: number): string => (place === 0 ? "intercept" : `coefficient of ${names[place]}`);
  const options = { paths, minimum: [minimum[across], minimum[up]], xLabel: label(across), yLabel: label(up) };
  const terrain = survey(([x, y]) => objective(minimum.with(across, x).with(up, y)), options, size);
  if (free.length > 2) {
    terrain.notes.push(
      `A slice through the minimum, across 2 of ${free.length} parameters. Paths are shadows cast on it, so they need not cross the contours squarely.`,
    );
  }
  return terrain;
}
