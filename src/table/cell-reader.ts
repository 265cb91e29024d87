import { isFullBuild } from "../base/build.ts";
import { isGap, isGapAmongValues, type Meanings, readBoolean, readNumber } from "./cells.ts";
import { digitsAsDate, isSpelledInDigits, millisecondsADay, readDate, spellDate } from "./dates.ts";
import { PlainNumbers, plainDate } from "./plain-cells.ts";
import type { Reading } from "./table.ts";

/** The most distinct texts that a column may hold, and the most characters in all of them. */
export const levelLimit = 200_000;
const characterLimit = 10_000_000;
/** How many distinct stray words are told apart. */
const strayLimit = 100;
const daysTo2000 = 10_957;
const daysTo2040 = 25_567;

type Kind = Reading["kind"];

/** A cell to show in a message. */
export interface Sighting {
  row: number;
  cell: unknown;
}

/** What a column has shown of which of two conventions it follows. */
export class Evidence<Choice extends string> {
  /** For each convention, the first cell that only it can read. */
  readonly proofs = new Map<Choice, Sighting>();
  /** The first cell that means something different under each. */
  unclear?: Sighting;
  /** The convention under which such cells have been written. It is fixed once there is one. */
  guess: Choice;
  private readonly choices: readonly [Choice, Choice];

  constructor(choices: readonly [Choice, Choice], guess = choices[0]) {
    this.choices = choices;
    this.guess = guess;
  }

  /** The one convention that the cells prove, if there is one. */
  get proven(): Choice | undefined {
    return this.proofs.size === 1 ? [...this.proofs.keys()][0] : undefined;
  }

  prove(choice: Choice, row: number, cell: unknown): void {
    if (this.proofs.has(choice)) return;
    this.proofs.set(choice, { row, cell });
    if (!this.unclear) this.guess = choice;
  }

  choose({ first, second }: Meanings, row: number, cell: unknown): number {
    if (first === second) return first;
    if (Number.isNaN(first) || Number.isNaN(second)) {
      this.prove(this.choices[Number.isNaN(first) ? 1 : 0], row, cell);
      return Number.isNaN(first) ? second : first;
    }
    this.unclear ??= { row, cell };
    return this.guess === this.choices[0] ? first : second;
  }
}

/** A copy that does not keep alive the whole chunk of a file from which the text was cut. */
function detach(text: string): string {
  return ` ${text}`.slice(1);
}

/** Turns cells into numbers as one kind, and keeps count of all that speaks for another. */
export class CellReader {
  /** The kind being written: the one given, or else that of the first cell that is not missing. */
  kind?: Kind;
  rowCount = 0;
  missingCount = 0;
  readonly counts: Record<Kind, number> = { number: 0, date: 0, boolean: 0, text: 0 };
  readonly firsts: Partial<Record<Kind, Sighting>> = {};
  /** The first cell that no kind can hold, such as an infinity or an object. */
  unusable?: Sighting;
  impossibleDate?: Sighting;
  /** Dates whose two-digit years were read as before 2000, and as after 2039. Together they leave the century in doubt. */
  readonly centuries = new Map<boolean, Sighting>();
  /**
   * Above 0 if dates such as 24-01-15 would leap about far less from row to row with the year first. NaN once one
   * cannot have it first.
   */
  yearFirstLead = 0;
  /** Whether a word such as "none" was written as missing, which in a column of text it is not. */
  wordAsGap = false;
  readonly decimal: Evidence<"." | ",">;
  readonly dateOrder: Evidence<NonNullable<Reading["dateOrder"]>>;
  /** The first cell with each currency or percent sign. */
  readonly units = new Map<string, Sighting>();
  /** The first bare number between -1 and 1, other than 0. Beside percentages it has two meanings. */
  belowOne?: Sighting;
  /** The first number such as 1,234, which unlike 1.234 has no usual meaning. */
  unclearComma?: Sighting;
  /** Some of the distinct words in a column that is not being written as text. */
  readonly strays = new Set<string>();
  levels: string[] = [];
  /** What each level would be on its own. Undefined for a word such as "none". */
  levelKinds: (Kind | undefined)[] = [];
  /** Whether the levels passed their limit, and were let go. */
  overflowed = false;

