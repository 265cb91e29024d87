// The parameters of the rule for wide rows. Each coefficient b has a parabola of its own, and is its minimum:
//
//   (prior + curvature) b^2 / 2 - pull b + the penalty.
//
// Only the pull and the curvature are kept, so the prior and the penalty reach a column that a row does not touch at no
// cost. The prior grows with the square of a column's usual value, so units do not matter, and a column that is in
// every row is measured from its mean, so origins do not either.
import type { LossName } from "../base/options.ts";
import { shrink } from "../objective/objective.ts";
import { type Ledger, MEAN, OWN } from "./ledger.ts";
import type { Aim } from "./rule.ts";
import type { Summary } from "./summary.ts";

export interface ParabolasState {
  /** For each output, its score where the centred columns are at their means, and the curvature behind that. */
  intercepts: number[];
  interceptCurvatures: number[];
  /** The columns that every row has listed. */
  centred: number[];
  /** What the prior is multiplied by. */
  caution: number;
}

/** The variance first expected of a whole score. For residual losses it is beside a noise of 1 / 2. */
const scoreVariances: Record<LossName, number> = {
  squared: 2,
  huber: 2,
  logistic: 6,
  hinge: 2,
  "squared-hinge": 1,
  poisson: 1,
  gamma: 1,
};
/** Keeps a column that has shown no size from dividing 0 by 0. */
export const leastStiffness = 1e-280;

/** Each output has a pull and a curvature in each slot of the ledger, from `OWN` on. */
export class Parabolas {
  readonly state: ParabolasState;
  private readonly aim: Aim;
  private readonly ledger: Ledger;
  private readonly scoreVariance: number;

  constructor(aim: Aim, ledger: Ledger, state: ParabolasState) {
    this.aim = aim;
    this.ledger = ledger;
    this.state = state;
    this.scoreVariance = scoreVariances[aim.loss];
  }

  /** The prior on a column whose usual value is 1. A row's entries share the variance of its score. */
  prior(): number {
    const { rowWeight, entries, weight } = this.ledger;
    return (this.state.caution * rowWeight * Math.max(1, entries / weight)) / this.scoreVariance;
  }

  /** A column's prior and ridge. */
  stiffness(slot: number, prior: number, isCentred: boolean): number {
    const { ledger, aim } = this;
    const own = prior * ledger.usualSquare(slot, isCentred) + leastStiffness;
    return aim.l2 > 0
      ? own + 2 * aim.l2 * ledger.penaltyWeight(aim) * (aim.standardize ? ledger.variance(slot) : 1)
      : own;
  }

  lasso(slot: number): number {
    const { ledger, aim } = this;
    return aim.l1 > 0
      ? aim.l1 * ledger.penaltyWeight(aim) * (aim.standardize ? Math.sqrt(ledger.variance(slot)) : 1)
      : 0;
  }

  private coefficient(slot: number, output: number, prior: number, isCentred: boolean): number {
    const { slots } = this.ledger;
    const own = slot + OWN + 2 * output;
    return shrink(slots[own], this.lasso(slot)) / (slots[own + 1] + this.stiffness(slot, prior, isCentred));
  }

  /** Keeps the scores as they are while the point from which a centred column is measured moves. */
  moveOrigin(slot: number, distance: number, prior: number, intercepts: number[] = this.state.intercepts): void {
    for (let output = 0; output < intercepts.length; output++)
      intercepts[output] += distance * this.coefficient(slot, output, prior, true);
  }

  /** A column that a row has left out is measured from 0 from now on. Its coefficient shrinks to suit that scale. */
  releaseAbsent(prior: number): void {
    const { state, ledger } = this;
    state.centred = state.centred.filter((column) => {
      const slot = column * ledger.stride;
      if (ledger.isFull(slot)) return true;
      state.intercepts = state.intercepts.map(
        (intercept, output) => intercept - ledger.slots[slot + MEAN] * this.coefficient(slot, output, prior, false),
      );
      return false;
    });
  }

  grow(width: number, outputs: number): void {
    const { ledger } = this;
    const { intercepts, interceptCurvatures } = this.state;
    const splits = intercepts.length === 1 && outputs > 1;
    ledger.widen(width, OWN + 2 * outputs);
    while (intercepts.length < outputs) {
      intercepts.push(0);
      interceptCurvatures.push(0);
    }
    if (!splits) return;
    // As in `splitInTwo`, the one score of two classes becomes a score for each.
    const share = this.aim.loss === "logistic" ? 0.5 : 1;
    const { slots, stride } = ledger;
    for (let own = OWN; own < width * stride; own += stride) {
      slots[own + 2] = share * slots[own];
      slots[own + 3] = slots[own + 1];
      slots[own] *= -share;
    }
    intercepts[1] = share * intercepts[0];
    intercepts[0] *= -share;
    interceptCurvatures[1] = interceptCurvatures[0];
  }

  /** Takes the minimum of the other rule's summary, and the diagonal of its curvature. */
  takeOver({ point, curvature, centre }: Summary): void {
    const { state, ledger, aim } = this;
    const { width } = ledger;
    const outputs = point.length / (width + 1);
    this.grow(width, outputs);
    const { slots, stride } = ledger;
    const prior = this.prior();
    for (let output = 0, first = 0; output < outputs; output++, first += width + 1) {
      state.intercepts[output] = point[first];
      state.interceptCurvatures[output] = Math.max(0, curvature[first * (point.length + 1)]);
      for (let column = 0; column < width; column++) {
        const [slot, index] = [column * stride, first + 1 + column];
        const isCentred = aim.hasIntercept && ledger.isFull(slot);
        if (!isCentred) state.intercepts[output] -= point[index] * centre[column];
        else if (output === 0) state.centred.push(column);
        const own = slot + OWN + 2 * output;
        slots[own + 1] = Math.max(0, curvature[index * (point.length + 1)]);
        slots[own] =
          point[index] * (slots[own + 1] + this.stiffness(slot, prior, isCentred)) +
          Math.sign(point[index]) * this.lasso(slot);
      }
    }
  }

  /** For each output, the intercept and the coefficients in the data's own units. */
  runs(): Float64Array[] {
    const { state } = this;
    const { slots, stride, width } = this.ledger;
    const prior = this.prior();
    const intercepts = [...state.intercepts];
    for (const column of state.centred)
      this.moveOrigin(column * stride, -slots[column * stride + MEAN], prior, intercepts);
    return intercepts.map((intercept, output) => {
      const run = new Float64Array(width + 1);
      run[0] = intercept;
      for (let column = 0; column < width; column++)
        run[column + 1] = this.coefficient(column * stride, output, prior, false);
      for (const column of state.centred) run[column + 1] = this.coefficient(column * stride, output, prior, true);
      return run;
    });
  }
}
