// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
// The one tokeniser of delimited text: RFC 4180, with any line ends, padding around cells and quotes inside bare cells.
import { amountForm, readAmount } from "./amount";
import {
  comma,
  copyBytes,
  findStop,
  hash,
  isBlank,
  isLineEnd,
  lineFeed,
  passLine,
  passLineEnd,
  point,
  quote,
  space,
  tab,
} from "./characters";
import { markForm, numberEnd, readDecimal } from "./decimal";
import { amounts, asText, listedBytes, listText, skipped, startListing, writeText } from "./listing";
import { noFault, openQuote, ragged, report, strayQuote } from "./report";
import { writeCell } from "./write";

/** A space stands for any run of blanks. */
let separator: u32 = 0;
let textEnd: usize = 0;
let cellStart: usize = 0;
let cellEnd: usize = 0;
let cellQuoted = false;
let fault = noFault;
let lines = 0;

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

/** Stores the cell that was just found. A cell that is no plain number is NaN in a column of numbers, and is listed. */
function storeCell(column: i32, state: usize, into: usize): void {
  const mode = load<u32>(state);
  if (mode === asText) {
    store<f64>(into, f64(listText(cellStart, cellEnd, cellQuoted, column, state)));
    return;
  }
  let value: f64 = NaN;
  if (cellEnd > cellStart && mode & amounts) value = readAmount(cellStart, cellEnd, mode & 127, mode >> 8);
  else if (cellEnd > cellStart) value = readDecimal(cellStart, mode);
  if (mode < amounts && numberEnd !== cellEnd) value = NaN;
  if (!isNaN(value)) store<u32>(state, load<u32>(state, 4) | (mode & amounts ? amountForm : markForm), 4);
  else if (cellEnd > cellStart) listText(cellStart, cellEnd, cellQuoted, column, state);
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
  startListing(into, 0, 0);
  let at = start;
  let cells = 0;
  while (true) {
    at = findCell(at);
    if (fault) break;
    if (cells++ < most) writeText(cellStart, cellEnd, cellQuoted);
    if (isLineEnd(load<u8>(at))) break;
    at++;
  }
  report(fault, passLineEnd(at), lines + 1, 1, listedBytes(), cells, 0);
}

/**
 * Reads rows of `width` cells into columns, and each row's line into `rowLines`. Each column has four words in
 * `states`: its mode, the forms of decimal mark met, its count of texts and the address of its values. Blank rows and
 * comments are passed over. A fault stops the scan at the start of its row. Unless `echoStart` is 0, each row is also
 * written there as CSV, with a zero byte after it, and the result is where they end.
 */
export function scanColumns(start: usize, width: i32, states: usize, rowLines: usize, echoStart: usize): usize {
  let echo = echoStart;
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
    const rowEcho = echo;
    let filled = 0;
    column = 0;
    while (true) {
      const state = states + column * 16;
      const mode = column < width ? load<u32>(state) : skipped;
      let done = false;
      if (mode > asText && mode < amounts && mode !== separator) {
        const value = inline.always(readDecimal(at, mode));
        const next = u32(load<u8>(numberEnd));
        if (!isNaN(value) && (next === quickSeparator || isLineEnd(next))) {
          store<f64>(load<usize>(state, 12) + rows * 8, value);
          store<u32>(state, load<u32>(state, 4) | markForm, 4);
          const end = numberEnd;
          if (echo) echo = mode === point ? inline.always(copyBytes(at, end, echo)) : writeCell(at, end, false, echo);
          at = end;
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
        if (echo && column < width) echo = writeCell(cellStart, cellEnd, cellQuoted, echo);
      }
      if (echo && column < width) store<u8>(echo++, column + 1 < width ? comma : 0);
      column++;
      if (isLineEnd(load<u8>(at))) break;
      at++;
    }
    if (!fault && filled && (column < width || filled > width)) fault = ragged;
    if (fault || !filled) echo = rowEcho;
    if (fault) {
      if (fault !== strayQuote) lines = line;
      at = rowStart;
      break;
    }
    if (filled) store<f64>(rowLines + rows++ * 8, f64(line));
    at = passLineEnd(at);
    lines++;
  }
  report(fault, at, lines, rows, listedBytes(), column, comments);
  return echo;
}
