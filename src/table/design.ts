import type { LossName } from "../base/options.ts";
import type { Reading } from "./table.ts";

/**
 * A class of a classifier or a level of a category, as the user gave it.
 *
 * @example
 * const classes: Label[] = ["no", "yes"];
 */
export type Label = string | number | boolean;

/** A column of a table that a model reads. */
export interface Input extends Reading {
  /** Present for a category: its levels, sorted. Those of dates are days from 1970-01-01. */
  levels?: Label[];
  /** With `missing: "mean"`, what stands in for a missing cell. */
  mean?: number;
}

/** One input's part in a term. */
export interface Factor {
  /** A position in `inputs`. */
  input: number;
  /** For a number. Default: 1. */
  power?: number;
  /** For a category: its first level has a feature too, instead of being the baseline. */
  allLevels?: boolean;
}

/**
 * A product of factors. It gives a feature for each combination of its categories' levels, with the first factor's
 * changing fastest, and so just one if it has no category.
 */
export type Term = Factor[];

/** How inputs become terms. A model saves this, and it serves fitting and predicting alike. */
export interface Description {
  /** The name of what is predicted. */
  target: string;
  /** The name of each term, in the order of the coefficients. */
  features: string[];
  /** A classifier's labels, sorted. */
  classes?: Label[];
  /** For a table: the columns that are read. */
  inputs?: Input[];
  /** For a table: what is made of them, in the order of `features`. */
  terms?: Term[];
  /** For a table: how the target was read. */
  targetReading?: Reading;
  /** For a matrix: each column gives this many features, its powers from 1 up. Default: 1. */
  degree?: number;
  /** How the column that holds the offset was read, or `true` if it was given as a list. */
  offset?: Reading | true;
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
