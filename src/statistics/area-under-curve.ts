// Rows come as pairs: a score, then a weight, which is negative outside the class.

import { isFullBuild } from "../base/build.ts";
import { range, zeros } from "../base/vector.ts";

/** Weights of the rows of a class and of the others, and of the pairs of them in which the first has the higher score. */
interface Tally {
  inside: number;
  outside: number;
  wins: number;
}

/** Adds rows that tie, or whose order does not matter, to a tally of rows with lower scores. */
function addLevel(tally: Tally, inside: number, outside: number): void {
  tally.wins += inside * (tally.outside + outside / 2);
  tally.inside += inside;
  tally.outside += outside;
}

function addSorted(tally: Tally, from: Float64Array, start: number, end: number): void {
  const order = range((end - start) / 2).sort((one, other) => from[start + 2 * one] - from[start + 2 * other]);
  let inside = 0;
  let outside = 0;
  for (let place = 0; place < order.length; place++) {
    const at = start + 2 * order[place];
    inside += Math.max(from[at + 1], 0);
    outside -= Math.min(from[at + 1], 0);
    if (place + 1 < order.length && from[start + 2 * order[place + 1]] === from[at]) continue;
    addLevel(tally, inside, outside);
    inside = outside = 0;
  }
}

/** Spares most of the sorting: rows are dealt into bands of score, and a band again until it is short or of one kind. */
function addBanded(tally: Tally, from: Float64Array, spare: Float64Array, start: number, end: number): void {
  let low = Infinity;
  let high = -Infinity;
  let inside = 0;
  let outside = 0;
  for (let at = start; at < end; at += 2) {
    // Halves, since their difference cannot overflow.
    if (from[at] / 2 < low) low = from[at] / 2;
    if (from[at] / 2 > high) high = from[at] / 2;
    inside += (Math.abs(from[at + 1]) + from[at + 1]) / 2;
    outside += (Math.abs(from[at + 1]) - from[at + 1]) / 2;
  }
  if (!(low < high && inside > 0 && outside > 0)) addLevel(tally, inside, outside);
  else if (end - start <= 16) addSorted(tally, from, start, end);
  else {
    const bands = Math.min((end - start) >> 1, 1024);
    const next = new Int32Array(bands + 2);
    next[0] = start;
    for (let at = start; at < end; at += 2) next[(((from[at] / 2 - low) / (high - low)) * bands + 1) | 0] += 2;
    for (let band = 0; band <= bands; band++) next[band + 1] += next[band];
    for (let at = start; at < end; at += 2) {
      const band = ((((from[at] / 2 - low) / (high - low)) * bands + 1) | 0) - 1;
      spare[next[band]++] = from[at];
      spare[next[band]++] = from[at + 1];
    }
    for (let band = 0; band <= bands; band++) addBanded(tally, spare, from, band ? next[band - 1] : start, next[band]);
  }
}

/** The chance that a row of the class outscores a row of another, with a tie as half. NaN if either is absent. */
export function areaUnderCurve(pairs: Float64Array): number {
  const tally = { inside: 0, outside: 0, wins: 0 };
  if (isFullBuild) addBanded(tally, pairs, zeros(pairs.length), 0, pairs.length);
  else addSorted(tally, pairs, 0, pairs.length);
  return tally.wins / tally.inside / tally.outside;
}
