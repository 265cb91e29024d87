import { toList } from "../base/vector.ts";
import type { Aim } from "./rule.ts";

/** A slot begins with the weight of the rows that list its column, and their mean and sum of squared deviations. */
export const LISTED = 0;
export const MEAN = 1;
export const SQUARES = 2;
export const OWN = 3;

export interface LedgerState {
  width: number;
  rows: number;
  boost: number;
  span: number;
  weight: number;
  entries: number;
  /** The columns that some row has listed, and their slots one after another. */
  columns: number[];
  slots: number[];
}

/**
 * Running measures of each column. A rule may keep numbers of its own in the same slots, to share their cache lines.
 *
 * Forgetting touches no column: each row weighs more than the last, by `boost`, and now and then all is scaled down.
 */
export class Ledger {
  width = 0;
  rows = 0;
  boost = 1;
  /** The sum of the rows' boosts, of their boosted weights, and of those times their numbers of entries. */
  span = 0;
  weight = 0;
  entries = 0;
  stride: number = OWN;
  slots: Float64Array = new Float64Array(0);

  /** Makes room for more columns, or for more numbers in each slot. */
  widen(width: number, stride: number = this.stride): void {
    const { slots: old, stride: oldStride } = this;
    if (stride > oldStride) {
      this.slots = new Float64Array(width * stride);
      for (let column = 0; column < this.width; column++) {
        for (let at = 0; at < oldStride; at++) this.slots[column * stride + at] = old[column * oldStride + at];
      }
    } else if (width * stride > old.length) {
      this.slots = new Float64Array(Math.max(width, Math.ceil(1.5 * this.width)) * stride);
      this.slots.set(old);
    }
    this.width = width;
    this.stride = stride;
  }

  /** Counts a row, and returns its boosted weight. */
  addRow(weight: number, entries: number, forget: number): number {
    this.boost /= 1 - forget;
    const boosted = weight * this.boost;
    this.rows++;
    this.span += this.boost;
    this.weight += boosted;
    this.entries += boosted * entries;
    return boosted;
  }

  /** Welford's update, which loses no digits to a large mean. */
  addEntry(slot: number, value: number, weight: number): void {
    const { slots } = this;
    const before = slots[slot + LISTED];
    const share = weight / (before + weight);
    const gap = value - slots[slot + MEAN];
    slots[slot + LISTED] = before + weight;
    slots[slot + MEAN] += share * gap;
    slots[slot + SQUARES] += before * share * gap * gap;
  }

  /** Multiplies every weighted sum, the rule's own among them. */
  rescale(factor: number): void {
    const { slots, stride } = this;
    for (let at = 0; at < this.width * stride; at++) if (at % stride !== MEAN) slots[at] *= factor;
    for (const name of ["boost", "span", "weight", "entries"] as const) this[name] *= factor;
  }

  /** What a usual row weighs now. */
  get rowWeight(): number {
    return (this.weight / this.span) * this.boost;
  }

  /** What the user's penalty is multiplied by, beside the boosted sum of the losses. */
  penaltyWeight({ reduction }: Aim): number {
    return reduction === "sum" ? this.boost : this.weight;
  }

  /** Whether every row has listed a column. The two sums then had the same terms, so they are equal to the bit. */
  isFull(slot: number): boolean {
    return this.slots[slot + LISTED] === this.weight;
  }

  /** Over all rows, with 0 where the column is not listed. */
  mean(slot: number): number {
    return this.slots[slot + MEAN] * (this.slots[slot + LISTED] / this.weight);
  }

  /** Over all rows, likewise. */
  variance(slot: number): number {
    const { slots, weight } = this;
    const share = slots[slot + LISTED] / weight;
    return slots[slot + SQUARES] / weight + share * (1 - share) * slots[slot + MEAN] ** 2;
  }

  /** The mean square of the listed values: about their mean if `isCentred`, and else about 0. */
  usualSquare(slot: number, isCentred: boolean): number {
    const { slots } = this;
    const mean = isCentred ? 0 : slots[slot + MEAN];
    return slots[slot + LISTED] > 0 ? slots[slot + SQUARES] / slots[slot + LISTED] + mean * mean : 0;
  }

  save(): LedgerState {
    const { width, rows, boost, span, weight, entries, stride } = this;
    const columns: number[] = [];
    const slots: number[] = [];
    for (let column = 0; column < width; column++) {
      let at = column * stride;
      const end = at + stride;
      while (at < end && this.slots[at] === 0) at++;
      if (at === end) continue;
      columns.push(column);
      slots.push(...toList(this.slots, end - stride, end));
    }
    return { width, rows, boost, span, weight, entries, columns, slots };
  }

  load({ width, rows, boost, span, weight, entries, columns, slots }: LedgerState, stride: number): void {
    this.widen(width, stride);
    Object.assign(this, { rows, boost, span, weight, entries });
    columns.forEach((column, place) => {
      for (let at = 0; at < stride; at++) this.slots[column * stride + at] = slots[place * stride + at];
    });
  }
}
