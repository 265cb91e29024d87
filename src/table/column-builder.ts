import type { DataOptions } from "../base/options.ts";
import { CellReader, type Evidence, levelLimit, type Sighting } from "./cell-reader.ts";
import { digitsAsDate, isSpelledInDigits, mostDays } from "./dates.ts";
import { classifies } from "./labels.ts";
import { show } from "./messages.ts";
import { namedAs } from "./row-names.ts";
import type { Column, Reading } from "./table.ts";

/** What something outside a column suggests of its conventions. */
export type Hint = Pick<Reading, "decimal" | "dateOrder">;

/** A finished column. With `again`, the values written so far are wrong: feed every cell to a builder that starts with that. */
export interface Finished {
  column: Column;
  again?: Reading;
}

type Kind = Reading["kind"];

const valueKinds = ["number", "date", "boolean"] as const;
const expected = { number: "a number", date: "a date", boolean: "true or false", text: "text" };
/** Currencies of places that write a decimal point. */
const pointCurrency = /^(?!R\$).*[$£¥₹]$/;
const noDates = -20;
/** Six digits spell a month far more often by chance than eight spell a date, so the column's name must agree. */
const namedForMonths = /month|period|date|ymm?$/i;

/**
 * Decides what one column is, and turns its cells into numbers, a chunk at a time and in bounded memory.
 *
 * @example
 * const builder = new ColumnBuilder("price", {});
 * const values = builder.append(["$1,200", "NA", "$950.50"]); // 1200, NaN, 950.5
 * const [{ column, again }] = finishColumns([builder], (row) => `Row ${row + 1}`);
 */
export class ColumnBuilder {
  readonly name: string;
  protected readonly options: DataOptions;
  protected readonly saved?: Reading;
  private readonly settled: boolean;
  protected reader: CellReader;
  /** Whether some values came ready-made, and so cannot have been written as text. */
  private tallied = false;
  /** How many numbers were such as 20240305, less two for each that was not. At `noDates` the count ends. */
  private dateLead: number;

  /**
   * @param start The reading to write with, where an earlier pass has found it.
   * @param saved A model's own reading. It fixes the kind, and settles what the new cells leave unclear.
   */
  constructor(name: string, options: DataOptions, start?: Reading, saved?: Reading) {
    this.name = name;
    this.options = options;
    this.settled = start !== undefined;
    this.saved = saved;
    this.dateLead = start || saved || this.isCategory() ? noDates : 0;
    const { decimal = saved?.decimal, dateOrder = saved?.dateOrder } = options;
    this.reader = new CellReader(start ?? { kind: saved?.kind, decimal, dateOrder });
  }

  /** The kind that is being written. Undefined while every cell has been missing. */
  get kind(): Kind | undefined {
    return this.reader.kind;
  }

  /** Reads the next cells (strings, numbers, booleans, dates, bigints or null) into the start of `into`. */
  append(cells: ArrayLike<unknown>, into: Float64Array = new Float64Array(cells.length)): Float64Array {
    this.read((reader) => reader.write(cells, into), into, cells.length);
    return into;
  }

  /** `write` puts `count` values at the start of `into`. */
  protected read(write: (reader: CellReader) => void, into: Float64Array, count: number): void {
    const isFirst = this.reader.rowCount === 0;
    write(this.reader);
    if (isFirst && !this.settled) {
      // These cells are still at hand, so a wrong first guess costs no second pass.
      const reading = this.settle({}, {});
      if (this.isStale(reading)) {
        this.reader = new CellReader(reading);
        write(this.reader);
      }
    }
    this.lookForDates(into, count);
  }

  private lookForDates(values: ArrayLike<number>, count: number): void {
    for (let at = 0; at < count && this.dateLead > noDates; at++) {
      const value = values[at];
      const maySpell = value > mostDays || (isSpelledInDigits(value) && namedForMonths.test(this.name));
      if (!Number.isNaN(value)) this.dateLead += maySpell && !Number.isNaN(digitsAsDate(value)) ? 1 : -2;
    }
  }

  /** Takes note of values that are ready to store, with NaN for missing. If they are asked for again, `append` the cells. */
  appendNumbers(values: ArrayLike<number>, { kind = "number" }: { kind?: Exclude<Kind, "text"> } = {}): void {
    this.reader.tally(values, kind);
    this.lookForDates(values, values.length);
    this.tallied ||= this.reader.missingCount < this.reader.rowCount;
  }

  /** The conventions that this column's own cells prove. */
  get proven(): Hint {
    const kind = this.decideKind();
    if (kind === "number") return { decimal: this.reader.decimal.proven };
    return kind === "date" ? { dateOrder: this.reader.dateOrder.proven } : {};
  }

