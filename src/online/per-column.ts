// The rule for many parameters, which touches only a row's own entries. Each coefficient has a parabola of its own,
//
//   (prior + curvature) b^2 / 2 - pull b + the penalty,
//
// and is its minimum. A row moves its score by a Newton step, shared among its coefficients by how little is known of
// each. The prior grows with the square of a column's usual value, so units do not matter, and a column that is in
// every row is measured from its mean, so origins do not either.
import { type LossName, lossNames } from "../base/options.ts";
import { deltaPerMedian } from "../fitting/huber.ts";
import { shrink } from "../objective/objective.ts";
import { classifies } from "../table/labels.ts";
import { limitsTarget } from "../table/targets.ts";
import { scratch } from "./kernel.ts";
import { type Ledger, MEAN, OWN } from "./ledger.ts";
import { type Aim, type Estimate, type Row, safeCurvature } from "./rule.ts";
import type { SecondOrder } from "./second-order.ts";

export interface PerColumnState {
  name: "per-column";
  outputs: number;
  delta: number;
  /** The boosted sum of each row's loss just before it was learned. */
  value: number;
  /** For each output, its score where the centred columns are at their means, and the curvature behind that. */
  intercepts: number[];
  interceptCurvatures: number[];
  /** What the prior is multiplied by, and the summed squares of the hints that have moved that. */
  caution: number;
  hints: number;
  /** The columns that every row has listed. */
  centred: number[];
}

/** The variance expected of a whole score before any row is seen. For residual losses it is beside a noise of 1 / 2. */
const scoreVariances: Record<LossName, number> = {
  squared: 2,
  huber: 2,
  logistic: 12,
  hinge: 2,
  "squared-hinge": 1,
  poisson: 1,
  gamma: 1,
};
/** e to this power leaves room in a double for the weights and values that multiply it. */
const widestLogScore = 130;

/** For each entry of the row in hand: its value as measured, its prior with the ridge, and its lasso. */
let work = new Float64Array(0);

export class PerColumn {
  private state: PerColumnState = {
    name: "per-column",
    outputs: 1,
    delta: 0,
    value: 0,
    intercepts: [0],
    interceptCurvatures: [0],
    caution: 1,
    hints: 0,
    centred: [],
  };
  private readonly aim: Aim;
  private readonly ledger: Ledger;
  private readonly lossCode: number;

  constructor(aim: Aim, ledger: Ledger) {
    this.aim = aim;
    this.ledger = ledger;
    this.lossCode = lossNames.indexOf(aim.loss);
  }

  get outputs(): number {
    return this.state.outputs;
  }

