// The rule for few parameters. It holds the latest rows. When there are enough, it minimises their loss together with
// a quadratic that stands for all earlier rows, then adds their own quadratic at that minimum and lets them go. For
// least squares nothing is lost by that.
import { copy, dot, toList, zeros } from "../base/vector.ts";
import { deltaPerMedian, losses } from "../objective/losses.ts";
import { limitsTarget } from "../table/targets.ts";
import type { Ledger } from "./ledger.ts";
import type { Aim, Estimate, Row } from "./rule.ts";
import { evaluate, type Posed, type Settled, settle } from "./settle.ts";
import { emptySummary, enlarged, recentre, type Summary, splitInTwo } from "./summary.ts";
import { type HeldRows, noRows, Window } from "./window.ts";

export interface SecondOrderState {
  name: "second-order";
  outputs: number;
  delta: number;
  held: HeldRows;
  summary: { value: number } & Record<Exclude<keyof Summary, "value">, number[]>;
}

/** The cost of a row grows with the square of this. */
export const mostParameters = 256;
/** A usual value of a column is expected to move a score by up to about 5, and the intercept to be up to about 30. */
const priorSizes = { coefficient: 5, intercept: 30 };
/** The width over which the hinge's corner is rounded, so that it has a curvature to remember. */
const hingeRounding = 0.3;
/** Below this share of its own, rounding in a column's sums could reach the sixth digit of a coefficient. */
const leastIndependence = 1e-8;

export class SecondOrder {
  outputs = 1;
  /** For the Huber loss: 0 until it has been measured. */
  delta = 0;
  held: HeldRows = noRows();
  summary: Summary = emptySummary(0, 1);
  private readonly aim: Aim;
  private readonly ledger: Ledger;
  /** The columns, of the first so many, that may have a coefficient, in the model's order. */
  private readonly freeColumns: (width: number) => number[];

  constructor(aim: Aim, ledger: Ledger, freeColumns: (width: number) => number[]) {
    this.aim = aim;
    this.ledger = ledger;
    this.freeColumns = freeColumns;
  }

  /** Whether it still holds every row. */
  get holdsAll(): boolean {
    return this.held.counts.length === this.ledger.rows;
  }

  grow(width: number, outputs: number): void {
    if (this.outputs === 1 && outputs > 1) this.summary = splitInTwo(this.summary, this.aim.loss === "logistic");
    this.outputs = outputs;
    this.ledger.widen(width);
  }

  learn({ indices, values, firstIndex, firstValue, count, target, weight, offset }: Row): void {
    const { held, ledger, aim } = this;
    const boosted = ledger.addRow(weight, count, aim.forget);
    for (let entry = 0; entry < count; entry++) {
      const column = indices[firstIndex + entry];
      const value = values[firstValue + entry];
      ledger.addEntry(column * ledger.stride, value, boosted);
      held.indices.push(column);
      held.values.push(value);
    }
    held.targets.push(target);
    held.weights.push(boosted);
    held.offsets.push(offset);
    const size = (ledger.width + 1) * this.outputs;
    // The better the minimum at which rows are let go, the less their quadratic errs.
    if (held.counts.push(count) >= (aim.loss === "squared" ? 64 + 2 * size : 128 + 4 * size)) this.fold();
  }

  fold(): void {
    const { settled, summary, delta } = this.solve();
    for (const name of ["point", "gradient", "curvature"] as const) summary[name].set(settled[name]);
    this.summary = { ...summary, value: settled.value };
    this.delta = delta;
    this.held = noRows();
  }

  rescale(factor: number): void {
    const { summary, held } = this;
    summary.value *= factor;
    for (const list of [summary.gradient, summary.curvature, held.weights]) {
      for (let at = 0; at < list.length; at++) list[at] *= factor;
    }
  }

  private pose(): Posed {
    const { aim, ledger, outputs } = this;
    const { width, stride, rowWeight } = ledger;
    const summary = enlarged(this.summary, width, outputs);
    if (aim.hasIntercept)
      recentre(
        summary,
        zeros(width).map((_, column) => ledger.mean(column * stride)),
      );
    const ridge = zeros(summary.point.length);
    const lasso = aim.l1 > 0 ? zeros(ridge.length) : undefined;
    // Without a prior, the first few rows would send the parameters of these losses to infinity.
    const priorWeight = losses[aim.loss].isResidual ? 0 : rowWeight;
    const penaltyWeight = ledger.penaltyWeight(aim);
    const columns = this.freeColumns(width);
    const free: number[] = [];
    for (let first = 0; first < ridge.length; first += width + 1) {
      if (aim.hasIntercept) free.push(first);
      ridge[first] = priorWeight * (1 / priorSizes.intercept ** 2);
      for (const column of columns) {
        const slot = column * stride;
        const index = first + 1 + column;
        const square = aim.standardize ? ledger.variance(slot) : 1;
        const usual = ledger.usualSquare(slot, aim.hasIntercept && ledger.isFull(slot));
        ridge[index] = priorWeight * (1 / priorSizes.coefficient ** 2) * usual + 2 * aim.l2 * penaltyWeight * square;
        if (lasso) lasso[index] = aim.l1 * penaltyWeight * Math.sqrt(square);
        free.push(index);
      }
    }
    const window = new Window(this.held, summary.centre, aim.loss, outputs);
    return { summary, window, free, ridge, lasso, negligible: 1e-7 * priorWeight };
  }

