import { range, sum } from "d3";
import { randomAt } from "../../base/random.ts";
import type { Block, Rows } from "../../compute/rows.ts";

/** Some rows' terms, compressed, with their columns in the order of the model's features. */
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
  /** Whether it holds every row that can be used. */
  whole: boolean;
}

/** More points than this make a plot heavier and no clearer. */
const mostRows = 2000;
const fewestRows = 200;
const mostEntries = 2_000_000;

/** One row from each of some equal stretches, which is random within them and still covers a sorted file. */
function choosePositions(rows: Rows): number[] {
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

/** A fixed sample of the rows that have any weight. It reads no others, so the data may be of any length. */
export function sampleRows(rows: Rows): Sample {
  const { denseColumns, sparseColumns, places } = rows;
  const positions = choosePositions(rows);
  const block = readRows(rows, positions);
  const kept = range(positions.length).filter((at) => block.weights[at] > 0);
  const [data, indices, indptr]: number[][] = [[], [], [0]];
  for (const at of kept) {
    const sparse = range(block.starts[at], block.starts[at + 1]);
    const stored = range(denseColumns).concat(sparse.map((entry) => denseColumns + block.indices[entry]));
    const features = stored.map((column) => places?.[column] ?? column);
    for (const entry of range(stored.length).sort((a, b) => features[a] - features[b])) {
      indices.push(features[entry]);
      data.push(
        entry < denseColumns ? block.dense[at * denseColumns + entry] : block.values[sparse[entry - denseColumns]],
      );
    }
    indptr.push(data.length);
  }
  const keep = (values: Float64Array): Float64Array => Float64Array.from(kept, (at) => values[at]);
  return {
    terms: {
      data: Float64Array.from(data),
      indices: Int32Array.from(indices),
      indptr: Int32Array.from(indptr),
      rows: kept.length,
      columns: denseColumns + sparseColumns,
    },
    targets: keep(block.targets),
    weights: keep(block.weights),
    offsets: rows.hasOffset ? keep(block.offsets) : undefined,
    positions: kept.map((at) => positions[at]),
    whole: positions.length === rows.count,
  };
}

/** One feature's value in each row. */
export function featureValues({ data, indices, indptr, rows }: Terms, feature: number): number[] {
  return range(rows).map((row) => {
    const entry = indices.subarray(indptr[row], indptr[row + 1]).indexOf(feature);
    return entry < 0 ? 0 : data[indptr[row] + entry];
  });
}

/** The population standard deviation of each feature. */
export function featureSpreads({ data, indices, rows, columns }: Terms): Float64Array {
  const [means, counts, squares] = range(3).map(() => new Float64Array(columns));
  for (const [entry, feature] of indices.entries()) {
    means[feature] += data[entry] / rows;
    counts[feature]++;
  }
  for (const [entry, feature] of indices.entries()) squares[feature] += (data[entry] - means[feature]) ** 2;
  return squares.map((stored, feature) => Math.sqrt((stored + (rows - counts[feature]) * means[feature] ** 2) / rows));
}
