// biome-ignore-all lint/suspicious/noGlobalIsNan: in AssemblyScript it is one instruction, and converts nothing.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript keeps all 64 bits of an integer literal.

/** The host's own conversion, for the few numbers that `readDecimal` cannot round with certainty. */
declare function convertExactly(start: usize, end: usize): f64;

const furthestPower = 64;
/** For each power of ten from -64 to 64, its leading 64 bits, rounded down. The host fills it in. */
const leadingBits = memory.data(129 * 8, 8);
const wholePowers = memory.data<u64>([1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000]);
const exactPowers = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

/** Where the last number or run of digits ended. */
export let numberEnd: usize = 0;
/** 0 if the last number had no decimal mark, 1 if its mark could also part thousands, as in 1.234, and else 2. */
export let markForm: u32 = 0;

export function powerTable(): usize {
  return leadingBits;
}

/** 10 to a power from 0 to 22. */
export function exactPower(power: i32): f64 {
  return load<f64>(exactPowers + power * 8);
}

/** Appends a run of digits to `before`, up to eight at a time. It wraps around past 19 digits. */
export function readDigits(from: usize, before: u64): u64 {
  let at = from;
  let value = before;
  let count: u64 = 8;
  while (count === 8) {
    const bytes = load<u64>(at) ^ 0x3030303030303030;
    count = ctz(((bytes + 0x7676767676767676) | bytes) & 0x8080808080808080) >> 3;
    if (count === 0) break;
    const digits = bytes << (64 - (count << 3));
    const pairs = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    const fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
    value = value * load<u64>(wholePowers + (usize(count) << 3)) + ((fours * 10000 + (fours >> 32)) & 0xffffffff);
    at += usize(count);
  }
  numberEnd = at;
  return value;
}

function highProduct(one: u64, other: u64): u64 {
  const oneLow = one & 0xffffffff;
  const otherLow = other & 0xffffffff;
  const middle = (one >> 32) * otherLow + ((oneLow * otherLow) >> 32);
  const carried = oneLow * (other >> 32) + (middle & 0xffffffff);
  return (one >> 32) * (other >> 32) + (middle >> 32) + (carried >> 32);
}

/**
 * digits x 10^power from one 64-bit product, after Lemire, "Number Parsing at a Gigabyte per Second" (2021). The true
 * product is less than 2 above the computed one, so the rounding is certain unless that span holds a tie: then NaN.
 */
function scale(digits: u64, power: i32): f64 {
  const zeros = clz(digits);
  const product = inline.always(highProduct(digits << zeros, load<u64>(leadingBits + (power + furthestPower) * 8)));
  const dropped = 10 + (product >> 63);
  const half = u64(1) << (dropped - 1);
  if (half - (product & (2 * half - 1)) <= 1) return NaN;
  const rounded = ((product >> (dropped - 1)) + 1) >> 1;
  // 217706 / 2^16 is log2(10). The leading bit of `rounded` adds one more to the exponent.
  const exponent = u64(((217706 * power) >> 16) + 1075) + dropped - zeros;
  return reinterpret<f64>((exponent << 52) + rounded);
}

function leadingZeros(from: usize, mark: u32): i32 {
  let zeros = 0;
  for (let at = from; load<u8>(at) === 48 || load<u8>(at) === mark; at++) zeros += i32(load<u8>(at) === 48);
  return zeros;
}

/** The double nearest to a sign, digits, a decimal mark and an exponent. NaN if there is no such finite number. */
export function readDecimal(start: usize, mark: u32): f64 {
  const sign = u32(load<u8>(start));
  const first = start + usize(((sign - 43) & ~2) === 0);
  let digits = inline.always(readDigits(first, 0));
  let at = numberEnd;
  let count = i32(at - first);
  let power = 0;
  let form: u32 = 0;
  if (load<u8>(at) === mark) {
    digits = inline.always(readDigits(at + 1, digits));
    power = i32(at + 1 - numberEnd);
    form = power === -3 && u32(count - 1) < 3 && load<u8>(first) !== 48 ? 1 : 2;
    count -= power;
    at = numberEnd;
  }
  if (count === 0) return NaN;
  if ((load<u8>(at) | 32) === 101) {
    const exponentSign = u32(load<u8>(at + 1));
    const from = at + 1 + usize(((exponentSign - 43) & ~2) === 0);
    const exponent = i32(readDigits(from, 0));
    at = numberEnd;
    if (at === from) return NaN;
    power = at - from > 6 ? i32.MAX_VALUE : exponentSign === 45 ? power - exponent : power + exponent;
    if (form) form = 2;
  }
  markForm = form;
  let value: f64 = NaN;
  if (count <= 19 || count - leadingZeros(first, mark) <= 19) {
    if (count <= 15 && u32(-power) <= 22) value = f64(i64(digits)) / inline.always(exactPower(-power));
    else if (digits === 0) value = 0;
    else if (abs(power) <= furthestPower) value = inline.always(scale(digits, power));
  }
  if (isNaN(value)) value = convertExactly(first, at);
  return reinterpret<f64>(reinterpret<u64>(value) | (u64(sign === 45) << 63));
}
