// Fast paths for the spellings that programs write. Each gives the same bits as the general reader.
import { isFullBuild } from "../base/build.ts";
import { millisecondsADay } from "./dates.ts";

/** What a plain number's spelling shows, as bits. An unclear mark, as in 1.234, could also part thousands. */
const forms = { point: 1, comma: 2, unclearPoint: 4, unclearComma: 8, belowOne: 16 } as const;

/** The spellings that the browser build is quick with. Three decimals could be thousands. */
const commonest = /^-?\d{1,15}(?:\.\d\d?|\.\d{4,99})?$/;
const powersOfTen = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/** The fast path, for a sign, digits, one decimal mark and an exponent. */
export class PlainNumbers {
  /** The `forms` of the last number read. */
  form = 0;

  /** The nearest double, with either mark taken as decimal. NaN for any other text. */
  read(text: string): number {
    if (!isFullBuild) {
      const value = commonest.test(text) ? +text : Number.NaN;
      this.form = (text.includes(".") ? forms.point : 0) | (value && Math.abs(value) < 1 ? forms.belowOne : 0);
      return value;
    }
    const start = text.charCodeAt(0) === 45 ? 1 : 0;
    let whole = 0;
    let markAt = -1;
    let comma = false;
    let end = start;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code >= 48 && code <= 57) whole = whole * 10 + (code - 48);
      else if (markAt < 0 && (code === 46 || code === 44)) {
        markAt = end;
        comma = code === 44;
      } else if ((code | 32) === 101) break;
      else return Number.NaN;
    }
    const digits = end - start - (markAt < 0 ? 0 : 1);
    const decimals = markAt < 0 ? 0 : end - markAt - 1;
    if (digits === 0 || markAt === end - 1) return Number.NaN;
    // Up to 15 digits, both sides of the division are exact, so it rounds once, as the full conversion does.
    const short = digits <= 15 && end === text.length;
    const value = short ? (start ? -whole : whole) / powersOfTen[decimals] : +(comma ? text.replace(",", ".") : text);
    const unclear = short && decimals === 3 && digits > 3 && digits <= 6 && text.charCodeAt(start) !== 48;
    const mark = markAt < 0 ? 0 : (comma ? forms.comma : forms.point) << (unclear ? 2 : 0);
    this.form = whole !== 0 && Math.abs(value) < 1 ? mark | forms.belowOne : mark;
    return Number.isFinite(value) ? value : Number.NaN;
  }
}

/** NaN unless both are digits. */
function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - 48;
  const ones = text.charCodeAt(at + 1) - 48;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? 10 * tens + ones : Number.NaN;
}

/** Milliseconds after midnight for the rest of 2024-03-05T14:30:01.123Z, whose last two parts are optional. */
function plainTime(text: string): number {
  const end = text.length - (text[text.length - 1] === "Z" ? 1 : 0);
  if ((text[10] !== "T" && text[10] !== " ") || text[13] !== ":" || text[16] !== ":") return Number.NaN;
  const hours = twoDigits(text, 11);
  const minutes = twoDigits(text, 14);
  const seconds = twoDigits(text, 17);
  const hasFraction = end === 23 && text[19] === ".";
  if (!(hours < 24 && minutes < 60 && seconds < 60) || (end !== 19 && !hasFraction)) return Number.NaN;
  const fraction = hasFraction ? 10 * twoDigits(text, 20) + (twoDigits(text, 21) % 10) : 0;
  return ((hours * 60 + minutes) * 60 + seconds) * 1000 + fraction;
}

/** Days from 1970-01-01 for an ISO date, with or without a time in UTC. NaN for any other text. */
export function plainDate(text: string): number {
  if (text[4] !== "-" || text[7] !== "-") return Number.NaN;
  const year = 100 * twoDigits(text, 0) + twoDigits(text, 2);
  const month = twoDigits(text, 5);
  const day = twoDigits(text, 8);
  if (!(year >= 100 && month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  const midnight = Date.UTC(year, month - 1, day);
  if (day > 28 && midnight >= Date.UTC(year, month, 1)) return Number.NaN;
  return (midnight + (text.length === 10 ? 0 : plainTime(text))) / millisecondsADay;
}
