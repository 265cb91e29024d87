import { isList, isRecord } from "../../table/input.ts";
import { counted, show } from "../../table/messages.ts";
import { joinBytes } from "../bytes/pieces.ts";
import { type Segment, segments } from "../bytes/segments.ts";
import { checkUtf8, decodeText } from "../bytes/text.ts";
import { type Chunk, countFrom, type Demand, distinctNames } from "../chunk.ts";
import { isWord } from "../csv/cells.ts";
import type { Bytes, Host } from "../host.ts";
import { badFile, checkColumnCount, jsonLimit, longRow, megabyte, tooLarge } from "../limits.ts";

/** Few, since rows that each have keys of their own make a column for every one. */
const chunkRows = 1024;
/** A string, which is kept, or else Python's NaN and Infinity, a comment or a last comma. */
const slips = /("[^"\\\n]*(?:\\.[^"\\\n]*)*"?)|NaN|Infinity|\/\/.*|^```.*|,(?=\s*(?:[\]}]|$(?![\s\S])))/gm;

const mended: Record<string, string> = { NaN: "null", Infinity: "1e999" };

/** Undefined for a text with nothing in it. `firstLine` is the line on which it starts. */
function parse(text: string, firstLine: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const clean = text.replace(slips, (slip, kept) => kept ?? mended[slip] ?? "");
    try {
      return clean.trim() === "" ? undefined : JSON.parse(clean);
    } catch (error) {
      const { message } = error as Error;
      const position = /position (\d+)/.exec(message)?.[1] ?? (clean.includes("\n") ? undefined : 0);
      const line = firstLine + clean.slice(0, Number(position)).split("\n").length - 1;
      const place = position === undefined ? "The file" : `Line ${line}`;
      const reason = message.replace(/ in JSON at position.*| is not valid JSON$/s, "").replace(/\p{Cc}+/gu, " ");
      throw badFile(
        `${place} is not valid JSON (${reason}). Correct it, or name the real \`format\` (--format).`,
        error,
      );
    }
  }
}

/** Turns rows, which are objects or lists, into chunks. A key that a row lacks is a missing cell. */
class RowDealer {
  private readonly names: string[] = [];
  private readonly positions = new Map<string, number>();
  private readonly demand: Demand;
  private readonly header?: boolean;
  private hasLists?: boolean;
  private rowCount = 0;
  private keyCount = 0;

  constructor(demand: Demand, header?: boolean) {
    this.demand = demand;
    this.header = header;
  }

  deal(rows: unknown[], places: Float64Array, unit: Chunk["unit"], whole: boolean): Chunk {
    const { names, positions } = this;
    const [first] = rows;
    if (this.hasLists === undefined && Array.isArray(first)) {
      this.hasLists = true;
      checkColumnCount(first.length);
      const isHeader = this.header ?? first.every((cell) => typeof cell === "string" && (!cell || isWord(cell)));
      for (const name of distinctNames(first.map((cell) => (isHeader ? String(cell) : "")))) names.push(name);
      if (isHeader) return this.deal(rows.slice(1), places.subarray(1), unit, whole);
    }
    if (rows.length > 0) this.hasLists ??= false;
    const columns = names.map(() => new Array<unknown>(rows.length));
    rows.forEach((row, at) => {
      if (this.hasLists ? !Array.isArray(row) || row.length !== names.length : !isRecord(row)) {
        const expected = this.hasLists ? `a list of ${counted(names.length, "value")}` : "an object";
        const found = Array.isArray(row) ? `a list of ${row.length}` : show(row);
        throw badFile(`${unit} ${places[at]}: expected ${expected} for each row, found ${found}.`);
      }
      let column = 0;
      if (Array.isArray(row)) for (const cell of row) columns[column++][at] = cell;
      else {
        for (const name in row as object) {
          if (names[column] !== name) column = positions.get(name) ?? names.length;
          if (column === names.length) {
            checkColumnCount(names.push(name));
            this.checkFilled(rows.length);
            positions.set(name, column);
            columns.push(new Array(rows.length));
          }
          this.keyCount++;
          columns[column++][at] = (row as Record<string, unknown>)[name];
        }
      }
    });
    if (!this.hasLists) this.checkFilled(0);
    this.rowCount += rows.length;
    const modes = this.demand(names, whole);
    return { names, columns: columns.map((cells, at) => (modes[at] === "skip" ? undefined : cells)), places, unit };
  }

