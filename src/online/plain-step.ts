// The wide rule's two loops for most sparse data: one output, no penalty and no centred column. They need no mean, and
// do the work of its three general loops in half the time.
import { LISTED, MEAN, OWN, SQUARES } from "./ledger.ts";
import { leastStiffness } from "./parabolas.ts";
import type { Row } from "./rule.ts";

/** `OWN`, a pull and a curvature. As a literal, it is written into the loops by the bundler. */
const stride = 5;

/** What an output's coefficients say of a row. */
export interface Forecast {
  /** Less the intercept and the offset. */
  score: number;
  /** The score's variance. */
  doubt: number;
  /** How fast the score shrinks with the logarithm of the prior. */
  restraint: number;
}

/** Reads both ends of each slot. A loop this short waits for all its cache misses at once. */
function fetchSlots(indices: Int32Array, first: number, count: number, slots: Float64Array, work: Float64Array): void {
  let sum = 0;
  for (let entry = first; entry < first + count; entry++) {
    const slot = indices[entry] * stride;
    sum += slots[slot] + slots[slot + stride - 1];
  }
  // Unless the sum is stored, the compiler drops the loop.
  if (count > 0) work[0] = sum;
}

/** Counts a row's entries, with their squares taken about 0, and leaves each one's variance in `work`. */
export function forecastPlain(
  { indices, values, firstIndex, firstValue, count }: Row,
  weight: number,
  prior: number,
  slots: Float64Array,
  work: Float64Array,
  into: Forecast,
): void {
  fetchSlots(indices, firstIndex, count, slots, work);
  const least = leastStiffness;
  let score = 0;
  let doubt = 0;
  let restraint = 0;
  for (let entry = 0; entry < count; entry++) {
    const slot = indices[firstIndex + entry] * stride;
    const value = values[firstValue + entry];
    const before = slots[slot + LISTED];
    const mean = slots[slot + MEAN];
    const listed = before + weight;
    const squares = slots[slot + SQUARES] + before * mean * mean + weight * value * value;
    slots[slot + LISTED] = listed;
    slots[slot + MEAN] = 0;
    slots[slot + SQUARES] = squares;
    const stiffness = prior * (squares / listed) + least;
    const looseness = 1 / (slots[slot + OWN + 1] + stiffness);
    const part = value * looseness * slots[slot + OWN];
    score += part;
    restraint += part * (stiffness * looseness);
    doubt += value * value * looseness;
    work[entry] = looseness;
  }
  into.score = score;
  into.doubt = doubt;
  into.restraint = restraint;
}

export function updatePlain(
  { indices, values, firstIndex, firstValue, count }: Row,
  push: number,
  curvature: number,
  slots: Float64Array,
  work: Float64Array,
): void {
  for (let entry = 0; entry < count; entry++) {
    const own = indices[firstIndex + entry] * stride + OWN;
    const value = values[firstValue + entry];
    const gain = curvature * value * value;
    slots[own] = (slots[own] - push * value) * (1 + gain * work[entry]);
    slots[own + 1] += gain;
  }
}
