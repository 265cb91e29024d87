import { zeros } from "../base/vector.ts";
import * as layout from "../kernels/layout.ts";
import type { Block, Rows } from "./rows.ts";
import type { Workspace } from "./workspace.ts";

const none = new Float64Array(0);
const noWords = new Int32Array(0);

/** Allocates `count` doubles, and writes their address in a field of a task. */
export function allocateField(space: Workspace<unknown>, task: number, field: number, count: number): number {
  const address = space.allocate(count);
  space.words[task / 4 + field] = address;
  return address;
}

/** Allocates a task's block, for `capacity` rows that have at most `entries` sparse entries among them. */
export function allocateBlock(
  space: Workspace<unknown>,
  task: number,
  rows: Rows,
  { capacity, entries, withRemainders }: { capacity: number; entries: number; withRemainders: boolean },
): Block {
  const doubles = (field: number, count: number): Float64Array =>
    space.doublesAt(allocateField(space, task, field, count), count);
  const words = (field: number, count: number): Int32Array =>
    space.wordsAt(allocateField(space, task, field, count / 2), count);
  const isSparse = rows.sparseColumns > 0;
  const cells = capacity * rows.denseColumns;
  return {
    dense: doubles(layout.DENSE, cells),
    remainders: rows.derived && withRemainders ? doubles(layout.REMAINDERS, cells) : undefined,
    starts: isSparse ? words(layout.STARTS, capacity + 1) : noWords,
    indices: isSparse ? words(layout.INDICES, entries) : noWords,
    values: isSparse ? doubles(layout.VALUES, entries) : none,
    targets: doubles(layout.TARGETS, capacity),
    weights: rows.weighted ? doubles(layout.WEIGHTS, capacity) : none,
    offsets: rows.hasOffset ? doubles(layout.OFFSETS, capacity) : none,
  };
}

/** Reads rows `start` up to `end` into a new block, outside the kernels' memory. */
export function readBlock(rows: Rows, start: number, end: number): Block {
  const count = end - start;
  const isSparse = rows.sparseColumns > 0;
  const entries = isSparse ? rows.entries(start, end) : 0;
  const block: Block = {
    dense: zeros(count * rows.denseColumns),
    remainders: undefined,
    starts: isSparse ? new Int32Array(count + 1) : noWords,
    indices: isSparse ? new Int32Array(entries) : noWords,
    values: zeros(entries),
    targets: zeros(count),
    weights: zeros(count).fill(1),
    offsets: zeros(count),
  };
  rows.read(start, end, block, 0);
  return block;
}

/** The same rows, with no weight on those that `keep` turns down. */
export function maskRows(rows: Rows, keep: (row: number) => boolean): Rows {
  const { count, denseColumns, sparseColumns, places, hasOffset, derived, grain } = rows;
  return {
    ...{ count, denseColumns, sparseColumns, places, hasOffset, derived, grain },
    weighted: true,
    entries: (start: number, end: number): number => rows.entries(start, end),
    checkFinite: (): void => rows.checkFinite(),
    read(start: number, end: number, block: Block, at: number): void {
      rows.read(start, end, block, at);
      for (let row = start, place = at; row < end; row++, place++) {
        if (!keep(row)) block.weights[place] = 0;
        else if (!rows.weighted) block.weights[place] = 1;
      }
    },
  };
}
