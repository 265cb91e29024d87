// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
// The one tokeniser of delimited text: RFC 4180, with any line ends, padding around cells and quotes inside bare cells.
import { findStop, hash, isBlank, isLineEnd, lineFeed, passLine, passLineEnd, quote, space, tab } from "./characters";
import { markForm, numberEnd, readDecimal } from "./decimal";
import { noFault, openQuote, ragged, report, strayQuote } from "./report";

/** A column's mode is one of these, or else the byte of its decimal mark. */
const skipped: u32 = 0;
const asText: u32 = 1;
const cacheSlots = 4096;
/** The start, length, column and code of texts met lately, by hash. A text that was pushed out is listed again. */
let cache: usize = 0;

/** A space stands for any run of blanks. */
let separator: u32 = 0;
let textEnd: usize = 0;
let cellStart: usize = 0;
let cellEnd: usize = 0;
let cellQuoted = false;
let fault = noFault;
let lines = 0;
/** Where the next text is written, and where its column is. */
let texts: usize = 0;
let owners: usize = 0;

export function setDialect(separatorByte: u32, end: usize): void {
  separator = separatorByte;
  textEnd = end;
}

function isPadding(byte: u32): bool {
  return isBlank(byte) && (byte !== separator || byte === space);
}

function passPadding(from: usize): usize {
  let at = from;
  while (isPadding(load<u8>(at))) at++;
  return at;
}

/** The separator or line end that follows a cell's last byte, or 0 if something else does. */
function findBoundary(from: usize): usize {
  const at = passPadding(from);
  const byte = load<u8>(at);
  if (byte === separator || isLineEnd(byte)) return at;
  return separator === space && at > from ? at - 1 : 0;
}

/** As `findCell`, from an opening quote. 0 where the quote is only part of the text, as in `"Big" Joe`. */
function findQuoted(opening: usize): usize {
  let breaks = 0;
  let at = opening + 1;
  while (true) {
    if (at >= textEnd) {
      fault = openQuote;
      return at;
    }
    at = findStop(at, quote, quote);
    if (load<u8>(at) !== quote) {
      at = passLineEnd(at);
      breaks++;
    } else if (load<u8>(at + 1) === quote) at += 2;
    else break;
  }
  const boundary = findBoundary(at + 1);
  if (!boundary && breaks) {
    fault = strayQuote;
    return at;
  }
  cellStart = opening + 1;
  cellEnd = at;
  cellQuoted = true;
  lines += breaks;
  return boundary;
}

/** Finds the bounds of the cell at `from`, and returns the place of the separator or line end after it. */
function findCell(from: usize): usize {
  const start = passPadding(from);
  if (load<u8>(start) === quote) {
    const boundary = findQuoted(start);
    if (boundary) return boundary;
  }
  const stop = findStop(start, separator, separator === space ? tab : separator);
  let end = stop;
  while (end > start && isPadding(load<u8>(end - 1))) end--;
  cellStart = start;
  cellEnd = end;
  cellQuoted = false;
  return separator === space ? findBoundary(stop) : stop;
}

/** Writes the cell's text and a zero byte. Zero bytes of its own, which some exports pad with, are left out. */
function writeText(): void {
  let into = texts;
  for (let at = cellStart; at < cellEnd; at++) {
    const byte = load<u8>(at);
    store<u8>(into, byte);
    into += usize(byte !== 0);
    if (byte === quote && cellQuoted) at++;
  }
  store<u8>(into, 0);
  texts = into + 1;
}

/** The position of the cell's text among those listed for its column. `state` holds their count. */
function listText(column: i32, state: usize): i32 {
  const length = cellEnd - cellStart;
  const key = column * 2 + i32(cellQuoted);
  let mixed = u32(key);
  for (let at = cellStart; at < cellEnd; at++) mixed = mixed * 31 + load<u8>(at);
  const slot = cache + ((mixed * 0x9e3779b1) >> 20) * 16;
  const known = load<usize>(slot);
  if (known && load<usize>(slot, 4) === length && load<i32>(slot, 8) === key) {
    let same: usize = 0;
    while (same < length && load<u8>(known + same) === load<u8>(cellStart + same)) same++;
    if (same === length) return load<i32>(slot, 12);
  }
  const code = load<i32>(state, 8);
  store<i32>(state, code + 1, 8);
  store<usize>(slot, cellStart);
  store<usize>(slot, length, 4);
  store<i32>(slot, key, 8);
  store<i32>(slot, code, 12);
  store<i32>(owners, column);
  owners += 4;
  writeText();
  return code;
}

