import type { Model } from "../../model/model.ts";
import { summary } from "../../statistics/summary.ts";
import type { Figure } from "../draw/figure.ts";
import { rocPlot } from "../figures/classes.ts";
import { coefficientPlot, effectsOf } from "../figures/coefficients.ts";
import { terrainPlot } from "../figures/contour.ts";
import type { Progress } from "../figures/data.ts";
import { changePlot, gapPlot, gradientPlot, objectivePlot } from "../figures/descent.ts";
import { penaltyPathPlot, validationPlot } from "../figures/penalty.ts";
import { type Cast, dataFigures } from "./data-figures.ts";
import { descentsOf, hasFailed, isTraced, parameterNames, parametersOf, runNames } from "./run.ts";
import type { Scene } from "./scene.ts";
import type { Subject } from "./subject.ts";

/** The plots of the way down, in the order shown. */
export const descentPlotNames = ["data", "boundary", "contour", "objective", "gradient", "gap", "change"] as const;

/** The plots of where it ended. */
export const fitPlotNames = [
  "predicted",
  "residuals",
  "quantiles",
  "roc",
  "coefficients",
  "path",
  "validation",
] as const;

/**
 * The name of a plot.
 *
 * @example
 * const name: PlotName = "residuals";
 */
export type PlotName = (typeof descentPlotNames)[number] | (typeof fitPlotNames)[number];

export type Figures = Partial<Record<PlotName, Figure>>;

/** Traced runs come first, so that each has the same colour here as in the plots by epoch. */
function castOf({ runs, best }: Scene, model: Model): Cast {
  const names = runNames(runs);
  const atRest = (name: string, fitted: Model): Progress => ({
    name,
    steps: [{ epoch: 0, parameters: parametersOf(fitted) }],
  });
  // A network's trace holds no parameters, and its parameters fit no other model.
  if (runs.some((run) => "layers" in run)) return { runs: [atRest("fit", model)] };
  const descents = descentsOf(runs);
  const others = runs.flatMap((run, at) =>
    hasFailed(run) || isTraced(run) || run === best ? [] : atRest(names[at], run),
  );
  const drawn = [...descents, ...others];
  if (drawn.length === 0) return { runs: [atRest("fit", model)] };
  const lead = descents.find(({ name }) => name === names[runs.indexOf(model)]);
  return { runs: drawn, exact: best && parametersOf(best), lead };
}

function coefficientFigures({ model, spreads }: Subject, { path }: Scene): Figures {
  if (model.layers) return {};
  const { terms, level } = summary(model);
  const effects = effectsOf(terms, spreads, model.hasIntercept).filter(({ spread }) => Number.isFinite(spread));
  const coefficients = coefficientPlot(effects, level);
  const { validation, classes } = model;
  const figures = {
    // One number with no interval is better read in the table.
    coefficients: effects.length > 1 || effects[0]?.lower !== undefined ? coefficients : undefined,
    path: path && penaltyPathPlot(path, { chosen: model[path.penalty], spreads, classes }),
    validation: validation && validationPlot(validation, model[validation.penalty]),
  };
  if (model.holdout) figures.path?.notes.push("The path is fitted on all rows, those held out included.");
  return figures;
}

function descentFigures({ runs, best, subject, terrain }: Scene): Figures {
  const descents = descentsOf(runs);
  if (descents.length === 0) return {};
  if (runs.some((run) => "layers" in run)) return { objective: objectivePlot(descents, undefined) };
  const [first] = descents;
  const names = subject
    ? parameterNames(subject.model)
    : first.steps[0].parameters.map((_, at) => `parameter ${at + 1}`);
  return {
    contour: terrain && terrainPlot(terrain),
    objective: objectivePlot(descents, best?.objective),
    gap: best && gapPlot(descents, best.objective),
    change: changePlot(descents),
    gradient: gradientPlot(first, names),
  };
}

/** Every plot that applies to a scene, in the order shown. */
export function sceneFigures(scene: Scene): Figures {
  const { subject } = scene;
  const all: Figures = {
    ...descentFigures(scene),
    ...(subject && { ...dataFigures(subject, castOf(scene, subject.model)), ...coefficientFigures(subject, scene) }),
    roc: subject?.roc?.curves.length ? rocPlot(subject.roc.curves, subject.roc.notes) : undefined,
  };
  return Object.fromEntries(
    [...descentPlotNames, ...fitPlotNames].flatMap((name) => (all[name] ? [[name, all[name]]] : [])),
  );
}
