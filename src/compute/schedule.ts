import { seededRandom, shuffleInto } from "../base/random.ts";
import type { Rows } from "./rows.ts";

/** Which rows make each block. A block is a few runs of neighbouring rows. It never depends on the threads. */
export interface Schedule {
  blocks: number;
  runRows: number;
  runsPerBlock: number;
  /** The runs to read, by number. Absent, all are read in order. */
  order?: Int32Array;
  seed: number;
}

/** A block of this many doubles stays in a core's own cache between being copied and being read. */
const blockDoubles = 2 ** 15;
/** Blocks that mix this many stretches of a file look alike, even when it is sorted. */
const runsInShuffledBlock = 32;
/** An anchored descent is not pulled about by the order of the targets, so it can have longer runs, which copy quicker. */
const runsInAnchoredBlock = 6;
const sampledRunRows = 32;

/** The first row of a run, or `rowCount` when there is no such run. */
export function runAt({ order, runRows }: Schedule, run: number, rowCount: number): number {
  if (!order) return Math.min(run * runRows, rowCount);
  return run < order.length ? order[run] * runRows : rowCount;
}

/** The mean number of values that a row stores. */
export function entriesPerRow(rows: Rows): number {
  return rows.denseColumns + rows.entries(0, rows.count) / rows.count;
}

/** Rows in a block: what fits the cache, or `atLeast` where clearing and adding each block's sums would cost more. */
export function blockRows(rows: Rows, atLeast: number): number {
  const fitting = Math.max(blockDoubles / (entriesPerRow(rows) + 2), atLeast, rows.grain, 16);
  const unit = fitting > 256 ? 128 : 4;
  return Math.ceil(fitting / unit) * unit;
}

export function inOrder(rows: Rows, size: number): Schedule {
  return { blocks: Math.ceil(rows.count / size), runRows: size, runsPerBlock: 1, order: undefined, seed: 0 };
}

/** A run from each of many equal stretches of the rows, about `share` of them in all. */
export function sampled(rows: Rows, size: number, share: number): Schedule {
  const runRows = Math.max(sampledRunRows, rows.grain);
  const runs = Math.floor(rows.count / runRows);
  const random = seededRandom(0);
  const order = new Int32Array(Math.max(1, Math.round(runs * share)));
  const stretch = runs / order.length;
  for (let run = 0; run < order.length; run++) order[run] = (run + random()) * stretch;
  const runsPerBlock = Math.ceil(size / runRows);
  return { blocks: Math.ceil(order.length / runsPerBlock), runRows, runsPerBlock, order, seed: 0 };
}

/** Every row, in runs taken in a random order. The kernel then shuffles the rows of each block. */
export function shuffled(rows: Rows, size: number, seed: number, isAnchored: boolean): Schedule {
  if (rows.count <= size) return { ...inOrder(rows, size), seed };
  const runsPerBlock = isAnchored ? runsInAnchoredBlock : runsInShuffledBlock;
  const runRows = Math.max(Math.ceil(size / runsPerBlock), rows.grain);
  const order = shuffleInto(new Int32Array(Math.ceil(rows.count / runRows)), seededRandom(seed));
  return { blocks: Math.ceil(order.length / runsPerBlock), runRows, runsPerBlock, order, seed };
}
