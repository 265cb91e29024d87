// Dual coordinate descent for the hinge (Hsieh et al. 2008), on rows that stay in memory and are scaled so that the
// problem is |w|^2 / 2 + sum of c[i] max(0, 1 - t[i] z[i]). Then w = sum of a[i] t[i] x[i], with 0 <= a[i] <= c[i].
import { firstEntry, offsetOf, scaleRow, weightOf } from "./chunk";
import {
  DENSE,
  DENSE_COLUMNS,
  DUAL_ACTIVE,
  DUAL_BALANCE,
  DUAL_GAP,
  DUAL_HEADER,
  DUAL_INTERCEPT,
  DUAL_PULL,
  DUAL_SLACK,
  DUAL_SUM,
  INDICES,
  ROW_COUNT,
  SCALE,
  SPARSE_COLUMNS,
  STRIDE,
  TARGETS,
  VALUES,
  WIDTH,
  WORK,
} from "./layout";
import { both, multiplyAdd, total } from "./math";
import { add, addPair, address, at, get, getPair, set, setWord, word, wordAt } from "./memory";
import { shuffle } from "./random";
import { sparseAdd, sparseDot } from "./scores";

function entryAt(task: usize, row: i32): i32 {
  return word(task, SPARSE_COLUMNS) > 0 ? firstEntry(task, row) : 0;
}

/** Scales every row in place, leaves each one's squared length in the work area, and returns their sum. */
export function scaleRows(task: usize, scratch: usize): f64 {
  const columns = word(task, DENSE_COLUMNS);
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const scale = at(address(task, SCALE), word(task, WIDTH));
  let sum: f64 = 0;
  for (let row = 0; row < word(task, ROW_COUNT); row++) {
    let length: f64 = 0;
    scaleRow(task, row, scratch);
    for (let column = 0; column < columns; column++) {
      const u = weightOf(task, row) > 0 ? get(scratch, column) : 0;
      set(address(task, DENSE), row * columns + column, u);
      length += u * u;
    }
    for (let entry = entryAt(task, row), end = entryAt(task, row + 1); entry < end; entry++) {
      const u = get(values, entry) * get(scale, word(indices, entry));
      set(values, entry, u);
      length += u * u;
    }
    set(address(task, WORK), row, length);
    if (weightOf(task, row) > 0) sum += length;
  }
  return sum;
}

/** Puts every row with weight back among those that a sweep visits. */
export function activate(task: usize, state: usize): void {
  const order = at(state, DUAL_HEADER + word(task, STRIDE) + word(task, ROW_COUNT));
  let count = 0;
  for (let row = 0; row < word(task, ROW_COUNT); row++) if (weightOf(task, row) > 0) setWord(order, count++, row);
  set(state, DUAL_ACTIVE, <f64>count);
  set(state, DUAL_SLACK, Infinity);
}

/** Rows are visited in runs of this many neighbours, the runs in a random order, so that memory is read in streams. */
const RUN = 16;

/** Drops the rows that a sweep has marked. */
function compact(order: usize, count: i32): i32 {
  let kept = 0;
  for (let place = 0; place < count; place++) {
    setWord(order, kept, word(order, place));
    kept += <i32>(word(order, place) >= 0);
  }
  return kept;
}

/**
 * Maximises over each active row's a in turn. A row that rests on a bound, by more than any row was out in the last
 * sweep, is no longer visited. The state is a header, w, every a, the active rows, and room to order their runs.
 */
export function sweep(task: usize, state: usize, positive: f64, share: f64, seed: i32): void {
  const columns = word(task, DENSE_COLUMNS);
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const w = at(state, DUAL_HEADER);
  const sparse = at(w, word(task, WIDTH));
  const amounts = at(w, word(task, STRIDE));
  const order = at(amounts, word(task, ROW_COUNT));
  const active = <i32>get(state, DUAL_ACTIVE);
  const pull = get(state, DUAL_PULL);
  const slack = get(state, DUAL_SLACK);
  let worst: f64 = 0;
  let gap: f64 = 0;
  // The runs start somewhere new each time, so that a row's neighbours change.
  const runs = wordAt(order, word(task, ROW_COUNT));
  const length = active < 1024 * RUN ? 1 : RUN;
  const runCount = (active + length - 1) / length + 1;
  const lead = seed % length;
  for (let run = 0; run < runCount; run++) setWord(runs, run, run * length - lead);
  shuffle(runs, runCount, <u64>seed);
  for (let visit = 0; visit < runCount * length; visit++) {
    const place = length === 1 ? word(runs, visit) : word(runs, visit / RUN) + (visit % RUN);
    if (place < 0 || place >= active) continue;
    const row = word(order, place);
    const x = at(address(task, DENSE), row * columns);
    const start = entryAt(task, row);
    const end = entryAt(task, row + 1);
    let pairs = both(0);
    for (let column = 0; column < columns; column += 2)
      pairs = multiplyAdd(getPair(x, column), getPair(w, column), pairs);
    const offset = offsetOf(task, row);
    const z = total(pairs) + sparseDot(indices, values, start, end, sparse) + get(state, DUAL_INTERCEPT) + offset;
    const sign: f64 = get(address(task, TARGETS), row) === positive ? 1 : -1;
    const shortfall = 1 - sign * z;
    const before = get(amounts, row);
    const most = share * weightOf(task, row);
    if ((before === 0 && shortfall < -slack) || (before === most && shortfall > slack)) setWord(order, place, -1);
    const after = max(0, min(most, before + shortfall / max(get(address(task, WORK), row) + pull, 1e-300)));
    if (after === before) continue;
    gap += most * max(shortfall, 0) - before * shortfall;
    worst = max(worst, abs(shortfall));
    set(amounts, row, after);
    const change = sign * (after - before);
    for (let column = 0; column < columns; column += 2) addPair(w, column, f64x2.mul(both(change), getPair(x, column)));
    set(w, columns, 0);
    sparseAdd(indices, values, start, end, change, sparse);
    add(state, DUAL_INTERCEPT, pull * change);
    add(state, DUAL_BALANCE, change);
    add(state, DUAL_SUM, (after - before) * (1 - sign * offset));
  }
  set(state, DUAL_ACTIVE, <f64>compact(order, active));
  set(state, DUAL_SLACK, worst / 2);
  set(state, DUAL_GAP, gap);
}
