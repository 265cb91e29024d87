// Epochs of Adam on a network, and when to slow them and stop.
//
// The answer is a running average of the parameters, checked after each epoch on rows that are held back. When the
// check stalls the rate is cut. After the last cut, training goes back to the best epoch and ends gently on all rows.
import { FallLineError } from "../base/error.ts";
import { seededRandom } from "../base/random.ts";
import type { Task } from "../compute/task.ts";
import { turnWork } from "../compute/turns.ts";
import { AVERAGE, MEANS, POINT, RATES, RIDGES, SQUARES } from "../kernels/network/layout.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Network } from "./network.ts";

export interface Settings {
  rate: number;
  /** Plain Adam: the rate never changes, nothing is averaged or decayed, and the first stall ends the run. */
  isTextbook: boolean;
  batchSize: number;
  l2: number;
  seed: number;
  /** Whether the loss is that of a residual, and so worth improving by any share of itself. */
  isResidual: boolean | undefined;
  /** How many classes there are, or 0. */
  classes: number;
  /** About how many multiplications a row takes. */
  rowWork: number;
  signal: AbortSignal | undefined;
}

/** After an epoch. Its `value` is the mean objective of the epoch's batches, and it has no gradient. */
export interface Progress extends Evaluation {
  /** The mean loss of the rows that are held back, while any are. */
  check?: number;
}

const mostCuts = 2;
/** At the full rate, parameters shrink by this share an epoch, apart from the gradient (Loshchilov and Hutter 2019). */
const decay = 0.02;

export class Training {
  /** What the model is made from. */
  best!: Progress;
  /** The epoch at which the rows that were held back did best. */
  bestEpoch = 0;
  isDone = false;
  /** Whether the rows that were held back told nothing, so that training went on until it fitted all rows. */
  isUnchecked = false;
  private readonly network: Network;
  private readonly settings: Settings;
  private readonly random: () => number;
  private readonly unitRates: Float64Array;
  private held: number;
  private rate = 0;
  private epoch = 0;
  private lastEpoch = Infinity;
  private steps = 0;
  private cuts = 0;
  /** The loss at the start, and at the last epoch that improved it enough. */
  private first = 0;
  private mark = 0;
  private markEpoch = 0;

  constructor(network: Network, settings: Settings) {
    this.network = network;
    this.settings = settings;
    this.random = seededRandom(settings.seed);
    this.held = network.order.length - network.records.trained;
    this.unitRates = network.fill(() => 1);
    network.list(RIDGES).set(network.fill((_layer, _inputs, isBias) => (isBias ? 0 : 2 * settings.l2)));
  }

  /** Uniform weights that keep the variance from layer to layer (He et al. 2015), and small ones for the output. */
  randomPoint(layers: number, activeInputs: number): Float64Array {
    return this.network.fill((layer, inputs, isBias) => {
      const reach = Math.sqrt((layer < layers ? 6 : 0.3) / (layer > 0 ? inputs : activeInputs));
      return (isBias && layer > 0 ? 0 : reach) * (2 * this.random() - 1);
    });
  }

  begin(point: Float64Array, rate: number = this.settings.rate): void {
    const { network } = this;
    for (const list of [POINT, AVERAGE]) network.list(list).set(point);
    for (const list of [MEANS, SQUARES]) network.list(list).fill(0);
    this.setRate(rate);
    this.steps = this.cuts = 0;
    this.markEpoch = this.epoch;
    this.best = this.measure(this.objectiveAt(point, Math.min(network.order.length, 5000)) - this.penalty(point));
    this.first = this.mark = this.best.check ?? this.best.value;
  }

  /** The objective over the first rows of the order. It leaves the kernels at that point. */
  objectiveAt(point: Float64Array, count: number): number {
    this.network.use(point);
    return this.network.propagate(0, count) / count + this.penalty(point);
  }

