import type { Meanings } from "./cells.ts";

export const millisecondsADay = 86_400_000;
/** No date is further from 1970 than this. */
export const mostDays = 1e7;

const months = "january february march april may june july august september october november december".split(" ");
const longestDate = 100;

const weekday = String.raw`(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?`;
const clock = String.raw`(?:(?:t|,? | at )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)?)?`;
const zone = String.raw` ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?(?: \([^()]+\))?`;
const ordinal = String.raw`(\d\d?)(?:st|nd|rd|th|\.)?`;

/** Each layout has three groups for the day, the month and the year, in some order, and then those of the time. */
function layout(date: string): RegExp {
  return new RegExp(`^${weekday}${date}(?:(?=.*:)${clock}${zone}|z)?$`, "i");
}

const yearFirst = layout(String.raw`(\d{4}|\d\d)[-/.](\d\d?|[a-z]{3,9})[-/.](\d\d?)`);
const yearLast = layout(String.raw`(\d\d?)[-/](\d\d?)[-/](\d{4}|\d\d)`);
// Only places that put the day first write dates with points. A version such as 1.2.10 is no date.
const dotted = layout(String.raw`(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)(\d\d?)\. ?(\d\d?)\. ?(\d{4}|\d\d)`);
const dayThenName = layout(String.raw`${ordinal}[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)`);
const nameThenDay = layout(String.raw`([a-z]{3,9})\.?[-/ ]${ordinal}(?:, ?|[-/ ])(\d{4}|\d\d)`);
const unparted = /^(19\d\d|20\d\d)(\d\d)(?:(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?z?)?)?$/i;
const yearAndMonth = /^([12]\d{3})[-/](0[1-9]|1[0-2])$/;
const monthAndYear = /^([a-z]{3,9}|0?[1-9]|1[0-2])[-/ ]([12]\d{3})$/i;

/** From 1 to 12 for a name or its start, 0 for another word, and digits as they are. */
function monthNumber(text: string): number {
  if (text.charCodeAt(0) <= 57) return Number(text);
  const start = text.toLowerCase();
  return months.findIndex((month) => month.startsWith(start)) + 1;
}

/** Milliseconds after midnight UTC, or NaN for a time that no clock shows. */
function timeOfDay(parts: RegExpExecArray): number {
  if (parts[4] === undefined) return 0;
  const [hours, minutes, seconds = "0", half, zoneSign, zoneHours = "0", zoneMinutes = "0"] = parts.slice(4);
  const second = Number(seconds.replace(",", "."));
  const endOfDay = +hours === 24 && +minutes === 0 && second === 0;
  if ((+hours > (half ? 12 : 23) && !endOfDay) || +minutes > 59 || second >= 61) return Number.NaN;
  if (+zoneHours > 14 || +zoneMinutes > 59) return Number.NaN;
  const hour = half ? (+hours % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : +hours;
  const ahead = (zoneSign === "-" ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  return (hour * 60 + +minutes - ahead) * 60_000 + Math.round(second * 1e6) / 1000;
}

function days(yearText: string, month: number, day: number, time: number): number {
  // Two digits mean 1969 to 2068, as in POSIX.
  const year = yearText.length > 2 ? +yearText : +yearText + (+yearText < 69 ? 2000 : 1900);
  const midnight = Date.UTC(year, month - 1, day);
  const real = year >= 100 && month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1);
  return real ? (midnight + time) / millisecondsADay : Number.NaN;
}

function oneMeaning(year: string, monthText: string, day: string, parts: RegExpExecArray): Meanings | undefined {
  const month = monthNumber(monthText);
  if (month === 0 && Number.isNaN(+monthText)) return undefined;
  const value = days(year, month, +day, timeOfDay(parts));
  return { first: value, second: value };
}

/**
 * Reads trimmed text as days from 1970-01-01 UTC. A time with no zone is taken as UTC. Both meanings are NaN for
 * an impossible date, and the result is undefined for text that does not look like a date.
 *
 * @param order Under "ymd" a date in figures starts with its year, even if that has two digits.
 */
export function readDate(spelling: string, order?: string): Meanings | undefined {
  if (spelling.length < 6 || spelling.length > longestDate) return undefined;
  const text = spelling.replace(/\s{2,}|[^\S ]/g, " ");
  let parts = unparted.exec(text) ?? yearFirst.exec(text) ?? yearAndMonth.exec(text);
  if (parts && (parts[1].length > 2 || (order === "ymd" && +parts[2])))
    return oneMeaning(parts[1], parts[2], parts[3] ?? "1", parts);
  parts = yearLast.exec(text);
  if (parts) {
    const time = order === "ymd" ? Number.NaN : timeOfDay(parts);
    return { first: days(parts[3], +parts[2], +parts[1], time), second: days(parts[3], +parts[1], +parts[2], time) };
  }
  parts = dotted.exec(text) ?? dayThenName.exec(text);
  if (parts) return oneMeaning(parts[3], parts[2], parts[1], parts);
  parts = nameThenDay.exec(text);
  if (parts) return oneMeaning(parts[3], parts[1], parts[2], parts);
  parts = monthAndYear.exec(text);
  return parts ? oneMeaning(parts[2], parts[1], "1", parts) : undefined;
}

/** Among dates a number counts days, unless it is of a size to spell a date or a month, as 20240305 and 202403 do. */
export function isSpelledInDigits(value: number): boolean {
  return value > mostDays || (value >= 190_000 && value < 210_000);
}

/** The days from 1970-01-01 of a number such as 20240305 or 202403, or NaN. */
export function digitsAsDate(value: number): number {
  return readDate(`${value}`)?.first ?? Number.NaN;
}

/** Days from 1970-01-01 in ISO form, with the time only if it is not midnight. */
export function spellDate(value: number): string {
  return new Date(Math.round(value * millisecondsADay)).toISOString().replace("T00:00:00.000Z", "");
}
