import { show } from "../../table/messages.ts";
import { scanRecords, type TextRecord } from "../scan/delimited.ts";
import { countFilled, isValue, isWord } from "./cells.ts";
import type { Heading } from "./header.ts";

const summaryLabel =
  /^(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale?s?|totaal|sum|summe|summa|somme|gesamt|gesamtergebnis|insgesamt|average|avg|mean|median|итого|合计|合計|总计)(?: général| general| result)?\s*[:.]?$/i;
/** The most records that a footer may have. */
const longestFooter = 30;

/** Whether a row is labelled as a total or an average, with a label that the rows above do not use as a level. */
function isSummary({ cells }: TextRecord, above: readonly TextRecord[]): boolean {
  const at = cells.findIndex(isWord);
  if (at < 0 || !summaryLabel.test(cells[at]) || cells.slice(at + 1).some(isWord)) return false;
  return !cells.slice(0, at).some(isValue) && !above.some((row) => row.cells[at] === cells[at]);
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
    .slice(-200)
    .map((record) => ({ ...record, cells: record.cells.map((cell) => cell.trim()) }));

  // Lines of words are remarks if they are too short for rows, or hold words where values go, or follow a gap or a total.
  let pending: TextRecord[] = [];
  for (let at = records.length - 1; at > 0 && at >= records.length - longestFooter; at--) {
    const record = records[at];
    const { cells, line } = record;
    const isTotal = isSummary(record, records.slice(0, at));
    if (!isTotal && (cells.some(isValue) || !cells.some(isWord))) break;
    pending.push(record);
    const followsGap = line > records[at - 1].line + records[at - 1].lineCount;
    const isProse = /\s|^\W/.test(cells[0]) && countFilled(cells) === 1;
    const fitsNoRow = (cells.length < header.length || valueColumns[0] === 0) && isProse;
    if (!isTotal && !fitsNoRow && !(followsGap && valueColumns.length > 0 && countFilled(cells) < header.length))
      continue;
    footer.end = record.start;
    for (const left of pending.filter((one) => !/^(?:#|```)/.test(one.cells[0]))) {
      const what = isTotal && left === record ? "a summary of the rows above" : "a remark below the table";
      footer.notes.unshift(`Line ${firstLine + left.line} (${show(left.cells.find(isWord))}) was left out as ${what}.`);
    }
    pending = [];
  }
  return footer;
}
