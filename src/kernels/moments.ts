import { countRows, firstEntry, gather, roomOf, rowAt, scaleRow, targetsOf, weightsOf } from "./chunk";
import { CHUNK, DENSE_COLUMNS, INDICES, ROW_COUNT, SCALE, SPARSE_COLUMNS, SUMS, TOTALS, VALUES, WIDTH } from "./layout";
import { both, multiplyAdd } from "./math";
import { add, address, at, get, getPair, set, setPair, word } from "./memory";

/** Adds u to one column's sums. They lie side by side, so that a sparse entry touches one cache line. */
function addValue(sums: usize, column: i32, u: f64, weight: v128): void {
  const own = at(sums, 4 * column);
  setPair(own, 0, multiplyAdd(weight, f64x2(u, u * u), getPair(own, 0)));
  add(own, 2, abs(u));
}

/** Sums: the totals, then for each stored column those of w u, w u^2 and |u|, and a gap. */
export function moments(task: usize): void {
  const sums = at(address(task, SUMS), TOTALS);
  const columns = word(task, DENSE_COLUMNS);
  const width = word(task, WIDTH);
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const scale = address(task, SCALE);
  const scaled = roomOf(task);
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    countRows(task, count);
    for (let place = 0; place < count; place++) {
      const row = rowAt(task, place);
      const weight = both(get(weightsOf(task), place));
      scaleRow(task, row, scaled);
      set(scaled, columns + 1, get(targetsOf(task), place));
      for (let column = 0; column < columns + 2; column++) {
        inline.always(addValue(sums, column, get(scaled, column), weight));
      }
      if (word(task, SPARSE_COLUMNS) === 0) continue;
      for (let entry = firstEntry(task, row), end = firstEntry(task, row + 1); entry < end; entry++) {
        const column = width + word(indices, entry);
        inline.always(addValue(sums, column, get(values, entry) * get(scale, column), weight));
      }
    }
  }
}
