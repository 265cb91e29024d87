import type { Space } from "./columns.ts";

function rowStart(row: number): number {
  return (row * (row + 1)) / 2;
}

/** The Cholesky factor L of the curvature among some parameters, kept up as they come and go. Its rows are packed. */
export interface Factor {
  parameters: number[];
  /**
   * @param products The parameter's curvature with each of those before it, and last with itself.
   * @param mayDepend Whether to take it even if its column is a combination of theirs.
   */
  add(parameter: number, products: Float64Array, mayDepend: boolean): void;
  remove(place: number): void;
  /** The x for which L L' x = b. It is good until the factor is next used. */
  solve(b: Float64Array): Float64Array;
}

export function emptyFactor(space: Space): Factor {
  const parameters: number[] = [];
  let entries: Float64Array = new Float64Array(0);

  function add(parameter: number, products: Float64Array, mayDepend: boolean): void {
    const size = parameters.length;
    // There is always room for one more row, in which systems are solved.
    const room = rowStart(size + 2);
    if (room > entries.length) {
      const before = entries;
      entries = space.doublesAt(space.allocate(2 * room), 2 * room);
      entries.set(before);
    }
    const own = solveLower(products);
    const left = own[size] - space.kernels.dot(own.byteOffset, own.byteOffset, size);
    if (!mayDepend && left < 1e-9 * own[size]) return;
    // Along a dependence the step is then so long that it ends where some parameter reaches 0, and that one leaves.
    own[size] = Math.sqrt(Math.max(left, 1e-12 * own[size], 1e-100));
    parameters.push(parameter);
  }

  /** Each later row moves up, and Givens rotations take away the entry that it then has past the diagonal. */
  function remove(place: number): void {
    const cosines: number[] = [];
    const sines: number[] = [];
    parameters.splice(place, 1);
    for (let row = place; row < parameters.length; row++) {
      const from = rowStart(row + 1) + place;
      const to = rowStart(row) + place;
      let carried = entries[from];
      entries.copyWithin(to - place, from - place, from);
      for (let turn = 0; turn < row - place; turn++) {
        const next = entries[from + turn + 1];
        entries[to + turn] = cosines[turn] * carried + sines[turn] * next;
        carried = cosines[turn] * next - sines[turn] * carried;
      }
      const last = entries[from + row - place + 1];
      const diagonal = Math.sqrt(carried ** 2 + last ** 2);
      entries[to + row - place] = diagonal;
      cosines.push(carried / diagonal);
      sines.push(last / diagonal);
    }
  }

  function solve(b: Float64Array): Float64Array {
    const x = solveLower(b);
    const start = entries.byteOffset;
    const address = x.byteOffset;
    for (let row = b.length - 1; row >= 0; row--) {
      x[row] /= entries[rowStart(row) + row];
      space.kernels.addScaled(address, -x[row], start + 8 * rowStart(row), row);
    }
    return x;
  }

  function solveLower(b: Float64Array): Float64Array {
    const x = entries.subarray(rowStart(parameters.length));
    const start = entries.byteOffset;
    const address = x.byteOffset;
    x.set(b);
    for (let row = 0; row < parameters.length; row++)
      x[row] = (x[row] - space.kernels.dot(start + 8 * rowStart(row), address, row)) / entries[rowStart(row) + row];
    return x;
  }

  return { parameters, add, remove, solve };
}
