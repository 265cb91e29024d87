export const tab: u32 = 9;
export const lineFeed: u32 = 10;
const carriageReturn: u32 = 13;
export const space: u32 = 32;
export const quote: u32 = 34;
export const hash: u32 = 35;
export const comma: u32 = 44;
export const point: u32 = 46;

export function isLineEnd(byte: u32): bool {
  return byte === lineFeed || byte === carriageReturn;
}

export function isBlank(byte: u32): bool {
  return byte === space || byte === tab;
}

export function passBlanks(from: usize): usize {
  let at = from;
  while (isBlank(load<u8>(at))) at++;
  return at;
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

/** Whether two runs of bytes are equal. It reads up to 15 bytes past each. */
export function isSame(one: usize, other: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 16) {
    const differences = i8x16.bitmask(i8x16.ne(v128.load(one + at), v128.load(other + at)));
    if (differences) return at + ctz(differences) >= length;
  }
  return true;
}

/** Copies a run of bytes, and returns where the copy ends. It reads and writes up to 15 bytes more. */
export function copyBytes(start: usize, end: usize, into: usize): usize {
  for (let at = start; at < end; at += 16) v128.store(into + at - start, v128.load(at));
  return into + end - start;
}
