// A chunk is the next rows of a task that have weight, listed in its work area. Rows of weight 0 are never read.
import {
  CHUNK,
  DENSE,
  DENSE_COLUMNS,
  HUBER,
  LOG_WEIGHTS,
  LOSS,
  OFFSETS,
  OUTPUT_LISTS,
  OUTPUTS,
  ROW_COUNT,
  ROW_LISTS,
  SCALE,
  SHIFT,
  STARTS,
  SUMS,
  TARGETS,
  USED_ROWS,
  WEIGHTS,
  WORK,
} from "./layout";
import { both, log, total } from "./math";
import { add, address, at, get, getPair, set, setWord, word } from "./memory";

export function weightsOf(task: usize): usize {
  return at(address(task, WORK), CHUNK);
}

export function targetsOf(task: usize): usize {
  return at(address(task, WORK), 2 * CHUNK);
}

/** An output's scores. Its slopes, its curvatures and a spare list follow. */
export function scoresOf(task: usize, output: i32): usize {
  return at(address(task, WORK), (ROW_LISTS + OUTPUT_LISTS * output) * CHUNK);
}

/** The rest of the work area. */
export function roomOf(task: usize): usize {
  return scoresOf(task, word(task, OUTPUTS));
}

/** The row of the block that stands at a place in the chunk. */
export function rowAt(task: usize, place: i32): i32 {
  return word(address(task, WORK), place);
}

export function denseRow(task: usize, row: i32): usize {
  return at(address(task, DENSE), row * word(task, DENSE_COLUMNS));
}

/** Where a row's sparse entries start, which is where the row before ends. */
export function firstEntry(task: usize, row: i32): i32 {
  return word(address(task, STARTS), row);
}

/** Squared and Huber loss depend on the residual alone, so their offset is taken from the target. */
export function isResidual(task: usize): bool {
  return word(task, LOSS) <= HUBER;
}

export function offsetOf(task: usize, row: i32): f64 {
  const offsets = address(task, OFFSETS);
  return offsets ? get(offsets, row) : 0;
}

export function weightOf(task: usize, row: i32): f64 {
  const weights = address(task, WEIGHTS);
  return weights ? get(weights, row) : 1;
}

/** A row's target, shifted and scaled. */
export function targetOf(task: usize, row: i32): f64 {
  const column = word(task, DENSE_COLUMNS) + 1;
  const shifted = get(address(task, TARGETS), row) - get(address(task, SHIFT), column);
  return (isResidual(task) ? shifted - offsetOf(task, row) : shifted) * get(address(task, SCALE), column);
}

/**
 * Lists the rows with weight among the `CHUNK` from `start`, and returns how many there are. The lists are filled up
 * to a multiple of four with a weightless copy of the first row, so that no loop needs a remainder.
 */
export function gather(task: usize, start: i32): i32 {
  const rows = address(task, WORK);
  const weights = weightsOf(task);
  const targets = targetsOf(task);
  const end = min(start + CHUNK, word(task, ROW_COUNT));
  let count = 0;
  for (let row = start; row < end; row++) {
    const weight = inline.always(weightOf(task, row));
    setWord(rows, count, row);
    set(weights, count, weight);
    set(targets, count, inline.always(targetOf(task, row)));
    count += <i32>(weight !== 0);
  }
  for (let place = count; place & 3; place++) {
    setWord(rows, place, word(rows, 0));
    set(weights, place, 0);
    set(targets, place, get(targets, 0));
  }
  return count;
}

/** Adds the chunk to the count of rows and to the sum of the logs of their weights, which a likelihood needs. */
export function countRows(task: usize, count: i32): void {
  const sums = address(task, SUMS);
  add(sums, USED_ROWS, <f64>count);
  if (!address(task, WEIGHTS)) return;
  let logs = both(0);
  for (let place = 0; place < count; place += 2) {
    const weights = getPair(weightsOf(task), place);
    logs = f64x2.add(logs, v128.and(log(weights), f64x2.gt(weights, both(0))));
  }
  add(sums, LOG_WEIGHTS, total(logs));
}

/** Writes a row's dense part, shifted and scaled, then the constant 1, and 0 in the target's place. */
export function scaleRow(task: usize, row: i32, into: usize): void {
  const columns = word(task, DENSE_COLUMNS);
  const x = denseRow(task, row);
  const shift = address(task, SHIFT);
  const scale = address(task, SCALE);
  for (let byte: usize = 0; byte < at(0, columns); byte += 16) {
    v128.store(
      into + byte,
      f64x2.mul(f64x2.sub(v128.load(x + byte), v128.load(shift + byte)), v128.load(scale + byte)),
    );
  }
  set(into, columns, 1);
  set(into, columns + 1, 0);
}