  /** `neighbours` is what the other columns prove, and `file` what the file's form suggests. */
  finish(locate: (row: number) => string, neighbours: Hint = {}, file: Hint = {}): Finished {
    const { reader } = this;
    const reading = this.settle(neighbours, file);
    const levels = reading.kind === "text" ? reader.levels : [];
    const problem = this.findProblem(reading, file, locate);
    const holdsDates = !problem && this.holdsDigitDates();
    if (holdsDates) reading.kind = "date";
    const column: Column = { ...reading, levels, missingCount: reader.missingCount };
    const stale = holdsDates || this.isStale(reading);
    if (problem) column.problem = problem;
    else if (reading.kind === "number" && reader.decimal.unclear) column.decimal ??= ".";
    if (reading.kind === "text" ? reader.overflowed : this.holdsCodes()) column.varied = true;
    if (reading.kind === "number") for (const unit of reader.units.keys()) column.unit = unit;
    return { column, again: stale && !problem ? reading : undefined };
  }

  private isCategory(): boolean {
    const { categorical, target, loss } = this.options;
    return categorical?.includes(this.name) || (target === this.name && classifies(loss));
  }

  /**
   * As numbers, such dates would leap by 70 at the end of a month. Read again as dates, a stray among them is shown.
   * A few keys in a row can look like them by chance.
   */
  private holdsDigitDates(): boolean {
    return this.dateLead > 0 && (!namedAs(this) || /da(?:te|y)|month/i.test(this.name));
  }

  private decideKind(): Kind {
    if (this.saved) return this.saved.kind;
    const { counts, levelKinds, kind: written } = this.reader;
    const most = valueKinds.reduce((best, kind) => (counts[kind] > counts[best] ? kind : best));
    const others = counts.number + counts.date + counts.boolean + counts.text - counts[most];
    if (this.isCategory()) return others > 0 || this.reader.impossibleDate ? "text" : most;
    if (others === 0) return most;
    if (most === "boolean") return "text";
    if (counts[most] >= others) return most;
    // Many different numbers beside a word or two, such as "below limit", are measurements however common the word.
    const distinct = written === "text" ? levelKinds.filter((kind) => kind === most).length : 0;
    return distinct >= 10 && levelKinds.length - distinct <= 2 ? most : "text";
  }

  /** Whether the words among the numbers are too many and too varied to be slips, as in ticket numbers. */
  private holdsCodes(): boolean {
    const { counts, strays, levelKinds } = this.reader;
    const words = strays.size + levelKinds.filter((kind) => kind === "text").length;
    return words >= 50 && counts.text > counts.number / 5;
  }

  private settle(neighbours: Hint, file: Hint): Reading {
    const { reader, options, saved } = this;
    const reading: Reading = { name: this.name, kind: this.decideKind() };
    if (reading.kind === "number") {
      let decimal = reader.decimal.proven ?? options.decimal ?? saved?.decimal;
      if (!decimal && [...reader.units.keys()].some((unit) => pointCurrency.test(unit))) decimal = ".";
      const { unclear } = reader.decimal;
      if (unclear) decimal ??= neighbours.decimal;
      // A semicolon between cells is too weak a reason to read 1.234 as a thousand and more.
      if (unclear && (file.decimal === "." || reader.unclearComma)) decimal ??= file.decimal;
      if (decimal) reading.decimal = decimal;
    } else if (reading.kind === "date") {
      const own = options.dateOrder ?? reader.dateOrder.proven ?? saved?.dateOrder;
      const dateOrder = own ?? (reader.dateOrder.unclear ? (neighbours.dateOrder ?? file.dateOrder) : undefined);
      if (dateOrder) reading.dateOrder = dateOrder;
    }
    return reading;
  }

  protected isStale({ kind, decimal = ".", dateOrder = "dmy" }: Reading): boolean {
    const { reader } = this;
    if (kind === "text") return reader.kind !== "text" || reader.wordAsGap || this.tallied;
    if (reader.kind === "text") return true;
    const evidence = kind === "date" ? reader.dateOrder : reader.decimal;
    return evidence.unclear !== undefined && evidence.guess !== (kind === "date" ? dateOrder : decimal);
  }

