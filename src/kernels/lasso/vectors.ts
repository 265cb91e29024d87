// Loops over columns that are held in memory.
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
