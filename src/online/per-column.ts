// The rule for many parameters, which touches only a row's own entries. A row moves its score by a Newton step, shared
// among its coefficients by how little is known of each.

import { type LossName, lossNames } from "../base/options.ts";
import { deltaPerMedian } from "../objective/losses.ts";
import { shrink } from "../objective/objective.ts";
import { classifies } from "../table/labels.ts";
import { limitsTarget } from "../table/targets.ts";
import { scratch } from "./kernel.ts";
import { type Ledger, MEAN, OWN } from "./ledger.ts";
import { Parabolas, type ParabolasState } from "./parabolas.ts";
import { type Forecast, forecastPlain, updatePlain } from "./plain-step.ts";
import { type Aim, type Estimate, type Row, safeCurvature } from "./rule.ts";
import type { SecondOrder } from "./second-order.ts";

export interface PerColumnState extends ParabolasState {
  name: "per-column";
  outputs: number;
  delta: number;
  /** The boosted sum of each row's loss just before it was learned. */
  value: number;
  /** The summed squares of the hints that have moved `caution`. */
  hints: number;
}

/** e to this power leaves room in a double for the weights and values that multiply it. */
const widestLogScore = 130;

/** For each entry of the row in hand: its value as measured, its prior with the ridge, and its lasso. */
const room = { work: /* @__PURE__ */ new Float64Array(0) };
const forecast: Forecast = { score: 0, doubt: 0, restraint: 0 };

function firstState(): PerColumnState {
  return {
    name: "per-column",
    outputs: 1,
    delta: 0,
    value: 0,
    intercepts: [0],
    interceptCurvatures: [0],
    centred: [],
    caution: 1,
    hints: 0,
  };
}

/** The curvature that is remembered. A hinge's safe one, or a log link's far from the truth, would freeze a coefficient. */
function lastingCurvature(loss: LossName, target: number, curvature: number): number {
  if (loss === "hinge") return curvature / 2;
  return loss === "gamma" ? 1 : loss === "poisson" ? Math.min(curvature, 2 * target + 1) : curvature;
}

export class PerColumn {
  private readonly state: PerColumnState;
  private readonly aim: Aim;
  private readonly ledger: Ledger;
  private readonly parabolas: Parabolas;
  private readonly lossCode: number;

  constructor(aim: Aim, ledger: Ledger, state: PerColumnState = firstState()) {
    this.state = state;
    this.aim = aim;
    this.ledger = ledger;
    this.parabolas = new Parabolas(aim, ledger, state);
    this.lossCode = lossNames.indexOf(aim.loss);
  }

  get outputs(): number {
    return this.state.outputs;
  }

  grow(width: number, outputs: number): void {
    this.parabolas.grow(width, outputs);
    this.state.outputs = outputs;
  }

  /** Goes on from the other rule, which shares the ledger and holds no rows. */
  takeOver({ summary, delta, outputs }: SecondOrder): void {
    this.parabolas.takeOver(summary);
    Object.assign(this.state, { delta, outputs, value: summary.value });
  }

  /** Counts a row's entries in the ledger, and fills the room. */
  private measure({ indices, values, firstIndex, firstValue, count }: Row, weight: number): void {
    const { ledger, state, parabolas } = this;
    const { slots, stride } = ledger;
    const { centred } = state;
    const { work } = room;
    const prior = parabolas.prior();
    let centredCount = 0;
    for (let entry = 0; entry < count; entry++) {
      const column = indices[firstIndex + entry];
      const slot = column * stride;
      const value = values[firstValue + entry];
      const before = slots[slot + MEAN];
      ledger.addEntry(slot, value, weight);
      // With forgetting, a column that some long-gone row lacked can come to look full. It stays as it was measured.
      const isCentred = ledger.isFull(slot) && (centred[centredCount] === column || centred.includes(column));
      if (isCentred) {
        centredCount++;
        parabolas.moveOrigin(slot, slots[slot + MEAN] - before, prior);
      }
      work[3 * entry] = isCentred ? value - slots[slot + MEAN] : value;
      work[3 * entry + 1] = parabolas.stiffness(slot, prior, isCentred);
      work[3 * entry + 2] = parabolas.lasso(slot);
    }
    if (centredCount < centred.length) parabolas.releaseAbsent(prior);
  }

  private forecast({ indices, firstIndex, count }: Row, output: number): void {
    const { slots, stride } = this.ledger;
    const { work } = room;
    const hasLasso = this.aim.l1 > 0;
    const first = OWN + 2 * output;
    let score = 0;
    let doubt = 0;
    let restraint = 0;
    for (let entry = 0; entry < count; entry++) {
      const own = indices[firstIndex + entry] * stride + first;
      const value = work[3 * entry];
      const stiffness = work[3 * entry + 1];
      const looseness = 1 / (slots[own + 1] + stiffness);
      const part = value * looseness * (hasLasso ? shrink(slots[own], work[3 * entry + 2]) : slots[own]);
      score += part;
      restraint += part * (stiffness * looseness);
      doubt += value * value * looseness;
    }
    forecast.score = score;
    forecast.doubt = doubt;
    forecast.restraint = restraint;
  }