/** Stores the cell that was just found. A cell that is no plain number is NaN in a column of numbers, and is listed. */
function storeCell(column: i32, state: usize, into: usize): void {
  const mode = load<u32>(state);
  if (mode === asText) {
    store<f64>(into, f64(listText(column, state)));
    return;
  }
  let value = cellEnd > cellStart ? readDecimal(cellStart, mode) : NaN;
  if (numberEnd !== cellEnd) value = NaN;
  if (!isNaN(value)) store<u32>(state, load<u32>(state, 4) | markForm, 4);
  else if (cellEnd > cellStart) listText(column, state);
  store<f64>(into, value);
}

/** A line that starts with # is still a row if it has a row's cells and no space after the #, as with #N/A or #1. */
function isComment(start: usize, width: i32): bool {
  if (load<u8>(start + 1) === space) return true;
  const line = lines;
  let cells = 1;
  for (let at = findCell(start); !fault && !isLineEnd(load<u8>(at)); at = findCell(at + 1)) cells++;
  const isShort = !fault && cells < width;
  lines = line;
  fault = noFault;
  return isShort;
}

/** Writes the texts of one record, up to `most` of them, and reports their bytes as `entries`. */
export function scanRecord(start: usize, into: usize, most: i32): void {
  fault = noFault;
  lines = 0;
  texts = into;
  let at = start;
  let cells = 0;
  while (true) {
    at = findCell(at);
    if (fault) break;
    if (cells++ < most) writeText();
    if (isLineEnd(load<u8>(at))) break;
    at++;
  }
  report(fault, passLineEnd(at), lines + 1, 1, i32(texts - into), cells, 0);
}

/**
 * Reads rows of `width` cells into columns, and each row's line into `rowLines`. Each column has four words in
 * `states`: its mode, the forms of decimal mark met, its count of texts and the address of its values. Blank rows and
 * comments are passed over. A fault stops the scan at the start of its row.
 */
export function scanColumns(
  start: usize,
  width: i32,
  states: usize,
  rowLines: usize,
  cacheStart: usize,
  ownersStart: usize,
  textsStart: usize,
): void {
  cache = cacheStart;
  memory.fill(cache, 0, cacheSlots * 16);
  owners = ownersStart;
  texts = textsStart;
  fault = noFault;
  lines = 0;
  const quickSeparator = separator === space ? lineFeed : separator;
  let at = start;
  let rows = 0;
  let comments = 0;
  let column = 0;
  while (at < textEnd) {
    const rowStart = at;
    const line = lines;
    if (load<u8>(at) === hash && isComment(at, width)) {
      at = passLine(at);
      lines++;
      comments++;
      continue;
    }
    let filled = 0;
    column = 0;
    while (true) {
      const state = states + column * 16;
      const mode = column < width ? load<u32>(state) : skipped;
      let done = false;
      if (mode > asText && mode !== separator) {
        const value = inline.always(readDecimal(at, mode));
        const next = u32(load<u8>(numberEnd));
        if (!isNaN(value) && (next === quickSeparator || isLineEnd(next))) {
          store<f64>(load<usize>(state, 12) + rows * 8, value);
          store<u32>(state, load<u32>(state, 4) | markForm, 4);
          at = numberEnd;
          filled = column + 1;
          done = true;
        }
      }
      if (!done) {
        at = findCell(at);
        if (fault) break;
        // In a file of one column, "" is how a missing value is told from a blank line.
        if (cellEnd > cellStart || (cellQuoted && width === 1 && column === 0)) filled = column + 1;
        if (mode !== skipped) storeCell(column, state, load<usize>(state, 12) + rows * 8);
      }
      column++;
      if (isLineEnd(load<u8>(at))) break;
      at++;
    }
    if (!fault && filled && (column < width || filled > width)) fault = ragged;
    if (fault) {
      if (fault !== strayQuote) lines = line;
      at = rowStart;
      break;
    }
    if (filled) store<f64>(rowLines + rows++ * 8, f64(line));
    at = passLineEnd(at);
    lines++;
  }
  report(fault, at, lines, rows, i32(texts - textsStart), column, comments);
}
