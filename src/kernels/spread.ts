// Two views of how the residuals are spread: the middle of a sandwich covariance, and a histogram of their sizes.
import { firstEntry, gather, roomOf, rowAt, scaleRow, scoresOf, targetsOf, weightsOf } from "./chunk";
import {
  CHUNK,
  DELTA,
  DENSE_COLUMNS,
  HISTOGRAM_BINS,
  INDICES,
  IS_UNWHITENED,
  ROW_COUNT,
  SCALE,
  SPARSE_COLUMNS,
  SUMS,
  TOTALS,
  VALUE,
  VALUES,
  WHITENED_WIDTH,
  WHITENING,
  WIDTH,
  WITH_LEVERAGE,
} from "./layout";
import { both, first, multiplyAdd, total } from "./math";
import { add, addPair, address, at, clear, get, getPair, set, word, wordAt } from "./memory";
import { lossOfChunk } from "./objective";
import { addPanels, addProducts, packedAt } from "./products";
import { scoreChunk } from "./scores";

/** Adds u times a stored column's row of the whitening matrix to z. */
function addWhitened(task: usize, column: i32, u: f64, z: usize): void {
  const size = word(task, WHITENED_WIDTH);
  const whitening = at(address(task, WHITENING), column * size);
  for (let index = 0; index < size; index += 2) addPair(z, index, f64x2.mul(both(u), getPair(whitening, index)));
}

/** Fills z with the whitened row, and returns its squared length. */
function whiten(task: usize, row: i32, u: usize, z: usize): f64 {
  const size = word(task, WHITENED_WIDTH);
  scaleRow(task, row, u);
  clear(z, size);
  for (let column = 0; column <= word(task, DENSE_COLUMNS); column++)
    inline.always(addWhitened(task, column, get(u, column), z));
  if (word(task, SPARSE_COLUMNS) > 0) {
    for (let entry = firstEntry(task, row); entry < firstEntry(task, row + 1); entry++) {
      const column = word(task, WIDTH) + word(address(task, INDICES), entry);
      addWhitened(task, column, get(address(task, VALUES), entry) * get(address(task, SCALE), column), z);
    }
  }
  let length = both(0);
  for (let index = 0; index < size; index += 2) length = multiplyAdd(getPair(z, index), getPair(z, index), length);
  return total(length);
}

/**
 * Sums: the totals, then f^2 z z', where z is the whitened row and f its weight times its slope, over 1 - w z'z if
 * leverage counts. A row with leverage 1 has no such f, and takes delta times the root of w. The value counts them.
 * With `IS_UNWHITENED` the sum is of f^2 u u'.
 */
export function sandwich(task: usize): void {
  const size = word(task, WHITENED_WIDTH);
  const u = roomOf(task);
  const z = at(u, word(task, WIDTH));
  const panels = at(z, size);
  const isPlain = word(task, IS_UNWHITENED);
  const sums = address(task, SUMS);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    lossOfChunk(task, count);
    for (let place = 0; place < count; place++) {
      const weight = get(weightsOf(task), place);
      const leverage = isPlain && !word(task, WITH_LEVERAGE) ? 0 : weight * whiten(task, rowAt(task, place), u, z);
      const room = word(task, WITH_LEVERAGE) ? 1 - leverage : 1;
      if (room < 1e-9) add(sums, VALUE, 1);
      const factor = both(
        room < 1e-9
          ? sqrt(weight) * load<f64>(wordAt(task, DELTA))
          : (weight * get(scoresOf(task, 0), CHUNK + place)) / room,
      );
      set(scoresOf(task, 0), place, first(factor) * first(factor));
      for (let index = 0; !isPlain && index < size; index += 2) {
        v128.store(packedAt(panels + ((<usize>place) << 5), index), f64x2.mul(factor, getPair(z, index)));
      }
    }
    if (isPlain) addProducts(task, count, scoresOf(task, 0), at(sums, TOTALS));
    else addPanels(panels, count, size, at(sums, TOTALS), size);
  }
}

/** Sums: the totals, then w and w |r| for each bin. A bin is named by the exponent and leading bits of |r|. */
export function histogram(task: usize): void {
  const bins = at(address(task, SUMS), TOTALS);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    scoreChunk(task, count);
    for (let place = 0; place < count; place++) {
      const size = abs(get(scoresOf(task, 0), place) - get(targetsOf(task), place));
      const bin = <i32>(reinterpret<u64>(size) >> 46) - (1023 - 64) * 64;
      const weight = get(weightsOf(task), place);
      addPair(bins, 2 * max(0, min(bin, HISTOGRAM_BINS - 1)), f64x2(weight, weight * size));
    }
  }
}
