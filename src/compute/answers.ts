// Reads each kernel's sums as the answer to its request.
import { dotFrom, zeros } from "../base/vector.ts";
import * as layout from "../kernels/layout.ts";
import type { Frame, LossRequest, LossSums, Moments, Products } from "./requests.ts";
import type { Storage } from "./storage.ts";

export function readMoments(storage: Storage, frame: Frame, sums: Float64Array): Moments {
  const { places } = storage;
  const [first, squares, sizes] = [0, 1, 2].map((part) => {
    const own = zeros(places.length);
    for (let column = 0; column < own.length; column++) own[column] = sums[layout.TOTALS + 4 * places[column] + part];
    return own;
  });
  return { frame, rowCount: sums[layout.USED_ROWS], logWeights: sums[layout.LOG_WEIGHTS], sums: first, squares, sizes };
}

export function readProducts(storage: Storage, frame: Frame, sums: Float64Array, extended: boolean): Products {
  const size = storage.places.length;
  return {
    frame,
    rowCount: sums[layout.USED_ROWS],
    logWeights: sums[layout.LOG_WEIGHTS],
    matrix: storage.loadMatrix(sums, layout.TOTALS, size),
    remainders: extended ? storage.loadMatrix(sums, sums.length / 2 + layout.TOTALS, size) : undefined,
  };
}

/**
 * Assembles the curvature over all outputs. Each output alone gives a block on the diagonal. Each pair of softmax
 * classes gives a matrix M, which adds M to both their diagonal blocks and -M to the two between them.
 */
export function assembleCurvature(
  matrixAt: (index: number) => Float64Array,
  size: number,
  outputs: number,
  isSoftmax: boolean,
): Float64Array {
  if (outputs === 1) return matrixAt(0);
  const curvature = zeros((outputs * size) ** 2);
  function addBlock(down: number, across: number, sign: number, block: Float64Array): void {
    for (let row = 0; row < size; row++) {
      const start = ((down * size + row) * outputs + across) * size;
      for (let column = 0; column < size; column++) curvature[start + column] += sign * block[row * size + column];
    }
  }
  for (let output = 0, index = 0; output < outputs; output++) {
    for (let other = 0; other < (isSoftmax ? output : 1); other++) {
      const block = matrixAt(index++);
      addBlock(output, output, 1, block);
      if (!isSoftmax) continue;
      addBlock(other, other, 1, block);
      addBlock(output, other, -1, block);
      addBlock(other, output, -1, block);
    }
  }
  return curvature;
}

export function readLoss(storage: Storage, request: LossRequest, sums: Float64Array, isSoftmax: boolean): LossSums {
  const size = storage.places.length - 1;
  const outputs = request.parameters.length / size;
  const matrixAt = (index: number): Float64Array =>
    storage.loadMatrix(sums, layout.TOTALS + (outputs + index * storage.stride) * storage.stride, size);
  return {
    value: sums[layout.VALUE],
    gradient: storage.load(sums, layout.TOTALS, size, outputs, request.frame.scale),
    curvature: request.withCurvature ? assembleCurvature(matrixAt, size, outputs, isSoftmax) : undefined,
    weight: sums[layout.WEIGHT],
    rowCount: sums[layout.USED_ROWS],
    curvatureTotal: sums[layout.CURVATURE],
    slopeSizes: sums[layout.SLOPE_SIZES],
    slopeSquares: sums[layout.SLOPE_SQUARES],
    saturated: sums[layout.SATURATED],
    normaliser: sums[layout.NORMALISER],
  };
}

/** The full matrix of `size`, from a lower triangle whose rows are `stride` apart. */
export function readSandwich(sums: Float64Array, size: number, stride: number): Float64Array {
  return zeros(size * size).map((_, index) => {
    const row = Math.floor(index / size);
    const column = index % size;
    return sums[layout.TOTALS + Math.max(row, column) * stride + Math.min(row, column)];
  });
}

/** W M W', for a full square matrix M and a matrix W with as many columns. */
export function whitened(whitening: Float64Array, middle: Float64Array): Float64Array {
  const width = Math.sqrt(middle.length);
  const size = whitening.length / width;
  const timesRows = (left: Float64Array, right: Float64Array, count: number): Float64Array =>
    zeros(size * count).map((_, at) =>
      dotFrom(left, Math.floor(at / count) * width, right, (at % count) * width, width),
    );
  return timesRows(timesRows(whitening, middle, width), whitening, size);
}

/** The mean size in the bin that holds the middle of the weight, or between two bins if it falls between them. */
export function readMedian(sums: Float64Array): number {
  const bins = sums.subarray(layout.TOTALS);
  let total = 0;
  for (let bin = 0; bin < bins.length; bin += 2) total += bins[bin];
  function sizeAt(share: number): number {
    let bin = 0;
    for (let passed = bins[0]; passed < share * total; passed += bins[bin]) bin += 2;
    return bins[bin + 1] / bins[bin];
  }
  return (sizeAt(0.5 - 1e-12) + sizeAt(0.5 + 1e-12)) / 2;
}
