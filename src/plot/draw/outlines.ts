// Whatever moves is an outline: one path in pixels, which a frame can change without making any element.
import {
  range,
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
  symbolWye,
} from "d3";
import type { Frame, Look, Outline, Point, Shape } from "./figure.ts";
import { paper } from "./theme.ts";

/** Renderers lose lines whose ends are further off than this many pixels, as a divergent run's are. */
const reach = 1e6;
/** A path does not darken where it covers itself, so points are dealt among this many, to show where they crowd. */
const stippleDepth = 8;

const symbols = {
  circle: symbolCircle,
  triangle: symbolTriangle,
  square: symbolSquare,
  diamond: symbolDiamond,
  cross: symbolCross,
  star: symbolStar,
  wye: symbolWye,
};

/** The path of a shape around the origin, with an area in square pixels. */
export function shapePath(shape: Shape, area: number): string {
  return symbol(symbols[shape], area)() ?? "";
}

function isDrawable(x: number, y: number): boolean {
  return Math.abs(x) < reach && Math.abs(y) < reach;
}

function pixel(x: number, y: number): string {
  return `${Math.round(x * 10) / 10},${Math.round(y * 10) / 10}`;
}

/**
 * Lays out a line once, and gives it as far as any count of its points. It has a gap at a point that cannot be drawn,
 * and no corner within a pixel of the one before.
 */
export function track(points: readonly Point[], frame: Frame, look: Look): (count: number) => Outline {
  let path = "";
  let [lastX, lastY] = [Number.NaN, Number.NaN];
  const ends = [0];
  const tips = [""];
  for (const point of points) {
    const [x, y] = [frame.x(point[0]), frame.y(point[1])];
    const isNear = Math.abs(x - lastX) < 1 && Math.abs(y - lastY) < 1;
    if (!isDrawable(x, y)) lastX = Number.NaN;
    else if (!isNear) {
      path += (Number.isNaN(lastX) ? "M" : "L") + pixel(x, y);
      [lastX, lastY] = [x, y];
    }
    ends.push(path.length);
    tips.push(isNear ? `L${pixel(x, y)}` : "");
  }
  return (count) => {
    const last = Math.min(count, points.length);
    return { class: "line", d: path.slice(0, ends[last]) + tips[last], strokeWidth: 1.75, ...look };
  };
}

/** A line through all the points. */
export function polyline(points: readonly Point[], frame: Frame, look: Look): Outline {
  return track(points, frame, look)(points.length);
}

/** The area that some rings enclose. */
export function region(rings: readonly (readonly Point[])[], frame: Frame, look: Look): Outline {
  return { class: "region", d: rings.map((ring) => `${polyline(ring, frame, look).d}Z`).join(""), ...look };
}

/** Round dots, each a line of no length. */
export function stipple(points: readonly Point[], frame: Frame, look: Look): Outline[] {
  const paths = range(Math.min(points.length, stippleDepth)).map(() => "");
  for (const [at, point] of points.entries()) {
    const [x, y] = [frame.x(point[0]), frame.y(point[1])];
    if (isDrawable(x, y)) paths[at % stippleDepth] += `M${pixel(x, y)}h0`;
  }
  return paths.map((d) => ({ class: "dots", d, ...look }));
}

/** A point that stands out, such as where a descent is now. Nothing, if there is none or it is out of the frame. */
export function marker(point: Point | undefined, frame: Frame, fill: string, shape: Shape = "circle"): Outline[] {
  if (!point) return [];
  const [x, y] = [frame.x(point[0]), frame.y(point[1])];
  if (!(Math.abs(x / frame.width - 0.5) < 0.51 && Math.abs(y / frame.height - 0.5) < 0.51)) return [];
  const transform = `translate(${pixel(x, y)})`;
  return [{ class: "marker", d: shapePath(shape, 64), transform, fill, stroke: paper, strokeWidth: 1.25 }];
}
