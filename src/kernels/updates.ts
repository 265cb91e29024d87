// Update rules, for two parameters at once.
import { both, clamp, multiplyAdd } from "./math";

/** The proximal step of the lasso: moves toward zero by `threshold`, and stops there. */
export function shrink(value: v128, threshold: v128): v128 {
  return f64x2.sub(value, clamp(value, f64x2.neg(threshold), threshold));
}

/** base^count, by repeated squaring. */
export function power(base: f64, count: f64): f64 {
  let result: f64 = 1;
  let square = base;
  for (let rest = <i64>count; rest > 0; rest >>= 1, square *= square) if (rest & 1) result *= square;
  return result;
}

const MEAN_DECAY: f64 = 0.9;
const SQUARE_DECAY: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/**
 * One step of Adam (Kingma and Ba 2015) on `count` parameters, a multiple of two: each moves by its rate times the
 * running mean of its gradient over the running root mean square. `lasso` may be 0.
 */
export function adamStep(
  point: usize,
  gradient: usize,
  means: usize,
  squares: usize,
  rates: usize,
  lasso: usize,
  count: i32,
  step: f64,
): void {
  const meanBias = both(1 / (1 - power(MEAN_DECAY, step)));
  const squareBias = both(1 / (1 - power(SQUARE_DECAY, step)));
  for (let byte: usize = 0; byte < (<usize>count) << 3; byte += 16) {
    const slope = v128.load(gradient + byte);
    const mean = multiplyAdd(both(MEAN_DECAY), v128.load(means + byte), f64x2.mul(both(1 - MEAN_DECAY), slope));
    const fresh = f64x2.mul(both(1 - SQUARE_DECAY), f64x2.mul(slope, slope));
    const square = multiplyAdd(both(SQUARE_DECAY), v128.load(squares + byte), fresh);
    v128.store(means + byte, mean);
    v128.store(squares + byte, square);
    const rate = f64x2.div(
      v128.load(rates + byte),
      f64x2.add(f64x2.sqrt(f64x2.mul(square, squareBias)), both(EPSILON)),
    );
    const moved = f64x2.sub(v128.load(point + byte), f64x2.mul(rate, f64x2.mul(mean, meanBias)));
    v128.store(point + byte, lasso ? shrink(moved, f64x2.mul(rate, v128.load(lasso + byte))) : moved);
  }
}
