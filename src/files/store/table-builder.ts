import { ColumnBuilder, finishColumns, type ReadOptions } from "../../table/column-builder.ts";
import type { Column, Table } from "../../table/table.ts";
import type { Chunk, Mode } from "../chunk.ts";
import { PagedList } from "./paged-list.ts";
import type { Storage } from "./storage.ts";

interface Growing {
  builder: ColumnBuilder;
  values: PagedList<Float64Array>;
  /** Whether this pass over the file is to fill it. */
  filling: boolean;
  /** Whether it takes only cells, because it is being read again or has had spellings other than plain ones. */
  needsCells: boolean;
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

  constructor(storage: Storage, options: ReadOptions) {
    this.storage = storage;
    this.options = options;
  }

  /** How a wanted column should come in the next chunk. */
  mode(column: number): Mode {
    const growing = this.growing[column];
    if (!growing) return this.columns.length > 0 ? "skip" : "cells";
    if (!growing.filling) return "skip";
    if (growing.needsCells || (growing.builder.kind ?? "number") !== "number") return "cells";
    const { name, proven } = growing.builder;
    const expected = this.options.decimal ?? this.options.readings?.find((saved) => saved.name === name)?.decimal;
    return proven.decimal ?? (expected === "," ? "cells" : ".");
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
      const isNew = !this.growing[column];
      this.growing[column] ??= this.start(new ColumnBuilder(names[column], this.options), false);
      const growing = this.growing[column];
      const { builder, values } = growing;
      while (values.length < this.rowCount) {
        values.append(builder.append(new Array(Math.min(this.pageLength, this.rowCount - values.length))));
      }
      if ("length" in cells) {
        growing.needsCells ||= !isNew && this.mode(column) !== "cells";
        values.append(builder.append(cells, this.scratch).subarray(0, cells.length));
      } else {
        builder.appendNumbers(cells.values, cells);
        values.append(cells.values);
      }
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
    finished.forEach(({ again }, at) => {
      Object.assign(present[at], again ? this.start(again, true) : { filling: false });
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

  /** How many rows the first pass found. */
  get firstCount(): number {
    return this.places?.length ?? 0;
  }

  private readonly locate = (row: number): string => `${this.last?.unit} ${this.places?.read(row, row + 1)[0]}`;

  private start(builder: ColumnBuilder, needsCells: boolean): Growing {
    return { builder, values: this.newList(), filling: true, needsCells };
  }

  private newList(): PagedList<Float64Array> {
    return new PagedList(this.storage, Float64Array, this.pageLength);
  }
}
