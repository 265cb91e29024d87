// Each loss's formula, for two rows at once: its value, and its first and second derivatives in the score z.
import { GAMMA, HINGE, HUBER, LOGISTIC, POISSON, SQUARED, SQUARED_HINGE } from "./layout";
import { both, clamp, exp, log, logGamma, logOnePlus, multiplyAdd } from "./math";
import { at } from "./memory";

/** Where a loss leaves its derivatives: the slopes at `slopes`, and the curvatures `gap` bytes later. */
function derivatives(slopes: usize, gap: usize, slope: v128, curvature: v128): void {
  v128.store(slopes, slope);
  v128.store(slopes + gap, curvature);
}

/** -1 for the rows of the given class and 1 for the rest, so that a positive product with z is a mistake. */
function against(y: v128, positive: i32): v128 {
  return v128.bitselect(both(-1), both(1), f64x2.eq(y, both(<f64>positive)));
}

function squared(y: v128, z: v128, slopes: usize, gap: usize): v128 {
  const r = f64x2.sub(z, y);
  derivatives(slopes, gap, f64x2.add(r, r), both(2));
  return f64x2.mul(r, r);
}

function huber(y: v128, z: v128, delta: f64, slopes: usize, gap: usize): v128 {
  const r = f64x2.sub(z, y);
  const clipped = clamp(r, both(-delta), both(delta));
  derivatives(slopes, gap, f64x2.add(clipped, clipped), v128.and(f64x2.eq(r, clipped), both(2)));
  return f64x2.mul(clipped, f64x2.sub(f64x2.add(r, r), clipped));
}

/** log(1 + e^m), where m = sign * z, written in e^-|m| so that nothing overflows or cancels. */
function logistic(sign: v128, z: v128, slopes: usize, gap: usize): v128 {
  const m = f64x2.mul(sign, z);
  const small = exp(f64x2.neg(f64x2.abs(m)));
  const likely = f64x2.div(both(1), f64x2.add(both(1), small));
  const unlikely = f64x2.mul(small, likely);
  const mistaken = v128.bitselect(likely, unlikely, f64x2.gt(m, both(0)));
  derivatives(slopes, gap, f64x2.mul(sign, mistaken), f64x2.mul(likely, unlikely));
  return f64x2.add(f64x2.pmax(m, both(0)), inline.always(logOnePlus(small)));
}

/** max(0, m), where m = 1 + sign * z, with its corner rounded into a parabola from m = 0 to m = delta. */
function hinge(sign: v128, z: v128, delta: f64, slopes: usize, gap: usize): v128 {
  const m = multiplyAdd(sign, z, both(1));
  const steepness = both(delta > 0 ? 1 / delta : 1e300);
  const share = clamp(f64x2.mul(m, steepness), both(0), both(1));
  const rounded = v128.and(f64x2.gt(m, both(0)), f64x2.lt(m, both(delta)));
  derivatives(slopes, gap, f64x2.mul(sign, share), v128.and(rounded, steepness));
  return f64x2.mul(share, multiplyAdd(share, both(-delta / 2), m));
}

function squaredHinge(sign: v128, z: v128, slopes: usize, gap: usize): v128 {
  const m = f64x2.pmax(multiplyAdd(sign, z, both(1)), both(0));
  derivatives(slopes, gap, f64x2.mul(sign, f64x2.add(m, m)), v128.and(f64x2.gt(m, both(0)), both(2)));
  return f64x2.mul(m, m);
}

function poisson(y: v128, z: v128, slopes: usize, gap: usize): v128 {
  const mean = exp(z);
  derivatives(slopes, gap, f64x2.sub(mean, y), mean);
  return f64x2.sub(mean, f64x2.mul(y, z));
}

function gamma(y: v128, z: v128, slopes: usize, gap: usize): v128 {
  const ratio = f64x2.mul(y, exp(f64x2.neg(z)));
  derivatives(slopes, gap, f64x2.sub(both(1), ratio), ratio);
  return f64x2.add(ratio, z);
}

/** log(sum of e^z) - z of the true class. In place of curvatures it leaves the probabilities, which determine them. */
function softmax(y: v128, outputs: i32, scores: usize, gap: usize): v128 {
  const next = 4 * gap;
  const end = scores + <usize>outputs * next;
  let highest = v128.load(scores);
  for (let z = scores + next; z < end; z += next) highest = f64x2.pmax(highest, v128.load(z));
  let sum = both(0);
  for (let z = scores; z < end; z += next) {
    const share = exp(f64x2.sub(v128.load(z), highest));
    v128.store(z + gap, share);
    sum = f64x2.add(sum, share);
  }
  let value = log(sum);
  for (let output = 0, z = scores; z < end; output++, z += next) {
    const isTrue = f64x2.eq(y, both(<f64>output));
    const probability = f64x2.div(v128.load(z + gap), sum);
    derivatives(z + gap, gap, f64x2.sub(probability, v128.and(isTrue, both(1))), probability);
    value = f64x2.add(value, v128.and(isTrue, f64x2.sub(highest, v128.load(z))));
  }
  return value;
}

/**
 * The loss of two rows. Each output has four lists of `length` doubles, one after another: scores, slopes,
 * curvatures and one for the caller. This reads a pair at `scores` and writes at the same place in the next two.
 */
export function lossOfPair(loss: i32, delta: f64, outputs: i32, y: v128, scores: usize, length: i32): v128 {
  const gap = at(0, length);
  const slopes = scores + gap;
  const z = v128.load(scores);
  if (loss === SQUARED) return inline.always(squared(y, z, slopes, gap));
  if (loss === HUBER) return inline.always(huber(y, z, delta, slopes, gap));
  if (loss === POISSON) return inline.always(poisson(y, z, slopes, gap));
  if (loss === GAMMA) return inline.always(gamma(y, z, slopes, gap));
  if (loss === LOGISTIC) {
    return outputs > 1 ? softmax(y, outputs, scores, gap) : inline.always(logistic(against(y, 1), z, slopes, gap));
  }
  let value = both(0);
  for (let output = 0; output < outputs; output++) {
    const own = at(scores, 4 * length * output);
    const sign = against(y, outputs > 1 ? output : 1);
    if (loss === HINGE) value = f64x2.add(value, inline.always(hinge(sign, v128.load(own), delta, own + gap, gap)));
    if (loss === SQUARED_HINGE) {
      value = f64x2.add(value, inline.always(squaredHinge(sign, v128.load(own), own + gap, gap)));
    }
  }
  return value;
}

/** The lowest Poisson or gamma loss that any score gives these targets. Deviance is measured from it. */
export function saturatedLoss(loss: i32, y: v128): v128 {
  const logY = log(f64x2.pmax(y, both(1e-300)));
  return loss === POISSON ? f64x2.sub(y, f64x2.mul(y, logY)) : f64x2.add(both(1), logY);
}

/** log(y!), which the Poisson loss leaves out of the likelihood. */
export function poissonNormaliser(y: v128): v128 {
  return logGamma(f64x2.add(y, both(1)));
}
