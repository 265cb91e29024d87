import { FallLineError } from "../base/error.ts";
import { dateOrders, lossNames } from "../base/options.ts";
import type { Factor, Input } from "../table/design.ts";
import { isRecord } from "../table/input.ts";
import { classifies } from "../table/labels.ts";
import { show } from "../table/messages.ts";
import { termWidth } from "../table/terms.ts";
import type { Layer, Model } from "./model.ts";

const checked = new WeakSet<object>();

export function damaged(field: string): FallLineError {
  return new FallLineError(
    "bad-model",
    `The model is damaged: \`${field}\` is missing or wrong. Fit and save it again.`,
  );
}

function listOf<Item>(list: Item[] | undefined, holds: (item: Item) => unknown, length?: number): boolean {
  return Array.isArray(list) && list.length === (length ?? list.length) && list.findIndex((item) => !holds(item)) < 0;
}

const isText = (value: unknown): boolean => typeof value === "string";
const isLabel = (value: unknown): boolean => isText(value) || typeof value === "boolean" || Number.isFinite(value);
const isPower = (value = 1): boolean => Number.isInteger(value) && value > 0;

function isInput(input: Input | undefined): boolean {
  if (!input || !isText(input.name) || !["number", "date", "boolean", "text"].includes(input.kind)) return false;
  const { levels, mean = 0, decimal = ".", dateOrder = "dmy" } = input;
  const isLevel = input.kind === "date" ? (level: unknown) => Math.abs(level as number) <= 1e8 : isLabel;
  const levelsHold = levels === undefined || (listOf(levels, isLevel) && levels.length > 0 && !("mean" in input));
  return levelsHold && Number.isFinite(mean) && [".", ","].includes(decimal) && dateOrders.includes(dateOrder);
}

/**
 * Checks all that predicting relies on, once for each model. It does without a schema library, to keep a
 * bundle that only predicts small.
 */
export function checkParameters(value: unknown): Model {
  const model = value as Model;
  if (checked.has(model)) return model;
  if (!isRecord(value) || !Number.isInteger(value.format)) {
    throw new FallLineError(
      "bad-model",
      `Expected a model from fit, or its parsed JSON, found ${show(value)} with no \`format\`.`,
    );
  }
  if (model.format > 1) {
    throw new FallLineError(
      "bad-model",
      `The model has format ${model.format}, and this version reads format 1. Update fall-line.`,
    );
  }
  const expect = (field: string, holds: unknown): void => {
    if (!holds) throw damaged(field);
  };
  const { loss, features, classes, intercept, coefficients, inputs, terms, degree = 1, offset, targetReading } = model;
  expect("format", model.format === 1);
  expect("loss", lossNames.includes(loss));
  expect("features", listOf(features, isText));
  const runs = classes?.length ?? 0;
  expect("classes", classifies(loss) ? listOf(classes, isLabel) && runs > 1 : classes === undefined);
  let width = features.length;
  const isRun = (run: unknown): boolean => listOf(run as [], Number.isFinite, width);
  const isLayer = (layer: Layer): unknown => {
    const holds =
      listOf(layer?.intercept, Number.isFinite) && listOf(layer.coefficients, isRun, layer.intercept.length);
    width = holds ? layer.intercept.length : 0;
    return width;
  };
  expect("layers", model.layers === undefined || (listOf(model.layers, isLayer) && model.layers.length > 0));
  expect("intercept", runs > 2 ? listOf(intercept as [], Number.isFinite, runs) : Number.isFinite(intercept));
  expect("coefficients", runs > 2 ? listOf(coefficients as [], isRun, runs) : isRun(coefficients));
  expect("degree", isPower(degree) && features.length % degree === 0);
  expect("offset", offset === undefined || offset === true || isInput(offset));
  expect("targetReading", targetReading === undefined || isInput(targetReading));
  if (inputs !== undefined || terms !== undefined) {
    expect("inputs", listOf(inputs, isInput));
    const known = inputs as Input[];
    const isFactor = (factor: Factor): unknown =>
      Number.isInteger(factor?.input) &&
      known[factor.input] &&
      isPower(factor.power) &&
      (factor.power ?? 0) <= features.length;
    expect(
      "terms",
      listOf(terms, (term) => listOf(term, isFactor)),
    );
    expect("terms", terms?.reduce((count, term) => count + termWidth(term, known), 0) === features.length);
  }
  checked.add(model);
  return model;
}
