import { isRecord } from "../../table/input.ts";
import type { Contents } from "../bytes/open.ts";
import { joinBytes } from "../bytes/pieces.ts";
import { decodeText } from "../bytes/text.ts";
import { type Chunk, countFrom, type Demand } from "../chunk.ts";
import type { Host } from "../host.ts";
import { badFile, jsonLimit, longRow, megabyte, tooLarge } from "../limits.ts";
import { readColumns, type SegmentColumns, type Spelling } from "../scan/columns.ts";
import { scanInOrder } from "../scan/in-order.ts";
import type { Done } from "../scan/job.ts";
import type { JsonLinesTask } from "../scan/rows.ts";
import { keepDigits, keySpellings, parse } from "./parse.ts";
import { findRows, RowDealer } from "./rows.ts";

/** Few, since rows that each have keys of their own make a column for every one. */
const chunkRows = 1024;

const spelling: Spelling<unknown> = {
  cells: (texts) => JSON.parse(keepDigits(`[${texts.slice(0, -1).replaceAll("\0", ",")}]`)),
  isGap: () => false,
};

function splitLines(text: string): string[] {
  const lines = text.split(text.includes("\r") ? /\r\n?|\n/ : "\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** The value on a text's first line, if that is a whole list or object, and whether other lines follow. */
function firstLine(bytes: Uint8Array): { value?: unknown; isAlone: boolean } {
  const lines = splitLines(decodeText(bytes)).filter((line) => /^\s*[^\s/`]/.test(line));
  try {
    return { value: /^\s*[[{]/.test(lines[0]) ? parse(lines[0], 1) : undefined, isAlone: lines.length < 2 };
  } catch {
    return { isAlone: false };
  }
}

/** Whether the first lines of a slow pipe are surely rows. One line alone could be a whole table. */
function isEnough(start: Uint8Array): boolean {
  const { value, isAlone } = firstLine(start);
  const isFlat = isRecord(value) && Object.values(value).every((cell) => Object(cell) !== cell);
  return value !== undefined && (isFlat || !isAlone);
}

/** Reads JSON Lines: by the scanner where their keys are known and all is usual, and otherwise a line at a time. */
class LineReader {
  line = 1;
  private readonly dealer: RowDealer;
  private readonly demand: Demand;
  private keys: string[] = [];
  /** The columns that have had something other than numbers. */
  private readonly isListed: boolean[] = [];

  constructor(demand: Demand, header?: boolean) {
    this.demand = demand;
    this.dealer = new RowDealer(demand, header);
  }

  task(): JsonLinesTask | undefined {
    const { keys, isListed } = this;
    if (keys.length === 0) return undefined;
    const modes = this.demand(this.dealer.names).map((mode, at) =>
      mode === "skip" ? mode : isListed[at] ? "cells" : ".",
    );
    return { kind: "jsonl", keys, modes };
  }

  *read(bytes: Uint8Array, whole: boolean, ahead?: Done<JsonLinesTask>): Generator<Chunk> {
    const scanned = this.scan(bytes, ahead);
    if (!scanned) return yield* this.parseLines(keepDigits(decodeText(bytes)), whole);
    const { columns, rowLines: places, rows } = scanned;
    for (let row = 0; row < rows; row++) places[row] += this.line;
    this.line += scanned.lines;
    this.dealer.count(rows, scanned.detail);
    for (const [at, column] of columns.entries()) this.isListed[at] ||= column !== undefined && "codes" in column;
    if (rows > 0) yield { names: this.dealer.names, columns, places, unit: "Line" };
  }

  private scan(bytes: Uint8Array, ahead?: Done<JsonLinesTask>): SegmentColumns | undefined {
    const task = this.task();
    try {
      const scanned = task && readColumns(bytes, task, spelling, ahead);
      return scanned?.fault ? undefined : scanned;
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }

  private *parseLines(text: string, whole: boolean): Generator<Chunk> {
    const { dealer } = this;
    const rows: unknown[] = [];
    const places: number[] = [];
    for (const line of splitLines(text)) {
      const row = line ? parse(line, this.line) : undefined;
      if (row !== undefined) places[rows.push(row) - 1] = this.line;
      this.line++;
    }
    for (let start = 0; start < rows.length; start += chunkRows) {
      const some = Float64Array.from(places.slice(start, start + chunkRows));
      yield dealer.deal(rows.slice(start, start + chunkRows), text, some, "Line", whole);
    }
    if (whole || dealer.hasLists || dealer.names.length === this.keys.length) return;
    const spellings = keySpellings(text);
    this.keys = dealer.names.map((name, at) => this.keys[at] ?? spellings.get(name) ?? JSON.stringify(name));
  }
}

function* documentChunks({ source, options }: Host, text: string, demand: Demand): Generator<Chunk> {
  const document = parse(keepDigits(text), 1);
  if (document === undefined) throw badFile(`${source.name} is empty.`);
  const { rows, header } = findRows(document, text, source.name);
  const dealer = new RowDealer(demand, header ?? options.header);
  for (let start = 0; start < rows.length; start += chunkRows) {
    const some = rows.slice(start, start + chunkRows);
    yield dealer.deal(some, text, countFrom(start + (header ? 0 : 1), some.length), "Row", rows.length <= chunkRows);
  }
}

/** Reads JSON, which is parsed whole, or JSON Lines, which streams. The text tells which, whatever the file is called. */
export async function* readJson(host: Host, { bytes, decoder }: Contents, demand: Demand): AsyncGenerator<Chunk> {
  const { source, options } = host;
  const reader = new LineReader(demand, options.header);
  let streams: boolean | undefined;
  const pieces: Uint8Array[] = [];
  let length = 0;
  for await (const turn of scanInOrder(host, bytes, () => (decoder.converts ? undefined : reader.task()), isEnough)) {
    const whole = streams === undefined && turn.last;
    if (streams === undefined) {
      const first = turn.overlong ? undefined : firstLine(turn.bytes);
      streams = first?.value !== undefined && !(first.isAlone && turn.last);
    }
    if (streams) {
      if (turn.overlong) throw longRow(reader.line);
      const text = decoder.toUtf8(turn.bytes, reader.line);
      yield* reader.read(text, whole, text === turn.bytes ? turn.done : undefined);
      continue;
    }
    length += turn.bytes.length;
    if (Math.max(length, source.size ?? 0) > jsonLimit) {
      throw tooLarge(
        `${source.name} has over ${jsonLimit / megabyte} MB of JSON, which is the limit. Save it as JSON Lines.`,
      );
    }
    pieces.push(turn.bytes.slice());
  }
  if (!streams) yield* documentChunks(host, decodeText(decoder.toUtf8(joinBytes(pieces.splice(0)), 1)), demand);
}
