// Chooses a penalty's strength by seeded k-fold cross-validation.
import { refuseIfAborted } from "../base/abort.ts";
import { FallLineError } from "../base/error.ts";
import { seededRandom, shuffleInto } from "../base/random.ts";
import { addTo, plus, zeros } from "../base/vector.ts";
import { readBlock } from "../compute/blocks.ts";
import type { Rows } from "../compute/rows.ts";
import { ask, type Task } from "../compute/task.ts";
import { heldLoss } from "../lasso/lasso.ts";
import type { Validation } from "../model/model.ts";
import type { PenaltySettings } from "../objective/penalty.ts";
import { type Problem, quadraticFrom } from "../objective/problem.ts";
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

/** For the squared loss one pass over a fold gives its products, and the rest of the rows have what is left. */
function* makeFolds({ survey, scaling, design, options }: Setup, base: Problem, foldCount: number): Task<Fold[]> {
  const dealt = dealFolds(
    yield* ask({ kind: "rows" }),
    foldCount,
    design.description.classes !== undefined,
    seedOf(options),
  );
  const bare = { ridge: undefined, lasso: undefined, delta: base.parts.loss === "hinge" ? 0 : base.delta };
  const folds: Fold[] = [];
  const seen = zeros(survey.matrix && base.parts.quadratic ? survey.matrix.length : 0);
  for (let fold = 0; fold < foldCount; fold++) {
    const keep = (row: number): boolean => dealt[row] === fold;
    if (!survey.matrix || !base.parts.quadratic) {
      folds.push({ training: base.with({ keep: (row) => !keep(row) }), heldOut: base.with({ ...bare, keep }) });
      continue;
    }
    const own =
      fold < foldCount - 1
        ? (yield* ask({ kind: "products", frame: survey.frame, keep })).matrix
        : plus(survey.matrix, -1, seen);
    addTo(seen, 1, own);
    folds.push({
      training: base.with({ quadratic: quadraticFrom(plus(survey.matrix, -1, own), survey, scaling) }),
      heldOut: base.with({ ...bare, quadratic: quadraticFrom(own, survey, scaling) }),
    });
  }
  return folds;
}

export function* crossValidate(setup: Setup, fixed: PenaltySettings, delta: number | undefined): Task<Choice> {
  const { options, scaling } = setup;
  const family = new Family(setup, fixed, delta);
  const foldCount = options.folds ?? defaultFolds;
  const folds = yield* makeFolds(setup, family.base, foldCount);
  const isFree = family.base.parts.quadratic !== undefined;
  const validation: Validation = {
    penalty: family.name,
    folds: foldCount,
    strengths: [],
    losses: [],
    standardErrors: [],
  };
  const { strengths, losses, standardErrors } = validation;
  let best = 0;
  for (const strength of yield* family.strengths(isFree ? 100 : 33)) {
    const values: number[] = [];
    for (const fold of folds) {
      fold.warm = (yield* solveNext(family.at(strength, fold.training), setup, foldTolerance, fold.warm)).point;
      refuseIfAborted(options.signal);
      values.push(heldLoss(fold.heldOut, fold.warm) ?? (yield* fold.heldOut.evaluate(fold.warm)).value);
    }
    const mean = values.reduce((sum, value) => sum + value, 0) / foldCount;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (foldCount - 1);
    strengths.push(strength);
    losses.push(mean * scaling.target.unit ** 2);
    standardErrors.push(Math.sqrt(variance / foldCount) * scaling.target.unit ** 2);
    const last = losses.length - 1;
    if (losses[last] < losses[best]) best = last;
    if (!isFree && last >= best + overshoot && losses[last] > losses[best] + standardErrors[best]) break;
  }
  const note = `Cross-validation in ${counted(foldCount, "fold")} chose ${family.name} = ${Number(strengths[best].toPrecision(3))}.`;
  return { penalty: family.settings(strengths[best]), validation, note };
}
