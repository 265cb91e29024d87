import type { FallLineError } from "../../base/error.ts";
import type { Hint } from "../../table/column-builder.ts";
import { counted, listSome, show } from "../../table/messages.ts";
import type { Contents } from "../bytes/open.ts";
import { joinBytes } from "../bytes/pieces.ts";
import { checkUtf8, decodeText } from "../bytes/text.ts";
import { type Chunk, type Demand, distinctNames } from "../chunk.ts";
import type { Host } from "../host.ts";
import { badFile, checkColumnCount, longRow, rowLimit } from "../limits.ts";
import { type DelimitedTask, scanDelimited } from "../scan/delimited.ts";
import { scanInOrder } from "../scan/in-order.ts";
import { faults } from "../scan/kernel.ts";
import { readColumns } from "./columns.ts";
import { findFooter } from "./footer.ts";
import { findHeading, type Heading } from "./header.ts";
import { findSeparator, sampleRecords } from "./separator.ts";

interface Layout extends Heading {
  separator: string;
  names: string[];
  hint: Hint;
  /** Where the rows start: the byte, and its line. */
  start: number;
  line: number;
}

function unclosedQuote(line: number): FallLineError {
  return badFile(`Line ${line} opens a quote that is never closed. Close it, or write a quote inside a cell as "".`);
}

function findLayout({ options, source, notes }: Host, whole: Uint8Array, format: string): Layout {
  const [declaration = "", declared] =
    /^"?sep=([\t -~])"?[,;\t]*(?:\r\n?|\n)/i.exec(decodeText(whole.subarray(0, 200))) ?? [];
  const bytes = whole.subarray(declaration.length);
  const firstLine = declaration ? 2 : 1;
  const separator = options.separator ?? declared ?? findSeparator(bytes, format === "tsv" ? "\t" : undefined);
  const sample = sampleRecords(bytes, separator);
  for (const { cells } of sample) checkColumnCount(cells.length);
  const heading = findHeading(bytes, sample, options.header);
  const { header, named, units, above } = heading;
  if (header.length === 0) {
    const { fault, lines } = scanDelimited(bytes, { kind: "delimited", separator, modes: ["skip"] });
    throw fault ? unclosedQuote(firstLine + lines) : badFile(`${source.name} is empty.`);
  }
  const names = distinctNames(header);
  const renamed = names.filter((name, column) => header[column] && name !== header[column]);
  if (!named) notes.add(`The file has no header, so its columns are called ${listSome(names, 3)}.`);
  if (renamed.length > 0) notes.add(`Repeated column names were numbered: ${listSome(renamed.map(show))}.`);
  if (units) notes.add(`Line ${firstLine + units.line} was left out as a row of units.`);
  const start = declaration.length + (above?.end ?? 0);
  const line = firstLine + (above ? above.line + above.lineCount : 0);
  return { ...heading, separator, names, hint: separator === ";" ? { decimal: "," } : {}, start, line };
}

function raggedRow({ header, named, separator }: Layout, line: number, cells: number): FallLineError {
  const cure =
    cells > header.length
      ? `Put quotes around a cell that holds ${show(separator)}.`
      : "Complete the row, with an empty cell for each missing value.";
  const others = named ? "the header has" : "other rows have";
  return badFile(`Line ${line} has ${counted(cells, "cell")}, but ${others} ${header.length}. ${cure}`);
}

function cellsOnRequest(bytes: Uint8Array, task: DelimitedTask): Chunk["allCells"] {
  return () => readColumns(bytes, { ...task, modes: task.modes.map(() => "cells") }).columns as string[][];
}

/** Reads delimited text. Segments are scanned as if each began with a row, and again if one began inside quotes. */
export async function* readCsv(host: Host, contents: Contents, demand: Demand, size?: number): AsyncGenerator<Chunk> {
  let layout: Layout | undefined;
  let line = 1;
  let comments = 0;
  /** The start of a row whose quoted cell runs on into the next segment. */
  let unfinished = new Uint8Array(0);
  const nextTask = (whole?: boolean): DelimitedTask | undefined =>
    layout && { kind: "delimited", separator: layout.separator, modes: demand(layout.names, whole) };

  for await (const turn of scanInOrder(host, contents.bytes, nextTask, size)) {
    if (turn.overlong) throw unfinished.length > 0 ? unclosedQuote(line) : longRow(line);
    let bytes = unfinished.length > 0 ? joinBytes([unfinished, turn.bytes]) : turn.bytes;
    checkUtf8(host, bytes, line);
    const whole = !layout && turn.last;
    if (!layout) {
      layout = findLayout(host, bytes, contents.format);
      bytes = bytes.subarray(layout.start);
      line = layout.line;
    }
    if (turn.last) {
      const footer = findFooter(bytes, layout.separator, layout, line);
      bytes = bytes.subarray(0, footer.end);
      for (const note of footer.notes) host.notes.add(note);
    }
    const task = nextTask(whole) as DelimitedTask;
    const scanned = readColumns(bytes, task, unfinished.length === 0 ? turn.done : undefined);

    const { fault, rowLines: places } = scanned;
    for (let row = 0; row < places.length; row++) places[row] += line;
    line += scanned.lines;
    comments += scanned.extra;
    unfinished = bytes.slice(scanned.stop);
    if (fault === faults.ragged) throw raggedRow(layout, line, scanned.detail);
    if (fault && (fault === faults.strayQuote || turn.last || unfinished.length > rowLimit)) throw unclosedQuote(line);
    const { names, hint } = layout;
    const header = layout.named && layout.header;
    const allCells = size ? cellsOnRequest(bytes.slice(), task) : undefined;
    yield { names, header, hint, allCells, columns: scanned.columns, places, unit: "Line" };
  }
  if (comments > 0) host.notes.add(`Left out ${counted(comments, "comment line")} among the rows, starting with #.`);
}
