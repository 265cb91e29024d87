import * as layout from "../kernels/layout.ts";
import { allocateBlock, allocateField } from "./blocks.ts";
import { type PassKernels, sharedPool } from "./pool.ts";
import type { Block, Rows } from "./rows.ts";
import { runAt, type Schedule } from "./schedule.ts";
import type { Workspace } from "./workspace.ts";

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

/** A task, and the block that it reads. */
interface Slot {
  task: number;
  block: Block;
}

/** A block whose sums are not yet in the result. It holds a shared slot until it is done. */
interface Pending {
  sums: number;
  slot: Slot | undefined;
}

/** A worker runs one block while this many less one wait for it. */
const slotsPerWorker = 3;
/** Past this many bytes, fewer blocks are kept in flight. */
const slotBytes = 2 ** 28;
/** The calling thread may get this many blocks, or bytes of sums, ahead of a worker that the system has paused. */
const mostAhead = 256;
const aheadBytes = 2 ** 23;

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

function makeSlot(space: Workspace<PassKernels>, pass: Pass, model: number, entries: number): Slot {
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

function fill(
  space: Workspace<PassKernels>,
  { rows, schedule }: Pass,
  index: number,
  { task, block }: Slot,
  sums: number,
): void {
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
function writeModel(space: Workspace<PassKernels>, pass: Pass, total: number): number {
  const model = space.allocate(layout.TASK_WORDS / 2);
  const at = model / 4;
  space.words.fill(0, at, at + layout.TASK_WORDS);
  for (const [field, vector] of pass.lists) {
    const address = space.upload(vector);
    space.words[at + field] = address;
  }
  const { words } = space;
  for (let index = 0; index < pass.fields.length; index += 2) words[at + pass.fields[index]] = pass.fields[index + 1];
  words[at + layout.SUM_COUNT] = pass.combine === "serial" ? 0 : pass.length;
  words[at + layout.DESCENT] = total;
  space.doubles[(at + layout.DELTA) / 2] = pass.delta;
  return model;
}

/**
 * Runs blocks `first` up to `end`, carrying on from the result so far. This thread copies each block in. It hands the
 * block to the workers if one of their slots is free, and else runs it at once, while it is still in cache.
 *
 * @returns A view of the result, good until the next pass.
 */
export function runPass(pass: Pass, first: number, end: number, threads: number, sofar?: Float64Array): Float64Array {
  const pool = sharedPool();
  const space = pool.reset();
  const { kernels } = space;
  const isSerial = pass.combine === "serial";
  const total = sofar ? space.upload(sofar) : space.allocate(pass.length);
  const model = writeModel(space, pass, total);
  const entries = mostEntries(pass, first, end);
  const before = space.top;
  const own = makeSlot(space, pass, model, entries);
  if (end - first === 1 && !sofar) {
    fill(space, pass, first, own, total);
    kernels.run(own.task);
    return space.doublesAt(total, pass.length);
  }
  if (!sofar) space.doubles.fill(0, total / 8, total / 8 + pass.length);

  const length = isSerial ? 0 : pass.length;
  const fitting = Math.max(1, Math.floor(slotBytes / (space.top - before + 8 * length)));
  const shared = Math.min(
    slotsPerWorker * (isSerial ? Math.min(threads - 1, 1) : threads - 1),
    (end - first) >> 1,
    fitting,
  );
  const freeSlots = Array.from({ length: shared }, () => makeSlot(space, pass, model, entries));
  const ahead = Math.max(2 * shared + 1, Math.min(mostAhead, aheadBytes / (8 * length)));
  const freeSums: number[] = [];
  const pending: Pending[] = [];

  /** Frees the slots that workers are done with, and adds in every block whose turn has come. */
  function collect(): void {
    for (const [place, block] of pending.entries()) {
      if (!block.slot || !pool.isDone(block.slot.task)) continue;
      const next = isSerial ? pending[place + 1]?.slot : undefined;
      if (next) space.words[next.task / 4 + layout.AFTER] = 0;
      freeSlots.push(block.slot);
      block.slot = undefined;
    }
    while (pending.length > 0 && !pending[0].slot) {
      const { sums } = pending.shift() as Pending;
      (pass.combine === "add" ? kernels.addSums : kernels.addExtendedSums)(total, sums, length);
      freeSums.push(sums);
    }
  }

  function awaitOldest(): void {
    pool.finish((pending[0].slot as Slot).task);
    collect();
  }

  if (shared > 0) pool.recruit(Math.min(isSerial ? 1 : threads - 1, shared));
  try {
    for (let index = first; index < end; index++) {
      while (pending.length >= (isSerial ? Math.max(shared, 1) : ahead)) awaitOldest();
      const slot = freeSlots.pop();
      const sums = freeSums.pop() ?? space.allocate(length);
      fill(space, pass, index, slot ?? own, sums);
      if (slot && isSerial) space.words[slot.task / 4 + layout.AFTER] = pending.at(-1)?.slot?.task ?? 0;
      if (slot) pool.publish(slot.task);
      else kernels.run(own.task);
      pending.push({ sums, slot });
      collect();
    }
    while (pending.length > 0) awaitOldest();
  } catch (error) {
    if (shared > 0) pool.discard();
    throw error;
  }
  return space.doublesAt(total, pass.length);
}
