// Descent a row or a batch at a time. The steps are in kernels/stochastic.ts; this sets their rates and judges each epoch.
import { randomAt } from "../base/random.ts";
import { zeros } from "../base/vector.ts";
import type { Frame } from "../compute/requests.ts";
import { Storage } from "../compute/storage.ts";
import { ask, type Task } from "../compute/task.ts";
import * as layout from "../kernels/layout.ts";
import type { MovedObjective } from "../objective/coordinates.ts";
import { type Evaluation, growth } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Stepper } from "./loop.ts";

type StochasticName = "stochastic" | "minibatch" | "adam";

export interface Batching {
  method: StochasticName;
  batchSize: number | undefined;
  seed: number;
}

/** The kernel's state, with its lists in the model's order. */
class Epochs {
  state: Float64Array;
  private readonly problem: Problem;
  private readonly storage: Storage;
  private readonly frame: Frame;
  private readonly seed: number;
  private count = 0;

  constructor(problem: Problem, storage: Storage, frame: Frame, { method, batchSize, seed }: Batching) {
    const { survey, costs, ridge, lasso } = problem.parts;
    this.problem = problem;
    this.storage = storage;
    this.frame = frame;
    this.seed = seed;
    this.state = zeros(this.start(layout.DESCENT_LISTS));
    // A batch's step touches every parameter, so on wide sparse rows a batch must be large enough to pay for that.
    const usual = Math.max(32, Math.ceil(storage.stride / (costs.entriesPerRow + 4)));
    this.state[layout.BATCH_SIZE] = method === "stochastic" ? 1 : Math.min(batchSize ?? usual, survey.rowCount);
    this.state[layout.IS_ADAM] = Number(method === "adam");
    this.state[layout.IS_PENALISED] = Number(Boolean(ridge || lasso));
    this.state[layout.WEIGHT_SCALE] = survey.rowCount / survey.weight;
  }

  set(list: number, values: Float64Array): void {
    this.state.set(this.storage.store(values, this.problem.scaling.outputs), this.start(list));
  }

  /** Fills a list from the index of each standard parameter, and its place among the kept columns. */
  fill(list: number, value: (index: number, place: number) => number): void {
    const { kept, width, outputs, size } = this.problem.scaling;
    const values = zeros(outputs * width);
    for (let index = 0; index < size; index++) {
      const place = index % kept.length;
      values[Math.floor(index / kept.length) * width + kept[place]] = value(index, place);
    }
    this.set(list, values);
  }

  *run(from: Float64Array): Task<Float64Array> {
    const { scaling, delta, parts } = this.problem;
    this.set(layout.POINT_LIST, from);
    const seed = Math.floor(randomAt(this.seed, this.count++) * 2 ** 30);
    this.state = yield* ask({ kind: "epoch", frame: this.frame, delta, seed, state: this.state, keep: parts.keep });
    return this.storage.load(this.state, this.start(layout.POINT_LIST), scaling.width, scaling.outputs);
  }

  /** Starts the count of steps afresh, and with it all that was remembered of them. */
  forget(): void {
    this.state[layout.STEP_COUNT] = 0;
    this.state.fill(0, this.start(layout.PENDING_LIST));
  }

  private start(list: number): number {
    return layout.DESCENT_HEADER + list * this.problem.scaling.outputs * this.storage.stride;
  }
}

