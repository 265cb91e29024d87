import { scanRecords, type TextRecord } from "../scan/records.ts";
import { countFilled, isValue, usualWidth } from "./cells.ts";

/** In the order that settles a tie. */
const candidates = ["\t", ";", ",", "|", " "];
/** A byte that no text uses, for a file of one column. */
const noSeparator = "\x1f";
const sampleRows = 60;

export function isComment({ cells }: TextRecord): boolean {
  return /^(?:#(?!N\/?A$)|```|\/\/ )/.test(cells[0]);
}

/** The first records that hold anything, with trimmed cells. Comments are among them, but do not count. */
export function sampleRecords(bytes: Uint8Array, separator: string): TextRecord[] {
  const sample: TextRecord[] = [];
  let rows = 0;
  let cellCount = 0;
  for (const record of scanRecords(bytes, separator)) {
    const cells = record.cells.map((cell) => cell.trim());
    if (countFilled(cells) === 0) continue;
    sample.push({ ...record, cells });
    if (!isComment(record)) rows++;
    cellCount += cells.length;
    if (rows === sampleRows || (cellCount > 20_000 && rows > 8) || cellCount > 1_000_000) break;
  }
  return sample;
}

function sampleCells(bytes: Uint8Array, separator: string): string[][] {
  const sample = sampleRecords(bytes, separator);
  const rows = sample.filter((record) => !isComment(record));
  return (rows.length > 1 ? rows : sample).map(({ cells }) => cells);
}

/** The share of rows that have the usual width, plus the share of their cells that are values. 0 for one column. */
function rate(rows: string[][], separator: string): number {
  const width = Math.max(usualWidth(rows), separator === " " ? 0 : usualWidth(rows.filter(({ length }) => length > 1)));
  const regular = rows.filter(({ length }) => length === width);
  // A header with a separator in it speaks for that separator even where the rows below are broken.
  if (width < 2 || (regular.length < rows.length / 4 && rows[0].length < 2)) return 0;
  const cells = regular.slice(-8).flatMap((row) => row.slice(0, 30));
  const values = cells.filter(isValue).length / cells.length;
  if (separator === " " && (values === 0 || cells.some((cell) => /^[^\s]*[;|]|,$/.test(cell)))) return 0;
  return (regular.length / rows.length) * (1 + values) - (separator === " " ? 0.25 : 0);
}

/** The separator under which the rows are most regular, and most of their cells are values. */
export function findSeparator(bytes: Uint8Array, preferred?: string): string {
  const present = candidates.filter((mark) => mark === " " || bytes.includes(mark.charCodeAt(0)));
  let best = noSeparator;
  let bestRating = 0;
  for (const separator of present) {
    const rating = rate(sampleCells(bytes, separator), separator);
    if (rating > 0 && separator === preferred) return separator;
    if (rating > bestRating) [best, bestRating] = [separator, rating];
  }
  if (best !== "," && best !== " ") return best;
  // One name above values such as 1,5 or 3 May 2024 is a single column.
  const [first, ...rest] = sampleCells(bytes, noSeparator).map(([cell]) => cell);
  const isSingle = first !== undefined && !first.includes(best) && !isValue(first) && rest.every(isValue);
  return isSingle ? noSeparator : best;
}
