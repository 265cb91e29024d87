export const tab: u32 = 9;
export const lineFeed: u32 = 10;
const carriageReturn: u32 = 13;
export const space: u32 = 32;
export const quote: u32 = 34;
export const hash: u32 = 35;
export const point: u32 = 46;

export function isLineEnd(byte: u32): bool {
  return byte === lineFeed || byte === carriageReturn;
}

export function isBlank(byte: u32): bool {
  return byte === space || byte === tab;
}

/** The first line end, or the first of two other bytes. Every text ends with a line end, and has room after it. */
export function findStop(from: usize, one: u32, other: u32): usize {
  let at = from;
  while (true) {
    const bytes = v128.load(at);
    const ends = v128.or(i8x16.eq(bytes, i8x16.splat(10)), i8x16.eq(bytes, i8x16.splat(13)));
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(i8(one))), i8x16.eq(bytes, i8x16.splat(i8(other))));
    const found = i8x16.bitmask(v128.or(ends, marks));
    if (found) return at + ctz(found);
    at += 16;
  }
}

/** The start of the next line, from a line end of any of the three kinds. */
export function passLineEnd(at: usize): usize {
  return at + 1 + usize(load<u16>(at) === 0x0a0d);
}

export function passLine(from: usize): usize {
  return passLineEnd(findStop(from, lineFeed, lineFeed));
}