/** theta -= rate * gradient of the batch, in the user's units. */
export function* textbookStochastic(
  problem: Problem,
  inUserUnits: MovedObjective,
  batching: Batching,
  rate: number,
  reduction: "mean" | "sum",
): Task<Stepper> {
  const { scaling, parts } = problem;
  const { units, target, width } = scaling;
  const frame = { shift: zeros(width + 1), scale: zeros(width + 1).fill(1) };
  const inOwnUnits = problem.with({ delta: problem.delta * target.unit });
  const epochs = new Epochs(inOwnUnits, new Storage(yield* ask({ kind: "rows" })), frame, batching);
  // Under a sum, each row brings its own weight and an equal share of the penalty.
  const share = reduction === "sum" ? parts.survey.weight / parts.survey.rowCount : 1;
  epochs.state[layout.IS_SUMMED] = Number(reduction === "sum");
  epochs.state[layout.WEIGHT_SCALE] *= share;
  epochs.fill(layout.RATE_LIST, () => rate);
  epochs.fill(layout.RIDGE_LIST, (index, place) => share * (parts.ridge?.[index] ?? 0) * units[place] ** 2);
  epochs.fill(layout.LASSO_LIST, (index, place) => share * (parts.lasso?.[index] ?? 0) * units[place] * target.unit);
  return function* (current: Evaluation): Task<Evaluation> {
    return yield* inUserUnits.evaluate(yield* epochs.run(current.point));
  };
}

/** An epoch that raises the objective is taken back this many times, at half the rate each, before giving up. */
const mostRetries = 40;

/**
 * With nothing to tune: each epoch is anchored at its start, on scaled columns, at a rate that the curvature sets.
 *
 * @param curvatures The extremes of the expected curvature over its diagonal, where they are known.
 */
export function* untunedStochastic(
  problem: Problem,
  batching: Batching,
  curvatures: { steepest: number; flattest: number } | undefined,
): Task<Stepper> {
  const { scaling, parts, lasso, typical } = problem;
  const { kept, size, outputs } = scaling;
  const storage = new Storage(yield* ask({ kind: "rows" }));
  const ones = zeros(kept.length).fill(1);
  const { frame, centres } = scaling.rowFrame(storage, ones);
  const epochs = new Epochs(problem, storage, frame, batching);
  const ridge = parts.ridge ?? zeros(size);
  epochs.state[layout.IS_ANCHORED] = 1;
  epochs.fill(layout.RIDGE_LIST, (index) => ridge[index]);
  epochs.fill(layout.LASSO_LIST, (index) => lasso?.[index] ?? 0);

  const bends = zeros(size).map((_, index) => typical.curvature * (1 + centres[index % kept.length] ** 2));
  const noise = bends.reduce((sum, bend, index) => sum + bend / (bend + ridge[index]), 0) / outputs;
  const batchSize = epochs.state[layout.BATCH_SIZE];
  const steps = parts.survey.rowCount / batchSize;
  const stable = 1 / ((2 * noise) / batchSize + (curvatures?.steepest ?? 1) * (1 - 1 / batchSize));
  // On many rows a gentler rate still settles the flattest direction within an epoch, and stirs up less noise.
  const plain = Math.min(stable, 6 / (steps * (curvatures?.flattest ?? 0)));
  const isAdam = batching.method === "adam";
  const ceiling = isAdam ? Math.min(0.1, 3 / steps) : plain;
  let rate = ceiling;

  return function* (current: Evaluation): Task<Evaluation | undefined> {
    const { point, gradient } = current;
    const anchor = scaling.expand(point, centres, ones);
    epochs.set(layout.ANCHOR_LIST, anchor);
    epochs.fill(layout.DRIFT_LIST, (index, place) => {
      return gradient[index] - ridge[index] * point[index] + centres[place] * gradient[index - place];
    });
    for (let attempt = 0; attempt < mostRetries; attempt++) {
      epochs.fill(layout.RATE_LIST, (index) => {
        return isAdam
          ? rate * Math.sqrt(bends[index] / (bends[index] + ridge[index]))
          : rate / (bends[index] + ridge[index]);
      });
      const next = yield* problem.evaluate(scaling.contract(yield* epochs.run(anchor), centres, ones));
      if (growth(current, next, lasso) < 0) {
        rate = Math.min(1.1 * rate, ceiling);
        return next;
      }
      rate /= 2;
      epochs.forget();
    }
    return undefined;
  };
}
