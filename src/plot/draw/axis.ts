import {
  extent,
  format,
  precisionRound,
  range,
  scaleLinear,
  scaleLog,
  scaleSymlog,
  scaleUtc,
  tickStep,
  ticks,
} from "d3";
import { millisecondsADay } from "../../table/dates.ts";
import type { Axis, Tick } from "./figure.ts";
import { fontSize, textWidth } from "./text.ts";

/** The range of the finite values, widened by a share on each side. It is never a single point. */
export function paddedDomain(values: Iterable<number>, share = 0.05): [number, number] {
  const [low = 0, high = 0] = extent([...values].filter((value) => Math.abs(value) < 1e307));
  const size = Math.max(Math.abs(low), Math.abs(high));
  const padding = high - low > size * 1e-13 ? (high - low) * share : size * 0.1 || 1;
  return [low - padding, high + padding];
}

/** An axis that holds all the values. If they are whole numbers, such as years, so are its ticks. */
export function linearAxis(label: string, values: readonly number[], share?: number): Axis {
  return { label, domain: paddedDomain(values, share), kind: values.every(Number.isInteger) ? "whole" : "linear" };
}

/** A logarithmic axis that holds all the positive values. */
export function logAxis(label: string, values: readonly number[], share = 0.04): Axis {
  const [low, high] = paddedDomain(values.map(Math.log10), share);
  return { label, domain: [10 ** Math.max(low, -307), 10 ** Math.min(high, 308)], kind: "log" };
}

/** The type of scale, as Observable Plot names it. */
export function scaleType({ kind }: Axis): "log" | "symlog" | "linear" {
  return kind === "log" ? "log" : kind === "steps" ? "symlog" : "linear";
}

/** Where values fall between two pixels. */
export function pixelScale(axis: Axis, pixels: [number, number]): (value: number) => number {
  const scales = { log: scaleLog(), symlog: scaleSymlog(), linear: scaleLinear() };
  return scales[scaleType(axis)].domain(axis.domain).range(pixels);
}

function tickText(value: number, digits: number, exponent: boolean): string {
  if (value === 0) return "0";
  if (exponent) return format(`.${digits - 1}~e`)(value).replace("e+", "e");
  return format(`${Math.abs(value) >= 1e4 ? "," : ""}.${digits}~r`)(value);
}

function linearTicks([low, high]: [number, number], count: number): Tick[] {
  const size = Math.max(Math.abs(low), Math.abs(high));
  // D3 gives no precision where one step reaches the end of the axis.
  const digits = Math.min((precisionRound(tickStep(low, high, count), size) || 1) + 1, 16);
  return ticks(low, high, count).map((value) => ({ value, text: tickText(value, digits, size >= 1e7 || size < 1e-3) }));
}

function logTicks([low, high]: [number, number], count: number): Tick[] {
  const decades = Math.log10(high) - Math.log10(low);
  if (decades < 1) return linearTicks([low, high], count);
  const stride = Math.max(1, tickStep(0, decades, count));
  const first = Math.floor(Math.log10(low) / stride) * stride;
  const leads = decades * 3 <= count + 2 ? [1, 2, 5] : decades * 2 <= count + 2 ? [1, 3] : [1];
  return range(first, Math.log10(high) + 1, stride)
    .flatMap((power) => leads.map((lead) => Number(`${lead}e${power}`)))
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, text: tickText(value, 1, value >= 1e6 || value < 1e-3) }));
}

function dateTicks(domain: [number, number], count: number): Tick[] {
  const scale = scaleUtc().domain(domain.map((days) => days * millisecondsADay));
  const dates = scale.ticks(count);
  const texts = dates.map((date) => date.toISOString().replace("T", " ").slice(0, -1));
  // Every tick is written to the same precision: the coarsest that leaves nothing out.
  const dull = ["-01-01 00:00:00.000", "-01 00:00:00.000", " 00:00:00.000", ":00.000", ".000"];
  const cut = dull.find((ending) => texts.every((text) => text.endsWith(ending)))?.length;
  return dates.map((date, at) => ({ value: +date / millisecondsADay, text: texts[at].slice(0, cut && -cut) }));
}

function someTicks(axis: Axis, count: number): Tick[] {
  const [low, high] = axis.domain;
  switch (axis.kind) {
    case "log":
      return logTicks(axis.domain, count);
    case "steps":
      return [{ value: 0, text: "0" }, ...logTicks([1, high], count)];
    case "date":
      return dateTicks(axis.domain, count);
    case "whole":
      return linearTicks(axis.domain, Math.min(count, high - low)).filter(({ value }) => Number.isInteger(value));
    default:
      return linearTicks(axis.domain, count);
  }
}

/** Round ticks for an axis of some length in pixels, as many as can be written without touching. */
export function chooseTicks(axis: Axis, length: number, direction: "across" | "up"): Tick[] {
  if (axis.ticks) return axis.ticks;
  const place = pixelScale(axis, [0, length]);
  const room = ({ text }: Tick): number => (direction === "across" ? textWidth(text) + 12 : fontSize + 6);
  const apart = (a: Tick, b: Tick): boolean => place(b.value) - place(a.value) >= (room(a) + room(b)) / 2;
  const kept: Tick[] = [];
  for (let count = Math.max(4, Math.round(length / (direction === "across" ? 75 : 45))); count > 0; count--) {
    const chosen = someTicks(axis, count);
    kept.length = 0;
    for (const tick of chosen) if (kept.length === 0 || apart(kept[kept.length - 1], tick)) kept.push(tick);
    if (kept.length === chosen.length || count <= 3) break;
  }
  return kept;
}
