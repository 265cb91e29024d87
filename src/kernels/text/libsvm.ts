// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
import { hash, isBlank, isLineEnd, passBlanks, passLine, point } from "./characters";
import { numberEnd, readDecimal, readDigits } from "./decimal";
import { badToken, noFault, report } from "./report";

const colon: u32 = 58;
/** "qid:", as one little-endian word. */
const queryMark: u32 = 0x3a646971;

function endsRow(byte: u32): bool {
  return isLineEnd(byte) || byte === hash;
}

function endsToken(byte: u32): bool {
  return isBlank(byte) || endsRow(byte);
}

/**
 * Reads lines of `label index:value ...` into compressed rows, with indices as written and NaN for an absent label.
 * It reports the highest index as `detail`, and in `extra` whether index 0 was met (1) or a row was out of order (2).
 * A fault stops the scan at the token.
 */
export function scanLibsvm(
  start: usize,
  end: usize,
  labels: usize,
  rowLines: usize,
  rowEnds: usize,
  indices: usize,
  values: usize,
): void {
  let at = start;
  let lines = 0;
  let rows = 0;
  let entries = 0;
  let highest = -1;
  let flags = 0;
  let fault = noFault;
  store<i32>(rowEnds, 0);
  while (at < end) {
    at = passBlanks(at);
    if (!endsRow(load<u8>(at))) {
      let label = readDecimal(at, point);
      if (!isNaN(label) && endsToken(load<u8>(numberEnd))) at = passBlanks(numberEnd);
      else label = NaN;
      if (load<u32>(at) === queryMark) {
        while (!endsToken(load<u8>(at))) at++;
        at = passBlanks(at);
      }
      let last = -1;
      while (!endsRow(load<u8>(at))) {
        const index = i32(inline.always(readDigits(at, 0)));
        const named = u32(numberEnd - at - 1) < 9 && load<u8>(numberEnd) === colon;
        const value = named ? inline.always(readDecimal(numberEnd + 1, point)) : NaN;
        if (isNaN(value) || !endsToken(load<u8>(numberEnd))) {
          fault = badToken;
          break;
        }
        flags |= i32(index === 0) | (i32(index <= last) << 1);
        highest = max(highest, index);
        last = index;
        store<i32>(indices + entries * 4, index);
        store<f64>(values + entries++ * 8, value);
        at = inline.always(passBlanks(numberEnd));
      }
      if (fault) break;
      store<f64>(labels + rows * 8, label);
      store<f64>(rowLines + rows * 8, f64(lines));
      store<i32>(rowEnds + ++rows * 4, entries);
    }
    at = passLine(at);
    lines++;
  }
  report(fault, at, lines, rows, entries, highest, flags);
}
