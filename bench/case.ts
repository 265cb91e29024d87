import type { LossName } from "../src/base/options.ts";

/** Seeded rows. Equal descriptions give equal numbers on every machine. */
export interface Data {
  rows: number;
  /** How many columns of numbers. */
  columns: number;
  target: "linear" | "outliers" | "binary" | "classes" | "counts" | "amounts";
  /** Adds a category for each entry, with that many levels. */
  levels?: number[];
  /** Makes the columns sparse, with this many entries a row. */
  entries?: number;
  /** Repeats the rows end to end, which makes a huge input that has the small one's answer. */
  copies?: number;
}

/** What the neutral routine computes from an answer. The fields mean what they mean to `fit`. */
export interface Objective {
  loss: LossName;
  l2?: number;
  delta?: number;
  standardize?: boolean;
  /** Averages over a lasso path of `count` strengths, from the least that zeroes every term to `ratio` of that. */
  path?: { count: number; ratio: number };
  /** Scores on this many fresh rows, where the contenders do not minimise the same thing. */
  heldOut?: number;
}

/** Relative gaps in the objective. */
export interface Accuracy {
  /** How near the best answer a peer must come for its time to count. */
  peer: number;
  /** How far behind that peer ours may be and still be as good. */
  tie: number;
}

/** A call that is timed inside a fresh process, once the input is in memory. */
export interface Call {
  runner: "javascript" | "python" | "r";
  /** A name in the runner's table of calls. For Python, any estimator's full name will do too. */
  call: string;
  options?: Record<string, unknown>;
  /** The form of the input. Default: one row-major array of doubles, or compressed rows for sparse data. */
  input?: "float32" | "column-major" | "rows" | "objects" | "columns";
  /** Python only: standardises the columns first, with the clock running or not. */
  scale?: "timed" | "free";
  /** Python only: times the predictions of the fitted estimator in place of the fit. */
  predict?: boolean;
  /** Default: the case's. */
  threads?: number;
  /** OpenBLAS and OpenMP each keep a pool of spinning threads, and a peer may be faster with only OpenMP's. */
  blasThreads?: number;
}

/** A whole process that is timed from outside. */
export interface Command {
  runner: "process";
  /**
   * It starts with `node`, `python` or `fall-line`. `{csv}`, `{libsvm}` and the like stand for the data as a file,
   * `{model}` for where to save JSON that has `intercept` and `coefficients`, and `{weights}` for Vowpal Wabbit's form.
   * A command that is given `{fitted}`, a saved model of the data, prints CSV whose last column is the prediction.
   */
  command: string[];
}

export type Contender = Call | Command;

export type Peer = Contender & {
  library: string;
  /** What sets it apart from the library's other entries in the case. */
  setting?: string;
};

/** Every one that is given must hold. */
interface Targets {
  /** The peer's time over ours. */
  faster?: number;
  /** The most memory that ours may take. */
  megabytes?: number;
  /** The most memory that ours may take, as a share of the leanest peer's. */
  memoryShare?: number;
  /** The most that our time may be, as a multiple of our time in an earlier case. */
  growth?: { from: string; atMost: number };
}

export interface Case {
  name: string;
  title: string;
  /** Absent, with `objective`, where only the time is of interest. */
  data?: Data;
  objective?: Objective;
  /** Default: 1e-6 for the peer and 1e-8 for a tie. */
  accuracy?: Accuracy;
  /** For both sides. Default: every core. */
  threads?: number;
  ours: Contender;
  peers?: Peer[];
  /** Settings that were slower than `peers`, or not accurate enough. Only `--every-setting` runs them. */
  alternatives?: Peer[];
  targets: Targets;
}

/** One table of the report. */
export interface Topic {
  name: string;
  title: string;
  cases: Case[];
}

/** The files of raw little-endian numbers that hold some data. */
export interface ArrayFiles {
  /** Row-major doubles, or the values of sparse rows. */
  x: string;
  y: string;
  /** Row-major 32-bit levels of the categories. */
  codes?: string;
  indices?: string;
  indptr?: string;
}

/** What a runner is given. */
export interface Job extends Call {
  data: Data;
  files: ArrayFiles;
  /** Values of `l1`, for a path. */
  strengths?: number[];
  repeats: Repeats;
  /** How many of the first rows' predictions make an answer. */
  predictions: number;
}

/** After the first call, there are more until there have been `calls` and `leastSeconds`, or `mostSeconds` in all. */
export interface Repeats {
  calls: number;
  leastSeconds: number;
  mostSeconds: number;
}

/** For each strength, a run of `[intercept, ...coefficients]` for each score. Or what was predicted for the first rows. */
export type Answer = { parameters: number[][] } | { predictions: number[] };

/** What a runner prints. */
export interface Timing {
  /** Of each call in turn. */
  seconds: number[];
  /** The peak during the first call, beyond what was held before it. */
  megabytes: number;
  answer?: Answer;
  /** How the fit went, for whoever is tuning. */
  detail?: string;
}
