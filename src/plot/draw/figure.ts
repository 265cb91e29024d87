import type { Markish } from "@observablehq/plot";

/** A place along an axis, and what is written there. */
export interface Tick {
  value: number;
  text: string;
}

/** One side of a figure. Dates are in days from 1970-01-01 UTC; `"steps"` is logarithmic but has room for zero. */
export interface Axis {
  label: string;
  domain: [number, number];
  kind?: "linear" | "whole" | "log" | "steps" | "date";
  /** Takes the place of the ticks that would be chosen. */
  ticks?: Tick[];
}

/** How a line is told from the others. */
export interface Stroke {
  stroke: string;
  strokeDasharray?: string;
  strokeOpacity?: number;
}

/** An entry of a legend: a stretch of line, or a point with a shape. */
export interface Key extends Stroke {
  text: string;
  shape?: Shape;
}

export type Shape = "circle" | "triangle" | "square" | "diamond" | "cross" | "star" | "wye";

/** The area inside the axes, in pixels, and where values fall in it. */
export interface Frame {
  width: number;
  height: number;
  x(value: number): number;
  y(value: number): number;
  /** The sentences under the plot. A still layer may add what it learns only once it knows the size. */
  notes: Set<string>;
}

/** What is drawn at one depth. A moving layer shows a descent as it stood at an epoch. */
export type Layer = StillLayer | { moving(frame: Frame, epoch: number): Markish[] };

interface StillLayer {
  still(frame: Frame): Markish[];
  /** What takes the layer's place while a descent has not reached some epoch. */
  until?: { epoch: number; before(epoch: number): Markish[] };
}

/**
 * A plot that has not been drawn yet, and so has no size. `toSvg`, `toElement` and `animate` draw it.
 *
 * @example
 * const figure = objectivePlot([{ name: "batch", steps: model.trace ?? [] }]);
 * console.log(figure.title); // "Objective by epoch"
 */
export interface Figure {
  title: string;
  x: Axis;
  y: Axis;
  legend: Key[];
  /** Sentences under the plot, such as how the rows were sampled. */
  notes: string[];
  /** From the back to the front. */
  layers: Layer[];
  /** The frame's height in pixels, for a figure that has a row for each of some things. */
  height?: number;
  grid?: false;
}

/**
 * How a figure is drawn.
 *
 * @example
 * const options: DrawOptions = { width: 800, theme: "dark" };
 */
export interface DrawOptions {
  /** In pixels. Default: 640. */
  width?: number;
  /** Of the area inside the axes, in pixels. Default: a little over half the width. */
  height?: number;
  /** Default: `"auto"`, which follows the reader's own setting. */
  theme?: "auto" | "light" | "dark";
}
