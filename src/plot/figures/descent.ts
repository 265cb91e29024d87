import { ruleY } from "@observablehq/plot";
import { bisectRight, max, range } from "d3";
import type { Step } from "../../model/model.ts";
import { formatCount } from "../../statistics/format.ts";
import { linearAxis, logAxis } from "../draw/axis.ts";
import { largestFew } from "../draw/few.ts";
import type { Axis, Figure, Key, Look, Point, Stroke } from "../draw/figure.ts";
import { marker, track } from "../draw/outlines.ts";
import { mutedInk, referenceStroke, seriesStroke } from "../draw/theme.ts";

/**
 * The steps of one run, with the name that the legend gives it.
 *
 * @example
 * const descent: Descent = { name: "adam", steps: [...descend(x, y, { method: "adam" })] };
 */
export interface Descent {
  name: string;
  steps: readonly Step[];
}

interface Curve {
  points: Point[];
  look: Look;
}

const mostColoured = 6;
const mostComponents = 16;

/** How many of some ascending epochs have been reached. */
export function reached(epochs: ArrayLike<number>, epoch: number): number {
  return bisectRight(epochs, epoch);
}

/** A legend entry for each run, in the colours that every plot gives them. */
export function runKeys(runs: readonly { name: string }[]): Key[] {
  return runs.map(({ name }, at) => ({ text: name, ...seriesStroke(at) }));
}

/** The epoch by which a run had made nineteen twentieths of its fall. */
function settlingEpoch({ steps }: Descent): number {
  const [first, last] = [steps[0], steps.at(-1)].map((step) => step?.objective ?? 0);
  return (
    (first > last ? steps.find(({ objective }) => objective - last <= (first - last) / 20) : steps.at(-1))?.epoch ?? 0
  );
}

function lastEpoch({ steps }: Descent): number {
  return steps.at(-1)?.epoch ?? 0;
}

/** Where all that there is to see of some run is `over` by a small share of the epochs, the axis is logarithmic. */
function epochAxis(descents: readonly Descent[], over: (descent: Descent) => number): Axis {
  const longest = Math.max(1, ...descents.map(lastEpoch));
  return longest > 100 && descents.some((descent) => longest > 20 * over(descent))
    ? { label: "epoch (log scale)", domain: [-0.06, longest * 1.1], kind: "steps" }
    : { label: "epoch", domain: [-0.015 * longest, 1.015 * longest], kind: "whole" };
}

function byEpoch(title: string, descents: readonly Descent[], curves: Curve[], y: Axis, over = lastEpoch): Figure {
  const thinned = descents.some((descent) => lastEpoch(descent) > descent.steps.length + 1);
  const epochs = curves.map(({ points }) => points.map(([epoch]) => epoch));
  return {
    title,
    x: epochAxis(descents, over),
    y,
    legend: runKeys(descents),
    notes: thinned ? ["A long run is drawn from its first epochs and an even spread of the rest."] : [],
    layers: [
      {
        moving(frame) {
          const tracks = curves.map(({ points, look }) => track(points, frame, look));
          return (epoch) => {
            const counts = epochs.map((own) => reached(own, epoch));
            return [
              ...counts.map((count, at) => tracks[at](count)),
              ...curves.flatMap(({ points, look: { stroke } }, at) =>
                stroke === mutedInk ? [] : marker(points[counts[at] - 1], frame, stroke),
              ),
            ];
          };
        },
      },
    ],
  };
}

function curvesOf(descents: readonly Descent[], measure: (step: Step) => number): Curve[] {
  return descents.map(({ steps }, at) => ({
    points: steps.map((step) => [step.epoch, measure(step)]),
    look: seriesStroke(at),
  }));
}

/** The values that set an axis. A run that blows up beside others leaves the frame, so that theirs stay readable. */
function heights(curves: readonly Curve[]): number[] {
  const runs = curves.map(({ points }) => points.map(([, value]) => value).filter(Number.isFinite));
  const blowsUp = (values: number[]): boolean => values[values.length - 1] > 1e3 * Math.abs(values[0]);
  if (runs.every(blowsUp)) return runs.flat();
  return runs.flatMap((values) =>
    blowsUp(values) ? values.filter((value) => value <= 10 * Math.abs(values[0])) : values,
  );
}

/**
 * The objective after each epoch, on a log scale unless it falls to zero or below. `minimum` is marked if given.
 *
 * @example
 * const model = fit([1, 2, 3, 4], [3, 5, 8, 9], { method: "batch", rate: 0.05, epochs: 50, trace: true });
 * toSvg(objectivePlot([{ name: "batch", steps: model.trace ?? [] }]));
 */
