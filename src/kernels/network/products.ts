// Matrices of floats, stored by rows. Every size and step is in bytes, but for counts of rows.

function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

/** into += factor * from */
export function addRow(into: usize, from: usize, factor: f32, width: usize): void {
  for (let byte: usize = 0; byte < width; byte += 16) {
    v128.store(into + byte, multiplyAdd(f32x4.splat(factor), v128.load(from + byte), v128.load(into + byte)));
  }
}

/**
 * c = max(floor, base + a b), four rows by eight columns at a time. Entry (i, k) of a is `i * down + k * across` along,
 * so that it may be a transpose. The rows of `base` are `baseStep` apart, which is 0 to repeat one.
 */
export function multiply(
  c: usize,
  base: usize,
  baseStep: usize,
  a: usize,
  down: usize,
  across: usize,
  b: usize,
  rows: usize,
  depth: usize,
  width: usize,
  floor: f32,
): void {
  for (let row: usize = 0; row < rows; row += 4) {
    for (let column: usize = 0; column < width; column += 32) {
      let place = base + row * baseStep + column;
      let c00 = v128.load(place);
      let c01 = v128.load(place, 16);
      place += baseStep;
      let c10 = v128.load(place);
      let c11 = v128.load(place, 16);
      place += baseStep;
      let c20 = v128.load(place);
      let c21 = v128.load(place, 16);
      place += baseStep;
      let c30 = v128.load(place);
      let c31 = v128.load(place, 16);
      let upper = a + row * down;
      let lower = upper + 2 * down;
      const end = b + column + depth * width;
      for (let right = b + column; right < end; right += width, upper += across, lower += across) {
        const b0 = v128.load(right);
        const b1 = v128.load(right, 16);
        let left = v128.load32_splat(upper);
        c00 = inline.always(multiplyAdd(left, b0, c00));
        c01 = inline.always(multiplyAdd(left, b1, c01));
        left = v128.load32_splat(upper + down);
        c10 = inline.always(multiplyAdd(left, b0, c10));
        c11 = inline.always(multiplyAdd(left, b1, c11));
        left = v128.load32_splat(lower);
        c20 = inline.always(multiplyAdd(left, b0, c20));
        c21 = inline.always(multiplyAdd(left, b1, c21));
        left = v128.load32_splat(lower + down);
        c30 = inline.always(multiplyAdd(left, b0, c30));
        c31 = inline.always(multiplyAdd(left, b1, c31));
      }
      const lowest = f32x4.splat(floor);
      place = c + row * width + column;
      inline.always(storeAbove(place, c00, c01, lowest));
      inline.always(storeAbove(place + width, c10, c11, lowest));
      inline.always(storeAbove(place + 2 * width, c20, c21, lowest));
      inline.always(storeAbove(place + 3 * width, c30, c31, lowest));
    }
  }
}

function storeAbove(place: usize, first: v128, second: v128, lowest: v128): void {
  v128.store(place, f32x4.pmax(first, lowest));
  v128.store(place, f32x4.pmax(second, lowest), 16);
}