  private readonly codes = new Map<unknown, number>();
  /** How often each level was met since `countLevels`. */
  levelCounts: number[] = [];
  private characters = 0;
  private readonly plain = new PlainNumbers();
  /** The forms of plain number that have nothing more to tell. */
  private knownForms = 0;
  /** The kind of the cell that `value` last read. */
  lastKind?: Kind;
  private lastText?: string;
  private lastValue = 0;
  private lastDates?: [asRead: number, withYearFirst: number];

  constructor({ kind, decimal, dateOrder }: Partial<Reading>) {
    this.kind = kind;
    this.decimal = new Evidence([".", ","], decimal);
    this.dateOrder = new Evidence(["dmy", "mdy"], dateOrder);
  }

  write(cells: ArrayLike<unknown>, into: Float64Array): void {
    const count = cells.length;
    let at = 0;
    while (at < count) {
      if (this.kind === "number" && this.firsts.number) at = this.plainRun(cells, into, at);
      else if (this.kind === "text") at = this.levelRun(cells, into, at);
      if (at === count) break;
      const row = this.rowCount + at;
      const value = this.kind === "text" ? this.level(cells[at], row) : this.value(cells[at], row);
      if (Number.isNaN(value)) this.missingCount++;
      into[at++] = value;
    }
    this.rowCount += count;
    this.countLevels();
  }

