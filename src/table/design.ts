import type { LossName } from "../base/options.ts";

/** A class of a classifier, as the user gave it. */
export type Label = string | number | boolean;

/** How inputs become terms. A model saves this, and it serves fitting and predicting alike. */
export interface Description {
  /** The name of what is predicted. */
  target: string;
  /** The name of each term, in the order of the coefficients. */
  features: string[];
  /** A classifier's labels, sorted. */
  classes?: Label[];
}

/** All that the solvers need to know of the data, apart from sums over its rows. */
export interface Design {
  description: Description;
  /** The loss asked for, or the one that the target calls for. */
  loss: LossName;
  /** Whether any term is a power or a product of numbers. */
  derived: boolean;
  droppedRows: number;
  /** Sentences for the user. */
  notes: string[];
}