  private findProblem(reading: Reading, file: Hint, locate: (row: number) => string): string | undefined {
    const { reader, options, name } = this;
    const { kind } = reading;
    const at = ({ row }: Sighting): string => `${locate(row)}, column ${show(name)}:`;
    const clash = ([one, other]: Iterable<Sighting>, what: string, how = "them the same way"): string =>
      `${at(other)} ${show(other.cell)} and ${show(one.cell)} (${locate(one.row).toLowerCase()}) ${what}. Write ${how}.`;

    const choices = reader.unusable ? "" : "`categorical` or ";
    const cure = this.saved ? "" : ` Correct the cell, or name the column in ${choices}\`ignore\`.`;

    if (reader.unusable) {
      const wanted = kind === "number" ? "a finite number" : expected[kind];
      return `${at(reader.unusable)} expected ${wanted}, found ${show(reader.unusable.cell)}.${cure}`;
    }
    if (kind === "text") {
      return reader.overflowed
        ? `Column ${show(name)} has too much distinct text for a category (the limit is ${levelLimit} levels, or 10 million characters). Leave it out of the features.`
        : undefined;
    }
    const stray = this.firstStray(kind);
    if (stray) {
      return `${at(stray)} expected ${expected[kind]}, found ${show(stray.cell)}.${cure}`;
    }
    if (kind === "date") {
      const { impossibleDate, dateOrder, centuries } = reader;
      const against = reading.dateOrder === "ymd" ? impossibleDate : contrary(dateOrder, options.dateOrder);
      if (against) return `${at(against)} ${show(against.cell)} is not a date in the order "${reading.dateOrder}".`;
      if (impossibleDate) return `${at(impossibleDate)} there is no such date as ${show(impossibleDate.cell)}.${cure}`;
      if (dateOrder.proofs.size > 1) return clash(dateOrder.proofs.values(), "put day and month in different orders");
      if (centuries.size > 1)
        return clash(centuries.values(), "may be in one century or in two", "their years in full");
      const isYear = reader.yearFirstLead > 0 && !(options.dateOrder ?? this.saved?.dateOrder);
      const unclear = isYear ? reader.firsts.date : !reading.dateOrder && dateOrder.unclear;
      if (!unclear) return undefined;
      return `${at(unclear)} ${show(unclear.cell)} could have the day or the ${isYear ? "year" : "month"} first. Set \`dateOrder\` to "dmy" or "${isYear ? "ymd" : "mdy"}".`;
    }
    const { decimal, units, belowOne } = reader;
    if (decimal.proofs.size > 1) return clash(decimal.proofs.values(), "have different decimal marks");
    if (units.size > 1) return clash(units.values(), "have different units");
    if (units.has("%") && belowOne) return clash([...units.values(), belowOne], "mix a fraction with a percentage");
    if (!decimal.unclear) return undefined;
    const against = contrary(decimal, options.decimal);
    if (against)
      return `${at(against)} ${show(against.cell)} is not a number with the decimal mark "${options.decimal}".`;
    const isUsual = !reader.unclearComma && file.decimal !== "," && (units.size === 0 || units.has("%"));
    if (reading.decimal || isUsual) return undefined;
    const unclear = reader.unclearComma ?? decimal.unclear;
    return `${at(unclear)} the mark in ${show(unclear.cell)} could be decimal or part thousands. Set \`decimal\` to the decimal mark, "." or ",".`;
  }

  /** The kind of cell that may stand among those of the column's own. */
  protected alsoTakes(kind: Kind): Kind {
    return kind;
  }

  private firstStray(kind: Kind): Sighting | undefined {
    const others = [...valueKinds, "text" as const].filter((other) => other !== kind && other !== this.alsoTakes(kind));
    return others.flatMap((other) => this.reader.firsts[other] ?? []).sort((one, other) => one.row - other.row)[0];
  }
}

/** A cell that rules out the convention that the user named. */
function contrary<Choice extends string>(evidence: Evidence<Choice>, named?: Choice): Sighting | undefined {
  return named && [...evidence.proofs].find(([choice]) => choice !== named)?.[1];
}

/**
 * Finishes the columns of one table. What one leaves unclear is settled by the others, if they agree, and then by
 * `file`: for instance a decimal comma where semicolons part the cells. A column with `again` needs only one more
 * pass, after which this is called once more.
 */
export function finishColumns(
  builders: readonly ColumnBuilder[],
  locate: (row: number) => string,
  file: Hint = {},
): Finished[] {
  const hints = builders.map((builder) => builder.proven);
  const agreed = <Key extends keyof Hint>(key: Key): Hint[Key] => {
    const choices = new Set(hints.map((hint) => hint[key]).filter(Boolean));
    return choices.size === 1 ? [...choices][0] : undefined;
  };
  const neighbours = { decimal: agreed("decimal"), dateOrder: agreed("dateOrder") };
  return builders.map((builder) => builder.finish(locate, neighbours, file));
}
