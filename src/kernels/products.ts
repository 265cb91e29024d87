// Sums of w u u' over rows, where u is a row's stored columns. Only the lower triangle is meaningful.
import { countRows, denseRow, firstEntry, gather, roomOf, rowAt, targetsOf, weightsOf } from "./chunk";
import {
  CHUNK,
  DENSE_COLUMNS,
  INDICES,
  PANEL,
  ROW_COUNT,
  SCALE,
  SHIFT,
  SPARSE_COLUMNS,
  STRIDE,
  SUMS,
  TOTALS,
  VALUES,
  WIDTH,
} from "./layout";
import { both, multiplyAdd } from "./math";
import { add, addPair, address, at, get, word } from "./memory";

/** The address of a column of a packed row. Columns are packed four to a panel, so that a tile reads two runs. */
export function packedAt(row: usize, column: i32): usize {
  return row + <usize>((column >> 2) * PANEL + ((column & 3) << 3));
}

/** Adds the products of two panels to a 4 x 4 tile of the sums, which is held in registers meanwhile. */
function addTile(down: usize, across: usize, count: i32, tile: usize, stride: i32): void {
  let left0 = both(0);
  let right0 = both(0);
  let left1 = both(0);
  let right1 = both(0);
  let left2 = both(0);
  let right2 = both(0);
  let left3 = both(0);
  let right3 = both(0);
  const end = down + ((<usize>count) << 5);
  let a = down;
  let b = across;
  do {
    const left = v128.load(b);
    const right = v128.load(b, 16);
    let factor = v128.load64_splat(a);
    left0 = multiplyAdd(factor, left, left0);
    right0 = multiplyAdd(factor, right, right0);
    factor = v128.load64_splat(a, 8);
    left1 = multiplyAdd(factor, left, left1);
    right1 = multiplyAdd(factor, right, right1);
    factor = v128.load64_splat(a, 16);
    left2 = multiplyAdd(factor, left, left2);
    right2 = multiplyAdd(factor, right, right2);
    factor = v128.load64_splat(a, 24);
    left3 = multiplyAdd(factor, left, left3);
    right3 = multiplyAdd(factor, right, right3);
    a += 32;
    b += 32;
  } while (a < end);
  addPair(tile, 0, left0);
  addPair(tile, 2, right0);
  addPair(tile, stride, left1);
  addPair(tile, stride + 2, right1);
  addPair(tile, 2 * stride, left2);
  addPair(tile, 2 * stride + 2, right2);
  addPair(tile, 3 * stride, left3);
  addPair(tile, 3 * stride + 2, right3);
}

/** Adds the products of `count` packed rows of `width` columns to a matrix. */
export function addPanels(panels: usize, count: i32, width: i32, matrix: usize, stride: i32): void {
  if (count === 0) return;
  for (let row = 0; row < width; row += 4) {
    for (let column = 0; column <= row; column += 4) {
      addTile(packedAt(panels, row), packedAt(panels, column), count, at(matrix, row * stride + column), stride);
    }
  }
}

/** Packs root * u for the dense part of a row. What is read past its last column is written over afterwards. */
function pack(task: usize, place: i32, root: f64, packed: usize): void {
  const columns = word(task, DENSE_COLUMNS);
  const roots = both(root);
  let x = denseRow(task, rowAt(task, place));
  let shift = address(task, SHIFT);
  let scale = address(task, SCALE);
  const end = at(x, columns);
  for (let panel = packed; x < end; panel += PANEL, x += 32, shift += 32, scale += 32) {
    const left = f64x2.mul(f64x2.sub(v128.load(x), v128.load(shift)), v128.load(scale));
    const right = f64x2.mul(f64x2.sub(v128.load(x, 16), v128.load(shift, 16)), v128.load(scale, 16));
    v128.store(panel, f64x2.mul(left, roots));
    v128.store(panel, f64x2.mul(right, roots), 16);
  }
  store<f64>(packedAt(packed, columns), root);
  store<f64>(packedAt(packed, columns + 1), root * get(targetsOf(task), place));
  for (let column = columns + 2; column & 3; column++) store<f64>(packedAt(packed, column), 0);
}

/** Adds the products of a row's sparse entries with its packed dense part and with each other. */
function addEntries(task: usize, row: i32, root: f64, packed: usize, matrix: usize): void {
  const width = word(task, WIDTH);
  const stride = word(task, STRIDE);
  const indices = address(task, INDICES);
  const values = address(task, VALUES);
  const scale = at(address(task, SCALE), width);
  const start = firstEntry(task, row);
  const end = firstEntry(task, row + 1);
  for (let entry = start; entry < end; entry++) {
    const column = word(indices, entry);
    const value = get(values, entry) * get(scale, column) * root;
    const factor = both(value);
    const sums = at(matrix, (width + column) * stride);
    for (let dense = 0, panel = packed; dense < width; dense += 4, panel += PANEL) {
      addPair(sums, dense, f64x2.mul(factor, v128.load(panel)));
      addPair(sums, dense + 2, f64x2.mul(factor, v128.load(panel, 16)));
    }
    const weighted = value * root;
    for (let other = start; other <= entry; other++) {
      const earlier = word(indices, other);
      add(sums, width + earlier, weighted * (get(values, other) * get(scale, earlier)));
    }
  }
}

/** Adds the chunk's rows to a matrix, each with its weight in `weights`. */
export function addProducts(task: usize, count: i32, weights: usize, matrix: usize): void {
  const panels = roomOf(task);
  const hasEntries = word(task, SPARSE_COLUMNS) > 0;
  let packedCount = 0;
  for (let place = 0; place < count; place++) {
    const weight = get(weights, place);
    if (weight === 0) continue;
    const root = weight === 1 ? 1 : sqrt(weight);
    const packed = at(panels, 4 * packedCount++);
    inline.always(pack(task, place, root, packed));
    if (hasEntries) addEntries(task, rowAt(task, place), root, packed, matrix);
  }
  addPanels(panels, packedCount, word(task, WIDTH), matrix, word(task, STRIDE));
}

/** Sums: the totals, then the matrix. */
export function products(task: usize): void {
  for (let start = 0; start < word(task, ROW_COUNT); start += CHUNK) {
    const count = gather(task, start);
    countRows(task, count);
    addProducts(task, count, weightsOf(task), at(address(task, SUMS), TOTALS));
  }
}
