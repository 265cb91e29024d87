// Most columns' slopes are far under their penalty, and a product in 16-bit integers is enough to show that.
import { zeros } from "../base/vector.ts";
import { encoded } from "../compute/generated/screen.ts";
import { roundUp } from "../compute/storage.ts";
import { instantiate } from "../compute/workspace.ts";
import type { Columns, Space } from "./columns.ts";

interface ScreenKernels {
  narrow(to: number, from: number, count: number, length: number): number;
  screen(products: number, column: number, columns: number, vector: number, count: number): void;
}

/** A vector of this length fits 16-bit integers, and no product of two overflows 32 bits. */
const narrowLength = 32_000;

/**
 * @param dense The address of the dense columns.
 * @param stored Where each kept column is stored.
 */
export function screener(
  space: Space,
  dense: number,
  denseColumns: number,
  vectors: Float64Array[],
  stored: number[],
): Columns["bound"] {
  const kernels = instantiate<ScreenKernels>(encoded, space.memory);
  const count = vectors[0].length;
  const length = roundUp(count, 32);
  const narrowed = space.allocate(((denseColumns + 1) * length) / 4);
  const narrow = (column: number, from: number): number =>
    kernels.narrow(narrowed + 2 * length * column, from, length, narrowLength);
  const units = zeros(denseColumns).map((_, column) => narrow(column, dense + 8 * length * column));
  const screened = space.wordsAt(space.allocate(denseColumns / 2), denseColumns);
  // Rounding moves each of two vectors by at most sqrt(count) / 2, and so their product by at most this.
  const error = Math.sqrt(count) * narrowLength + count;
  return (bounds) => {
    for (const [output, vector] of vectors.entries()) {
      const unit = narrow(denseColumns, vector.byteOffset);
      kernels.screen(screened.byteOffset, narrowed, denseColumns, narrowed + 2 * length * denseColumns, length);
      for (let place = 0; place < stored.length; place++) {
        const column = stored[place];
        bounds[output * stored.length + place] =
          column < denseColumns ? (Math.abs(screened[column]) + error) * unit * units[column] : Infinity;
      }
    }
  };
}
