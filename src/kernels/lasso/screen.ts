// Products of columns that are held as 16-bit integers.
import { both, multiplyAdd } from "../math";
import { at } from "../memory";
import { dot } from "./vectors";

/** Stretches a vector to the given length and rounds it to 16-bit integers. Returns what a 1 among them stands for. */
export function narrow(to: usize, from: usize, count: i32, length: f64): f64 {
  const unit = sqrt(dot(from, from, count)) / length;
  const factors = both(1 / unit);
  for (const end = at(from, count); from < end; from += 16, to += 4) {
    const rounded = multiplyAdd(v128.load(from), factors, both(6755399441055744));
    v128.store16_lane(to, rounded, 0);
    v128.store16_lane(to, rounded, 4, 2);
  }
  return unit;
}

/** The product of a narrowed vector with each narrowed column, as 32-bit integers. `count` is a multiple of 32. */
export function screen(products: usize, column: usize, columns: i32, vector: usize, count: i32): void {
  const end = vector + 2 * <usize>count;
  for (; columns > 0; columns--, products += 4) {
    let sum = i32x4.splat(0);
    for (let own = vector; own < end; own += 64, column += 64) {
      const low = i32x4.add(
        i32x4.dot_i16x8_s(v128.load(own), v128.load(column)),
        i32x4.dot_i16x8_s(v128.load(own, 16), v128.load(column, 16)),
      );
      const high = i32x4.add(
        i32x4.dot_i16x8_s(v128.load(own, 32), v128.load(column, 32)),
        i32x4.dot_i16x8_s(v128.load(own, 48), v128.load(column, 48)),
      );
      sum = i32x4.add(sum, i32x4.add(low, high));
    }
    store<i32>(
      products,
      i32x4.extract_lane(sum, 0) + i32x4.extract_lane(sum, 1) + i32x4.extract_lane(sum, 2) + i32x4.extract_lane(sum, 3),
    );
  }
}
