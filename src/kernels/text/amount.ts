// The commonest spellings of money, once a column has shown its marks and its unit. table/cells.ts reads all others.
import { comma, point, space } from "./characters";
import { exactPower, numberEnd, readDigits } from "./decimal";

const minus: u32 = 45;
/** As `markForm`, for the last amount. */
export let amountForm: u32 = 0;

/** The place after a unit of up to three bytes, or `at` if it is not there. */
function passUnit(at: usize, unit: u32): usize {
  const length = (39 - clz(unit)) >> 3;
  return (load<u32>(at) & ((1 << (length << 3)) - 1)) === unit ? at + length : at;
}

/** Reads a cell such as -$1,234.50 or 12,5 %. NaN for any other, and for a bare number among percentages. */
export function readAmount(start: usize, end: usize, mark: u32, unit: u32): f64 {
  const isNegative = load<u8>(start) === minus;
  const afterSign = start + usize(isNegative);
  const first = unit === 37 ? afterSign : passUnit(afterSign, unit);
  let digits = readDigits(first, 0);
  const leading = i32(numberEnd - first);
  const isShort = leading <= 3 && load<u8>(first) !== 48;
  let at = numberEnd;
  let groups = 0;
  for (; at < end && isShort && load<u8>(at) === point + comma - mark; groups++) {
    digits = readDigits(at + 1, digits);
    if (numberEnd - at !== 4) return NaN;
    at = numberEnd;
  }
  let decimals = 0;
  if (at < end && load<u8>(at) === mark) {
    digits = readDigits(at + 1, digits);
    decimals = i32(numberEnd - at - 1);
    at = decimals ? numberEnd : 0;
  }
  if (at && at < end && first === afterSign && unit) at = passUnit(at + usize(load<u8>(at) === space), unit);
  else if (unit === 37) return NaN;
  if (at !== end || leading === 0 || leading + 3 * groups + decimals > 15) return NaN;
  amountForm = decimals === 3 && isShort && groups === 0 ? 1 : decimals > 0 || groups > 1 ? 2 : 0;
  const value = f64(i64(digits)) / exactPower(decimals);
  return isNegative ? -value : value;
}
