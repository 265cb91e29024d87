import type { FitOptions } from "../base/options.ts";
import { checkOptions } from "../fitting/options.ts";
import type { Label } from "../table/design.ts";
import { isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { badOption, show } from "../table/messages.ts";
import { nearestName } from "../table/nearest-name.ts";
import { classLimit } from "../table/targets.ts";

const sharedNames = [
  "loss",
  "delta",
  "l1",
  "l2",
  "standardize",
  "reduction",
  "intercept",
  "target",
  "features",
  "ignore",
  "categorical",
  "missing",
  "weights",
  "offset",
  "dateOrder",
  "decimal",
] as const;
const ownNames = ["forget", "classes", "zeroBased"] as const;

/**
 * The options of `createLearner`. Those that `fit` has too mean the same.
 *
 * @example
 * const options: LearnerOptions = { target: "clicked", loss: "logistic", forget: 0.001 };
 */
export interface LearnerOptions extends Pick<FitOptions, (typeof sharedNames)[number]> {
  /** The share of its weight that every earlier row loses with each new one. 0.01 remembers about 100 rows. */
  forget?: number;
  /** A classifier's labels, where they are known beforehand. Any other is then an error. */
  classes?: readonly Label[];
  /** Names a matrix's columns from `x0`, as a LIBSVM file that counts from 0 does. */
  zeroBased?: boolean;
  l1?: number;
  l2?: number;
  missing?: "drop" | "error";
  /** The column that holds each row's weight. */
  weights?: string;
  /** The column that holds each row's offset. */
  offset?: string;
}

const noSteps = "a learner chooses its own steps, and sees each row once. Leave it out";
const refusals: Record<string, string> = {
  ...{ method: noSteps, rate: noSteps, epochs: noSteps, tolerance: noSteps, batchSize: noSteps, momentum: noSteps },
  start: "it needs more than a model to go on from. Use restoreLearner",
  degree: "it makes no powers. Add them as columns of their own",
  classWeight: "the classes' shares are not known until the end. Give `weights`",
};

function refuseUnknown(name: string): never {
  if (Object.hasOwn(refusals, name)) throw badOption(`Option ${name} does not apply to a learner: ${refusals[name]}.`);
  const names = [...ownNames, ...sharedNames];
  const nearest = /^(forgetting|decay)/.test(name) ? "forget" : nearestName(name, names);
  const help = nearest ? `Did you mean "${nearest}"?` : `Its options are ${names.join(", ")}.`;
  throw badOption(`A learner has no option ${show(name)}. ${help}`);
}

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** Checks options, and returns a copy that is plain JSON. */
export function checkLearnerOptions(options: unknown = {}): LearnerOptions {
  if (!isRecord(options))
    throw badOption(`The options must be an object, such as { forget: 0.01 }; found ${show(options)}.`);
  const known: readonly string[] = [...sharedNames, ...ownNames];
  for (const name in options) if (options[name] !== undefined && !known.includes(name)) refuseUnknown(name);
  const shared = checkOptions(Object.fromEntries(sharedNames.map((name) => [name, options[name]])));
  const expect = (name: string, holds: boolean, expected: string): void => {
    if (options[name] !== undefined && !holds)
      throw badOption(`Option ${name} must be ${expected}; found ${show(options[name])}.`);
  };
  const { forget, classes, zeroBased } = options;
  // Above a half, it is far likelier to be another library's factor, such as 0.99, than a wish to remember one row.
  expect(
    "forget",
    typeof forget === "number" && forget >= 0 && forget <= 0.5,
    "the share lost with each row, from 0 to 0.5, so 0.01 for a factor of 0.99",
  );
  const labels = Array.isArray(classes) && classes.every(isLabel) ? classes : [];
  const areDistinct = new Set(labels.map(String)).size === labels.length;
  expect(
    "classes",
    areDistinct && labels.length > 1 && labels.length <= classLimit,
    `a list of 2 to ${classLimit} different labels`,
  );
  expect("classes", classifies(shared.loss ?? "logistic"), `left out for the ${shared.loss} loss`);
  expect("zeroBased", typeof zeroBased === "boolean", "true or false");
  for (const name of ["l1", "l2"] as const)
    expect(name, shared[name] !== "auto", "a number for a learner, which keeps no rows to cross-validate on");
  for (const name of ["weights", "offset"] as const)
    expect(name, typeof shared[name] === "string", "a column's name, or else given to learn with the rows");
  expect("missing", shared.missing !== "mean", '"drop" or "error" for a learner, which cannot know a mean beforehand');
  return JSON.parse(JSON.stringify(options));
}
