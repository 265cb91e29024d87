// Chooses a penalty's strength by seeded k-fold cross-validation.

import { refuseIfAborted } from "../base/abort.ts";
import { isFullBuild } from "../base/build.ts";
import { FallLineError } from "../base/error.ts";
import { seededRandom, shuffleInto } from "../base/random.ts";
import { addTo, copy, dot, plus, range, zeros } from "../base/vector.ts";
import { readBlock } from "../compute/blocks.ts";
import type { Rows } from "../compute/rows.ts";
import { ask, type Task } from "../compute/task.ts";
import { heldLoss } from "../lasso/lasso.ts";
import type { Validation } from "../model/model.ts";
import { losses } from "../objective/losses.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { PenaltySettings } from "../objective/penalty.ts";
import { type Problem, Quadratic, quadraticFrom } from "../objective/problem.ts";
import { counted } from "../table/messages.ts";
import { Family } from "./path.ts";
import { solveNext } from "./run.ts";
import type { Setup } from "./setup.ts";
import { seedOf } from "./steppers.ts";

export interface Choice {
  penalty: PenaltySettings;
  validation: Validation;
  note: string;
}

interface Fold {
  training: Problem;
  heldOut: Problem;
  warm?: Float64Array;
}

const defaultFolds = 5;
/** Held-out losses do not need every digit of the fits behind them. */
const foldTolerance = 1e-3;
/** The search ends once it is this many strengths past the best, and clearly worse. */
const overshoot = 4;
/** With rows times curvature this large for each parameter, the folds' scores differ by about 0.03. */
const informationPerParameter = 250;
/** A quadratic stands in for a loss while the scores stay about this near its anchor. */
const quadraticReach = 0.1;

/** Deals each class's rows out like cards, from a deck that is shuffled anew each time round. */
function dealFolds(rows: Rows, foldCount: number, isStratified: boolean, seed: number): Uint8Array {
  const random = seededRandom(seed);
  const folds = new Uint8Array(rows.count);
  const decks: { order: Int32Array; dealt: number }[] = [];
  const step = Math.max(rows.grain, Math.ceil(2 ** 16 / (rows.denseColumns + 8)));
  for (let start = 0; start < rows.count; start += step) {
    const end = Math.min(start + step, rows.count);
    const block = isStratified || rows.weighted ? readBlock(rows, start, end) : undefined;
    for (let row = start; row < end; row++) {
      if (block?.weights[row - start] === 0) continue;
      const stratum = block && isStratified ? block.targets[row - start] : 0;
      decks[stratum] ??= { order: new Int32Array(foldCount), dealt: 0 };
      const deck = decks[stratum];
      if (deck.dealt % foldCount === 0) shuffleInto(deck.order, random);
      folds[row] = deck.order[deck.dealt++ % foldCount];
    }
  }
  if (isStratified && decks.some(({ dealt }) => dealt < 2)) {
    throw new FallLineError(
      "too-few-rows",
      "Cross-validation needs at least 2 rows of each class. Give the penalty a number instead.",
    );
  }
  if (decks.every(({ dealt }) => dealt < foldCount)) {
    throw new FallLineError(
      "too-few-rows",
      `There are too few rows for ${foldCount} folds. Lower folds, or give the penalty a number.`,
    );
  }
  return folds;
}

/** The folds of the squared loss. One pass over a fold gives its products, and the rest of the rows have what is left. */
function* productFolds({ survey, scaling }: Setup, base: Problem, heldOut: Problem[]): Task<Fold[]> {
  const all = survey.matrix as Float64Array;
  const unseen = copy(all);
  const folds: Fold[] = [];
  for (const own of heldOut) {
    const { keep } = own.parts;
    const sums = own === heldOut.at(-1) ? unseen : (yield* ask({ kind: "products", frame: survey.frame, keep })).matrix;
    folds.push({
      training: base.with({ quadratic: quadraticFrom(plus(all, -1, sums), survey, scaling) }),
      heldOut: own.with({ quadratic: quadraticFrom(sums, survey, scaling) }),
    });
    if (sums !== unseen) addTo(unseen, -1, sums);
  }
  return folds;
}

