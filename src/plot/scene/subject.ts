// What the plots show of a model's rows. Only the points are sampled: whatever a few rare rows decide reads them all.
import { range } from "d3";
import { maskRows } from "../../compute/blocks.ts";
import { RowSource } from "../../compute/row-source.ts";
import type { Rows } from "../../compute/rows.ts";
import { driveToEnd } from "../../fitting/drive.ts";
import { heldOutRows } from "../../fitting/prepare.ts";
import type { Model, Score } from "../../model/model.ts";
import { logProbabilities, visitScores } from "../../model/scores.ts";
import { surveyRows } from "../../objective/survey.ts";
import { formatCount } from "../../statistics/format.ts";
import { scoreRows } from "../../statistics/score.ts";
import { Largest } from "../draw/few.ts";
import { type Roc, RocCounts } from "../figures/classes.ts";
import { outliersLabelled } from "../figures/data.ts";
import { openRows, type Problem } from "./problem.ts";
import { choosePositions, type Sample, sampleRows } from "./sample.ts";
import { residualOf, rowsOf } from "./scores.ts";

export interface Subject {
  /** The run that the tables and the residuals describe: the lowest that did not fail, or else `best`. */
  model: Model;
  /** Rows taken at random, and after them those others that the model misses by most. */
  sample: Sample;
  /** The name of each row of the sample. */
  labels?: string[];
  /** How many rows can be used. */
  rowCount: number;
  /** Each feature's standard deviation. */
  spreads: number[];
  /** For a classifier. */
  score?: Score;
  roc?: { curves: Roc[]; notes: string[] };
}

const mostRocCurves = 12;

/** How many rows a model was given, those that it held out among them. */
export function rowsGiven({ rows, holdout }: Model): number {
  return rows + (holdout?.rows ?? 0);
}

/** Whether the rows may be those that the model was given. */
export function isOwn({ model, rowCount }: Subject): boolean {
  return rowCount === rowsGiven(model);
}

function measureFeatures(
  { features, loss }: Model,
  rows: Rows,
  threads?: number,
): Pick<Subject, "rowCount" | "spreads"> {
  const source = new RowSource(rows, loss, 1, threads);
  const survey = driveToEnd(surveyRows(false, true, String), (request) => source.answer(request)).result;
  const { rowCount, deviations, frame } = survey;
  return { rowCount, spreads: features.map((_, place) => deviations[place + 1] / frame.scale[place + 1]) };
}

function worstRows(model: Model, rows: Rows): number[] {
  const worst = new Largest(outliersLabelled);
  const residual = residualOf(model);
  visitScores(model, rows, ({ start, count, scores: [scores], block: { targets, weights } }) => {
    for (let row = 0; row < count; row++) {
      if (weights[row] > 0) worst.offer(start + row, Math.abs(residual(targets[row], scores[row], weights[row])));
    }
  });
  return worst.positions;
}

/** Visits each row with what ranks it for each class: its probability's logarithm, or else its score. */
function visitRanks(model: Model, rows: Rows, visit: (ranks: number[], actual: number, weight: number) => void): void {
  visitScores(model, rows, ({ count, scores, block: { targets, weights } }) => {
    const isSoftmax = scores.length > 1 && model.loss === "logistic";
    for (let row = 0; row < count; row++) {
      if (weights[row] === 0) continue;
      visit(isSoftmax ? logProbabilities(scores, row) : scores.map((run) => run[row]), targets[row], weights[row]);
    }
  });
}

/** The sample sets the thresholds, and every row is counted against them. A model that held rows out is judged on those. */
function rocCurves(subject: Subject, rows: Rows): Subject["roc"] {
  const { model, sample } = subject;
  const { classes = [] } = model;
  const { split, holdout }: Partial<Model> = isOwn(subject) ? model : {};
  const shown = classes.length === 2 ? [1] : range(Math.min(classes.length, mostRocCurves));
  const thresholds = shown.map((): number[] => []);
  visitRanks(model, rowsOf(sample), (ranks) => {
    for (const [at, list] of thresholds.entries()) list.push(ranks[at]);
  });
  const counts = thresholds.map((list) => new RocCounts(list));
  visitRanks(model, split ? maskRows(rows, heldOutRows(split.share, split.seed)) : rows, (ranks, actual, weight) => {
    for (let at = 0; at < shown.length; at++) counts[at].add(ranks[at], actual === shown[at], weight);
  });
  return {
    curves: shown.flatMap((position, at) => counts[at].curve(`${classes[position]}`) ?? []),
    notes: [
      ...(holdout ? [split ? "On the rows that were held out." : "Held-out rows are included."] : []),
      ...(classes.length > mostRocCurves ? [`The first ${mostRocCurves} of ${classes.length} classes.`] : []),
    ],
  };
}

/** How the points of a plot were chosen, where they are not simply the rows that were fitted. */
export function pointNotes(subject: Subject, withWorst: boolean): string[] {
  const { model, sample, rowCount } = subject;
  const { random, whole, terms } = sample;
  const worst = withWorst && terms.rows > random ? ", with the rows that the fit misses by most" : "";
  return [
    ...(whole
      ? []
      : [`Drawn from a random sample: ${random.toLocaleString("en")} of ${formatCount(rowCount, "row")}${worst}.`]),
    ...(model.holdout && isOwn(subject) ? ["Held-out rows are included."] : []),
  ];
}

/** @param isScored Whether a classifier's score is wanted, which takes a sort of all the rows for each class. */
export function describeSubject(problem: Problem, model: Model, isScored: boolean): Subject {
  const { rows, labels } = openRows(problem, model);
  const positions = choosePositions(rows);
  const worst = model.classes || positions.length === rows.count ? [] : worstRows(model, rows);
  const sample = sampleRows(
    rows,
    positions,
    worst.filter((row) => !positions.includes(row)),
  );
  const subject: Subject = {
    model,
    sample,
    labels: labels && sample.positions.map((row) => labels.label(row) ?? ""),
    ...measureFeatures(model, rows, problem.options.threads),
  };
  if (!model.classes) return subject;
  return { ...subject, roc: rocCurves(subject, rows), score: isScored ? scoreRows(model, rows) : undefined };
}
