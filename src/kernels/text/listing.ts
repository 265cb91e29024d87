// The distinct texts of each column, so that a cell can be stored as a position among them.
import { isSame, quote } from "./characters";

/** A column's mode is one of these, or else the byte of its decimal mark. */
export const skipped: u32 = 0;
export const asText: u32 = 1;
/** Added to a mark, it allows thousands marks and a unit, whose bytes are the rest of the word. */
export const amounts: u32 = 128;

const cacheSlots = 4096;
/** The start, length, column and code of texts met lately, by hash. A text that was pushed out is listed again. */
let cache: usize = 0;
/** Where the next text is written, and where its column is. */
let texts: usize = 0;
let owners: usize = 0;
let firstText: usize = 0;

/** With no cache, texts can be written but not listed. */
export function startListing(textsStart: usize, ownersStart: usize, cacheStart: usize): void {
  firstText = textsStart;
  texts = textsStart;
  owners = ownersStart;
  cache = cacheStart;
  if (cache) memory.fill(cache, 0, cacheSlots * 16);
}

export function listedBytes(): i32 {
  return i32(texts - firstText);
}

/** Copies a text, and returns where the copy ends. Zero bytes, which some exports pad with, are left out. */
export function copyText(start: usize, end: usize, isQuoted: bool, to: usize): usize {
  let into = to;
  for (let at = start; at < end; at++) {
    const byte = load<u8>(at);
    store<u8>(into, byte);
    into += usize(byte !== 0);
    if (byte === quote && isQuoted) at++;
  }
  return into;
}

/** Writes a text and a zero byte. */
export function writeText(start: usize, end: usize, isQuoted: bool): void {
  texts = copyText(start, end, isQuoted, texts);
  store<u8>(texts++, 0);
}

/** The next eight bytes of a text, with zeros past its end. */
function wordAt(at: usize, end: usize): u64 {
  return end - at < 8 ? load<u64>(at) & ((u64(1) << (u64(end - at) << 3)) - 1) : load<u64>(at);
}

/** The position of a text among those listed for its column. `state` holds their count. */
export function listText(start: usize, end: usize, isQuoted: bool, column: i32, state: usize): i32 {
  const length = end - start;
  const key = column * 2 + i32(isQuoted);
  let mixed = u64(key) << 40;
  for (let at = start; at < end; at += 8) mixed = (rotl(mixed, 29) ^ inline.always(wordAt(at, end))) * 0x1e3779b97f4a7d;
  const slot = cache + usize(((mixed ^ (mixed >> 32)) * 0x1e3779b97f4a7d) >> 52) * 16;
  const known = load<usize>(slot);
  if (known && load<usize>(slot, 4) === length && load<i32>(slot, 8) === key && isSame(known, start, length)) {
    return load<i32>(slot, 12);
  }
  const code = load<i32>(state, 8);
  store<i32>(state, code + 1, 8);
  store<usize>(slot, start);
  store<usize>(slot, length, 4);
  store<i32>(slot, key, 8);
  store<i32>(slot, code, 12);
  store<i32>(owners, column);
  owners += 4;
  writeText(start, end, isQuoted);
  return code;
}
