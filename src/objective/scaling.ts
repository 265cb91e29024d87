import { copy, zeros } from "../base/vector.ts";
import type { Frame } from "../compute/requests.ts";
import type { Storage } from "../compute/storage.ts";
import type { Survey } from "./survey.ts";

/** Where the target's zero and unit are in standard coordinates. A loss that is not a residual has 0 and 1. */
export interface TargetScale {
  shift: number;
  unit: number;
}

/** A column's standard deviation in the frame's units or, with no intercept to centre it, its root mean square. */
export function spreadOf({ means, deviations }: Survey, column: number, hasIntercept: boolean): number {
  return hasIntercept ? deviations[column] : Math.hypot(deviations[column], means[column]);
}

/**
 * Standard coordinates, in which the solvers work: each kept column has mean 0 and variance 1, so that nothing they do
 * depends on units. A point holds, for each output in turn, a parameter for each kept column.
 */
export class Scaling {
  /** Columns with a parameter: 0 for the intercept, then terms counted from 1. */
  readonly kept: readonly number[];
  readonly outputs: number;
  readonly hasIntercept: boolean;
  readonly target: TargetScale;
  /** The frame to score rows in. */
  readonly frame: Frame;
  /** Parameters for one output in the user's form: the intercept and every term. */
  readonly width: number;
  /** Of each kept column, in the frame's units. */
  readonly centres: Float64Array;
  readonly spreads: Float64Array;
  /** The same in the user's units. */
  readonly means: Float64Array;
  readonly units: Float64Array;

  constructor(survey: Survey, kept: readonly number[], outputs: number, hasIntercept: boolean, target: TargetScale) {
    this.kept = kept;
    this.outputs = outputs;
    this.hasIntercept = hasIntercept;
    this.target = target;
    this.width = survey.means.length - 1;
    const shift = copy(survey.frame.shift);
    const scale = copy(survey.frame.scale);
    shift[this.width] = target.shift;
    scale[this.width] = 1 / target.unit;
    this.frame = { shift, scale };
    this.centres = zeros(kept.length);
    this.spreads = zeros(kept.length);
    this.means = zeros(kept.length);
    this.units = zeros(kept.length);
    for (let place = 0; place < kept.length; place++) {
      const column = kept[place];
      this.centres[place] = hasIntercept && column > 0 ? survey.means[column] : 0;
      this.spreads[place] = column > 0 ? spreadOf(survey, column, hasIntercept) : 1;
      this.means[place] = shift[column] + this.centres[place] / scale[column];
      this.units[place] = this.spreads[place] / scale[column];
    }
  }

  get size(): number {
    return this.outputs * this.kept.length;
  }

  isIntercept(index: number): boolean {
    return this.hasIntercept && index % this.kept.length === 0;
  }

  /** The parameters that give the same scores on columns with these centres and spreads, times `unit`, plus `shift`. */
  expand(point: Float64Array, centres: Float64Array, spreads: Float64Array, unit = 1, shift = 0): Float64Array {
    const { kept, width } = this;
    const outputs = point.length / kept.length;
    const parameters = zeros(outputs * width);
    for (let output = 0; output < outputs; output++) {
      let moved = shift;
      for (let place = 0; place < kept.length; place++) {
        const slope = point[output * kept.length + place] * (unit / spreads[place]);
        parameters[output * width + kept[place]] = slope;
        moved -= slope * centres[place];
      }
      parameters[output * width] += moved;
    }
    return parameters;
  }

  /** The reverse of `expand`. */
  contract(
    parameters: ArrayLike<number>,
    centres: Float64Array,
    spreads: Float64Array,
    unit = 1,
    shift = 0,
  ): Float64Array {
    const { kept, width } = this;
    const point = zeros(this.size);
    for (let output = 0; output < this.outputs; output++) {
      let moved = parameters[output * width] - shift;
      for (let place = 0; place < kept.length; place++) {
        const slope = parameters[output * width + kept[place]];
        point[output * kept.length + place] = slope * (spreads[place] / unit);
        moved += slope * centres[place];
      }
      if (this.hasIntercept) point[output * kept.length] = moved / unit;
    }
    return point;
  }

  /**
   * The frame in which each kept column has a given spread, for a method that reads rows one at a time. Sparse columns
   * stay uncentred, so that a step touches only a row's own entries, and `centres` has the means that this leaves them.
   */
  rowFrame(storage: Storage, spreads: Float64Array): { frame: Frame; centres: Float64Array } {
    const { kept, width, means, units, target } = this;
    const frame = { shift: zeros(width + 1), scale: zeros(width + 1) };
    frame.shift[width] = target.shift;
    frame.scale[width] = 1 / target.unit;
    const centres = zeros(kept.length);
    for (const [place, column] of kept.entries()) {
      frame.scale[column] = spreads[place] / units[place];
      if (storage.isSparse(column)) centres[place] = means[place] * frame.scale[column];
      else frame.shift[column] = means[place];
    }
    return { frame, centres };
  }

  toFrame(point: Float64Array): Float64Array {
    return this.kept.length > 0 ? this.expand(point, this.centres, this.spreads) : zeros(this.outputs * this.width);
  }

  toUser(point: Float64Array): Float64Array {
    if (this.kept.length === 0) return this.toFrame(point);
    return this.expand(point, this.means, this.units, this.target.unit, this.target.shift);
  }

  fromUser(parameters: ArrayLike<number>): Float64Array {
    return this.contract(parameters, this.means, this.units, this.target.unit, this.target.shift);
  }

  /** `factor` times sums of the frame's columns, such as a gradient, as sums of the standard ones. */
  sumsFromFrame(sums: Float64Array, factor: number, from = 0, step = 1): Float64Array {
    const { kept, width, centres, spreads } = this;
    const standard = zeros(this.size);
    for (let output = 0; output < this.outputs; output++) {
      const first = from + output * width * step;
      for (let place = 0; place < kept.length; place++) {
        const centred = sums[first + kept[place] * step] - centres[place] * sums[first];
        standard[output * kept.length + place] = (centred * factor) / spreads[place];
      }
    }
    return standard;
  }

  /** The same for both sides of a full square matrix. */
  matrixFromFrame(matrix: Float64Array, factor: number): Float64Array {
    const { size } = this;
    const rows = Math.sqrt(matrix.length);
    const half = zeros(rows * size);
    for (let row = 0; row < rows; row++) half.set(this.sumsFromFrame(matrix, factor, row * rows), row * size);
    const standard = zeros(size * size);
    for (let column = 0; column < size; column++)
      standard.set(this.sumsFromFrame(half, 1, column, size), column * size);
    return standard;
  }

  /** `factor` times a gradient in standard coordinates, as the gradient in the user's parameters. */
  gradientToUser(gradient: Float64Array, factor: number): Float64Array {
    const { kept, width, means, units } = this;
    const user = zeros(this.outputs * width);
    const unit = factor / this.target.unit;
    for (let output = 0; output < this.outputs; output++) {
      const first = output * kept.length;
      for (let place = 0; place < kept.length; place++) {
        user[output * width + kept[place]] =
          (gradient[first + place] * units[place] + gradient[first] * means[place]) * unit;
      }
    }
    return user;
  }
}
