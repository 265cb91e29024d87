import type { Markish } from "@observablehq/plot";

export type Point = readonly [number, number];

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
  /** Whether the shape is only outlined. */
  hollow?: boolean;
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

/** How an outline is painted. With no `fill` it is hollow. */
export interface Look extends Stroke {
  strokeWidth?: number;
  fill?: string;
  fillOpacity?: number;
}

/** The attributes of an SVG path, in the frame's pixels. */
export interface Outline extends Look {
  class: "line" | "region" | "dots" | "marker";
  d: string;
  transform?: string;
}

/** What is drawn at one depth. */
export interface Layer {
  /** Outlines lie over Observable Plot's marks. */
  still?(frame: Frame): (Markish | Outline)[];
  /** Lays a descent out in a frame, and gives it as it stood at any epoch. */
  moving?(frame: Frame): (epoch: number) => Outline[];
  /** The epoch at which what is still takes the place of what moves. */
  settles?: number;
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