export function objectivePlot(descents: readonly Descent[], minimum?: number): Figure {
  const curves = curvesOf(descents, ({ objective }) => objective);
  const values = heights(curves);
  const positive = values.every((value) => value >= 0) && values.some((value) => value > 0);
  // A perfect fit's minimum is only rounding, and would stretch a log scale over thirty empty decades.
  const marked = minimum !== undefined && !(positive && values.every((value) => value > 1e6 * minimum));
  if (marked) values.push(minimum);
  const y = positive ? logAxis("objective (log scale)", values) : linearAxis("objective", values);
  const figure = byEpoch("Objective by epoch", descents, curves, y, settlingEpoch);
  if (marked) {
    figure.legend.push({ text: "minimum", ...referenceStroke });
    figure.layers.unshift({ still: () => [ruleY([minimum], referenceStroke)] });
  }
  return figure;
}

/** How far each run still is above the minimum. A straight line here is a steady gain of digits. */
export function gapPlot(descents: readonly Descent[], minimum: number): Figure {
  const rounding = Math.abs(minimum) * Number.EPSILON;
  const curves = curvesOf(descents, ({ objective }) => Math.max(objective - minimum, rounding));
  return byEpoch(
    "Height above the minimum",
    descents,
    curves,
    logAxis("objective − minimum (log scale)", heights(curves)),
  );
}

/**
 * How much the objective moved in each epoch, as a share of what it was, on a log scale.
 *
 * @example
 * toSvg(changePlot([{ name: "batch", steps: [...descend(x, y, { method: "batch" })] }]));
 */
export function changePlot(descents: readonly Descent[]): Figure {
  const curves = curvesOf(descents, ({ epoch, relativeChange }) =>
    epoch === 0 ? Number.NaN : Math.max(Math.abs(relativeChange), Number.EPSILON / 2),
  );
  const y = logAxis("change as a share of the objective (log scale)", heights(curves));
  return byEpoch("Relative change by epoch", descents, curves, y);
}

/** The look of many lines, given largest first: the first few in colour and in the legend, the rest in grey. */
export function rankedLooks(ranked: number[], name: (position: number) => string): { looks: Stroke[]; legend: Key[] } {
  const coloured = ranked.slice(0, mostColoured).sort((a, b) => a - b);
  const grey = { stroke: mutedInk, strokeOpacity: 0.45 };
  const legend: Key[] = coloured.map((position, at) => ({ text: name(position), ...seriesStroke(at) }));
  if (ranked.length > mostColoured) legend.push({ text: "others", ...grey });
  return {
    legend,
    looks: ranked.map((position, rank) => (rank < mostColoured ? seriesStroke(coloured.indexOf(position)) : grey)),
  };
}

/**
 * Each component of the gradient after each epoch. `names` is laid out like a step's parameters.
 *
 * @example
 * toSvg(gradientPlot({ name: "batch", steps: model.trace ?? [] }, ["intercept", ...model.features]));
 */
export function gradientPlot(descent: Descent, names: readonly (string | undefined)[]): Figure {
  const { steps, name } = descent;
  const named = range(names.length).filter((position) => names[position] !== undefined);
  const size = (at: number): number => max(steps, ({ gradient }) => Math.abs(gradient[named[at]])) ?? 0;
  const shown = largestFew(named.length, mostComponents, size).map((at) => named[at]);
  const { looks, legend } = rankedLooks(shown, (position) => names[position] ?? "");
  const strokeWidth = steps.length > 100 ? 1 : 1.5;
  // The largest is drawn first, so that its swings do not cover the smaller ones.
  const curves = shown.map(
    (position, rank): Curve => ({
      points: steps.map(({ epoch, gradient }) => [epoch, gradient[position]]),
      look: { ...looks[rank], strokeWidth },
    }),
  );
  const values = curves.flatMap(({ points }) => points.map(([, value]) => value));
  const peak = max(values, Math.abs) ?? 0;
  const calmAfter =
    max(
      curves.flatMap(({ points }) => points),
      ([epoch, value]) => (Math.abs(value) > peak / 20 ? epoch : 0),
    ) ?? 0;
  const figure = byEpoch(
    `Gradient by epoch: ${name}`,
    [descent],
    curves,
    linearAxis("slope of the objective", [0, ...values]),
    () => calmAfter,
  );
  figure.layers.unshift({ still: () => [ruleY([0], { stroke: mutedInk })] });
  if (shown.length < named.length)
    figure.notes.push(`The largest ${shown.length} of ${formatCount(named.length, "component")}.`);
  return { ...figure, legend };
}
