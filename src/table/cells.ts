/** Spellings that mean "missing" in a column of any kind. */
export const gaps: ReadonlySet<string> = new Set(
  ["", "?", "\\N"].concat(
    "NA N/A n/a N/a #NA <NA> NaN nan NAN NaT null NULL Null (null) undefined".split(" "),
    "#N/A #DIV/0! #VALUE! #NUM! #REF! #NAME? #NULL!".split(" "),
  ),
);

/** Spellings that mean "missing" among numbers or dates, but may be a real level among words. */
const gapsAmongValues = /^(?:[-–—]{1,3}|\.{1,3}|n\.?[ad]\.?|[-+]?nan|none|nil|missing|\p{Sc}\s*-|-\s*\p{Sc})$/iu;

/** Whether trimmed text means "missing" wherever it stands. */
export function isGap(text: string): boolean {
  return gaps.has(text);
}

/** Whether trimmed text means "missing" in a column that is not text. */
export function isGapAmongValues(text: string): boolean {
  return gaps.has(text) || gapsAmongValues.test(text);
}

/** 1 or 0 for trimmed text that spells true or false, else NaN. */
export function readBoolean(text: string): number {
  if (text.length > 5) return Number.NaN;
  const lower = text.toLowerCase();
  return lower === "true" ? 1 : lower === "false" ? 0 : Number.NaN;
}

/** What a spelling means under each of two conventions: NaN under one that does not allow it. */
export interface Meanings {
  /** With a decimal point; or, for a date, with the day first. */
  first: number;
  /** With a decimal comma; or, for a date, with the month first. */
  second: number;
}

/** A number as someone wrote it. `unit` is its currency or percent sign, if any. */
export interface SpelledNumber extends Meanings {
  unit: string;
}

const currency = String.raw`[A-Z]{0,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|kr\.?|zł|Kč|Rs\.?`;
const dressed = new RegExp(
  String.raw`^([-+(]?) ?(${currency})? ?([-+(]?)([.,]?\d(?:[\d.,' ]*\d)?\.?)([eE][-+]?\d+)?(\)?) ?(${currency}|%)?([-)]?)$`,
  "u",
);
const withPoint = /^(\d*|[1-9]\d{0,2}([,' ])(?:(?:\d{3}\2)*|(?:\d\d,)+)\d{3})(?:\.(\d*))?$/;
const withComma = /^(\d*|[1-9]\d{0,2}([.' ])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;
const longestNumber = 400;

function digitsUnder(convention: RegExp, digits: string, exponent: string): number {
  const parts = convention.exec(digits);
  if (!parts || (exponent && parts[2])) return Number.NaN;
  return Number(`${parts[2] ? parts[1].replaceAll(parts[2], "") : parts[1]}.${parts[3] ?? ""}${exponent}`);
}

/** Reads trimmed text such as `1.234,5`, `($1,200)` or `−12 %`. Undefined if it is no number. */
export function readNumber(text: string): SpelledNumber | undefined {
  if (text.length > longestNumber) return undefined;
  const parts = dressed.exec(/[^!-~]/.test(text) ? plainMarks(text) : text);
  if (!parts) return undefined;
  const [, outerSign, prefix, innerSign, digits, exponent = "", closing, suffix, last] = parts;
  const signs = outerSign + innerSign + closing + last;
  const sign = signs === "" || signs === "+" ? 1 : signs === "-" || signs === "()" ? -1 : 0;
  if (sign === 0 || (prefix && suffix)) return undefined;
  const first = sign * digitsUnder(withPoint, digits, exponent);
  const second = sign * digitsUnder(withComma, digits, exponent);
  return Number.isFinite(first) || Number.isFinite(second)
    ? { first, second, unit: prefix ?? suffix ?? "" }
    : undefined;
}

function plainMarks(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[−–]/g, "-").replaceAll("’", "'");
}
