import type { DrawOptions, Shape, Stroke } from "./figure.ts";

export const ink = "#1c2430";
export const mutedInk = "#5b6675";
export const gridInk = "#e7eaee";
export const paper = "#ffffff";

/** After Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
const lightColours = ["#0072b2", "#d55e00", "#009e73", "#c2669b", "#c98a00", "#56b4e9"];
const darkColours = ["#56b4e9", "#f5874a", "#2fc79b", "#e39cc4", "#f0d442", "#c4e4f9"];

const dashes = [undefined, "6 3", "2 3"];
const shapes: Shape[] = ["circle", "triangle", "square", "diamond", "cross", "star", "wye"];

/** The look of the series at a position. Past the last colour, dashes keep them apart. */
export function seriesStroke(position: number): Stroke {
  const round = Math.floor(position / lightColours.length);
  return { stroke: lightColours[position % lightColours.length], strokeDasharray: dashes[round % dashes.length] };
}

/** The shape of a class's points, so that colour is never all that tells classes apart. */
export function seriesShape(position: number): Shape {
  return shapes[position % shapes.length];
}

/** The look of what a fit is measured against: the exact line, the minimum, a perfect prediction. */
export const referenceStroke: Stroke = { stroke: ink, strokeDasharray: "5 4" };

const darkFor = new Map([
  [ink, "#e6eaf0"],
  [mutedInk, "#9ba6b5"],
  [gridInk, "#29313c"],
  [paper, "#171c24"],
  ...lightColours.map((colour, position): [string, string] => [colour, darkColours[position]]),
]);

/**
 * The rules that turn a plot dark. Marks carry their light colours as plain attributes, which programs that
 * ignore style sheets still draw, and these rules swap each for its dark partner.
 */
export function themeStyle(theme: NonNullable<DrawOptions["theme"]>): string {
  if (theme === "light") return "";
  const rules = [...darkFor]
    .flatMap(([light, dark]) =>
      ["fill", "stroke"].map((paint) => `.fall-line-${theme} [${paint}='${light}']{${paint}:${dark}}`),
    )
    .join("");
  return theme === "dark" ? rules : `@media screen and (prefers-color-scheme:dark){${rules}}`;
}