/** The mean loss over the rows of some folds, as a quadratic about the point at which each was evaluated. */
function blend(parts: Evaluation[]): Quadratic {
  const weightOf = ({ sums }: Evaluation): number => sums?.weight as number;
  const total = parts.reduce((sum, part) => sum + weightOf(part), 0);
  const [{ point }] = parts;
  const gradient = zeros(point.length);
  const curvature = zeros(point.length ** 2);
  let value = 0;
  for (const part of parts) {
    const share = weightOf(part) / total;
    value += share * part.value;
    addTo(gradient, share, part.gradient);
    addTo(curvature, share, part.curvature as Float64Array);
  }
  return new Quadratic(point, value, gradient, () => curvature);
}

/** On many rows every fold's minimum is so near the whole's that its loss is a quadratic there. */
function* quadraticFolds(base: Problem, heldOut: Problem[], anchor: Float64Array): Task<Fold[]> {
  const parts: Evaluation[] = [];
  for (const own of heldOut) parts.push(yield* own.evaluate(anchor, true));
  return heldOut.map((own, fold) => ({
    training: base.with({ quadratic: blend(parts.toSpliced(fold, 1)) }),
    heldOut: own.with({ quadratic: blend([parts[fold]]) }),
    warm: anchor,
  }));
}

export function* crossValidate(setup: Setup, fixed: PenaltySettings, delta: number | undefined): Task<Choice> {
  const { options, scaling, design, survey } = setup;
  const family = new Family(setup, fixed, delta);
  const { base } = family;
  const foldCount = options.folds ?? defaultFolds;
  const isStratified = design.description.classes !== undefined;
  const dealt = dealFolds(yield* ask({ kind: "rows" }), foldCount, isStratified, seedOf(options));
  const bare = base.with({ ridge: undefined, lasso: undefined, delta: design.loss === "hinge" ? 0 : base.delta });
  const heldOut = range(foldCount).map((fold) => bare.with({ keep: (row) => dealt[row] === fold }));
  let folds: Fold[] = base.parts.quadratic
    ? yield* productFolds(setup, base, heldOut)
    : heldOut.map((own, fold) => ({ training: base.with({ keep: (row) => dealt[row] !== fold }), heldOut: own }));
  const isSmooth = base.hasMatrix && !base.parts.quadratic && scaling.outputs === 1 && !losses[design.loss].isPiecewise;
  const isLocal =
    isFullBuild &&
    isSmooth &&
    survey.rowCount * Math.min(base.typical.curvature, 1) > informationPerParameter * scaling.size;
  const isFree = base.parts.quadratic !== undefined && scaling.size < 200;
  let anchor: Float64Array | undefined;
  const validation: Validation = {
    penalty: family.name,
    folds: foldCount,
    strengths: [],
    losses: [],
    standardErrors: [],
  };
  const { strengths, losses: means, standardErrors } = validation;
  let best = 0;
  for (const strength of yield* family.strengths(isFree ? 100 : 33)) {
    const solveFold = (fold: Fold): Task<Pick<Evaluation, "point">> =>
      solveNext(family.at(strength, fold.training), setup, foldTolerance, fold.warm);
    const away = isLocal && anchor && plus((yield* solveFold(folds[0])).point, -1, anchor);
    if (isLocal && !(away && dot(away, away) < quadraticReach ** 2)) {
      anchor = (yield* solveNext(family.at(strength), setup, 0.03, anchor)).point;
      folds = yield* quadraticFolds(base, heldOut, anchor);
    }
    const values: number[] = [];
    for (const fold of folds) {
      fold.warm = (yield* solveFold(fold)).point;
      refuseIfAborted(options.signal);
      values.push(heldLoss(fold.heldOut, fold.warm) ?? (yield* fold.heldOut.evaluate(fold.warm)).value);
    }
    const mean = values.reduce((sum, value) => sum + value, 0) / foldCount;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (foldCount - 1);
    strengths.push(strength);
    means.push(mean * scaling.target.unit ** 2);
    standardErrors.push(Math.sqrt(variance / foldCount) * scaling.target.unit ** 2);
    const last = means.length - 1;
    if (means[last] < means[best]) best = last;
    if (!isFree && last >= best + overshoot && means[last] > means[best] + standardErrors[best]) break;
  }
  const note = `Cross-validation in ${counted(foldCount, "fold")} chose ${family.name} = ${Number(strengths[best].toPrecision(3))}.`;
  return { penalty: family.settings(strengths[best]), validation, note };
}
