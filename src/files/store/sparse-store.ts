import type { DataOptions } from "../../base/options.ts";
import type { Block, Rows } from "../../compute/rows.ts";
import type { Matrix } from "../../table/dense-matrix.ts";
import type { Design } from "../../table/design.ts";
import type { SparseMatrix } from "../../table/input.ts";
import { matrixDesign } from "../../table/matrix.ts";
import { badData } from "../../table/messages.ts";
import { splitColumns } from "../../table/sparse-matrix.ts";
import { countFromZero, type SparseChunk } from "../formats/libsvm.ts";
import { PagedList } from "./paged-list.ts";
import type { Storage } from "./storage.ts";

const pageLength = 1 << 15;

/** The rows of a LIBSVM file. Entries may be on disk, and only a label and a position for each row need be in memory. */
export class SparseStore {
  /** The index of the first column. */
  base = 1;
  private highest = -1;
  /** How many rows have each index. */
  private counts = new Int32Array(0);
  private readonly indices: PagedList<Int32Array>;
  private readonly data: PagedList<Float64Array>;
  private labels = new Float64Array(0);
  /** Doubles, since a file may have more than 2^31 entries. */
  private starts = new Float64Array(1);
  rowCount = 0;
  private readonly storage: Storage;

  constructor(storage: Storage) {
    this.storage = storage;
    this.indices = new PagedList(storage, Int32Array, pageLength);
    this.data = new PagedList(storage, Float64Array, pageLength);
  }

  get columns(): number {
    return Math.max(0, this.highest + 1 - this.base);
  }

  append({ labels, data, indices, indptr, highest }: SparseChunk): void {
    const { rowCount } = this;
    this.highest = Math.max(this.highest, highest);
    this.rowCount += labels.length;
    this.counts = withRoom(this.counts, highest + 1, Int32Array);
    this.labels = withRoom(this.labels, this.rowCount, Float64Array);
    this.starts = withRoom(this.starts, this.rowCount + 1, Float64Array);
    const { counts, starts } = this;
    for (let entry = 0; entry < indices.length; entry++) counts[indices[entry]]++;
    for (let row = 1; row < indptr.length; row++) starts[rowCount + row] = starts[rowCount] + indptr[row];
    this.labels.set(labels, rowCount);
    this.indices.append(indices);
    this.data.append(data);
  }

  /** A copy in memory of the rows that there are from `from` up to `to`. */
  slice(from = 0, to = this.rowCount): { x: SparseMatrix; y: Float64Array } {
    const end = Math.max(0, Math.min(Math.trunc(to), this.rowCount));
    const start = Math.max(0, Math.min(Math.trunc(from), end));
    const entries = this.starts[end] - this.starts[start];
    const part = {
      starts: new Int32Array(end - start + 1),
      indices: new Int32Array(entries),
      values: new Float64Array(entries),
    };
    this.copy(start, end, part, 0);
    const x = {
      data: part.values,
      indices: part.indices,
      indptr: part.starts,
      rows: end - start,
      columns: this.columns,
    };
    return { x, y: this.labels.slice(start, end) };
  }

  design(options: DataOptions): { design: Design; rows: Rows } {
    const { rowCount, columns, starts, base } = this;
    if (columns === 0) throw badData("The file has no index:value entries to predict from.");
    // The design needs only the shape and the labels. Its rows then bring the targets, weights and offsets.
    const shape = { data: [], indices: [], indptr: new Int32Array(rowCount + 1), rows: rowCount, columns };
    const { design, rows: outcomes } = matrixDesign(shape, this.labels.subarray(0, rowCount), options);
    if (base === 0) design.description.features = design.description.features.map((_, column) => `x${column}`);
    const grain = this.storage.spilled ? Math.ceil((2 * pageLength * rowCount) / starts[rowCount]) : 1;
    const features = this.withDensePart() ?? {
      entries: (start: number, end: number) => starts[end] - starts[start],
      read: this.copy.bind(this),
    };
    const read: Rows["read"] = (start, end, block, at) => {
      outcomes.read(start, end, block, at);
      features.read(start, end, block, at);
    };
    return { design, rows: { ...outcomes, ...features, grain, read } };
  }

  /** Gives nearly full columns to the dense part, as `splitMatrix` does in memory. Undefined if there are none. */
  private withDensePart(): Omit<Matrix, "count" | "derived" | "checkFinite"> | undefined {
    const { columns, starts, base } = this;
    const split = splitColumns(this.counts.subarray(base, base + columns), this.rowCount);
    if (!split) return undefined;
    const { denseColumns, sparseColumns, positions, places } = split;

    const read: Rows["read"] = (start, end, block, at) => {
      const indices = this.indices.read(starts[start], starts[end]);
      const data = this.data.read(starts[start], starts[end]);
      const { dense, values } = block;
      dense.fill(0, at * denseColumns, (at + end - start) * denseColumns);
      for (let row = start, entry = 0, into = block.starts[at]; row < end; row++) {
        const rowStart = (at + row - start) * denseColumns;
        for (const stop = (starts[row + 1] - starts[start]) | 0; entry < stop; entry++) {
          const position = positions[indices[entry] - base];
          if (position < denseColumns) dense[rowStart + position] = data[entry];
          else {
            block.indices[into] = position - denseColumns;
            values[into++] = data[entry];
          }
        }
        if (sparseColumns > 0) block.starts[at + row - start + 1] = into;
      }
    };
    const entries: Rows["entries"] = (start, end) => (sparseColumns > 0 ? starts[end] - starts[start] : 0);
    return { denseColumns, sparseColumns, places: sparseColumns > 0 ? places : undefined, entries, read };
  }

  private copy(start: number, end: number, block: Pick<Block, "starts" | "indices" | "values">, at: number): void {
    const { starts, base } = this;
    const { indices } = block;
    const first = block.starts[at];
    this.indices.copy(starts[start], starts[end], indices, first);
    this.data.copy(starts[start], starts[end], block.values, first);
    for (let row = 1; row <= end - start; row++) block.starts[at + row] = first + starts[start + row] - starts[start];
    const last = block.starts[at + end - start];
    if (base > 0) countFromZero(indices.subarray(first, last));
  }
}

function withRoom<List extends Int32Array | Float64Array>(
  list: List,
  length: number,
  Type: new (length: number) => List,
): List {
  if (length <= list.length) return list;
  const longer = new Type(Math.max(length, 2 * list.length));
  longer.set(list);
  return longer;
}
