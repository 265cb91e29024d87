import { isFullBuild } from "../base/build.ts";
import * as layout from "../kernels/layout.ts";
import { allocateBlock, allocateField } from "./blocks.ts";
import type { Rows } from "./rows.ts";
import { runAt, type Schedule } from "./schedule.ts";
import { emptyScratch, type Scratch } from "./scratch.ts";
import { type BlockWork, type Slot, shareBlocks } from "./share-blocks.ts";

/** One kernel, run over blocks of rows. */
export interface Pass {
  rows: Rows;
  schedule: Schedule;
  /** Pairs, one after another: a field of the task, then its value. */
  fields: number[];
  /** Vectors that the kernel reads, each with the field that is to hold its address. */
  lists: [field: number, vector: Float64Array][];
  delta: number;
  /** Doubles of work area. */
  room: number;
  /** The length of the result. */
  length: number;
  /**
   * How blocks combine. Their sums are added, in order, so that the bits are the same for any number of threads. A
   * serial kernel instead works on the result itself, one block after another.
   */
  combine: "add" | "add-extended" | "serial";
}

function mostEntries({ rows, schedule }: Pass, first: number, end: number): number {
  let most = 0;
  for (let block = first; block < end && rows.sparseColumns > 0; block++) {
    let entries = 0;
    for (let run = block * schedule.runsPerBlock, last = run + schedule.runsPerBlock; run < last; run++) {
      const start = runAt(schedule, run, rows.count);
      if (start < rows.count) entries += rows.entries(start, Math.min(start + schedule.runRows, rows.count));
    }
    most = Math.max(most, entries);
  }
  return most;
}

function makeSlot(space: Scratch, pass: Pass, model: number, entries: number): Slot {
  const { rows, schedule } = pass;
  const capacity = Math.min(schedule.runRows * schedule.runsPerBlock, rows.count);
  const task = space.allocate(layout.TASK_WORDS / 2);
  space.words.copyWithin(task / 4, model / 4, model / 4 + layout.TASK_WORDS);
  const block = allocateBlock(space, task, rows, {
    capacity,
    entries,
    withRemainders: pass.combine === "add-extended",
  });
  allocateField(space, task, layout.WORK, pass.room);
  return { task, block };
}

function fill(space: Scratch, { rows, schedule }: Pass, index: number, { task, block }: Slot, sums: number): void {
  if (rows.sparseColumns > 0) block.starts[0] = 0;
  block.remainders?.fill(0);
  let count = 0;
  for (let run = index * schedule.runsPerBlock, last = run + schedule.runsPerBlock; run < last; run++) {
    const start = runAt(schedule, run, rows.count);
    const end = Math.min(start + schedule.runRows, rows.count);
    if (start >= end) break;
    rows.read(start, end, block, count);
    count += end - start;
  }
  const { words } = space;
  words[task / 4 + layout.SUMS] = sums;
  words[task / 4 + layout.STATE] = layout.WAITING;
  words[task / 4 + layout.ROW_COUNT] = count;
  words[task / 4 + layout.IS_LAST] = Number(index === schedule.blocks - 1);
  words[task / 4 + layout.SEED] = schedule.seed + index;
}

/** Writes the task that each slot copies, and returns its address. */
function writeModel(space: Scratch, pass: Pass, total: number, length: number): number {
  const model = space.allocate(layout.TASK_WORDS / 2);
  const at = model / 4;
  space.words.fill(0, at, at + layout.TASK_WORDS);
  for (const [field, vector] of pass.lists) {
    const address = space.upload(vector);
    space.words[at + field] = address;
  }
  const { words } = space;
  for (let index = 0; index < pass.fields.length; index += 2) words[at + pass.fields[index]] = pass.fields[index + 1];
  words[at + layout.SUM_COUNT] = length;
  words[at + layout.DESCENT] = total;
  space.doubles[(at + layout.DELTA) / 2] = pass.delta;
  return model;
}

/**
 * Runs blocks `first` up to `end`, carrying on from the result so far.
 *
 * @returns A view of the result, good until the next pass.
 */
export function runPass(pass: Pass, first: number, end: number, threads: number, sofar?: Float64Array): Float64Array {
  const space = emptyScratch();
  const { kernels } = space;
  const total = space.allocate(pass.length);
  const result = space.doublesAt(total, pass.length);
  const length = pass.combine === "serial" ? 0 : pass.length;
  const entries = mostEntries(pass, first, end);
  const model = writeModel(space, pass, total, length);
  const before = space.top;
  const own = makeSlot(space, pass, model, entries);
  if (end - first === 1 && !sofar) {
    fill(space, pass, first, own, total);
    kernels.run(own.task);
    return result;
  }
  if (sofar) result.set(sofar);
  else result.fill(0);
  const add = (sums: number): void =>
    (pass.combine === "add" ? kernels.addSums : kernels.addExtendedSums)(total, sums, length);
  if (isFullBuild && threads > 1) {
    const work: BlockWork = {
      length,
      own,
      slotBytes: space.top - before,
      makeSlot: () => makeSlot(space, pass, model, entries),
      fill: (index, slot, sums) => fill(space, pass, index, slot, sums),
      add,
    };
    shareBlocks(space, work, first, end, threads);
    return result;
  }
  for (let index = first, sums = space.allocate(length); index < end; index++) {
    fill(space, pass, index, own, sums);
    kernels.run(own.task);
    add(sums);
  }
  return result;
}
