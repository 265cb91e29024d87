import { readNumber } from "../../table/cells.ts";
import { show } from "../../table/messages.ts";
import { scanRecords, type TextRecord } from "../scan/records.ts";
import { countFilled, isValue, isWord } from "./cells.ts";
import type { Heading } from "./header.ts";

export const summaryLabel =
  /^(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale?s?|totaal|sum|summe|summa|somme|gesamt|(?:gesamt|teil)?ergebnis|zwischensumme|sous-total|insgesamt|average|avg|mean|median|итого|合计|合計|总计)(?: général| general| result)?\s*[:.]?$/i;
/** The most records that a footer may have. */
const longestFooter = 30;

/** Whether a row is labelled as a total or an average, with a label that the rows above do not use as a level. */
function isSummary({ cells }: TextRecord, above: readonly TextRecord[]): boolean {
  const at = cells.findIndex(isWord);
  if (at < 0 || !summaryLabel.test(cells[at]) || cells.slice(at + 1).some(isWord)) return false;
  return !cells.slice(0, at).some(isValue) && !above.some((row) => row.cells[at] === cells[at]);
}

/**
 * Whether each of a row's numbers is the sum of those above it. In a short table that can be chance, so the row must
 * then also leave a cell empty that all others fill.
 */
function addsUp({ cells }: TextRecord, above: readonly TextRecord[]): boolean {
  const isSum = (total: number, column: number, convention: "first" | "second"): boolean => {
    const sum = above.reduce((sum, row) => sum + (readNumber(row.cells[column] ?? "")?.[convention] || 0), 0);
    return Math.abs(sum - total) <= 1e-9 * Math.abs(total);
  };
  const numbers = cells.flatMap((cell, column) => {
    const number = readNumber(cell);
    return number ? { column, ...number } : [];
  });
  if (!numbers.every(({ column, first, second }) => isSum(first, column, "first") || isSum(second, column, "second"))) {
    return false;
  }
  const lacksLabel = cells.some((cell, column) => cell === "" && above.every((row) => row.cells[column]));
  // A sum of zeros and a single 1 is no evidence.
  const telling = numbers.filter(({ column }) => above.every((row) => row.cells[column] !== cells[column]));
  return lacksLabel ? telling.length > 0 && above.length > 2 : telling.length > 1 && above.length >= 10;
}

/** Where the rows end in a file's last segment, and notes on the totals and remarks below them. */
export function findFooter(
  bytes: Uint8Array,
  separator: string,
  { header, valueColumns }: Heading,
  firstLine: number,
): { end: number; notes: string[] } {
  const all = [...scanRecords(bytes, separator)];
  const footer = { end: bytes.length, notes: [] as string[] };
  if ((all.at(-1)?.end ?? 0) < bytes.length) return footer;
  const records = all
    .filter(({ cells }) => countFilled(cells) > 0)
    .map((record) => ({ ...record, cells: record.cells.map((cell) => cell.trim()) }));

  const hasGap = (at: number): boolean => records[at].line > records[at - 1].line + records[at - 1].lineCount;

  // Lines of words are remarks if they are too short for rows, or hold words where values go, or follow a gap or a total.
  let pending: TextRecord[] = [];
  for (let at = records.length - 1; at > 0 && at >= records.length - longestFooter; at--) {
    const record = records[at];
    const { cells } = record;
    const above = records.slice(0, at);
    const isTotal = isSummary(record, above) || addsUp(record, above);
    if (!isTotal && (cells.some(isValue) || !cells.some(isWord))) break;
    pending.push(record);
    const followsGap = hasGap(at) && !hasGap(1);
    const isProse = /\s|^\W/.test(cells[0]) && countFilled(cells) === 1;
    const fitsNoRow = (cells.length < header.length || valueColumns[0] === 0) && isProse;
    if (!isTotal && !fitsNoRow && !(followsGap && valueColumns.length > 0 && countFilled(cells) < header.length))
      continue;
    footer.end = record.start;
    for (const left of pending.filter((one) => !/^(?:#|```)/.test(one.cells[0]))) {
      const what = isTotal && left === record ? "a summary of the rows above" : "a remark below the table";
      footer.notes.unshift(
        `Line ${firstLine + left.line} (${show(left.cells.find(Boolean))}) was left out as ${what}.`,
      );
    }
    pending = [];
  }
  return footer;
}