  /** It changes nothing, so that reading a model has no effect on what is learned later. */
  private solve(): { settled: Settled; summary: Summary; delta: number } {
    const { loss, hasIntercept } = this.aim;
    const posed = this.pose();
    const { summary } = posed;
    if (loss === "huber") return { summary, ...this.solveHuber(posed) };
    let start = summary.point;
    if (limitsTarget(loss)) {
      // A row far from the others can have a score from which Newton's method would take hundreds of steps.
      const { targets, offsets } = this.held;
      const flat = zeros(start.length);
      const sum = targets.reduce((total, target) => total + target, 0);
      if (hasIntercept && sum > 0) flat[0] = Math.log(sum / targets.length) - Math.max(...offsets);
      if (!(evaluate(posed, start, 0).total < evaluate(posed, flat, 0).total)) start = flat;
    }
    return { settled: settle(posed, start, hingeRounding, loss === "squared"), summary, delta: 0 };
  }

  /** The first rows find delta by turns, from least squares down. Later rows move it a little, before they are fitted. */
  private solveHuber(posed: Posed): { settled: Settled; delta: number } {
    const { window, summary } = posed;
    const { targets } = this.held;
    const floor = 1e-12 * targets.reduce((most, target) => Math.max(most, Math.abs(target)), 1e-100);
    const measure = (point: Float64Array): number => {
      window.valueAt(point, 1);
      return Math.max(deltaPerMedian * window.medianResidual(), floor);
    };
    const fitAt = (point: Float64Array, delta: number): Settled =>
      settle({ ...posed, negligible: 1e-5 * delta ** 2 * this.ledger.rowWeight }, point, delta, false);
    if (!this.holdsAll) {
      const share = Math.min(0.25, targets.length / 1000);
      const delta =
        this.aim.delta ?? (share > 0 ? this.delta + share * (measure(summary.point) - this.delta) : this.delta);
      return { settled: fitAt(summary.point, delta), delta };
    }
    let delta = Number.MAX_VALUE;
    let settled = settle(posed, summary.point, delta, true);
    for (let turn = 0, before = Infinity; turn < 30 && Math.abs(delta - before) > 0.02 * delta; turn++) {
      before = delta;
      delta = this.aim.delta ?? measure(settled.point);
      settled = fitAt(settled.point, delta);
    }
    return { settled, delta };
  }

  estimate(): Estimate {
    const { aim, ledger } = this;
    const { settled, summary, delta } = this.solve();
    const run = ledger.width + 1;
    const runs = Array.from({ length: this.outputs }, (_, output) =>
      copy(settled.point.subarray(output * run, (output + 1) * run)),
    );
    for (const parameters of runs) parameters[0] -= dot(summary.centre, parameters.subarray(1));
    const leftOut = this.freeColumns(ledger.width).filter((column) => !settled.kept.includes(column + 1));
    const areConstant = leftOut.every((column) => ledger.variance(column * ledger.stride) === 0);
    const isDetermined = aim.l1 > 0 || aim.l2 > 0 || ledger.rows >= settled.kept.length + leftOut.length;
    const isExact = aim.loss === "squared" && areConstant && isDetermined && settled.independence > leastIndependence;
    const value = losses[aim.loss].isResidual ? Math.max(settled.value, 0) : settled.value;
    return { runs, meanLoss: value / ledger.weight, delta, isExact, leftOut };
  }

  save(): SecondOrderState {
    const { outputs, delta, held } = this;
    const { value, centre, point, gradient, curvature } = this.summary;
    const summary = {
      value,
      centre: toList(centre),
      point: toList(point),
      gradient: toList(gradient),
      curvature: toList(curvature),
    };
    return { name: "second-order", outputs, delta, held: structuredClone(held), summary };
  }

  load({ outputs, delta, held, summary }: SecondOrderState): void {
    const [centre, point, gradient, curvature] = [
      summary.centre,
      summary.point,
      summary.gradient,
      summary.curvature,
    ].map((list) => Float64Array.from(list));
    this.summary = { value: summary.value, centre, point, gradient, curvature };
    Object.assign(this, { outputs, delta, held });
  }
}
