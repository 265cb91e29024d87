import { both, multiplyAdd, total } from "./math";
import { at, get, set } from "./memory";

/** Finishes one entry of a solution, from the sums over the pairs of columns before `last`. */
function settle(x: usize, row: usize, place: i32, last: i32, sums: v128): void {
  let known = total(sums);
  for (let column = last; column < place; column++) known += get(row, column) * get(x, column);
  set(x, place, (get(x, place) - known) / get(row, place));
}

/**
 * Solves rows `first` up to `end` of L x = b in place, for four vectors that are 0 before `first`. The vectors, like L's
 * rows, are `stride` apart. Two rows at a time share each read of them.
 */
export function solveFour(factor: usize, stride: i32, vectors: usize, first: i32, end: i32): void {
  const gap = at(0, stride);
  for (let top = first; top < end; top += 2) {
    const upper = at(factor, top * stride);
    const lower = top + 1 < end ? upper + gap : upper;
    let upper0 = both(0);
    let upper1 = both(0);
    let upper2 = both(0);
    let upper3 = both(0);
    let lower0 = both(0);
    let lower1 = both(0);
    let lower2 = both(0);
    let lower3 = both(0);
    for (let byte = at(0, first), last = at(0, top); byte < last; byte += 16) {
      const above = v128.load(upper + byte);
      const below = v128.load(lower + byte);
      let x = v128.load(vectors + byte);
      upper0 = multiplyAdd(above, x, upper0);
      lower0 = multiplyAdd(below, x, lower0);
      x = v128.load(vectors + gap + byte);
      upper1 = multiplyAdd(above, x, upper1);
      lower1 = multiplyAdd(below, x, lower1);
      x = v128.load(vectors + 2 * gap + byte);
      upper2 = multiplyAdd(above, x, upper2);
      lower2 = multiplyAdd(below, x, lower2);
      x = v128.load(vectors + 3 * gap + byte);
      upper3 = multiplyAdd(above, x, upper3);
      lower3 = multiplyAdd(below, x, lower3);
    }
    inline.always(settle(vectors, upper, top, top, upper0));
    inline.always(settle(vectors + gap, upper, top, top, upper1));
    inline.always(settle(vectors + 2 * gap, upper, top, top, upper2));
    inline.always(settle(vectors + 3 * gap, upper, top, top, upper3));
    if (lower === upper) return;
    inline.always(settle(vectors, lower, top + 1, top, lower0));
    inline.always(settle(vectors + gap, lower, top + 1, top, lower1));
    inline.always(settle(vectors + 2 * gap, lower, top + 1, top, lower2));
    inline.always(settle(vectors + 3 * gap, lower, top + 1, top, lower3));
  }
}
