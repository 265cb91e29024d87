// The caller's function, as the objective that solvers take.
import { largest } from "../base/vector.ts";
import { ready, type Task } from "../compute/task.ts";
import type { Evaluation, Objective } from "../objective/objective.ts";
import { badData, listSome, show } from "../table/messages.ts";
import type { Minimizable } from "./options.ts";

/** A derivative found from values, and how far rounding alone may have moved it. */
export interface Difference {
  slope: number;
  noise: number;
  width: number;
}

/** The cube root of the machine's precision, where a central difference loses as much to rounding as to curvature. */
const usualWidth = 6e-6;

/** Richardson's extrapolation of two differences to no width. */
export function extrapolate(narrow: Difference, wide: Difference): number {
  const ratio = (wide.width / narrow.width) ** 2;
  return ratio > 2 ? narrow.slope - (wide.slope - narrow.slope) / (ratio - 1) : narrow.slope;
}

export function showNumber(value: number): string {
  return String(Number(value.toPrecision(6)));
}

export function showPoint(point: Float64Array): string {
  return `[${listSome(Array.from(point, showNumber), 6)}]`;
}

export function isFiniteAt({ value, gradient }: Evaluation): boolean {
  return Number.isFinite(value) && Number.isFinite(largest(gradient));
}

/** Divides by a power of two, in place. Its inverse is exact, and multiplying is quicker. */
function divide(vector: Float64Array, scale: number): void {
  const inverse = 1 / scale;
  for (let index = 0; index < vector.length; index++) vector[index] *= inverse;
}

export class Surface implements Objective {
  readonly start: Evaluation;
  readonly hasGradient: boolean;
  /** How many times the function has been called. */
  evaluations = 0;
  /** What solvers see is the function over this power of two, so that no square of a gradient overflows or vanishes. */
  scale = 1;
  /** The last trial at which the value or the gradient was not finite, and how many calls had been made by then. */
  hole: (Evaluation & { evaluations: number }) | undefined;
  private readonly f: Minimizable;
  private readonly width: number;
  /** The largest size that each coordinate has had, and that any has. */
  private readonly reach: Float64Array;
  private widestReach = 0;

  constructor(f: Minimizable, point: Float64Array, hasGradient: boolean | undefined, tolerance = 0) {
    this.f = f;
    this.width = Math.min(Math.max(usualWidth, tolerance), 0.01);
    this.reach = new Float64Array(point.length);
    this.visit(point);
    // Negative zeros can be added to like any zeros, and show afterwards whether they were touched.
    const gradient = new Float64Array(point.length).fill(-0);
    const value = this.call(point, gradient);
    if (!Number.isFinite(value))
      throw badData(`The function is ${value} at ${showPoint(point)}. Start at a point where it is finite.`);
    this.hasGradient = hasGradient ?? gradient.some((slope) => !Object.is(slope, -0));
    this.start = { point, value, gradient: this.hasGradient ? gradient : this.slopes(point, value) };
    const index = this.start.gradient.findIndex((slope) => !Number.isFinite(slope));
    if (index < 0) return;
    const cause = this.hasGradient
      ? `Component ${index} of the gradient is ${gradient[index]} at`
      : `The function is not finite on both sides of coordinate ${index} of`;
    throw badData(`${cause} ${showPoint(point)}. Start at a point where the function is smooth.`);
  }

  /** Makes the gradient at the start about 1. */
  normalise(): void {
    const { start } = this;
    const exponent = Math.round(Math.log2(largest(start.gradient) || Math.abs(start.value) || 1));
    this.scale = 2 ** Math.min(Math.max(exponent, -1000), 1000);
    start.value /= this.scale;
    divide(start.gradient, this.scale);
  }

  /** Notes a point that the descent has reached, and says whether it lies further out than any before. */
  visit(point: Float64Array): boolean {
    let isFurther = false;
    for (let index = 0; index < point.length; index++) {
      const size = Math.abs(point[index]);
      if (size <= this.reach[index]) continue;
      isFurther = true;
      this.reach[index] = size;
      this.widestReach = Math.max(this.widestReach, size);
    }
    return isFurther;
  }

  /** What a coordinate is measured against: its size, or 1, or less if it has always been small. */
  unit(point: Float64Array, index: number): number {
    const usual = Math.max(this.reach[index] || this.widestReach || 1, 1e-4 * Math.min(this.widestReach, 1));
    return Math.max(Math.abs(point[index]), Math.min(usual, 1));
  }

  evaluate(point: Float64Array): Task<Evaluation> {
    return ready(this.at(point));
  }

  at(point: Float64Array): Evaluation {
    const given = new Float64Array(point.length);
    const value = this.call(point, given);
    const gradient = this.hasGradient || !Number.isFinite(value) ? given : this.slopes(point, value);
    if (gradient === given && this.scale !== 1) divide(given, this.scale);
    const evaluation = { point, value, gradient };
    if (!isFiniteAt(evaluation)) this.hole = { ...evaluation, evaluations: this.evaluations };
    return evaluation;
  }

  /** What is wrong at a point where something is not finite, to follow "The function". */
  faultAt({ value }: Evaluation): string {
    if (!Number.isFinite(value)) return `is ${value}`;
    return this.hasGradient ? "has no finite gradient" : "is NaN or infinite";
  }

  /** A central difference. It narrows to stay where the function is finite, and widens to rise above its rounding. */
  difference(point: Float64Array, value: number, index: number, stretch = 1): Difference {
    const moved = point.slice();
    const unread = new Float64Array(point.length);
    const widest = 0.02 * Math.max(1, Math.abs(point[index]));
    let found: Difference = { slope: NaN, noise: NaN, width: NaN };
    let width = stretch * this.width * this.unit(point, index);
    for (let narrowings = 0; narrowings < 8; ) {
      const [high, low] = [point[index] + width, point[index] - width];
      moved[index] = high;
      const above = this.call(moved, unread);
      moved[index] = low;
      const below = this.call(moved, unread);
      if (!Number.isFinite(above - below)) {
        if (!Number.isNaN(found.slope)) break;
        width /= 16;
        narrowings++;
        continue;
      }
      const rounding = Number.EPSILON * Math.abs(value);
      found = { slope: (above - below) / (high - low), noise: rounding / (high - low), width };
      const isClear =
        Math.abs(above - below) >= 1e7 * rounding || Math.abs(above + below - 2 * value) >= 1e5 * rounding;
      if (isClear || narrowings > 0 || width > widest * stretch) break;
      width *= 8;
    }
    return found;
  }

  private slopes(point: Float64Array, value: number): Float64Array {
    return point.map((_, index) => this.difference(point, value, index).slope);
  }

  private call(point: Float64Array, gradient: Float64Array): number {
    this.evaluations++;
    const { f } = this;
    const value: unknown = f(point.slice(), gradient);
    if (typeof value === "number") return value / this.scale;
    const found = value instanceof Promise ? "a promise" : show(value);
    throw badData(`The function must return a number; at ${showPoint(point)} it returned ${found}.`);
  }
}
