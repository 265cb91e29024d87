// Loops over columns that are held in memory, as doubles and as 16-bit integers.
import { both, multiplyAdd, total } from "../math";
import { at } from "../memory";

export function dot(a: usize, b: usize, count: i32): f64 {
  let one = both(0);
  let two = one;
  let three = one;
  let four = one;
  const end = at(a, count);
  for (; a + 64 <= end; a += 64, b += 64) {
    one = multiplyAdd(v128.load(a), v128.load(b), one);
    two = multiplyAdd(v128.load(a, 16), v128.load(b, 16), two);
    three = multiplyAdd(v128.load(a, 32), v128.load(b, 32), three);
    four = multiplyAdd(v128.load(a, 48), v128.load(b, 48), four);
  }
  let sum = total(f64x2.add(f64x2.add(one, two), f64x2.add(three, four)));
  for (; a < end; a += 8, b += 8) sum += load<f64>(a) * load<f64>(b);
  return sum;
}

/** Adds `factor * b` to `a`. */
export function addScaled(a: usize, factor: f64, b: usize, count: i32): void {
  const factors = both(factor);
  const end = at(a, count);
  for (; a + 32 <= end; a += 32, b += 32) {
    v128.store(a, multiplyAdd(factors, v128.load(b), v128.load(a)));
    v128.store(a, multiplyAdd(factors, v128.load(b, 16), v128.load(a, 16)), 16);
  }
  for (; a < end; a += 8, b += 8) store<f64>(a, factor * load<f64>(b) + load<f64>(a));
}

/** Copies a column out of rows of `width` doubles, shifted and scaled. */
export function gather(to: usize, from: usize, width: i32, count: i32, shift: f64, scale: f64): void {
  for (const end = at(to, count); to < end; to += 8, from = at(from, width))
    store<f64>(to, (load<f64>(from) - shift) * scale);
}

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
