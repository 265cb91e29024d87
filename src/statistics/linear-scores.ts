import type { Model } from "../model/model.ts";
import type { Label } from "../table/design.ts";
import { badOption } from "../table/messages.ts";

/** One linear score of a model. */
export interface LinearScore {
  /** Above two classes, the class that it scores. */
  class?: Label;
  intercept: number;
  coefficients: readonly number[];
}

/** A model's one score or, above two classes, each class's. A network is refused, so that nothing takes it for a line. */
export function linearScores(model: Model): LinearScore[] {
  const { intercept, coefficients, classes } = model;
  if (model.layers)
    throw badOption(
      "The model is a network, which has no coefficient for each feature. Use predict, or fit without `hidden`.",
    );
  if (typeof intercept === "number") return [{ intercept, coefficients: coefficients as number[] }];
  return intercept.map((value, place) => ({
    class: classes?.[place],
    intercept: value,
    coefficients: coefficients[place] as number[],
  }));
}
