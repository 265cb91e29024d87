import type { DataOptions } from "../../base/options.ts";
import { finishColumns } from "../../table/column-builder.ts";
import type { Column, Reading, Table } from "../../table/table.ts";
import type { Chunk, Mode } from "../chunk.ts";
import { FileColumn, type KnownReading } from "./file-column.ts";
import { PagedList } from "./paged-list.ts";
import type { Storage } from "./storage.ts";

/** The options that bear on how a file's cells are read. */
export interface ReadOptions extends DataOptions {
  readings?: readonly KnownReading[];
}

interface Growing {
  builder: FileColumn;
  values: PagedList<Float64Array>;
  /** Whether this pass over the file is to fill it. */
  filling: boolean;
  /** How it is asked for, once it has had spellings other than plain ones or is being read again. */
  mode?: Mode;
}

/** Gathers chunks into a table. A column that was first read under a wrong guess takes a second pass. */
export class TableBuilder {
  /** By position in the file. A column that was skipped has none. */
  private readonly growing: (Growing | undefined)[] = [];
  private columns: Column[] = [];
  private places?: PagedList<Float64Array>;
  private last?: Pick<Chunk, "unit" | "hint" | "header">;
  private pageLength = 0;
  rowCount = 0;
  private scratch = new Float64Array(0);
  private readonly storage: Storage;
  private readonly options: ReadOptions;
  private readonly readings: Map<string, KnownReading>;

  constructor(storage: Storage, options: ReadOptions) {
    this.storage = storage;
    this.options = options;
    this.readings = new Map(options.readings?.map((reading) => [reading.name, reading]));
  }

  /** How a wanted column should come in the next chunk. */
  mode(column: number): Mode {
    const growing = this.growing[column];
    if (!growing) return this.columns.length > 0 ? "skip" : "cells";
    return growing.filling ? (growing.mode ?? growing.builder.plainMode()) : "skip";
  }

  /** The mode to try for a column whose cells `failed` could not take. */
  modeAfter(column: number, failed: Mode): Mode {
    return this.growing[column]?.builder.modeAfter(failed) ?? "cells";
  }

  append({ names, columns, places, unit, hint, header, partial }: Chunk): void {
    // Every column has a page open at once, so a wide table has short pages.
    this.pageLength ||= 2 ** Math.max(4, Math.min(13, Math.floor(20 - Math.log2(names.length || 1))));
    this.places ??= this.newList();
    this.last = { unit, hint, header };
    if (this.columns.length === 0 && !partial) this.places.append(places);
    if (this.scratch.length < places.length) this.scratch = new Float64Array(places.length);
    columns.forEach((cells, column) => {
      if (!cells || this.growing[column]?.filling === false) return;
      const asked = this.mode(column);
      this.growing[column] ??= this.start(names[column]);
      const growing = this.growing[column];
      const { builder, values } = growing;
      while (values.length < this.rowCount) {
        values.append(builder.append(new Array(Math.min(this.pageLength, this.rowCount - values.length))));
      }
      values.append(builder.appendColumn(cells, this.scratch));
      if (asked !== "cells" && "codes" in cells) growing.mode = builder.modeAfter(asked);
    });
    if (!partial) this.rowCount += places.length;
  }

  /** Ends a pass. Returns whether the table is done: if not, append every chunk again. */
  finishPass(): boolean {
    const present = this.growing.filter((growing) => growing !== undefined);
    const finished = finishColumns(
      present.map(({ builder }) => builder),
      this.locate,
      this.last?.hint,
    );
    this.columns = finished.map(({ column }) => column);
    finished.forEach(({ column, again }, at) => {
      const fresh = again && this.start(column.name, column);
      Object.assign(present[at], fresh ?? { filling: false });
    });
    const done = finished.every(({ again }) => !again);
    if (!done) this.rowCount = 0;
    return done;
  }

  /** The finished table, less the columns that have neither a name nor a value. */
  table(): Table {
    const { rowCount, locate } = this;
    const kept = this.growing
      .flatMap((growing, at) => (growing ? [{ values: growing.values, unnamed: this.last?.header?.[at] === "" }] : []))
      .map((stored, at) => ({ ...stored, column: this.columns[at] }))
      .filter(({ unnamed, column }) => !unnamed || column.missingCount < rowCount);
    const lists = kept.map(({ values }) => values);
    return {
      rowCount,
      columns: kept.map(({ column, unnamed }) => (unnamed ? { ...column, unnamed } : column)),
      grain: this.storage.spilled ? this.pageLength : 1,
      read: (column, start, end) => lists[column].read(start, end),
      locate,
    };
  }

  /** The names of the columns whose values rest on a decimal mark or an order of dates. */
  get chosen(): Set<string> {
    return new Set(this.growing.flatMap((growing) => (growing?.builder.hasChosen ? growing.builder.name : [])));
  }

  /** How many rows the first pass found. */
  get firstCount(): number {
    return this.places?.length ?? 0;
  }

  private readonly locate = (row: number): string => `${this.last?.unit} ${this.places?.read(row, row + 1)[0]}`;

  /** `settled` is what an earlier pass found. */
  private start(name: string, settled?: Reading): Growing {
    const builder = new FileColumn(name, this.options, settled, this.readings.get(name));
    return { builder, values: this.newList(), filling: true, mode: settled && "cells" };
  }

  private newList(): PagedList<Float64Array> {
    return new PagedList(this.storage, Float64Array, this.pageLength);
  }
}
