import type { FallLineError } from "../../base/error.ts";
import { modelReadings } from "../../model/model-rows.ts";
import type { Hint } from "../../table/column-builder.ts";
import { counted, listSome, show } from "../../table/messages.ts";
import type { Contents } from "../bytes/open.ts";
import { joinBytes } from "../bytes/pieces.ts";
import { decodeText } from "../bytes/text.ts";
import { type Batching, type Chunk, type CodedCells, type Demand, distinctNames } from "../chunk.ts";
import type { Host } from "../host.ts";
import { badFile, checkColumnCount, longRow, rowLimit } from "../limits.ts";
import { readColumns } from "../scan/columns.ts";
import { scanInOrder } from "../scan/in-order.ts";
import { faults } from "../scan/kernel.ts";
import { type DelimitedTask, scanRows } from "../scan/rows.ts";
import { hasTwoMeanings, spelling } from "./cells.ts";
import { findFooter } from "./footer.ts";
import { findHeading, type Heading } from "./header.ts";
import { findSeparator, sampleRecords } from "./separator.ts";

interface Layout extends Heading {
  separator: string;
  names: string[];
  hint: Hint;
  /** The first rows, as far as they were looked at. */
  rows: string[][];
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
    const { fault, lines } = scanRows(bytes, { kind: "delimited", separator, modes: ["skip"] });
    throw fault ? unclosedQuote(firstLine + lines) : badFile(`${source.name} is empty.`);
  }
  const names = distinctNames(header);
  const renamed = names.filter((name, column) => header[column] && name !== header[column]);
  if (!named) notes.add(`The file has no header, so its columns are called ${listSome(names, 3)}.`);
  if (renamed.length > 0) notes.add(`Repeated column names were numbered: ${listSome(renamed.map(show))}.`);
  if (units) notes.add(`Line ${firstLine + units.line} was left out as a row of units.`);
  const start = declaration.length + (above?.end ?? 0);
  const line = firstLine + (above ? above.line + above.lineCount : 0);
  const rows = sample.filter((record) => record.start >= (above?.end ?? 0)).map(({ cells }) => cells);
  return { ...heading, separator, names, rows, hint: separator === ";" ? { decimal: "," } : {}, start, line };
}

/** Whether the first lines of a slow pipe show its layout, and how its cells are spelled, as well as more would. */
function isEnough(host: Host, start: Uint8Array, format: string): boolean {
  const { model, decimal, dateOrder } = host.options;
  try {
    const { rows, names, named, valueColumns } = findLayout({ ...host, notes: new Set() }, start, format);
    if (!model) return rows.length >= 20 && !rows.flat().some((cell) => hasTwoMeanings(cell, decimal, dateOrder));
    const hasInputs = named && modelReadings(model).every(({ name }) => names.includes(name));
    return rows.length >= (hasInputs ? (valueColumns.length > 0 ? 1 : 2) : 20);
  } catch {
    return false;
  }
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
  const modes = task.modes.map(() => "cells" as const);
  return () => readColumns(bytes, { ...task, modes, echo: false }, spelling).columns as CodedCells[];
}

/** Reads delimited text. Segments are scanned as if each began with a row, and again if one began inside quotes. */
export async function* readCsv(
  host: Host,
  { bytes: text, format, decoder }: Contents,
  demand: Demand,
  batching?: Batching,
): AsyncGenerator<Chunk> {
  let layout: Layout | undefined;
  let line = 1;
  let comments = 0;
  /** The start of a row whose quoted cell runs on into the next segment, or lines before a pause that may be a footer. */
  let unfinished: Uint8Array = new Uint8Array(0);
  /** The rows before a pause, and their first line. A footer is known by the rows above it. */
  let recent: { bytes: Uint8Array; line: number } | undefined;
  const taskFor = ({ separator, names, valueColumns }: Layout, whole?: boolean): DelimitedTask => ({
    kind: "delimited",
    separator,
    modes: demand(
      names,
      whole,
      names.findIndex((_, column) => valueColumns[column] !== column),
    ),
    echo: batching?.echo,
  });
  const nextTask = (): DelimitedTask | undefined => (layout && !decoder.converts ? taskFor(layout) : undefined);

  for await (const turn of scanInOrder(host, text, nextTask, (start) => isEnough(host, start, format))) {
    if (turn.overlong) throw unfinished.length > 0 ? unclosedQuote(line) : longRow(line);
    let bytes = decoder.toUtf8(turn.bytes, line + countLines(unfinished));
    if (unfinished.length > 0) bytes = joinBytes([unfinished, bytes]);
    const ahead = bytes === turn.bytes ? turn.done : undefined;
    const whole = !layout && turn.last;
    if (!layout) {
      layout = findLayout(host, bytes, format);
      bytes = bytes.subarray(layout.start);
      line = layout.line;
    }
    let rows = bytes;
    if (turn.last || turn.paused) {
      const above = recent ?? { bytes: new Uint8Array(0), line };
      const footer = findFooter(joinBytes([above.bytes, bytes]), layout.separator, layout, above.line);
      rows = bytes.subarray(0, Math.max(0, footer.end - above.bytes.length));
      if (turn.last) for (const note of footer.notes) host.notes.add(note);
    }
    const task = taskFor(layout, whole);
    const scanned = readColumns(rows, task, spelling, ahead);

    const { fault, columns, echo, rowLines: places } = scanned;
    const stop = Math.min(scanned.stop, rows.length);
    const read = rows.subarray(0, stop);
    if (places.length > 0) recent = turn.paused ? { bytes: read.slice(), line } : undefined;
    else if (recent) recent.bytes = joinBytes([recent.bytes, read]);
    for (let row = 0; row < places.length; row++) places[row] += line;
    if (rows.length > 0) line += scanned.lines;
    comments += scanned.extra;
    unfinished = bytes.slice(stop);
    if (fault === faults.ragged) throw raggedRow(layout, line, scanned.detail);
    if (fault && (fault === faults.strayQuote || turn.last || unfinished.length > rowLimit)) throw unclosedQuote(line);
    const { names, hint } = layout;
    const header = layout.named && layout.header;
    const allCells = batching && cellsOnRequest(batching.isBrief ? rows : rows.slice(), task);
    yield { names, header, hint, allCells, columns, places, unit: "Line", echo: batching?.echo ? echo : undefined };
  }
  if (comments > 0) host.notes.add(`Left out ${counted(comments, "comment line")} among the rows, starting with #.`);
}

function countLines(bytes: Uint8Array): number {
  return decodeText(bytes).split(/\r\n?|\n/).length - 1;
}
