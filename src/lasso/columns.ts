// The standardised columns, held in memory one by one. A sparse column stays sparse, and is centred as it is used.
import { isFullBuild } from "../base/build.ts";
import { addTo, dot, zeros } from "../base/vector.ts";
import { emptyBlock } from "../compute/blocks.ts";
import { encoded } from "../compute/generated/fitting.ts";
import type { Block, Rows } from "../compute/rows.ts";
import { roundUp, Storage } from "../compute/storage.ts";
import { Workspace } from "../compute/workspace.ts";
import type { Scaling } from "../objective/scaling.ts";
import { screener } from "./screen.ts";

interface LassoKernels {
  dot(a: number, b: number, count: number): number;
  addScaled(a: number, factor: number, b: number, count: number): void;
  gather(to: number, from: number, width: number, count: number, shift: number, scale: number): void;
}

export type Space = Workspace<LassoKernels>;

/** Parameters are counted as in a point: for each output in turn, one for each kept column. */
export interface Columns {
  space: Space;
  /** Every row's target, weight and offset. */
  block: Block;
  /** A vector for each output, with an entry for each row. The three functions work on these. */
  vectors: Float64Array[];
  /** Makes the vectors the scores of these parameters, which have these values. */
  combine(parameters: number[], values: ArrayLike<number>): void;
  /** The product of each parameter's column with its output's vector. */
  products(parameters: number[]): Float64Array;
  /** Sets each parameter's bound to at least the size of that product. It is infinite for a sparse column. */
  bound(bounds: Float64Array): void;
}

export function holdColumns(rows: Rows, { kept, means, units, outputs }: Scaling): Columns {
  const { count, denseColumns } = rows;
  const space: Space = new Workspace(encoded);
  const { kernels } = space;
  const { places, width, stride } = new Storage(rows);
  const stored = kept.map((column) => places[column]);
  const length = roundUp(count, 32);
  const step = Math.min(Math.max(rows.grain, 64), count);
  const vectorOf = (size: number): Float64Array => space.doublesAt(space.allocate(size), size);
  const dense = space.allocate(denseColumns * length);
  const vectors = Array.from({ length: outputs }, () => vectorOf(length).subarray(0, count));
  const addresses = vectors.map((vector) => vector.byteOffset);
  const entries = rows.entries(0, count);
  const block = { ...emptyBlock(count, 0, entries), dense: vectorOf(step * denseColumns) };
  const { starts, indices, values, targets, weights, offsets } = block;
  const buffer = block.dense.byteOffset;
  const denseAt = (column: number): number => dense + 8 * length * column;
  const shifts = zeros(stride);
  const scales = zeros(stride);
  for (const [place, column] of stored.entries()) {
    // The constant is a sparse column of no entries, shifted to be 1.
    shifts[column] = column === denseColumns ? -1 : means[place];
    scales[column] = 1 / units[place];
  }

  for (let start = 0; start < count; start += step) {
    const size = Math.min(step, count - start);
    const rest = {
      starts: starts.subarray(start),
      targets: targets.subarray(start),
      weights: weights.subarray(start),
      offsets: offsets.subarray(start),
    };
    rows.read(start, start + size, { ...block, ...rest }, 0);
    for (let row = 0; row < size; row++) {
      // A row that is left out may hold values large enough to overflow.
      if (rest.weights[row] > 0) continue;
      block.dense.set(shifts.subarray(0, denseColumns), row * denseColumns);
      values.fill(0, rest.starts[row], rest.starts[row + 1]);
    }
    for (let column = 0; column < denseColumns; column++)
      kernels.gather(
        denseAt(column) + 8 * start,
        buffer + 8 * column,
        denseColumns,
        size,
        shifts[column],
        scales[column],
      );
  }

  // A counting sort of the entries by column.
  const firsts = new Int32Array(stride + 1);
  const entryRows = new Int32Array(entries);
  const entryValues = zeros(entries);
  for (let entry = 0; entry < starts[count]; entry++) firsts[width + indices[entry]]++;
  for (let column = 0; column < stride; column++) firsts[column + 1] += firsts[column];
  for (let row = count - 1; row >= 0; row--) {
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      const column = width + indices[entry];
      entryRows[--firsts[column]] = row;
      entryValues[firsts[column]] = values[entry] * scales[column];
    }
  }

  const ones = zeros(count).fill(1);
  return {
    space,
    block,
    vectors,
    combine(parameters, factors) {
      const constants = zeros(outputs);
      for (const vector of vectors) vector.fill(0);
      for (let at = 0; at < parameters.length; at++) {
        const factor = factors[at];
        if (factor === 0) continue;
        const column = stored[parameters[at] % kept.length];
        const output = Math.floor(parameters[at] / kept.length);
        if (column < denseColumns) kernels.addScaled(addresses[output], factor, denseAt(column), length);
        else constants[output] -= factor * shifts[column] * scales[column];
        for (let entry = firsts[column]; entry < firsts[column + 1]; entry++)
          vectors[output][entryRows[entry]] += factor * entryValues[entry];
      }
      for (const [output, vector] of vectors.entries()) addTo(vector, constants[output], ones);
    },
    products(parameters) {
      const totals = vectors.map((vector) => dot(vector, ones));
      const products = zeros(parameters.length);
      for (let at = 0; at < parameters.length; at++) {
        const column = stored[parameters[at] % kept.length];
        const output = Math.floor(parameters[at] / kept.length);
        let sum =
          column < denseColumns
            ? kernels.dot(addresses[output], denseAt(column), length)
            : -totals[output] * shifts[column] * scales[column];
        for (let entry = firsts[column]; entry < firsts[column + 1]; entry++)
          sum += vectors[output][entryRows[entry]] * entryValues[entry];
        products[at] = sum;
      }
      return products;
    },
    bound: isFullBuild ? screener(space, dense, denseColumns, vectors, stored) : (bounds) => bounds.fill(Infinity),
  };
}
