// Functions of two doubles at once, right to a few units in the last place.

export function both(value: f64): v128 {
  return f64x2.splat(value);
}

export function first(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0);
}

export function total(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** a * b + c */
export function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

export function clamp(value: v128, lowest: v128, highest: v128): v128 {
  return f64x2.pmin(f64x2.pmax(value, lowest), highest);
}

/** Four terms of a series in x. */
function cubic(x: v128, square: v128, a: f64, b: f64, c: f64, d: f64): v128 {
  return multiplyAdd(square, multiplyAdd(x, both(d), both(c)), multiplyAdd(x, both(b), both(a)));
}

const LN2_UPPER: f64 = 0.6931471803691238;
const LN2_LOWER: f64 = 1.9082149292705877e-10;
/** Adding 1.5 * 2^52 rounds a double to an integer, and leaves that integer in its lowest bits. */
const ROUNDER: f64 = 6755399441055744;

/** e^x = 2^n e^r, with |r| <= ln(2) / 2. It levels off past -700 and 600, so that sums of it stay finite. */
export function exp(power: v128): v128 {
  const x = clamp(power, both(-700), both(600));
  const rounded = multiplyAdd(x, both(Math.LOG2E), both(ROUNDER));
  const n = f64x2.sub(rounded, both(ROUNDER));
  const r = multiplyAdd(n, both(-LN2_LOWER), multiplyAdd(n, both(-LN2_UPPER), x));
  const r2 = f64x2.mul(r, r);
  const r4 = f64x2.mul(r2, r2);
  const low = inline.always(cubic(r, r2, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120));
  const middle = inline.always(cubic(r, r2, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880));
  const high = inline.always(cubic(r, r2, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800));
  const series = f64x2.add(multiplyAdd(r2, multiplyAdd(r4, multiplyAdd(r4, high, middle), low), r), both(1));
  return i64x2.add(series, i64x2.shl(rounded, 52));
}

/** log((1 + s) / (1 - s)), for |s| <= 0.172. */
function logRatio(s: v128): v128 {
  const x = f64x2.mul(s, s);
  const x2 = f64x2.mul(x, x);
  const x4 = f64x2.mul(x2, x2);
  const low = inline.always(cubic(x, x2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9));
  const high = inline.always(cubic(x, x2, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17));
  const series = multiplyAdd(x4, multiplyAdd(x4, multiplyAdd(x, both(2.0 / 21), both(2.0 / 19)), high), low);
  return f64x2.mul(s, multiplyAdd(x, series, both(2)));
}

/** log(x) = n ln(2) + log(m), with m between sqrt(1/2) and sqrt(2). For x > 0. */
export function log(x: v128): v128 {
  const exponent = i64x2.shr_s(i64x2.sub(x, both(Math.SQRT1_2)), 52);
  const m = i64x2.sub(x, i64x2.shl(exponent, 52));
  const n = f64x2.sub(i64x2.add(exponent, both(ROUNDER)), both(ROUNDER));
  const rest = logRatio(f64x2.div(f64x2.sub(m, both(1)), f64x2.add(m, both(1))));
  return multiplyAdd(n, both(LN2_UPPER), multiplyAdd(n, both(LN2_LOWER), rest));
}

/** log(1 + x), for x from 0 to 1. Above sqrt(2) - 1 it is ln(2) + log((1 + x) / 2). */
export function logOnePlus(x: v128): v128 {
  const halved = v128.and(f64x2.gt(x, both(Math.SQRT2 - 1)), both(1));
  const s = f64x2.div(f64x2.sub(x, halved), f64x2.add(x, f64x2.add(halved, both(2))));
  return multiplyAdd(halved, both(Math.LN2), logRatio(s));
}

/** log(Gamma(x)), for x > 0: Stirling's series at x + 12 or beyond, less the logs of the twelve steps up. */
export function logGamma(x: v128): v128 {
  const small = f64x2.lt(x, both(12));
  let steps = both(1);
  for (let step = 0; step < 12; step++) steps = f64x2.mul(steps, f64x2.add(x, both(<f64>step)));
  const z = f64x2.add(x, v128.and(small, both(12)));
  const inverse = f64x2.div(both(1), z);
  const square = f64x2.mul(inverse, inverse);
  const series = cubic(square, f64x2.mul(square, square), 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680);
  const stirling = multiplyAdd(f64x2.sub(z, both(0.5)), log(z), f64x2.sub(both(0.9189385332046728), z));
  return f64x2.sub(multiplyAdd(inverse, series, stirling), log(v128.bitselect(steps, both(1), small)));
}
