import { expect } from "vitest";

/** Reads rows in uneven runs into a dirty block, checks the contract, and gives them back as plain lists. */
export function readRows(rows, run = 3) {
  const { count, denseColumns, sparseColumns } = rows;
  const dirty = (length) => new Float64Array(length).fill(Number.NaN);
  const entries = rows.entries(0, count);
  const block = {
    dense: dirty(count * denseColumns),
    remainders: new Float64Array(count * denseColumns),
    starts: new Int32Array(count + 1),
    indices: new Int32Array(entries),
    values: dirty(entries),
    targets: dirty(count),
    weights: dirty(count),
    offsets: dirty(count),
  };
  for (let start = 0; start < count; start += run) rows.read(start, Math.min(count, start + run), block, start);
  const place = (stored) => rows.places?.[stored] ?? stored;
  const x = Array.from({ length: count }, (_, row) => {
    const values = Array(denseColumns + sparseColumns).fill(0);
    for (let column = 0; column < denseColumns; column++) {
      values[place(column)] = block.dense[row * denseColumns + column];
    }
    let last = -1;
    for (let entry = block.starts[row]; entry < block.starts[row + 1]; entry++) {
      expect(block.indices[entry]).toBeGreaterThan(last);
      last = block.indices[entry];
      expect(last).toBeLessThan(sparseColumns);
      values[place(denseColumns + last)] = block.values[entry];
    }
    return values;
  });
  return {
    x,
    remainders: [...block.remainders],
    y: [...block.targets],
    weights: rows.weighted ? [...block.weights] : undefined,
    offsets: rows.hasOffset ? [...block.offsets] : undefined,
  };
}
