// What a learner has found out about its data. Rows are read in full before any is learned, and what they added here
// is undone if one is bad.
import type { LossName } from "../base/options.ts";
import type { Label } from "../table/design.ts";
import { classifies } from "../table/labels.ts";
import { badCell, listSome, show } from "../table/messages.ts";
import type { Reading } from "../table/table.ts";
import { checkTarget, classLimit, limitsTarget } from "../table/targets.ts";
import type { LearnerOptions } from "./options.ts";

/** A column of a table. It has no kind until it has had a value. */
export interface Field extends Partial<Reading> {
  name: string;
  role: "feature" | "target" | "weights" | "offset";
  /** For a category, in the order met. */
  levels?: Label[];
  /** For a feature: the learner's column for it, or for each of its levels. */
  columns: number[];
  /** The first row did not have it, so any row may lack it. */
  isLate?: boolean;
  /** For a late feature: a column that is 1 in the rows that have it, and the first value, which is taken off the rest. */
  presence?: number;
  origin?: number;
}

export interface SchemaState {
  loss?: LossName;
  /** How many columns the learner has. */
  width: number;
  /** In the order met. */
  classes: Label[];
  /** For a table. */
  fields?: Field[];
  hasOffset?: boolean;
  droppedRows: number;
  /** The column for whose missing cell a row was last dropped. */
  lastGap?: string;
  /** The class and the length of each run of rows, for as long as no class has had a second. */
  streaks?: [position: number, length: number][];
}

export type Locate = (row: number) => string;

/** Checked rows. With no `starts`, each has all of `indices`. */
export interface Examples {
  count: number;
  starts?: Int32Array;
  indices: Int32Array;
  values: Float64Array;
  targets: ArrayLike<number>;
  weights?: ArrayLike<number>;
  offsets?: ArrayLike<number>;
}

/** Products of a few such numbers, which the sums hold, still fit in a double. */
export const largestValue = 1e50;

export function checkSize(value: number, name: string, row: number, locate: Locate): number {
  if (Math.abs(value) <= largestValue) return value;
  if (!Number.isFinite(value)) throw badCell(locate(row), name, "a finite number", value);
  throw badCell(locate(row), name, `a number within ±${largestValue}`, value, "Correct it, or use larger units.");
}

export class Schema {
  readonly options: LearnerOptions;
  readonly state: SchemaState;
  private undoings: (() => void)[] = [];
  private readonly positions = new WeakMap<Label[], Map<string, number>>();

  constructor(options: LearnerOptions, state?: SchemaState) {
    this.options = options;
    this.state = state ?? { width: 0, classes: [...(options.classes ?? [])], droppedRows: 0, streaks: [] };
  }

  /** Runs some reading, and undoes its changes if it throws. */
  attempt<Result>(read: () => Result): Result {
    const { droppedRows, lastGap } = this.state;
    try {
      return read();
    } catch (error) {
      for (const undo of this.undoings.reverse()) undo();
      Object.assign(this.state, { droppedRows, lastGap });
      throw error;
    } finally {
      if (this.undoings.length > 0) this.undoings = [];
    }
  }

  set<Owner extends object, Key extends keyof Owner>(owner: Owner, key: Key, value: Owner[Key]): void {
    const before = owner[key];
    if (before === value) return;
    this.undoings.push(() => {
      if (before === undefined) delete owner[key];
      else owner[key] = before;
    });
    owner[key] = value;
  }

  push<Item>(list: Item[], item: Item): number {
    this.undoings.push(() => list.pop());
    return list.push(item) - 1;
  }

  newColumn(): number {
    this.set(this.state, "width", this.state.width + 1);
    return this.state.width - 1;
  }

  /** A label's position in a list, which it joins if it is new. 1 and "1" are one label. */
  place(labels: Label[], label: Label): number {
    const few = labels.length < 8 ? labels.indexOf(label) : -1;
    if (few >= 0) return few;
    const known = this.positions.get(labels) ?? new Map(labels.map((other, position) => [String(other), position]));
    const key = String(label);
    const position = known.get(key);
    if (position !== undefined) return position;
    this.positions.set(labels, known.set(key, labels.length));
    this.undoings.push(() => known.delete(key));
    return this.push(labels, label);
  }

  /** Follows the order of a classifier's rows. */
  follow(position: number): void {
    const { streaks } = this.state;
    const last = streaks?.at(-1);
    if (last?.[0] === position) last[1]++;
    else if (streaks?.some(([other]) => other === position)) delete this.state.streaks;
    else streaks?.push([position, 1]);
  }

  /** The loss asked for, or else the one that the first target calls for. */
  settleLoss(holdsLabels: boolean): LossName {
    const { options, state } = this;
    const loss = state.loss ?? options.loss ?? (holdsLabels || options.classes ? "logistic" : "squared");
    this.set(state, "loss", loss);
    return loss;
  }

  /** A checked amount, or a label's position among the classes. */
  target(value: Label, name: string, row: number, locate: Locate): number {
    const { classes, loss = "squared" } = this.state;
    if (!classifies(loss)) {
      if (limitsTarget(loss)) checkTarget(value as number, loss, name, row, locate);
      return checkSize(value as number, name, row, locate);
    }
    const position = this.place(classes, value);
    const given = this.options.classes;
    if (given && position >= given.length)
      throw badCell(locate(row), name, `one of ${listSome(given.map(show))}`, value);
    if (position >= classLimit || (position >= 20 && Number(value) % 1)) {
      throw badCell(
        locate(row),
        name,
        `one of the ${position} classes so far`,
        value,
        "Use the squared loss for a measurement, or group its values.",
      );
    }
    return position;
  }
}

/** Whether the rows have come class by class, in runs too long for chance. One pass then leans to the last class. */
export function isSorted({ streaks = [] }: SchemaState): boolean {
  return streaks.filter(([, length]) => length >= 20).length > 1;
}