  /** The doubt of only those coefficients that a push would move. The lasso holds the rest at 0. */
  private freeDoubt({ indices, firstIndex, count }: Row, output: number, push: number): number {
    const { slots, stride } = this.ledger;
    const { work } = room;
    let doubt = 0;
    for (let entry = 0; entry < count; entry++) {
      const own = indices[firstIndex + entry] * stride + OWN + 2 * output;
      const [value, lasso] = [work[3 * entry], work[3 * entry + 2]];
      const step = push * value;
      const share = step === 0 ? 1 : Math.min(1, (shrink(slots[own], lasso) - shrink(slots[own] - step, lasso)) / step);
      doubt += (share * value * value) / (slots[own + 1] + work[3 * entry + 1]);
    }
    return doubt;
  }

  /** Pushes each coefficient, then adds curvature about where it has come to. */
  private update({ indices, firstIndex, count }: Row, output: number, push: number, curvature: number): void {
    const { slots, stride } = this.ledger;
    const { work } = room;
    const hasLasso = this.aim.l1 > 0;
    const first = OWN + 2 * output;
    for (let entry = 0; entry < count; entry++) {
      const own = indices[firstIndex + entry] * stride + first;
      const value = work[3 * entry];
      const pull = slots[own] - push * value;
      const gain = curvature * value * value;
      const before = slots[own + 1];
      slots[own] =
        pull + (gain / (before + work[3 * entry + 1])) * (hasLasso ? shrink(pull, work[3 * entry + 2]) : pull);
      slots[own + 1] = before + gain;
    }
  }

  learn(row: Row): void {
    const { state, aim, ledger } = this;
    const { outputs } = state;
    const { count, target, firstIndex } = row;
    if (room.work.length < 3 * count) room.work = new Float64Array(6 * count);
    const weight = ledger.addRow(row.weight, count, aim.forget);
    if (ledger.rows === 1 && aim.hasIntercept)
      state.centred = Array.from(row.indices.subarray(firstIndex, firstIndex + count));
    const isPlain = outputs === 1 && state.centred.length === 0 && aim.l1 === 0 && aim.l2 === 0;
    if (isPlain) forecastPlain(row, weight, this.parabolas.prior(), ledger.slots, room.work, forecast);
    else this.measure(row, weight);

    const space = scratch();
    const address = space.allocate(4 + 8 * outputs);
    const { doubles } = space;
    const scores = address / 8 + 4;
    const widest = limitsTarget(aim.loss) ? widestLogScore : Infinity;
    // The kernel takes rows in pairs, and leaves a pair after each output's derivatives for its caller.
    for (let output = 0, z = scores; output < outputs; output++, z += 8) {
      if (!isPlain) this.forecast(row, output);
      doubles[z] = Math.max(-widest, Math.min(state.intercepts[output] + row.offset + forecast.score, widest));
      doubles[z + 1] = doubles[z];
      doubles[z + 6] = forecast.doubt;
      doubles[z + 7] = forecast.restraint;
    }
    doubles[scores - 4] = target;
    doubles[scores - 3] = target;
    doubles[scores - 2] = weight;
    doubles[scores - 1] = 0;
    const delta = aim.loss === "huber" ? this.followDelta(Math.abs(doubles[scores] - target)) : 0;
    state.value += space.kernels.lossOfRows(this.lossCode, delta, outputs, address, address + 16, 8 * scores, 2);

    const { rowWeight } = ledger;
    // A regression's first row sets its intercept, wherever the target's origin is.
    const interceptPrior = rowWeight * (classifies(aim.loss) ? 0.25 : 1e-30);
    let hint = 0;
    for (let output = 0, z = scores; output < outputs; output++, z += 8) {
      const slope = doubles[z + 2];
      const doubt = aim.l1 > 0 ? this.freeDoubt(row, output, weight * slope) : doubles[z + 6];
      let curvature = safeCurvature(aim.loss, target, doubles[z], slope, doubles[z + 4]);
      if (aim.loss === "logistic" && outputs > 1) curvature *= 1 - curvature;
      const interceptDoubt = aim.hasIntercept ? 1 / (state.interceptCurvatures[output] + interceptPrior) : 0;
      const push = (weight * slope) / (1 + weight * curvature * (doubt + interceptDoubt));
      const lasting = weight * lastingCurvature(aim.loss, target, curvature);
      hint += (push / rowWeight) * doubles[z + 7];
      state.intercepts[output] -= push * interceptDoubt;
      state.interceptCurvatures[output] += lasting;
      // A row teaches less of each coefficient while the others that share it are in doubt.
      const taught = lasting / (1 + lasting * doubt);
      if (isPlain) updatePlain(row, push, taught, ledger.slots, room.work);
      else this.update(row, output, push, taught);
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
    else state.caution = Math.max(1e-3, Math.min(state.caution * (1 + (0.2 * hint) / Math.sqrt(state.hints)), 1e3));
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
    const { state, ledger, aim } = this;
    return {
      runs: this.parabolas.runs(),
      meanLoss: state.value / ledger.weight,
      delta: aim.delta ?? state.delta,
      isExact: false,
      leftOut: [],
    };
  }

  save(): PerColumnState {
    return structuredClone(this.state);
  }
}
