import * as layout from "../kernels/layout.ts";
import { poolOn } from "./pool.ts";
import type { Block } from "./rows.ts";
import { discardScratch, type Scratch } from "./scratch.ts";

/** A task, and the block that it reads. */
export interface Slot {
  task: number;
  block: Block;
}

/** What a pass does with its blocks. */
export interface BlockWork {
  /** The length of a block's sums. With none, the kernel is serial. */
  length: number;
  /** The calling thread's slot. */
  own: Slot;
  slotBytes: number;
  makeSlot(): Slot;
  fill(index: number, slot: Slot, sums: number): void;
  /** Adds a block's sums to the result. */
  add(sums: number): void;
}

/** A block whose sums are not yet in the result. It holds a shared slot until it is done. */
interface Pending {
  sums: number;
  slot: Slot | undefined;
}

/** A worker runs one block while this many less one wait for it. */
const slotsPerWorker = 3;
/** Past this many bytes, fewer blocks are kept in flight. */
const bytesInFlight = 2 ** 28;
/** The calling thread may get this many blocks, or bytes of sums, ahead of a worker that the system has paused. */
const mostAhead = 256;
const aheadBytes = 2 ** 23;

/**
 * Runs blocks `first` up to `end` on several threads. This one copies each block in. It hands the block to the workers
 * if one of their slots is free, and else runs it at once, while it is still in cache.
 */
export function shareBlocks(space: Scratch, work: BlockWork, first: number, end: number, threads: number): void {
  const pool = poolOn(space);
  const { length, own } = work;
  const isSerial = length === 0;
  const fitting = Math.max(1, Math.floor(bytesInFlight / (work.slotBytes + 8 * length)));
  const shared = Math.min(slotsPerWorker * (isSerial ? 1 : threads - 1), (end - first) >> 1, fitting);
  const freeSlots = Array.from({ length: shared }, work.makeSlot);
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
      work.add(sums);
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
      work.fill(index, slot ?? own, sums);
      if (slot && isSerial) space.words[slot.task / 4 + layout.AFTER] = pending.at(-1)?.slot?.task ?? 0;
      if (slot) pool.publish(slot.task);
      else space.kernels.run(own.task);
      pending.push({ sums, slot });
      collect();
    }
    while (pending.length > 0) awaitOldest();
  } catch (error) {
    if (shared > 0) discardScratch();
    throw error;
  }
}
