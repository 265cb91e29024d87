import { isFullBuild } from "../base/build.ts";
import { copyRange, type TypedNumbers, zeros } from "../base/vector.ts";
import * as layout from "../kernels/layout.ts";
import type { Block, Rows } from "./rows.ts";
import type { Workspace } from "./workspace.ts";

const none = /* @__PURE__ */ new Float64Array(0);
const noWords = /* @__PURE__ */ new Int32Array(0);

/** `set` writes to shared memory a word at a time. Node's `fill` is a plain memcpy, and nearly twice as quick. */
function copyToShared(from: TypedNumbers, start: number, end: number, into: TypedNumbers, at: number): void {
  const size = from.BYTES_PER_ELEMENT;
  const bytes = (end - start) * size;
  if (bytes > 6000 && from.constructor === into.constructor && globalThis.Buffer) {
    const source = new Uint8Array(from.buffer, from.byteOffset + start * size, bytes);
    globalThis.Buffer.from(into.buffer, into.byteOffset + at * size, bytes).fill(source);
  } else copyRange(from, start, end, into, at);
}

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
    copy: isFullBuild ? copyToShared : undefined,
  };
}

/** A block outside the kernels' memory, whose rows have a weight of 1 until they are given another. */
export function emptyBlock(count: number, denseValues: number, entries: number): Block {
  return {
    dense: zeros(denseValues),
    remainders: undefined,
    starts: new Int32Array(count + 1),
    indices: new Int32Array(entries),
    values: zeros(entries),
    targets: zeros(count),
    weights: zeros(count).fill(1),
    offsets: zeros(count),
    copy: undefined,
  };
}

/** Reads rows `start` up to `end` into a new block. */
export function readBlock(rows: Rows, start: number, end: number): Block {
  const block = emptyBlock(end - start, (end - start) * rows.denseColumns, rows.entries(start, end));
  for (let from = start, step = Math.max(rows.grain, 2048); from < end; from += step) {
    rows.read(from, Math.min(from + step, end), block, from - start);
  }
  return block;
}

/** Copies the sparse entries of rows `start` up to `end` into a block, from its row `at`. */
export function copyEntries(
  { starts, indices, values }: { starts: TypedNumbers; indices: TypedNumbers; values: TypedNumbers },
  start: number,
  end: number,
  block: Block,
  at: number,
): void {
  const first = block.starts[at];
  const shift = first - starts[start];
  const { copy = copyRange } = block;
  copy(indices, starts[start], starts[end], block.indices, first);
  copy(values, starts[start], starts[end], block.values, first);
  for (let row = start + 1; row <= end; row++) block.starts[at + row - start] = starts[row] + shift;
}

/** A copy of more values than this, about 300 MB, is not worth the passes that it would speed. */
const mostKept = 2.5e7;

/** The same rows, from a copy if they are slow to read and few enough. Remainders are still worked out. */
export function keptRows(rows: Rows): Rows {
  const { count, denseColumns, sparseColumns } = rows;
  if (!rows.isComputed || count * (denseColumns + 3) + rows.entries(0, count) > mostKept) return rows;
  const all = readBlock(rows, 0, count);
  function read(start: number, end: number, block: Block, at: number): void {
    if (block.remainders) {
      rows.read(start, end, block, at);
      return;
    }
    const { copy = copyRange } = block;
    copy(all.dense, start * denseColumns, end * denseColumns, block.dense, at * denseColumns);
    copy(all.targets, start, end, block.targets, at);
    if (rows.weighted) copy(all.weights, start, end, block.weights, at);
    if (rows.hasOffset) copy(all.offsets, start, end, block.offsets, at);
    if (sparseColumns > 0) copyEntries(all, start, end, block, at);
  }
  return { ...rows, isComputed: false, read };
}

/** The same rows, with no weight on those that `keep` turns down. */
export function maskRows(rows: Rows, keep: (row: number) => boolean): Rows {
  return {
    ...rows,
    weighted: true,
    read(start: number, end: number, block: Block, at: number): void {
      rows.read(start, end, block, at);
      for (let row = start, place = at; row < end; row++, place++) {
        if (!keep(row)) block.weights[place] = 0;
        else if (!rows.weighted) block.weights[place] = 1;
      }
    },
  };
}
