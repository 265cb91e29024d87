import { printable } from "./printable.ts";

const formulaStart = /^(?:[\t\r]|\s*[-+=@])/;
/** A signed amount as people write them, such as -1.5e3, -1.234,5, -$5 or +3%. It holds no name and no operator. */
const signedAmount = /^ *[-+]\p{Sc}?[.,]?\d[\d.,' \u00a0\u202f]*(?:e[-+]?\d+)?[%\p{Sc}]? *$/iu;
const plain = /^(?:\w[\w .:/-]*|-[\d.]+|)$/;

/** A cell of CSV. Text that a spreadsheet would run as a formula gets the apostrophe that marks it as text. */
export function csvCell(text: string): string {
  if (plain.test(text)) return text;
  const shown = printable(text, "\t\r\n");
  const inert = formulaStart.test(shown) && !signedAmount.test(shown) ? `'${shown}` : shown;
  // Some spreadsheets also split at semicolons and tabs, and what follows one would start a cell.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
