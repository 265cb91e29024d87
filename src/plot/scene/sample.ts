import { range, sum } from "d3";
import { randomAt } from "../../base/random.ts";
import type { Block, Rows } from "../../compute/rows.ts";

/** Some rows' terms, compressed, with their columns numbered as the model's features are. */
export interface Terms {
  data: Float64Array;
  indices: Int32Array;
  indptr: Int32Array;
  rows: number;
  columns: number;
}

/** The rows that are drawn. */
export interface Sample {
  terms: Terms;
  /** For a classifier, the position of each row's class. */
  targets: Float64Array;
  weights: Float64Array;
  offsets?: Float64Array;
  /** Where each row is in the data. */
  positions: number[];
  /** How many of the rows, from the first, were taken at random. */
  random: number;
  /** Whether it holds every row that can be used. */
  whole: boolean;
}

/** More points than this make a plot heavier and no clearer. */
const mostRows = 2000;
const fewestRows = 200;
const mostEntries = 2_000_000;

/** One row from each of some equal stretches, which is random within them and still covers a sorted file. */
export function choosePositions(rows: Rows): number[] {
  const { count, denseColumns } = rows;
  const width = denseColumns + rows.entries(0, count) / count;
  const size = Math.min(count, mostRows, Math.max(fewestRows, Math.floor(mostEntries / width)));
  const edge = (stretch: number): number => Math.floor((stretch * count) / size);
  return range(size).map((at) => edge(at) + Math.floor(randomAt(1, at) * (edge(at + 1) - edge(at))));
}

function readRows(rows: Rows, positions: readonly number[]): Block {
  const count = positions.length;
  const entries = sum(positions, (row) => rows.entries(row, row + 1));
  const block: Block = {
    dense: new Float64Array(count * rows.denseColumns),
    starts: new Int32Array(count + 1),
    indices: new Int32Array(entries),
    values: new Float64Array(entries),
    targets: new Float64Array(count),
    weights: new Float64Array(count).fill(1),
    offsets: new Float64Array(count),
  };
  for (const [at, row] of positions.entries()) rows.read(row, row + 1, block, at);
  return block;
}

/** Those that have any weight among some rows taken at random, and some others. */
export function sampleRows(rows: Rows, random: readonly number[], others: readonly number[]): Sample {
  const { denseColumns, sparseColumns, places } = rows;
  const positions = [...random, ...others];
  const block = readRows(rows, positions);
  const kept = range(positions.length).filter((at) => block.weights[at] > 0);
  const indptr = new Int32Array(kept.length + 1);
  const data = new Float64Array(kept.length * denseColumns + block.starts[positions.length]);
  const indices = new Int32Array(data.length);
  let count = 0;
  function store(column: number, value: number): void {
    indices[count] = places?.[column] ?? column;
    data[count++] = value;
  }
  for (const [row, at] of kept.entries()) {
    for (let column = 0; column < denseColumns; column++) store(column, block.dense[at * denseColumns + column]);
    for (let entry = block.starts[at]; entry < block.starts[at + 1]; entry++)
      store(denseColumns + block.indices[entry], block.values[entry]);
    indptr[row + 1] = count;
  }
  const keep = (values: Float64Array): Float64Array => Float64Array.from(kept, (at) => values[at]);
  return {
    terms: {
      data: data.subarray(0, count),
      indices: indices.subarray(0, count),
      indptr,
      rows: kept.length,
      columns: denseColumns + sparseColumns,
    },
    targets: keep(block.targets),
    weights: keep(block.weights),
    offsets: rows.hasOffset ? keep(block.offsets) : undefined,
    positions: kept.map((at) => positions[at]),
    random: kept.filter((at) => at < random.length).length,
    whole: random.length === rows.count,
  };
}

/** One feature's value in each row. */
export function featureValues({ data, indices, indptr, rows }: Terms, feature: number): number[] {
  return range(rows).map((row) => {
    const entry = indices.subarray(indptr[row], indptr[row + 1]).indexOf(feature);
    return entry < 0 ? 0 : data[indptr[row] + entry];
  });
}
