import type { CellReader, Evidence, Sighting } from "../../table/cell-reader.ts";
import { ColumnBuilder, type Finished, type Hint } from "../../table/column-builder.ts";
import { show } from "../../table/messages.ts";
import type { Reading } from "../../table/table.ts";
import { type ChunkColumn, type CodedCells, cellsOf, type Mode, type ReadyNumbers } from "../chunk.ts";

/** Does what `reader.write` would do with each row's cell, but reads a cell only at its first use. */
function writeCoded(reader: CellReader, { codes, cells }: CodedCells, into: Float64Array): void {
  const values = new Float64Array(cells.length);
  const uses = new Int32Array(cells.length);
  const kinds = new Array<Reading["kind"] | undefined>(cells.length);
  let present = 0;
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row] | 0;
    if (code !== codes[row]) into[row] = Number.NaN;
    else if (uses[code]++ > 0) into[row] = values[code];
    else {
      const at = reader.rowCount + row;
      values[code] = reader.kind === "text" ? reader.level(cells[code], at) : reader.value(cells[code], at);
      kinds[code] = reader.lastKind;
      into[row] = values[code];
    }
  }
  for (let code = 0; code < cells.length; code++) {
    if (uses[code] === 0 || Number.isNaN(values[code])) continue;
    present += uses[code];
    if (reader.kind !== "text") reader.counts[kinds[code] as Reading["kind"]] += uses[code] - 1;
    else if (!reader.overflowed) reader.levelCounts[values[code]] += uses[code] - 1;
  }
  reader.missingCount += codes.length - present;
  reader.rowCount += codes.length;
  reader.countLevels();
}

/** How a model or an earlier batch read a column. */
export interface KnownReading extends Reading {
  /** Whether earlier rows of this file were read by its `decimal` or `dateOrder`, which then cannot change. */
  isBinding?: boolean;
}

/** A column builder that also takes the forms in which files' readers give cells. */
export class FileColumn extends ColumnBuilder {
  /** Whether unclear numbers have been written under both conventions. */
  private mixedGuesses = false;

  declare protected readonly saved?: KnownReading;

  /** Whether some cell would have been read otherwise under the other decimal mark or order of dates. */
  get hasChosen(): boolean {
    const { decimal, dateOrder } = this.reader;
    return [decimal, dateOrder].some(({ unclear, proofs }) => unclear !== undefined || proofs.size > 0);
  }

  override finish(locate: (row: number) => string, neighbours: Hint = {}, file: Hint = {}): Finished {
    const finished = super.finish(locate, neighbours, file);
    const { column } = finished;
    const problem = column.problem ? undefined : this.findConflict(column.kind, file, neighbours, locate);
    return problem ? { column: { ...column, problem } } : finished;
  }

  /** Whether the file speaks against the way in which a model, or an earlier batch, read this column. */
  private findConflict(
    kind: Reading["kind"],
    file: Hint,
    neighbours: Hint,
    locate: (row: number) => string,
  ): string | undefined {
    const key = kind === "date" ? "dateOrder" : "decimal";
    const before = this.saved?.[key];
    if (!before || kind === "text") return undefined;
    const { proven, proofs, unclear } = this.reader[key] as Evidence<string>;
    const at = ({ row, cell }: Sighting): string => `${locate(row)}, column ${show(this.name)}: ${show(cell)}`;
    if (this.saved?.isBinding) {
      if (!proven || proven === before) return undefined;
      return `${at(proofs.get(proven) as Sighting)} needs \`${key}\` "${proven}", but the rows above were read with "${before}". If it is right, start again with that option.`;
    }
    const suggested = neighbours[key] ?? (this.reader.unclearComma && this.reader.units.size === 0 && file[key]);
    if (!unclear || proven || this.options[key] || !suggested || suggested === before) return undefined;
    return `${at(unclear)} has two meanings. Set \`${key}\` to "${before}", as for the fitted rows, or to "${suggested}", as the rest of this file suggests.`;
  }

  /** Reads the next rows, and returns their values. `room` has space for them. */
  appendColumn(column: ChunkColumn, room: Float64Array): Float64Array {
    if ("length" in column) return this.append(column, room).subarray(0, column.length);
    if ("codes" in column) {
      // A list that is far longer than the rows, as a slice of Parquet's may be, costs more than it saves.
      if (column.cells.length > 4 * column.codes.length) return this.appendColumn(cellsOf(column), room);
      this.read((reader) => writeCoded(reader, column, room), room, column.codes.length);
      return room.subarray(0, column.codes.length);
    }
    if (this.kind === "text" || (this.kind === "date" && column.kind !== "date"))
      return this.appendColumn(cellsOf(column), room);
    const { units, rowCount } = this.reader;
    if (column.unit && units.size === 0) units.set(column.unit, { row: rowCount, cell: column.unit });
    if (column.point) this.notePoint(column);
    this.appendNumbers(column.values, column);
    return column.values;
  }

  /** How to ask for plain numbers, where that is what the cells so far have been. */
  plainMode(): Mode {
    if ((this.kind ?? "number") !== "number") return "cells";
    return this.proven.decimal ?? ((this.options.decimal ?? this.saved?.decimal) === "," ? "cells" : ".");
  }

  /**
   * The mode to try after `failed` met a cell that it could not take. Amounts can be left to the scanner once another
   * like those so far would tell nothing new of the column.
   */
  modeAfter(failed: Mode): Mode {
    const { decimal, units, unclearComma } = this.reader;
    const [unit = ""] = units.keys();
    const isSettled =
      decimal.proofs.size > 0 ? decimal.proven === decimal.guess : unclearComma && decimal.guess === ".";
    const fits = this.kind === "number" && units.size < 2 && new TextEncoder().encode(unit).length < 4;
    const mode: Mode = `${decimal.guess}#${unit}`;
    return isSettled && fits && mode !== failed ? mode : "cells";
  }

  /** A model's dates may come as days, and its booleans and numbers as each other. */
  protected override alsoTakes(kind: Reading["kind"]): Reading["kind"] {
    const asDays = kind === "date" && typeof this.reader.firsts.number?.cell === "number";
    return !this.saved ? kind : kind === "number" ? "boolean" : kind === "boolean" || asDays ? "number" : kind;
  }

  protected override isStale(reading: Reading): boolean {
    return (this.mixedGuesses && reading.kind !== "text") || super.isStale(reading);
  }

  private notePoint({ values, point }: ReadyNumbers): void {
    const { decimal, rowCount } = this.reader;
    if (point === "decimal" ? decimal.proofs.has(".") : decimal.unclear) {
      this.mixedGuesses ||= point === "unclear" && decimal.guess === ",";
      return;
    }
    const at = Math.max(
      0,
      values.findIndex((value) => value % 1 !== 0 && !Number.isNaN(value)),
    );
    if (point === "decimal") decimal.prove(".", rowCount + at, values[at]);
    else {
      decimal.unclear = { row: rowCount + at, cell: values[at].toFixed(3) };
      decimal.guess = ".";
    }
  }
}
