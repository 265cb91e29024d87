import { FallLineError } from "../../base/error.ts";
import type { FitOptions } from "../../base/options.ts";
import type { Rows } from "../../compute/rows.ts";
import type { PathOptions } from "../../fitting/fit.ts";
import { optionsIn, readArguments } from "../../fitting/prepare.ts";
import type { Model } from "../../model/model.ts";
import { toTable } from "../../table/columns.ts";
import { isTable, type MatrixInput, type TargetInput } from "../../table/input.ts";
import { badData, listSome, show } from "../../table/messages.ts";
import { type RowLabels, rowLabels } from "../../table/row-names.ts";
import type { Table } from "../../table/table.ts";

/** The data that some runs were fitted on, and the options that say what they minimised. */
export interface Problem {
  data: [table: Table] | [x: MatrixInput, y: TargetInput];
  options: FitOptions;
}

/** The options that bear on what is minimised, as against how. */
const objectiveOptions = [
  ...(["target", "features", "ignore", "categorical", "missing", "degree", "weights", "offset"] as const),
  ...(["classWeight", "dateOrder", "decimal", "intercept", "loss", "delta", "l1", "l2", "folds"] as const),
  ...(["standardize", "reduction", "holdout", "seed", "threads"] as const),
];

/** The options that a model remembers. It keeps no list of weights or of offsets. */
function rememberedOptions(model: Model): FitOptions {
  const { loss, l1, l2, standardize, reduction, delta, hasIntercept, inputs, terms, offset, target } = model;
  const options: FitOptions = {
    loss,
    l1,
    l2,
    standardize,
    reduction,
    delta,
    intercept: hasIntercept,
    degree: model.degree,
    classWeight: model.classWeight,
    holdout: model.split?.share,
    seed: model.split?.seed,
  };
  if (!inputs || !terms) return options;
  const readings = [...inputs, model.targetReading];
  const degree = terms.flat().reduce((highest, { power = 1 }) => Math.max(highest, power), 1);
  return {
    ...options,
    target,
    features: [...new Set(terms.map((term) => term.map(({ input }) => inputs[input].name).join(":")))],
    categorical: inputs.filter(({ levels }) => levels).map(({ name }) => name),
    degree: degree > 1 ? degree : undefined,
    missing: inputs.some(({ mean }) => mean !== undefined) ? "mean" : undefined,
    offset: typeof offset === "object" ? offset.name : undefined,
    weights: typeof model.weights === "string" ? model.weights : undefined,
    dateOrder: readings.find((reading) => reading?.dateOrder)?.dateOrder,
    decimal: readings.find((reading) => reading?.decimal)?.decimal,
  };
}

/** Reads `fit`'s arguments. What the options leave out is taken from the model, as are penalties that it chose. */
export function readProblem(model: Model | undefined, fitArguments: readonly unknown[]): Problem {
  const [first, second, third] = fitArguments;
  if (first === undefined) throw badData("Plots need the data too. Give it after the model, as it was given to `fit`.");
  const given = (optionsIn(first, second, third) ?? {}) as FitOptions;
  const remembered = model ? rememberedOptions(model) : {};
  const entries = objectiveOptions.map((name) => {
    const wasChosen = model && (name === "l1" || name === "l2");
    return [
      name,
      wasChosen ? remembered[name] : name === "folds" && model ? undefined : (given[name] ?? remembered[name]),
    ];
  });
  const options: FitOptions = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  if (!isTable(first)) return { data: [first as MatrixInput, second as TargetInput], options };
  const table = toTable(first, options);
  // New rows need not have the weights that the model was fitted with.
  if (!given.weights && !table.columns.some(({ name }) => name === options.weights)) options.weights = undefined;
  return { data: [table], options };
}

/** Calls something that takes `fit`'s arguments. A refusal only costs a picture, so it gives `undefined`. */
export function attempt<Result>(task: unknown, data: readonly unknown[], options: PathOptions): Result | undefined {
  try {
    return (task as (...fitArguments: unknown[]) => Result)(...data, options);
  } catch (error) {
    if (error instanceof FallLineError) return undefined;
    throw error;
  }
}

/** The rows in a model's terms, and their names if they have any. */
export function openRows({ data, options }: Problem, model: Model): { rows: Rows; labels?: RowLabels } {
  const { design, rows } = readArguments(data[0], data[1], options);
  for (const part of ["features", "classes"] as const) {
    const [wanted = [], found = []] = [model[part], design.description[part]];
    if (wanted.length === found.length && wanted.every((name, at) => `${name}` === `${found[at]}`)) continue;
    const [ours, theirs] = [wanted, found].map((names) => listSome(names.map(show), 4) || "none");
    throw badData(
      `The model's ${part} are ${ours}, but this data gives ${theirs}. Plot it with the data and options that it was fitted on.`,
    );
  }
  const redated = model.inputs?.find(
    ({ kind }, at) => kind === "number" && design.description.inputs?.[at].kind === "date",
  );
  if (redated) throw badData(`The model read ${show(redated.name)} as numbers, but here it holds dates. Fit it again.`);
  return { rows, labels: data.length === 1 ? rowLabels(data[0]) : undefined };
}