  /** Rows that each have keys of their own would make a table that grows as the square of the file. */
  private checkFilled(moreRows: number): void {
    if (this.names.length * (this.rowCount + moreRows) > Math.max(10_000_000, 200 * this.keyCount)) {
      throw tooLarge(
        `The rows have ${this.names.length} different keys, and under 1 in 200 cells filled, which is the limit. Save sparse data as LIBSVM.`,
      );
    }
  }
}

/** The rows of a document: a list, an object of columns, one of pandas's forms, or an object around one list of rows. */
function findRows(document: unknown, name: string): { rows: unknown[]; header?: boolean } {
  if (Array.isArray(document)) return { rows: document };
  const parts = isRecord(document) ? document : {};
  const names = Object.keys(parts);
  const values = Object.values(parts);
  if (Array.isArray(parts.columns) && Array.isArray(parts.data) && Array.isArray(parts.data[0])) {
    return { rows: [parts.columns, ...parts.data], header: true };
  }
  const wrapped = values.filter((value) => Array.isArray(value) && (isRecord(value[0]) || isList(value[0])));
  if (wrapped.length === 1) return { rows: wrapped[0] as unknown[] };
  if (wrapped.length === 0 && values.length > 0) {
    if (values.every(Array.isArray)) {
      const odd = values.findIndex(({ length }) => length !== values[0].length);
      if (odd < 0)
        return { rows: [names, ...values[0].map((_, row) => values.map((cells) => cells[row]))], header: true };
      throw badFile(
        `Column ${show(names[odd])} has ${counted(values[odd].length, "value")}, but ${show(names[0])} has ${values[0].length}.`,
      );
    }
    if (values.every(isRecord)) {
      if (names.every((key) => /^\d+$/.test(key))) return { rows: values };
      const keys = Object.keys(values[0]);
      if (keys.every((key) => /^\d+$/.test(key))) {
        return { rows: [names, ...keys.map((key) => values.map((cells) => cells[key]))], header: true };
      }
    } else if (values.every((value) => typeof value !== "object" || value === null)) return { rows: [parts] };
  }
  throw badFile(`${name} holds no table. Expected a list of objects, or an object of columns.`);
}

function splitLines(text: string): string[] {
  const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Whether the text has one value a line, whatever the file is called. */
function hasValueLines({ bytes, last }: Segment): boolean {
  const lines = splitLines(decodeText(bytes)).filter((line) => /^\s*[^\s/`]/.test(line));
  try {
    return (lines.length > 1 || !last) && parse(lines[0], 1) !== undefined && /^\s*[[{]/.test(lines[0]);
  } catch {
    return false;
  }
}

/** Reads JSON, which is parsed whole, or JSON Lines, which streams. */
export async function* readJson(host: Host, bytes: Bytes, demand: Demand, size?: number): AsyncGenerator<Chunk> {
  const { source, options } = host;
  const refusal = (): Error =>
    tooLarge(`${source.name} has over ${jsonLimit / megabyte} MB of JSON, which is the limit. Save it as JSON Lines.`);
  const dealer = new RowDealer(demand, options.header);
  let streams: boolean | undefined;
  let line = 1;
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const segment of segments(bytes, size)) {
    const whole = streams === undefined && segment.last;
    streams ??= !segment.overlong && hasValueLines(segment);
    if (!streams) {
      length += segment.bytes.length;
      if (Math.max(length, source.size ?? 0) > jsonLimit) throw refusal();
      pieces.push(segment.bytes);
      continue;
    }
    if (segment.overlong) throw longRow(line);
    checkUtf8(host, segment.bytes, line);
    const rows: unknown[] = [];
    const places: number[] = [];
    for (const text of splitLines(decodeText(segment.bytes))) {
      const row = text ? parse(text, line) : undefined;
      if (row !== undefined) places[rows.push(row) - 1] = line;
      line++;
    }
    for (let start = 0; start < rows.length; start += chunkRows) {
      const some = Float64Array.from(places.slice(start, start + chunkRows));
      yield dealer.deal(rows.slice(start, start + chunkRows), some, "Line", whole);
    }
  }
  if (streams) return;

  const joined = joinBytes(pieces.splice(0));
  checkUtf8(host, joined, 1);
  const document = parse(decodeText(joined), 1);
  if (document === undefined) throw badFile(`${source.name} is empty.`);
  const { rows, header } = findRows(document, source.name);
  const listDealer = new RowDealer(demand, header ?? options.header);
  for (let start = 0; start < rows.length; start += chunkRows) {
    const some = rows.slice(start, start + chunkRows);
    yield listDealer.deal(some, countFrom(start + (header ? 0 : 1), some.length), "Row", rows.length <= chunkRows);
  }
}