  /** Counts values that need no reading. */
  tally(values: ArrayLike<number>, kind: Exclude<Kind, "text">): void {
    let missing = 0;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (value - value === 0) continue;
      if (Number.isNaN(value)) missing++;
      else this.unusable ??= { row: this.rowCount + at, cell: value };
    }
    if (missing < values.length && !this.firsts[kind]) {
      let at = 0;
      while (Number.isNaN(values[at])) at++;
      this.firsts[kind] = { row: this.rowCount + at, cell: values[at] };
      this.kind ??= kind;
    }
    this.counts[kind] += values.length - missing;
    this.missingCount += missing;
    this.rowCount += values.length;
  }

  private plainRun(cells: ArrayLike<unknown>, into: Float64Array, from: number): number {
    const { plain, knownForms } = this;
    let at = from;
    for (; at < cells.length; at++) {
      const cell = cells[at];
      if (typeof cell === "number") {
        if (cell - cell !== 0) break;
        into[at] = cell;
      } else if (typeof cell === "string") {
        const value = plain.read(cell);
        if (Number.isNaN(value) || plain.form & ~knownForms) break;
        into[at] = value;
      } else break;
    }
    this.counts.number += at - from;
    return at;
  }

  private levelRun(cells: ArrayLike<unknown>, into: Float64Array, from: number): number {
    const { codes, levelCounts } = this;
    let at = from;
    for (; at < cells.length; at++) {
      const code = codes.get(cells[at]);
      if (code === undefined) break;
      levelCounts[code]++;
      into[at] = code;
    }
    return at;
  }

  countLevels(): void {
    this.levelCounts.forEach((count, code) => {
      const kind = this.levelKinds[code];
      if (kind) this.counts[kind] += count;
    });
    this.levelCounts.fill(0);
  }

  value(cell: unknown, row: number): number {
    const value = this.interpret(cell, row);
    const kind = this.lastKind;
    if (!kind) return Number.NaN;
    this.kind ??= kind;
    if (this.kind === "text") return this.level(cell, row);
    this.counts[kind]++;
    if (kind === "text" && this.strays.size < strayLimit) this.strays.add(detach(String(cell).slice(0, 100)));
    return value;
  }

  level(cell: unknown, row: number): number {
    if (typeof cell !== "string") {
      const value = this.interpret(cell, row);
      if (!this.lastKind) return Number.NaN;
      return this.level(cell instanceof Date ? spellDate(value) : String(cell), row);
    }
    const text = cell.trim();
    if (isGap(text)) return Number.NaN;
    if (this.overflowed) return 0;
    // An accented letter can be one character or two, and is the same letter either way.
    let code = this.codes.get(text) ?? this.codes.get(text.normalize());
    if (code === undefined) {
      this.characters += text.length;
      if (this.levels.length === levelLimit || this.characters > characterLimit) return this.overflow();
      const level = detach(text);
      this.interpret(level, row);
      code = this.levels.push(level) - 1;
      this.codes.set(level, code).set(level.normalize(), code);
      this.levelKinds.push(this.lastKind);
      this.levelCounts.push(0);
    }
    this.levelCounts[code]++;
    return code;
  }

  private overflow(): number {
    this.countLevels();
    this.overflowed = true;
    this.codes.clear();
    this.levels = [];
    this.levelKinds = [];
    this.levelCounts = [];
    return 0;
  }

  /** A cell's value. It leaves the cell's own kind in `lastKind`: undefined if it is missing or unusable. */
  private interpret(cell: unknown, row: number): number {
    if (typeof cell === "string") return this.interpretText(cell, row);
    this.lastKind = undefined;
    if (cell === null || cell === undefined || Number.isNaN(cell)) return Number.NaN;
    if (typeof cell === "boolean") return this.found("boolean", +cell, row, cell);
    const isDate = cell instanceof Date;
    const value = isDate || typeof cell === "number" || typeof cell === "bigint" ? Number(cell) : Number.NaN;
    if (Number.isFinite(value)) {
      return isDate ? this.found("date", value / millisecondsADay, row, cell) : this.found("number", value, row, cell);
    }
    this.unusable ??= { row, cell };
    return Number.NaN;
  }

  private interpretText(cell: string, row: number): number {
    if (cell === this.lastText) return this.found("date", this.lastValue, row, cell);
    const text = cell.trim();
    const plain = this.plain.read(text);
    if (!Number.isNaN(plain) && !(this.plain.form & ~this.knownForms)) return this.found("number", plain, row, text);
    const iso = isFullBuild ? plainDate(text) : Number.NaN;
    if (!Number.isNaN(iso)) return this.found("date", iso, row, text);
    const number = readNumber(text);
    const date = number ? undefined : readDate(text, this.dateOrder.guess);
    if (date) {
      const impossible = Number.isNaN(date.first) && Number.isNaN(date.second);
      if (impossible) this.impossibleDate ??= { row, cell: text };
      this.lastText = cell;
      this.lastValue = impossible ? 0 : this.dateOrder.choose(date, row, text);
      const isLate = this.lastValue >= daysTo2040;
      const isInDoubt = (isLate || this.lastValue < daysTo2000) && !impossible && !this.centuries.has(isLate);
      if (isInDoubt && !/\d{4}/.test(text)) this.centuries.set(isLate, { row, cell: text });
      if (row < 1e4 && !Number.isNaN(this.yearFirstLead)) this.weighYearFirst(text);
      return this.found("date", this.lastValue, row, text);
    }
    if (number) {
      const value = this.decimal.choose(number, row, text);
      if (Math.abs(number.first) > Math.abs(number.second)) this.unclearComma ??= { row, cell: text };
      if (number.unit && !this.units.has(number.unit)) this.units.set(number.unit, { row, cell: text });
      if (!number.unit && value !== 0 && Math.abs(value) < 1) this.belowOne ??= { row, cell: text };
      if (value === plain) this.knownForms |= this.plain.form;
      return this.found("number", value, row, text);
    }
    if (isGapAmongValues(text)) {
      this.wordAsGap ||= this.kind !== "text" && !isGap(text);
      this.lastKind = undefined;
      return Number.NaN;
    }
    const truth = readBoolean(text);
    return Number.isNaN(truth) ? this.found("text", 0, row, text) : this.found("boolean", truth, row, text);
  }

  private weighYearFirst(text: string): void {
    const asRead = this.lastValue;
    const other = /^\d\d\W\d/.test(text) ? (readDate(text, "ymd")?.first ?? Number.NaN) : Number.NaN;
    const [lastAsRead, lastOther] = this.lastDates ?? [asRead, other];
    this.yearFirstLead += Math.abs(asRead - lastAsRead) - 1.3 * Math.abs(other - lastOther);
    this.lastDates = [asRead, other];
  }

  private found(kind: Kind, value: number, row: number, cell: unknown): number {
    if (kind === "number" && this.kind === "date" && isSpelledInDigits(Math.abs(value))) {
      const days = digitsAsDate(value);
      if (Number.isNaN(days)) this.impossibleDate ??= { row, cell };
      return this.found("date", days || 0, row, cell);
    }
    this.lastKind = kind;
    this.firsts[kind] ??= { row, cell };
    return value;
  }
}
