import { FallLineError } from "../base/error.ts";
import { classifies } from "../table/labels.ts";
import { Ledger, type LedgerState, OWN } from "./ledger.ts";
import { PerColumn, type PerColumnState } from "./per-column.ts";
import type { Aim, Estimate, Row } from "./rule.ts";
import { mostParameters, SecondOrder, type SecondOrderState } from "./second-order.ts";

export interface EngineState {
  ledger: LedgerState;
  rule: SecondOrderState | PerColumnState;
}

/** 2^100: a power of two, so that scaling down by it rounds nothing. */
const largestBoost = 0x10_0000_0000_0000_0000_0000_0000;
/** 2 GB of doubles. */
const mostNumbers = 0x1000_0000;

/** How many scores so many classes need. */
export function outputsFor(classCount: number): number {
  return classCount > 2 ? classCount : 1;
}

/** How many numbers each column has in the ledger. */
export function strideOf({ name, outputs }: Pick<EngineState["rule"], "name" | "outputs">): number {
  return name === "per-column" ? OWN + 2 * outputs : OWN;
}

export function checkRoom(columns: number, classCount: number): void {
  if (columns * strideOf({ name: "per-column", outputs: outputsFor(classCount) }) <= mostNumbers) return;
  throw new FallLineError(
    "too-large",
    `${columns} columns for each of ${classCount} classes need more than 2 GB. Use fewer of either.`,
  );
}

/** Learns rows by the rule that suits their width. All that it does depends on the rows alone, never on their batches. */
export class Engine {
  readonly aim: Aim;
  private ledger = new Ledger();
  private rule: SecondOrder | PerColumn;

  constructor(aim: Aim, classCount: number, freeColumns: (width: number) => number[], saved?: EngineState) {
    this.aim = aim;
    this.rule = new SecondOrder(aim, this.ledger, freeColumns);
    if (!saved) {
      this.grow(0, outputsFor(classCount));
      return;
    }
    this.ledger.load(saved.ledger, strideOf(saved.rule));
    if (saved.rule.name === "second-order") this.rule.load(saved.rule);
    else this.rule = new PerColumn(aim, this.ledger, saved.rule);
  }

  get rows(): number {
    return this.ledger.rows;
  }

  get isWide(): boolean {
    return this.rule instanceof PerColumn;
  }

  /** `width` is one more than the row's highest column. */
  learn(row: Row, width: number): void {
    const outputs = classifies(this.aim.loss) ? outputsFor(row.target + 1) : 1;
    if (width > this.ledger.width || outputs > this.rule.outputs)
      this.grow(Math.max(width, this.ledger.width), Math.max(outputs, this.rule.outputs));
    this.rule.learn(row);
    if (this.ledger.boost > largestBoost) {
      this.ledger.rescale(1 / largestBoost);
      this.rule.rescale(1 / largestBoost);
    }
  }

  private grow(width: number, outputs: number): void {
    const { rule } = this;
    if (rule instanceof SecondOrder && (width + 1) * outputs > mostParameters) {
      if (rule.holdsAll) this.replay(rule, width, outputs);
      else {
        rule.fold();
        this.rule = new PerColumn(this.aim, this.ledger);
        this.rule.takeOver(rule);
      }
    }
    this.rule.grow(width, outputs);
  }

  /** Starts again by the wide rule. So few rows say too little of their columns to hand a fit over. */
  private replay({ held }: SecondOrder, width: number, outputs: number): void {
    const [indices, values] = [Int32Array.from(held.indices), Float64Array.from(held.values)];
    const { boost } = this.ledger;
    this.ledger = new Ledger();
    this.rule = new PerColumn(this.aim, this.ledger);
    this.rule.grow(width, outputs);
    let first = 0;
    held.counts.forEach((count, row) => {
      const weight = held.weights[row] / boost / (1 - this.aim.forget) ** (held.counts.length - 1 - row);
      const [target, offset] = [held.targets[row], held.offsets[row]];
      if (weight > 0 && weight < Infinity)
        this.learn({ indices, values, firstIndex: first, firstValue: first, count, target, weight, offset }, width);
      first += count;
    });
  }

  /** Where the learner stands, and the objective there. */
  estimate(): Estimate & { objective: number } {
    const { ledger, aim } = this;
    const estimate = this.rule.estimate();
    let objective = estimate.meanLoss * (ledger.weight / ledger.penaltyWeight(aim));
    for (const run of aim.l1 > 0 || aim.l2 > 0 ? estimate.runs : []) {
      for (let column = 0; column < ledger.width; column++) {
        const size =
          Math.abs(run[column + 1]) * (aim.standardize ? Math.sqrt(ledger.variance(column * ledger.stride)) : 1);
        objective += aim.l1 * size + aim.l2 * size * size;
      }
    }
    return { ...estimate, objective };
  }

  save(): EngineState {
    return { ledger: this.ledger.save(), rule: this.rule.save() };
  }
}
