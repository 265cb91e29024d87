// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
// Writes CSV. The rules for a cell that could command a terminal or a spreadsheet are the host's: such a cell is marked.
import { comma, copyBytes, lineFeed, point, quote, space } from "./characters";
import { numberEnd, readDecimal } from "./decimal";
import { copyText } from "./listing";

/** UTF-8 has neither byte. They agree with cli/text/csv-lines.ts. */
const doubtStart: u32 = 0xfe;
const doubtEnd: u32 = 0xff;

function isSign(byte: u32): bool {
  return byte === 43 || byte === 45;
}

/** = @ + - */
function startsFormula(byte: u32): bool {
  return byte === 61 || byte === 64 || isSign(byte);
}

function isNumber(start: usize, end: usize, mark: u32): bool {
  return !isNaN(readDecimal(start, mark)) && numberEnd === end;
}

/** Whether a cell might start with a formula's sign, after any white space. */
function mayBeFormula(start: usize, end: usize): bool {
  const first = u32(load<u8>(start));
  if (isSign(first)) return !isNumber(start, end, point) && !isNumber(start, end, comma);
  let at = start;
  while (at < end && (load<u8>(at) === space || load<u8>(at) > 127)) at++;
  return at < end && startsFormula(load<u8>(at));
}

/** Whether a control character, or a mark from U+2026 to U+202F or U+2066 to U+206F, starts here. */
function mayCommand(at: usize): bool {
  const byte = u32(load<u8>(at));
  if (byte === 0xc2) return load<u8>(at, 1) < 0xa0;
  if (byte === 0xe2) return load<u8>(at, 1) < 0x82 && u32(load<u8>(at, 2)) - 0xa6 < 10;
  return byte < space || byte === 127;
}

/** Writes a cell of delimited text as a cell of CSV, and returns where it ends. */
export function writeCell(start: usize, end: usize, isQuoted: bool, into: usize): usize {
  let isDoubtful = end > start && mayBeFormula(start, end);
  let needsQuotes = false;
  for (let at = start; at < end; at++) {
    const byte = u32(load<u8>(at));
    if (byte - 45 < 82 && byte !== 59) continue;
    if (byte === comma || byte === 59 || (byte === quote && isQuoted)) needsQuotes = true;
    else if (byte === quote || inline.always(mayCommand(at))) isDoubtful = true;
  }
  if (!isDoubtful && !needsQuotes) return inline.always(copyBytes(start, end, into));
  const stop = isDoubtful ? copyText(start, end, isQuoted, into + 1) : copyBytes(start, end, into + 1);
  store<u8>(into, isDoubtful ? doubtStart : quote);
  store<u8>(stop, isDoubtful ? doubtEnd : quote);
  return stop + 1;
}

/**
 * Writes lines that take a piece from each part in turn, and returns where they end. Each part has two words in `parts`:
 * its address, and the byte after each piece. Where that is a comma, the pieces are JSON's numbers, and null is empty.
 */
export function joinLines(parts: usize, count: i32, rows: i32, to: usize): usize {
  let into = to;
  for (let row = 0; row < rows; row++) {
    for (let part = parts; part < parts + count * 8; part += 8) {
      const start = load<usize>(part);
      const mark = load<u32>(part, 4);
      let length: usize = 0;
      let found = 0;
      for (; !found; length += found ? ctz(found) : 16) {
        const bytes = v128.load(start + length);
        v128.store(into + length, bytes);
        found = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(mark))));
      }
      store<usize>(part, start + length + 1);
      if (mark !== comma || load<u8>(start) !== 110) into += length;
      store<u8>(into++, comma);
    }
    store<u8>(into - 1, lineFeed);
  }
  return into;
}
