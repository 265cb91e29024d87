import type { Evaluation } from "../objective/objective.ts";
import { badData, counted } from "../table/messages.ts";
import { checkArguments, type Minimizable } from "./options.ts";
import { Surface, showNumber, showPoint } from "./surface.ts";

/** Throws for the first component that is further from its differences than those of three widths are from each other. */
export function refuseWrongGradient(surface: Surface, { point, value, gradient }: Evaluation): void {
  if (!surface.hasGradient) return;
  const wrong: { index: number; slope: number }[] = [];
  for (const [index, given] of gradient.entries()) {
    const { slope, noise } = surface.difference(point, value, index);
    const allowed = 1e-5 * Math.abs(slope) + 100 * noise;
    if (!(Math.abs(given - slope) > allowed)) continue;
    const [narrow, wide] = [0.3, 3].map((stretch) => surface.difference(point, value, index, stretch).slope);
    // At a corner any slope between the two sides' is right, and the gap between them does not close with the width.
    const spread = Math.abs(narrow - slope) + Math.abs(wide - slope) + sidesApart(surface, point, value, index);
    if (Math.abs(given - slope) > allowed + 4 * spread) wrong.push({ index, slope });
  }
  if (wrong.length === 0) return;
  const [{ index, slope }] = wrong;
  const [given, expected] = [gradient[index], slope].map((each) => showNumber(each * surface.scale));
  const others =
    wrong.length > 1 ? `, as ${wrong.length > 2 ? "are" : "is"} ${counted(wrong.length - 1, "later component")}` : "";
  throw badData(
    `Component ${index} of the gradient is wrong at ${showPoint(point)}${others}: the function gives ${given}, and its values show ${expected}. Correct gradient[${index}], or leave the gradient out.`,
  );
}

/** Half the gap between the slopes on the two sides of a point. */
function sidesApart(surface: Surface, point: Float64Array, value: number, index: number): number {
  const width = 6e-6 * surface.unit(point, index);
  const [above, below] = [width, -width].map(
    (change) => surface.at(point.map((each, place) => (place === index ? each + change : each))).value,
  );
  return Math.abs(above + below - 2 * value) / (2 * width);
}

/** Like `refuseWrongGradient` at the start, for a caller who asked: a gradient that is missing is an error too. */
export function checkStart(surface: Surface): void {
  if (!surface.hasGradient)
    throw badData("The function has no gradient to check. Write its derivatives into its second argument.");
  refuseWrongGradient(surface, surface.start);
}

/**
 * Compares the gradient that a function gives at a point with differences of its values.
 *
 * @throws A `FallLineError` with the code `"bad-data"` that names the first wrong component, counted from 0.
 * @example
 * checkGradient(([x, y], gradient) => {
 *   gradient.set([2 * x, y]);
 *   return x * x + y * y;
 * }, [1, 2]); // Component 1 of the gradient is wrong at [1, 2]: the function gives 2, and its values show 4.
 */
export function checkGradient(f: Minimizable, point: ArrayLike<number>): void {
  checkStart(new Surface(f, checkArguments(f, point), undefined));
}
