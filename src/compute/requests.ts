// What a solver may ask of whoever holds the rows. Every answer is a sum over rows, each counted with its weight w.
//
// Vectors here follow the model: the constant 1 at place 0, then the terms, then (where it is included) the target.
// They are all in a frame, where a column x stands as u = (x - shift) * scale.
import type { Rows } from "./rows.ts";

/** A shift and a scale for the constant (0 and 1), each term and the target. */
export interface Frame {
  shift: Float64Array;
  scale: Float64Array;
}

interface Asking {
  /** Rows for which this is false count as having no weight. */
  keep?: (row: number) => boolean;
}

interface Surveying extends Asking {
  /** Absent, the source picks one: every scale 1, and each shift a typical value of its column. */
  frame?: Frame;
  /** About what share of the rows to read. It is the same rows each time. */
  sample?: number;
}

/** Scores are z = u . parameters, plus any offset. Squared and Huber loss take the offset from the target instead. */
interface Scoring extends Asking {
  frame: Frame;
  /** For each output in turn, the constant's parameter and then each term's. */
  parameters: Float64Array;
  /** The Huber loss's delta, or the width of the hinge's rounded corner. */
  delta: number;
}

export interface MomentsRequest extends Surveying {
  kind: "moments";
}

export interface ProductsRequest extends Surveying {
  kind: "products";
  /** Asks for the sums to about 32 digits. */
  extended?: boolean;
}

/** The residual r = u . (combination + remainders), where u includes the target. */
export interface ResidualsRequest extends Asking {
  kind: "residuals";
  frame: Frame;
  combination: Float64Array;
  remainders: Float64Array;
}

export interface LossRequest extends Scoring {
  kind: "loss";
  withCurvature?: boolean;
  withSaturated?: boolean;
  sample?: number;
}

/**
 * The sum of f^2 z z', where z = whitening * u, and f is w times the loss's slope, over 1 - w z'z with leverage. A row
 * with leverage 1 has no slope to show, and its f is `delta` times the root of w.
 */
export interface SandwichRequest extends Scoring {
  kind: "sandwich";
  /** Row-major: `size` rows, each with an entry for the constant and for each term. */
  whitening: Float64Array;
  size: number;
  withLeverage: boolean;
  /** Whether the columns are far enough from dependent for the sum to be whitened afterwards, where that is quicker. */
  isSound: boolean;
}

/** The weighted median of |z - target|, to within about 1%. */
export interface MedianRequest extends Scoring {
  kind: "median";
}

/** An epoch of stochastic descent. kernels/layout.ts describes the state. */
interface EpochRequest extends Asking {
  kind: "epoch";
  frame: Frame;
  delta: number;
  seed: number;
  state: Float64Array;
}

/** The rows themselves, for the methods that cannot work from sums. */
export interface RowsRequest extends Asking {
  kind: "rows";
}

export type Request =
  | MomentsRequest
  | ProductsRequest
  | ResidualsRequest
  | LossRequest
  | SandwichRequest
  | MedianRequest
  | EpochRequest
  | RowsRequest;

interface Surveyed {
  /** The frame that was used. A source may leave a column unshifted, as sparse ones are. */
  frame: Frame;
  /** How many rows have weight. */
  rowCount: number;
  logWeights: number;
}

/** For each column, the sums of w u, w u^2 and |u|. */
export interface Moments extends Surveyed {
  sums: Float64Array;
  squares: Float64Array;
  sizes: Float64Array;
}

/** The sums of w u u', as a full square matrix that includes the target. */
export interface Products extends Surveyed {
  matrix: Float64Array;
  remainders?: Float64Array;
}

/** The sums of w times the loss, and of its derivatives. */
export interface LossSums {
  value: number;
  /** Laid out like the parameters. */
  gradient: Float64Array;
  /** A full square matrix over the parameters. */
  curvature?: Float64Array;
  /** The sum of w over the rows that were read. */
  weight: number;
  /** How many of them have weight. A source that takes samples must say. */
  rowCount?: number;
  /** Over rows and outputs: the sums of w times the second derivative in z, the first's size, and the first's square. */
  curvatureTotal: number;
  slopeSizes: number;
  slopeSquares: number;
  /** If asked, for Poisson and gamma loss: the sum of w times the lowest loss possible, and for Poisson of w log(y!). */
  saturated: number;
  normaliser: number;
}

export interface Answers {
  moments: Moments;
  products: Products;
  /** The sums of w r^2 and w r u. */
  residuals: { squares: number; products: Float64Array };
  loss: LossSums;
  /** `lone` counts the rows with leverage 1. */
  sandwich: { matrix: Float64Array; lone: number };
  median: number;
  epoch: Float64Array;
  rows: Rows;
}

export type Answer = Answers[keyof Answers];

/** What sums cost at a source, which decides how many of them are worth asking for. */
export interface Costs {
  rowCount: number;
  entriesPerRow: number;
  /** A database: every request is a scan, whatever it sums, and none can be a sample or ask for the rows. */
  isRemote: boolean;
}
