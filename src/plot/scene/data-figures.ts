import { range } from "d3";
import type { Model } from "../../model/model.ts";
import { hasLogLink, logProbabilities } from "../../model/scores.ts";
import type { Input, Term } from "../../table/design.ts";
import { linearAxis, paddedDomain } from "../draw/axis.ts";
import type { Axis, Figure, Point } from "../draw/figure.ts";
import { pair } from "../draw/marks.ts";
import { boundaryPlot } from "../figures/classes.ts";
import { dataPlot, type Progress, stepAt } from "../figures/data.ts";
import { gridPoints } from "../figures/grid.ts";
import { type Outcomes, predictedPlot, quantilePlot, residualPlot } from "../figures/residuals.ts";
import { parametersOf } from "./run.ts";
import { featureValues } from "./sample.ts";
import { classLeads, residualOf, rowsAt, rowsOf, scoresAt } from "./scores.ts";
import { pointNotes, type Subject } from "./subject.ts";

/** The runs to draw over the data, and the parameters at the minimum if those are not all there is to draw. */
export interface Cast {
  runs: Progress[];
  exact?: number[];
  /** The way to the subject's own model, if it was traced. */
  lead?: Progress;
}

/** The one or two columns of numbers that a model reads, where that is all it reads. */
interface Plane {
  axes: Axis[];
  values: number[][];
  terms: Term[];
}

function numericLayout({ inputs, terms, features, degree = 1 }: Model): { inputs: Input[]; terms: Term[] } | undefined {
  if (inputs && terms) return inputs.length > 2 || inputs.some(({ levels }) => levels) ? undefined : { inputs, terms };
  if (features.length > 2 * degree) return undefined;
  return {
    inputs: range(0, features.length, degree).map((place) => ({ name: features[place], kind: "number" })),
    terms: features.map((_, place) => [{ input: Math.floor(place / degree), power: (place % degree) + 1 }]),
  };
}

function findPlane({ model, sample, labels }: Subject): Plane | undefined {
  const layout = model.offset ? undefined : numericLayout(model);
  if (!layout) return undefined;
  const { inputs, terms } = layout;
  const places = inputs.map((_, wanted) =>
    terms.findIndex(([{ input, power = 1 }, other]) => input === wanted && power === 1 && !other),
  );
  if (places.includes(-1)) return undefined;
  const values = places.map((place) => featureValues(sample.terms, place));
  const axes = inputs.map(({ name, kind }, at): Axis => {
    const axis = linearAxis(name, values[at], labels ? 0.09 : 0.04);
    return kind === "date" ? { ...axis, kind } : axis;
  });
  return { axes, values, terms };
}

/** Scores on the scale of the target. Two classes stand at 0 and 1, which is where the hinge's margins are put. */
function response(model: Model, scores: Float64Array[]): number[] {
  return Array.from(scores[0], (score, row) => {
    if (model.loss === "logistic") return Math.exp(logProbabilities(scores, row)[1]);
    return hasLogLink(model) ? Math.exp(score) : model.classes ? (score + 1) / 2 : score;
  });
}

function targetAxis({ model, sample, labels }: Subject, predicted: readonly number[]): Axis {
  const { target, classes, targetReading } = model;
  if (classes) {
    const ticks = classes.map((label, value) => ({ value, text: `${label}` }));
    return { label: target, domain: [-0.12, 1.12], ticks };
  }
  const domain = paddedDomain([...sample.targets, ...predicted], labels ? 0.09 : 0.05);
  const axis = { ...linearAxis(target, [...sample.targets]), domain };
  return targetReading?.kind === "date" ? { ...axis, kind: "date" } : axis;
}

function lineFigure(subject: Subject, { axes: [x], values: [xs], terms }: Plane, cast: Cast): Figure {
  const { model, sample, labels } = subject;
  const notes = pointNotes(subject, true);
  const straight = terms.length === 1 && !model.layers && !hasLogLink(model) && model.loss !== "logistic";
  const count = straight ? 2 : 90;
  const along = range(count).map((at) => x.domain[0] + ((x.domain[1] - x.domain[0]) * at) / (count - 1));
  const grid = rowsAt(
    along.map((value) => [value]),
    terms,
  );
  const curve = (parameters: readonly number[]): Point[] =>
    pair(along, response(model, scoresAt(model, parameters, grid)));
  const predicted = response(model, scoresAt(model, cast.exact ?? parametersOf(model), rowsOf(sample)));
  const scatter = { x, y: targetAxis(subject, predicted), points: pair(xs, [...sample.targets]), labels, notes };
  return dataPlot(scatter, { ...cast, curve, misses: predicted.map((value, row) => sample.targets[row] - value) });
}

function boundaryFigure(subject: Subject, { axes: [x, y], values, terms }: Plane, cast: Cast): Figure {
  const { model, sample } = subject;
  const grid = rowsAt(gridPoints(x, y, 64), terms);
  const classes = { names: (model.classes ?? []).map(String), actual: [...sample.targets] };
  const run = cast.lead ?? cast.runs[0];
  const scatter = { x, y, points: pair(values[0], values[1]), notes: pointNotes(subject, true) };
  const figure = boundaryPlot(scatter, classes, run, (parameters) => classLeads(scoresAt(model, parameters, grid)));
  return cast.runs.length > 1 ? { ...figure, title: `${figure.title}: ${run.name}` } : figure;
}

function outcomesOf(subject: Subject, scores: Float64Array[]): Outcomes {
  const { model, sample, labels } = subject;
  const weighted = sample.weights.some((weight) => weight !== 1);
  const residual = residualOf(model);
  const actual = [...sample.targets];
  return {
    target: model.target,
    actual,
    predicted: response(model, scores),
    residuals: actual.map((target, row) => residual(target, scores[0][row], sample.weights[row])),
    residualName: hasLogLink(model) ? "Pearson residual" : `${weighted ? "weighted " : ""}residual of ${model.target}`,
    labels,
    notes: pointNotes(subject, true),
  };
}

/** The plots that show the rows themselves. */
export function dataFigures(
  subject: Subject,
  cast: Cast,
): Partial<Record<"data" | "boundary" | "predicted" | "residuals" | "quantiles", Figure>> {
  const { model, sample } = subject;
  if (sample.terms.rows === 0) return {};
  const plane = findPlane(subject);
  const hasLine = plane?.axes.length === 1 && !Array.isArray(model.intercept);
  const data = hasLine ? lineFigure(subject, plane, cast) : undefined;
  if (model.classes)
    return { data, boundary: plane?.axes.length === 2 ? boundaryFigure(subject, plane, cast) : undefined };

  const rows = rowsOf(sample);
  const predictions = (parameters: readonly number[]): number[] => response(model, scoresAt(model, parameters, rows));
  const outcomes = outcomesOf(subject, scoresAt(model, parametersOf(model), rows));
  // The worst rows would make the tails look heavier than they are.
  const fair = {
    ...outcomes,
    residuals: outcomes.residuals.slice(0, sample.random),
    notes: pointNotes(subject, false),
  };
  const { lead } = cast;
  const approach = lead && {
    lastEpoch: stepAt(lead, Number.POSITIVE_INFINITY).epoch,
    predictedAt: (epoch: number) => predictions(stepAt(lead, epoch).parameters),
  };
  return {
    data,
    predicted: predictedPlot(outcomes, approach),
    residuals: residualPlot(outcomes),
    quantiles: hasLogLink(model) ? undefined : quantilePlot(fair),
  };
}
