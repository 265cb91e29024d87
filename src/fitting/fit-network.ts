// A whole fit of a network, as a task like any other fit.
import { zeros } from "../base/vector.ts";
import { ask, ready, type Task } from "../compute/task.ts";
import type { Layer, Model, Step } from "../model/model.ts";
import { allLayers, flatParameters } from "../model/scores.ts";
import { Network } from "../network/network.ts";
import { type Progress, type Settings, Training } from "../network/training.ts";
import { losses } from "../objective/losses.ts";
import { runCourse } from "../solvers/loop.ts";
import { badOption } from "../table/messages.ts";
import { prepareHuber } from "./huber.ts";
import { modelOf } from "./model-of.ts";
import { heldOutRows } from "./prepare.ts";
import { type Job, setUp } from "./setup.ts";
import { seedOf } from "./steppers.ts";

/** Fewer rows than this cannot spare any. */
const fewestToHoldBack = 50;
const mostHeldBack = 20_000;
/** The survey, the scales and Huber's delta are a linear fit's. A penalty spares it the checks of its rank. */
const linear = { l1: 0, l2: 1e-6, standardize: true, reduction: "mean" } as const;

function settingsOf({ design, options, costs }: Job, hidden: readonly number[], network: Network): Settings {
  const { features, classes } = design.description;
  const { trained } = network.records;
  const rowWork = 3 * (network.size + (costs.entriesPerRow - features.length) * hidden[0]);
  // A step touches every parameter, so on wide sparse rows a batch must be large enough to pay for that.
  const usualBatch = Math.max(Math.min(trained / 50, 200), 32, (30 * network.size) / rowWork);
  return {
    rate: options.rate ?? 0.01 * Math.min(1, Math.sqrt(64 / Math.max(...hidden))),
    isTextbook: options.rate !== undefined,
    batchSize: Math.min(options.batchSize ?? Math.round(usualBatch), trained),
    l2: Number(options.l2 ?? 0),
    seed: seedOf(options),
    isResidual: losses[design.loss].isResidual,
    classes: classes?.length ?? 0,
    rowWork,
    signal: options.signal,
  };
}

/** The layers of a start, which must have the same shape as `like`, with a number wherever that has one. */
function givenLayers(start: Model, features: readonly string[], like: Layer[]): Layer[] {
  const layers = Array.isArray(start.layers) ? allLayers(start) : [];
  const shape = (names: readonly string[], some: Layer[]): string =>
    JSON.stringify([names, some.map((layer) => [layer?.intercept, layer?.coefficients])], (_, value) =>
      Number.isFinite(value) ? 0 : value,
    );
  if (shape(start.features, layers) === shape(features, like)) return layers;
  throw badOption("Option start must be a network with the same hidden layers, features and classes as this fit.");
}

/** A network this small can lose too many units to recover, so it takes the best of several starts. */
function* bestStart(network: Network, settings: Settings, draw: () => Float64Array): Task<Float64Array> {
  let best = draw();
  const tries = network.order.length * settings.rowWork < 2e4 && !settings.isTextbook ? 16 : 0;
  for (let attempt = 0, lowest = Infinity; attempt < tries; attempt++) {
    const point = draw();
    const trial = new Training(network, settings);
    trial.begin(point);
    for (let epoch = 0; epoch < 200; epoch++) yield* trial.step();
    if (trial.best.value < lowest) [best, lowest] = [point, trial.best.value];
  }
  return best;
}

export function* fitNetwork(job: Job, hidden: readonly number[], isWatched: boolean): Task<Model> {
  const { design, options, costs } = job;
  const { rate, epochs, signal, offset, trace = false } = options;
  const { loss, description } = design;
  const surveyed = yield* setUp({ ...job, options: { ...linear, delta: options.delta, offset, signal } }, false);
  const { setup, delta } = yield* prepareHuber(surveyed, linear);
  const { rowCount } = setup.survey;
  const { outputs } = setup.scaling;
  const isExhaustive = rate !== undefined && epochs !== undefined;
  const share = isExhaustive || rowCount < fewestToHoldBack ? 0 : Math.min(0.1, mostHeldBack / rowCount);
  const isHeldBack = share ? heldOutRows(share, seedOf(options) + 1) : (): boolean => false;
  const network = new Network(yield* ask({ kind: "rows" }), setup, hidden, isHeldBack, delta);
  const settings = settingsOf(job, hidden, network);
  const training = new Training(network, settings);
  training.begin(
    options.start
      ? network.fromLayers(
          givenLayers(options.start as Model, description.features, network.toLayers(zeros(network.size))),
        )
      : yield* bestStart(network, settings, () => training.randomPoint(hidden.length, costs.entriesPerRow || 1)),
  );

  const unit = network.records.unit ** 2;
  function describe({ point, value, check }: Progress, previous: Progress, epoch: number): Step {
    return {
      epoch,
      parameters: isWatched && !trace ? flatParameters(network.toLayers(point)) : [],
      objective: value * unit,
      relativeChange: Math.abs(value / previous.value - 1) || 0,
      gradient: [],
      ...(check !== undefined && { heldBackLoss: check * unit }),
    };
  }
  const isDone = (): boolean => training.isDone && !isExhaustive;
  const ending = yield* runCourse<Step>({
    start: training.best,
    step: () => (isDone() ? ready(undefined) : training.step()),
    judge: () => ready(isDone() ? "done" : "far"),
    epochs,
    // Every stall brings the end nearer, and a loss cannot go on improving by a share of all that it has gained.
    limit: Infinity,
    failure: String,
    signal,
    record: isWatched || trace ? { describe, watch: isWatched, trace } : undefined,
  });

  const { point } = training.best;
  const value = training.objectiveAt(point, rowCount);
  const layers = network.toLayers(point);
  const { intercept, coefficients } = layers.pop() as Layer;
  const check =
    share && !training.isUnchecked
      ? `The ${rowCount - network.records.trained} rows that were held back did best at epoch ${training.bestEpoch}.`
      : "No held-back rows decided when to stop, so the network may have learnt noise. Check it on new rows.";
  const model = modelOf({ ...setup, options }, { ...linear, l2: settings.l2 }, ending, {
    method: "adam",
    intercept: outputs > 1 ? intercept : intercept[0],
    coefficients: outputs > 1 ? coefficients : coefficients[0],
    objective: value * unit,
    rows: rowCount,
    notes: ["A network has no standard errors, and its fit is no global optimum: another seed gives another.", check],
  });
  model.layers = layers;
  if (delta) model.delta = delta;
  // The target was scaled to a variance of 1. A network has no rank, and so no degrees of freedom to test with.
  if (loss === "squared" && !settings.l2 && setup.survey.deviations.at(-1))
    model.statistics = { rank: 0, residualDegrees: 0, rSquared: 1 - value };
  return model;
}