  /** An epoch. It gives nothing if the signal cuts it short. */
  *step(): Task<Progress | undefined> {
    const { network } = this;
    const { batchSize, isTextbook, rowWork, signal } = this.settings;
    const count = network.order.length - this.held;
    const batches = Math.ceil(count / batchSize);
    const kept = isTextbook ? 1 : 1 - (decay * this.rate) / this.settings.rate / Math.max(batches, 50);
    let sum = 0;
    network.shuffle(count, this.random);
    for (let first = 0, work = 0; first < count; first += batchSize) {
      const rows = Math.min(batchSize, count - first);
      sum += network.propagate(first, rows, true);
      // The average spans a tenth of the steps so far, up to an epoch or a hundred steps.
      const share = isTextbook ? 1 : Math.max(1 / Math.max(100, batches), 10 / (this.steps + 10));
      network.kernels.update(1 / (isTextbook ? rows : batchSize), ++this.steps, share, kept);
      work += rows * rowWork + network.size;
      if (work < turnWork) continue;
      work = 0;
      yield { kind: "pause" };
      if (signal?.aborted) return undefined;
    }
    yield { kind: "pause", passes: 1 };
    this.epoch++;
    const progress = this.measure(sum / count);
    if (!(progress.value < 1e4 * (1 + Math.abs(this.first)))) {
      const cause = `rate ${this.rate} is too large for this network. Give a lower one.`;
      throw new FallLineError("diverged", `Descent diverged at epoch ${this.epoch}: ${cause}`);
    }
    this.review(progress, count, batches);
    return progress;
  }

  private penalty(point: Float64Array): number {
    return (
      this.settings.l2 && this.network.list(RIDGES).reduce((sum, ridge, at) => sum + ridge * point[at] ** 2, 0) / 2
    );
  }

  private setRate(rate: number): void {
    this.rate = rate;
    this.network.list(RATES).set(this.unitRates.map((unit) => unit * rate));
  }

  /**
   * The most that a row may add to the check, since one wild row must not decide when to stop. That is a miss of two
   * standard deviations, or a probability of one in the number of rows, which is the least that they can test.
   */
  private get cap(): number {
    const { classes, isResidual } = this.settings;
    return classes ? Math.log(this.held * (classes - 1)) : isResidual ? 4 : Infinity;
  }

  private measure(loss: number): Progress {
    const { network, held } = this;
    const point = network.list(AVERAGE).slice();
    network.use(point);
    const check = held ? network.propagate(network.records.trained, held, false, this.cap) / held : undefined;
    network.use(network.list(POINT));
    return { point, value: loss + this.penalty(point), gradient: point.subarray(0, 0), check };
  }

  private review(progress: Progress, count: number, batches: number): void {
    const { isResidual, isTextbook, rowWork } = this.settings;
    const { epoch, held } = this;
    const loss = progress.check ?? progress.value;
    if (!held || loss < (this.best.check as number)) this.best = progress;
    if (held && this.best === progress) this.bestEpoch = epoch;
    const gain = Math.abs(this.first - loss);
    if (loss < this.mark - (isResidual ? 1e-3 * loss + 1e-6 * gain : 2e-4 * gain)) {
      this.mark = loss;
      this.markEpoch = epoch;
    }
    this.isDone ||= epoch >= this.lastEpoch;
    // A stall is ten epochs and 500 steps, or up to 2,000 steps while they take no time.
    if (epoch - this.markEpoch < Math.max(10, 500 / batches, Math.min(2000 / batches, 1e9 / rowWork / count))) return;
    this.markEpoch = epoch;
    if (!isTextbook && this.cuts++ < mostCuts) this.setRate(this.rate / 3);
    else if (held && !isTextbook) this.finishOnAllRows(progress);
    else this.isDone = true;
  }

  /**
   * Where classes interleave, a few rows that are held back can show no gain at any epoch. Stopping early then gives
   * nothing, so training goes on, unless the last check is worse than the best by over two standard errors.
   */
  private finishOnAllRows(last: Progress): void {
    const lowest = this.best.check as number;
    const doubt = this.cap / Math.sqrt(this.held);
    this.isUnchecked =
      this.settings.classes > 0 && doubt > 0.5 && lowest > 0.8 * this.first && (last.check as number) < lowest + doubt;
    this.held = 0;
    if (this.isUnchecked) this.begin(last.point);
    else {
      this.lastEpoch = this.epoch + Math.ceil(this.bestEpoch / 4);
      this.isDone = this.bestEpoch === 0;
      this.begin(this.best.point, this.rate);
    }
  }
}