  grow(width: number, outputs: number): void {
    const { state, ledger } = this;
    const splits = state.outputs === 1 && outputs > 1;
    ledger.widen(width, OWN + 2 * outputs);
    const { intercepts, interceptCurvatures } = state;
    for (; state.outputs < outputs; state.outputs++) {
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

  /** Goes on from the other rule, which shares the ledger and holds no rows. It keeps the diagonal of its curvature. */
  takeOver({ summary, delta, outputs }: SecondOrder): void {
    const { state, ledger, aim } = this;
    const { point, curvature, centre } = summary;
    this.grow(ledger.width, outputs);
    Object.assign(state, { delta, value: summary.value });
    const { slots, stride, width } = ledger;
    const prior = this.prior();
    for (let output = 0, first = 0; output < outputs; output++, first += width + 1) {
      state.intercepts[output] = point[first];
      state.interceptCurvatures[output] = curvature[first * (point.length + 1)];
      for (let column = 0; column < width; column++) {
        const [slot, index] = [column * stride, first + 1 + column];
        const isCentred = aim.hasIntercept && ledger.isFull(slot);
        if (!isCentred) state.intercepts[output] -= point[index] * centre[column];
        else if (output === 0) state.centred.push(column);
        const own = slot + OWN + 2 * output;
        slots[own + 1] = curvature[index * (point.length + 1)];
        slots[own] =
          point[index] * (slots[own + 1] + this.stiffness(slot, prior, isCentred)) +
          Math.sign(point[index]) * this.lasso(slot);
      }
    }
  }

  /** The prior on a column whose usual value is 1. A row's entries share the variance of its score. */
  private prior(): number {
    const { rowWeight, entries, weight } = this.ledger;
    return (this.state.caution * rowWeight * Math.max(1, entries / weight)) / scoreVariances[this.aim.loss];
  }

  private stiffness(slot: number, prior: number, isCentred: boolean): number {
    const { ledger, aim } = this;
    const own = prior * ledger.usualSquare(slot, isCentred) + 1e-280;
    return aim.l2 > 0
      ? own + 2 * aim.l2 * ledger.penaltyWeight(aim) * (aim.standardize ? ledger.variance(slot) : 1)
      : own;
  }

  private lasso(slot: number): number {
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
  private moveIntercepts(intercepts: number[], column: number, distance: number, prior: number): void {
    const slot = column * this.ledger.stride;
    for (let output = 0; output < intercepts.length; output++)
      intercepts[output] += distance * this.coefficient(slot, output, prior, true);
  }

  /** Counts the row in the ledger and fills `work`. Returns its boosted weight. */
  private measure({ indices, values, firstIndex, firstValue, count, weight: given }: Row): number {
    const { ledger, state, aim } = this;
    const { slots, stride } = ledger;
    if (work.length < 3 * count) work = new Float64Array(6 * count);
    const room = work;
    const weight = ledger.addRow(given, count, aim.forget);
    if (ledger.rows === 1 && aim.hasIntercept)
      state.centred = Array.from(indices.subarray(firstIndex, firstIndex + count));
    const prior = this.prior();
    const canCentre = state.centred.length > 0;
    let centredCount = 0;
    for (let entry = 0; entry < count; entry++) {
      const column = indices[firstIndex + entry];
      const slot = column * stride;
      const value = values[firstValue + entry];
      const before = slots[slot + MEAN];
      ledger.addEntry(slot, value, weight);
      const isCentred = canCentre && ledger.isFull(slot) && this.isCentred(column, centredCount);
      if (isCentred) {
        centredCount++;
        this.moveIntercepts(state.intercepts, column, slots[slot + MEAN] - before, prior);
      }
      room[3 * entry] = isCentred ? value - slots[slot + MEAN] : value;
      room[3 * entry + 1] = this.stiffness(slot, prior, isCentred);
      room[3 * entry + 2] = this.lasso(slot);
    }
    if (centredCount < state.centred.length) this.releaseAbsent(prior);
    return weight;
  }

  /** With forgetting, a column that some long-gone row lacked can come to look full. It stays as it was measured. */
  private isCentred(column: number, likelyPlace: number): boolean {
    const { centred } = this.state;
    return centred[likelyPlace] === column || centred.includes(column);
  }

  /** A column that a row has left out is measured from 0 from now on. Its coefficient shrinks to suit that scale. */
  private releaseAbsent(prior: number): void {
    const { state, ledger } = this;
    state.centred = state.centred.filter((column) => {
      const slot = column * ledger.stride;
      if (ledger.isFull(slot)) return true;
      for (let output = 0; output < state.outputs; output++) {
        state.intercepts[output] -= ledger.slots[slot + MEAN] * this.coefficient(slot, output, prior, false);
      }
      return false;
    });
  }

  learn(row: Row): void {
    const { state, aim } = this;
    const { outputs } = state;
    const { indices, firstIndex, count, target } = row;
    const weight = this.measure(row);
    const { slots, stride, rowWeight } = this.ledger;
    const room = work;
    const hasLasso = aim.l1 > 0;
    // The kernel takes rows in pairs. Each output has a pair of scores, slopes, curvatures and of this method's own.
    const space = scratch();
    const address = space.allocate(4 + 8 * outputs);
    const { doubles } = space;
    const scores = address / 8 + 4;
    // A regression's first row sets its intercept, wherever the target's origin is.
    const interceptPrior = rowWeight * (classifies(aim.loss) ? 0.25 : 1e-30);
    for (let output = 0; output < outputs; output++) {
      let score = state.intercepts[output] + row.offset;
      let doubt = 0;
      let restraint = 0;
      for (let entry = 0; entry < count; entry++) {
        const own = indices[firstIndex + entry] * stride + OWN + 2 * output;
        const value = room[3 * entry];
        const stiffness = room[3 * entry + 1];
        const looseness = 1 / (slots[own + 1] + stiffness);
        const part = value * looseness * (hasLasso ? shrink(slots[own], room[3 * entry + 2]) : slots[own]);
        score += part;
        restraint += part * (stiffness * looseness);
        doubt += value * value * looseness;
      }
      if (limitsTarget(aim.loss)) score = Math.max(-widestLogScore, Math.min(score, widestLogScore));
      doubles[scores + 8 * output] = doubles[scores + 8 * output + 1] = score;
      doubles[scores + 8 * output + 6] = doubt;
      doubles[scores + 8 * output + 7] = restraint;
    }
    doubles[scores - 4] = doubles[scores - 3] = target;
    doubles[scores - 2] = weight;
    doubles[scores - 1] = 0;
    const delta = aim.loss === "huber" ? this.followDelta(Math.abs(doubles[scores] - target)) : 0;
    state.value += space.kernels.lossOfRows(this.lossCode, delta, outputs, address, address + 16, 8 * scores, 2);

    let hint = 0;
    for (let output = 0, z = scores; output < outputs; output++, z += 8) {
      const slope = doubles[z + 2];
      let curvature = safeCurvature(aim.loss, target, doubles[z], slope, doubles[z + 4]);
      if (aim.loss === "logistic" && outputs > 1) curvature *= 1 - curvature;
      const interceptDoubt = aim.hasIntercept ? 1 / (state.interceptCurvatures[output] + interceptPrior) : 0;
      const push = (weight * slope) / (1 + weight * curvature * (doubles[z + 6] + interceptDoubt));
      const lasting = weight * lastingCurvature(aim.loss, target, curvature);
      // A row teaches less of each coefficient while the others that share it are in doubt.
      const taught = lasting / (1 + lasting * doubles[z + 6]);
      hint += (push / rowWeight) * doubles[z + 7];
      state.intercepts[output] -= push * interceptDoubt;
      state.interceptCurvatures[output] += lasting;
      for (let entry = 0; entry < count; entry++) {
        const own = indices[firstIndex + entry] * stride + OWN + 2 * output;
        const value = room[3 * entry];
        const pull = slots[own] - push * value;
        const gain = taught * value * value;
        slots[own] =
          pull +
          (gain * (hasLasso ? shrink(pull, room[3 * entry + 2]) : pull)) / (slots[own + 1] + room[3 * entry + 1]);
        slots[own + 1] += gain;
      }
    }
    this.adjustCaution(hint);
  }

  /**
   * Tunes the prior by descent too. `hint` is how fast the row's loss, before it was learned, would have fallen with the
   * logarithm of the prior. Noisy data so earns a strong prior, and clear data a weak one.
   */
  private adjustCaution(hint: number): void {
    const { state } = this;
    state.hints = state.hints * (1 - 1e-4) + hint * hint;
    if (!(state.hints > 0 && state.hints < Infinity)) state.hints = 0;
    else state.caution = Math.max(1e-3, Math.min(state.caution * (1 + (0.1 * hint) / Math.sqrt(state.hints)), 1e3));
  }

  /** Nudges delta up or down so that it follows the median residual. The first row has no residual to speak of. */
  private followDelta(residual: number): number {
    const { state, ledger, aim } = this;
    if (ledger.rows === 1) return Number.MAX_VALUE;
    const measured = deltaPerMedian * residual;
    const nudge = 1 + Math.max(0.01, 2 / Math.sqrt(ledger.rows));
    if (state.delta === 0) state.delta = measured;
    else state.delta = measured > state.delta ? Math.max(state.delta * nudge, 1e-3 * measured) : state.delta / nudge;
    state.delta = aim.delta ?? state.delta;
    return state.delta;
  }

  rescale(factor: number): void {
    const { state } = this;
    state.value *= factor;
    state.interceptCurvatures = state.interceptCurvatures.map((curvature) => curvature * factor);
  }

  estimate(): Estimate {
    const { state, ledger } = this;
    const prior = this.prior();
    const centred = new Set(state.centred);
    const intercepts = [...state.intercepts];
    for (const column of centred)
      this.moveIntercepts(intercepts, column, -ledger.slots[column * ledger.stride + MEAN], prior);
    const runs = intercepts.map((intercept, output) => {
      const run = new Float64Array(ledger.width + 1);
      run[0] = intercept;
      for (let column = 0; column < ledger.width; column++)
        run[column + 1] = this.coefficient(column * ledger.stride, output, prior, centred.has(column));
      return run;
    });
    return {
      runs,
      meanLoss: state.value / ledger.weight,
      delta: this.aim.delta ?? state.delta,
      isExact: false,
      leftOut: [],
    };
  }

  save(): PerColumnState {
    return structuredClone(this.state);
  }

  load(state: PerColumnState): void {
    this.state = state;
  }
}

/** The curvature that is remembered. A hinge's safe one, or a log link's far from the truth, would freeze a coefficient. */
function lastingCurvature(loss: LossName, target: number, curvature: number): number {
  if (loss === "hinge") return curvature / 2;
  return loss === "gamma" ? 1 : loss === "poisson" ? Math.min(curvature, 2 * target + 1) : curvature;
}
