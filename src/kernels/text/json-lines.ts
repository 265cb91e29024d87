// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
// Reads JSON Lines whose keys are known. Whatever is unusual is a fault, which leaves the text to the host's parser.
import { comma, findStop, isLineEnd, isSame, passBlanks, passLineEnd, point, quote } from "./characters";
import { numberEnd, readDecimal, readDigits } from "./decimal";
import { asText, listedBytes, listText, skipped } from "./listing";
import { badToken, noFault, report } from "./report";

const backslash: u32 = 92;
/** Words, as little-endian numbers. */
const nullWord: u32 = 0x6c6c756e;
const trueWord: u32 = 0x65757274;
const falsWord: u32 = 0x736c6166;
const nanWord: u32 = 0x4e614e;

/** Each of these returns the place after what it passes, or 0 if that is not there. */
function passString(opening: usize): usize {
  let at = findStop(opening + 1, quote, backslash);
  while (load<u8>(at) === backslash && !isLineEnd(load<u8>(at + 1))) at = findStop(at + 2, quote, backslash);
  return load<u8>(at) === quote ? at + 1 : 0;
}

function passNested(opening: usize): usize {
  let depth = 0;
  let at = opening;
  while (at && !isLineEnd(load<u8>(at))) {
    // Square brackets differ from braces by this bit.
    const byte = load<u8>(at) | 32;
    depth += i32(byte === 123) - i32(byte === 125);
    at = load<u8>(at) === quote ? passString(at) : at + 1;
    if (depth === 0) return at;
  }
  return 0;
}

/** Whether a whole number has too many digits for a double to keep, as an identifier may. */
function isLongWhole(start: usize, end: usize): bool {
  const first = start + usize(load<u8>(start) === 45);
  if (end - first < 16) return false;
  readDigits(first, 0);
  return numberEnd === end;
}

/** Stores a value. Numbers go as they are into a column of numbers, and anything else is listed as it is spelled. */
function passValue(start: usize, column: i32, state: usize, row: i32): usize {
  const word = load<u32>(start);
  const first = word & 255;
  const isNested = (first | 32) === 123;
  const mode = load<u32>(state);
  let value: f64 = NaN;
  let isListed = true;
  let end: usize = 0;
  if (first === quote) end = passString(start);
  else if (first - 48 < 10 || first === 45) {
    value = inline.always(readDecimal(start, point));
    end = isNaN(value) ? 0 : numberEnd;
    isListed = mode === asText || (end !== 0 && isLongWhole(start, end));
  } else if (word === nullWord || (word & 0xffffff) === nanWord) {
    end = start + 3 + usize(word === nullWord);
    isListed = false;
  } else if (word === trueWord) end = start + 4;
  else if (word === falsWord && load<u8>(start + 4) === 101) end = start + 5;
  else if (isNested) end = passNested(start);
  if (!end) return 0;
  // Only the host's parser can tell whether a nested value is sound.
  if (isListed && (mode !== skipped || isNested)) value = f64(listText(start, end, false, column, state));
  if (mode !== skipped) store<f64>(load<usize>(state, 12) + row * 8, value);
  return end;
}

/** How many keys the rows have had. */
let keyCount = 0;

function passObject(opening: usize, width: i32, states: usize, keys: usize, row: i32): usize {
  for (let state = states; state < states + width * 16; state += 16) {
    if (load<u32>(state) !== skipped) store<f64>(load<usize>(state, 12) + row * 8, NaN);
  }
  let at = opening;
  let column = 0;
  // Keys mostly come in order. A search for each of many that do not would take the square of their number.
  let tries = 4 * width + 256;
  do {
    at = inline.always(passBlanks(at + 1));
    while (!inline.always(isSame(at, load<usize>(keys + column * 8), load<usize>(keys + column * 8, 4)))) {
      if (--tries === 0) return 0;
      if (++column === width) column = 0;
    }
    at = inline.always(passBlanks(at + load<usize>(keys + column * 8, 4)));
    if (load<u8>(at) !== 58) return 0;
    at = inline.always(passValue(passBlanks(at + 1), column, states + column * 16, row));
    if (!at) return 0;
    at = inline.always(passBlanks(at));
    keyCount++;
    if (++column === width) column = 0;
  } while (load<u8>(at) === comma);
  return load<u8>(at) === 125 ? at + 1 : 0;
}

/**
 * Reads an object on each line into columns, with `states` as for `scanColumns`. Each column has two words in `keys`: the
 * address and the length of its key, with the quotes. It reports the count of keys as `detail`.
 */
export function scanJsonLines(
  start: usize,
  end: usize,
  width: i32,
  states: usize,
  rowLines: usize,
  capacity: i32,
  keys: usize,
): void {
  let at = start;
  let lines = 0;
  let rows = 0;
  keyCount = 0;
  while (at < end) {
    at = passBlanks(at);
    if (load<u8>(at) === 123 && rows < capacity) {
      at = passObject(at, width, states, keys, rows);
      if (!at) break;
      store<f64>(rowLines + rows++ * 8, f64(lines));
      at = passBlanks(at);
    }
    if (!isLineEnd(load<u8>(at))) break;
    at = passLineEnd(at);
    lines++;
  }
  report(at < end ? badToken : noFault, at, lines, rows, listedBytes(), keyCount, 0);
}
