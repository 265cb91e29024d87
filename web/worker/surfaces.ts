import { least, pairs } from "d3";
import type { FitOptions } from "../../src/base/options.ts";
import { type MinimizeStep, type Minimum, minimizeSteps } from "../../src/minimize/minimize.ts";
import type { MinimizeOptions } from "../../src/minimize/options.ts";
import { stableLimit } from "../../src/minimize/steppers.ts";
import { Surface as Probed } from "../../src/minimize/surface.ts";
import type { Step } from "../../src/model/model.ts";
import { paddedDomain } from "../../src/plot/draw/axis.ts";
import { thin } from "../../src/plot/draw/few.ts";
import { survey } from "../../src/plot/figures/contour.ts";
import type { Descent } from "../../src/plot/figures/descent.ts";
import { type Reading, readRun } from "../../src/plot/report/reading.ts";
import { readingSection } from "../../src/plot/report/sections.ts";
import { formatCount, formatNumber } from "../../src/statistics/format.ts";
import { badOption, show } from "../../src/table/messages.ts";
import { methodOptions, type Settings, startOf } from "../settings.ts";
import { minimizeCode } from "../snippets.ts";
import type { Surface } from "../surfaces/surfaces.ts";
import type { Outcome } from "./outcome.ts";
import { follow, type Pause, usualRateFor } from "./race.ts";

function evaluate({ f }: Surface, point: readonly number[]): MinimizeStep {
  const gradient = new Float64Array(2);
  return {
    epoch: 0,
    point: [...point],
    value: f(Float64Array.from(point), gradient),
    gradient: [...gradient],
    evaluations: 1,
  };
}

function nearestMinimum({ minima }: Surface, [x, y]: readonly number[]): number[] {
  return least(minima, ([u, v]) => Math.hypot(u - x, v - y)) ?? minima[0];
}

function toSteps(steps: readonly MinimizeStep[]): Step[] {
  const changes = [0, ...pairs(steps, (before, after) => Math.abs(1 - after.value / before.value))];
  return steps.map(({ epoch, point, value, gradient }, at) => ({
    epoch,
    parameters: point,
    objective: value,
    gradient,
    relativeChange: changes[at],
  }));
}

function readMinimum({ method, status, epochs, evaluations, point, value }: Minimum): Reading {
  const headline = status === "converged" ? "Converged" : "Stopped";
  const work = `${formatCount(epochs, "step")} and ${formatCount(evaluations, "call")} of the function`;
  const place = point.map((coordinate) => formatNumber(coordinate)).join(", ");
  return {
    ending: status,
    headline,
    sentences: [`After ${work}, ${method} is at (${place}), where the value is ${formatNumber(value, 3)}.`],
  };
}

/** Races the chosen methods on a function. */
export async function raceOnSurface(surface: Surface, settings: Settings, pause: Pause): Promise<Outcome> {
  const start = (startOf(settings) ?? surface.start) as number[];
  if (start.length !== 2 || !start.every((value) => typeof value === "number" && Math.abs(value) < 1e6)) {
    throw badOption(`The start must be two numbers below a million in size, x and y, found ${show(settings.start)}.`);
  }
  const floor = new Probed(surface.f, Float64Array.from(nearestMinimum(surface, start)), true);
  const limit = stableLimit(floor, floor.start);
  const usualRate = usualRateFor(limit);
  const each = settings.methods.map(
    (method): FitOptions => methodOptions({ ...settings, start: "" }, method, usualRate),
  );
  const [descents, readings]: [Descent[], Reading[]] = [[], []];
  for (const options of each) {
    const { steps, result, failure } = await follow(
      () => minimizeSteps(surface.f, start, options as MinimizeOptions),
      options,
      pause,
    );
    readings.push(failure ? readRun(failure) : readMinimum(result));
    descents.push({ name: `${options.method}`, steps: thin(toSteps([evaluate(surface, start), ...steps]), 1001) });
  }
  const paths = descents.map(({ name, steps }) => ({
    name,
    points: steps.map(({ parameters }) => parameters),
    epochs: steps.map(({ epoch }) => epoch),
  }));
  const [xDomain, yDomain] = surface.view.map((ends, axis) => paddedDomain([...ends, start[axis]], 0.03));
  const minimum = nearestMinimum(surface, paths[0].points.at(-1) ?? start);
  const terrain = survey(
    (point) => evaluate(surface, point).value,
    { paths, minimum, xDomain, yDomain, title: surface.title },
    180,
  );
  return {
    view: { terrain },
    descents,
    names: ["x", "y"],
    limit,
    usualRate,
    readingHtml: readingSection(readings, settings.methods).markup,
    fitHtml: "",
    code: minimizeCode(surface, start, each),
    command: "",
  };
}
