import { zeros } from "../base/vector.ts";
import type { Frame } from "./requests.ts";
import type { Rows } from "./rows.ts";

export function roundUp(count: number, unit: number): number {
  return Math.ceil(count / unit) * unit;
}

/** Translates between the model's order of columns and the kernels': dense ones, the constant, the target, sparse ones. */
export class Storage {
  /** Where the sparse columns start. */
  readonly width: number;
  /** The length of a stored vector. */
  readonly stride: number;
  /** The stored place of the constant, each term and the target. */
  readonly places: number[];

  constructor({ denseColumns, sparseColumns, places }: Rows) {
    const terms = denseColumns + sparseColumns;
    this.width = roundUp(denseColumns + 2, 4);
    this.stride = roundUp(this.width + sparseColumns, 4);
    this.places = new Array<number>(terms + 2).fill(denseColumns);
    for (let column = 0; column < terms; column++) {
      const stored = column < denseColumns ? column : this.width + column - denseColumns;
      this.places[1 + (places ? places[column] : column)] = stored;
    }
    this.places[terms + 1] = denseColumns + 1;
  }

  isSparse(column: number): boolean {
    return this.places[column] >= this.width;
  }

  /** Stores `count` vectors that stand end to end, each multiplied by `scale` if that is given. */
  store(vectors: Float64Array, count = 1, scale?: Float64Array): Float64Array {
    const { places, stride } = this;
    const length = vectors.length / count;
    const stored = zeros(count * stride);
    for (let vector = 0; vector < count; vector++) {
      for (let column = 0; column < length; column++) {
        stored[vector * stride + places[column]] = vectors[vector * length + column] * (scale ? scale[column] : 1);
      }
    }
    return stored;
  }

  /** The reverse of `store`, for vectors of `length` that start at `from`. */
  load(stored: Float64Array, from: number, length: number, count = 1, scale?: Float64Array): Float64Array {
    const { places, stride } = this;
    const vectors = zeros(count * length);
    for (let vector = 0; vector < count; vector++) {
      for (let column = 0; column < length; column++) {
        vectors[vector * length + column] =
          stored[from + vector * stride + places[column]] * (scale ? scale[column] : 1);
      }
    }
    return vectors;
  }

  /** The full matrix of `size` whose stored lower triangle starts at `from`. */
  loadMatrix(stored: Float64Array, from: number, size: number): Float64Array {
    const { places, stride } = this;
    const matrix = zeros(size * size);
    for (let row = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) {
        const value =
          stored[from + Math.max(places[row], places[column]) * stride + Math.min(places[row], places[column])];
        matrix[row * size + column] = value;
        matrix[column * size + row] = value;
      }
    }
    return matrix;
  }

  /** The frame as the kernels apply it: a sparse column is never shifted. */
  applied(frame: Frame): Frame {
    if (this.stride === this.width) return frame;
    const shift = zeros(frame.shift.length);
    for (let column = 0; column < shift.length; column++)
      if (!this.isSparse(column)) shift[column] = frame.shift[column];
    return { shift, scale: frame.scale };
  }
}
