import type { LossName } from "../base/options.ts";
import type { Label } from "./design.ts";

export type ClassifierLoss = "logistic" | "hinge" | "squared-hinge";

/** Whether a loss takes labels for its target, rather than amounts. */
export function classifies(loss: LossName | undefined): loss is ClassifierLoss {
  return loss === "logistic" || loss === "hinge" || loss === "squared-hinge";
}

/** `<` compares UTF-16 units, which puts an emoji before U+FFFD. */
function byCodePoint(one: string, other: string): number {
  let at = 0;
  while (at < one.length && one.charCodeAt(at) === other.charCodeAt(at)) at++;
  return (one.codePointAt(at) ?? -1) - (other.codePointAt(at) ?? -1);
}

/** Sorts in place: by value if all are numbers or spell them, else by code point. */
export function sortLabels(labels: Label[]): Label[] {
  const numeric = labels.every((label) => Number.isFinite(Number(label)));
  return labels.sort((one, other) => (numeric ? Number(one) - Number(other) : 0) || byCodePoint(`${one}`, `${other}`));
}
