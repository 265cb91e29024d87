import {
  dateOrders,
  descentMethods,
  type FitOptions,
  isStochastic,
  lossNames,
  methodNames,
  otherNames,
} from "../base/options.ts";
import { isList, isRecord } from "../table/input.ts";
import { badOption, show } from "../table/messages.ts";
import { nearestName } from "../table/nearest-name.ts";

/** What an option must be: a test, and the same in words. A rule for a list may have one for its entries too. */
type Rule = [accepts: (value: unknown) => unknown, expected: string, entries?: Rule];

function finite(accepts: (value: number) => boolean, expected: string): Rule {
  return [(value) => Number.isFinite(value) && accepts(value as number), expected];
}

function whole(lowest: number): Rule {
  return finite((value) => Number.isInteger(value) && value >= lowest, `a whole number from ${lowest} up`);
}

function oneOf(...choices: unknown[]): Rule {
  return [(value) => choices.includes(value), `one of ${choices.map(show).join(", ")}`];
}

function areNumbers(value: unknown): boolean {
  return isList(value) && Array.from(value).flat().every(Number.isFinite);
}

/** A schema library would be a fortieth of a browser's bundle of `fit`, to say no more than these do. */
function makeRules(): Record<keyof FitOptions, Rule> {
  const isText = (value: unknown): boolean => typeof value === "string";
  const positive = finite((value) => value > 0, "a number above 0");
  const share = finite((value) => value > 0 && value < 1, "a number between 0 and 1");
  const flag: Rule = [(value) => typeof value === "boolean", "true or false"];
  const names: Rule = [Array.isArray, "a list of column names", [isText, "a list of column names"]];
  const column: Rule = [(value) => isText(value) || isList(value), "a column's name, or one number a row"];
  const penalty: Rule = [
    (value) => value === "auto" || (Number.isFinite(value) && (value as number) >= 0),
    'a number from 0 up, or "auto"',
  ];
  const isModel = (value: unknown): boolean =>
    isRecord(value) && Array.isArray(value.features) && areNumbers(value.coefficients) && areNumbers([value.intercept]);
  return {
    target: [isText, "a column's name"],
    features: names,
    ignore: names,
    categorical: names,
    missing: oneOf("drop", "error", "mean"),
    degree: whole(1),
    weights: column,
    offset: column,
    classWeight: oneOf("balanced"),
    loss: oneOf(...lossNames),
    intercept: flag,
    dateOrder: oneOf(...dateOrders),
    decimal: oneOf(".", ","),
    hidden: [
      (value) => Array.isArray(value) && value.length,
      "a list of one or more layer sizes, such as [64, 32]",
      whole(1),
    ],
    method: oneOf(...methodNames),
    rate: positive,
    epochs: whole(0),
    start: [(value) => areNumbers(value) || isModel(value), "a list of finite numbers, or a model"],
    tolerance: share,
    batchSize: whole(1),
    momentum: finite((value) => value >= 0 && value < 1, "a number from 0 up to but not including 1"),
    seed: [Number.isInteger, "a whole number"],
    delta: positive,
    l1: penalty,
    l2: penalty,
    folds: finite((value) => Number.isInteger(value) && value >= 2 && value <= 255, "a whole number from 2 to 255"),
    standardize: flag,
    reduction: oneOf("mean", "sum"),
    errors: oneOf("classical", "robust"),
    holdout: share,
    trace: flag,
    threads: whole(1),
    signal: [(value) => isRecord(value) && typeof value.aborted === "boolean", "an AbortSignal"],
  };
}

let rules: Map<string, Rule> | undefined;

function checkRule(name: string, value: unknown, [accepts, expected, entries]: Rule): void {
  if (!accepts(value)) throw badOption(`Option ${name} must be ${expected}; found ${show(value)}.`);
  if (entries) for (const entry of value as unknown[]) checkRule(name, entry, entries);
}

/** What a network's options may be, if they are given at all. */
const forNetworks: Record<string, unknown[]> = {
  tolerance: [],
  momentum: [],
  folds: [],
  errors: [],
  method: ["auto", "adam"],
  l1: [0],
  intercept: [true],
  standardize: [true],
  reduction: ["mean"],
};

function refuseContradictions(options: FitOptions): void {
  const { method = "auto", hidden, start, l1, l2 } = options;
  function refuse(name: keyof FitOptions, unless: unknown, reason: string): void {
    if (options[name] !== undefined && !unless) throw badOption(`Option ${name} ${reason}`);
  }
  function limit(name: keyof FitOptions, unless: unknown, others: string): void {
    refuse(name, unless, `does not apply to method "${method}". Leave it out, or use method ${others}.`);
  }
  for (const [name, value] of hidden ? Object.entries(options) : []) {
    const isAllowed = forNetworks[name]?.includes(value) ?? (name !== "l2" || value !== "auto");
    refuse(name as "l2", isAllowed, `cannot be ${show(value)} for a network. Leave it out, or leave out \`hidden\`.`);
  }
  refuse("start", hidden || !(start && "layers" in start), "is a network. Give its sizes as `hidden`.");
  limit("rate", method === "auto" || descentMethods.includes(method), '"batch"');
  limit("epochs", method !== "exact", '"batch"');
  limit("start", method !== "exact" && method !== "dual", '"lbfgs"');
  limit(
    "batchSize",
    hidden || (method === "stochastic" ? options.batchSize === 1 : isStochastic(method)),
    '"minibatch" or "adam"',
  );
  limit("momentum", method === "momentum" || method === "nesterov", '"momentum" or "nesterov"');
  refuse(
    "momentum",
    options.rate,
    "needs a rate: without one, both are chosen from the data. Give rate too, or leave it out.",
  );
  refuse("delta", options.loss === "huber", 'belongs to the Huber loss. Add loss: "huber", or leave it out.');
  refuse(
    "folds",
    l1 === "auto" || l2 === "auto",
    'is for choosing a penalty. Add l1: "auto" or l2: "auto", or leave it out.',
  );
  refuse("l2", l1 !== "auto" || l2 !== "auto", 'cannot be "auto" while l1 is. Give one of them a number.');
}

/**
 * Checks options, and returns them as they came.
 *
 * @throws A `FallLineError` with the code `"bad-option"` for one that is unknown, out of range or at odds with another.
 */
export function checkOptions(options: unknown): FitOptions {
  if (options === undefined) return {};
  if (!isRecord(options))
    throw badOption(`The options must be an object, such as { degree: 2 }; found ${show(options)}.`);
  rules ??= new Map(Object.entries(makeRules()));
  for (const [name, value] of Object.entries(options)) {
    const rule = rules.get(name);
    if (!rule) {
      const names = [...rules.keys()];
      const nearest = otherNames.get(name) ?? nearestName(name, names);
      throw badOption(
        `There is no option ${show(name)}. ${nearest ? `Did you mean ${show(nearest)}?` : `The options are ${names.join(", ")}.`}`,
      );
    }
    if (value !== undefined) checkRule(name, value, rule);
  }
  if (Object.keys(options).length > 0) refuseContradictions(options);
  return options;
}
