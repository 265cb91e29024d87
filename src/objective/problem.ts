import { multiply } from "../algebra/cholesky.ts";
import type { LossName } from "../base/options.ts";
import { addTo, dot, plus, times, zeros } from "../base/vector.ts";
import type { Costs } from "../compute/requests.ts";
import { ask, ready, type Task } from "../compute/task.ts";
import { losses } from "./losses.ts";
import type { Evaluation, Objective } from "./objective.ts";
import type { Scaling } from "./scaling.ts";
import type { Survey } from "./survey.ts";

/** The mean loss near an anchor, which for the squared loss is all that there is to know. Steps on it read no rows. */
export class Quadratic {
  readonly anchor: Float64Array;
  readonly value: number;
  readonly gradient: Float64Array;
  private made: Float64Array | (() => Float64Array);

  /** @param curvature It is made when first needed, which for an exact fit is never. */
  constructor(anchor: Float64Array, value: number, gradient: Float64Array, curvature: () => Float64Array) {
    this.anchor = anchor;
    this.value = value;
    this.gradient = gradient;
    this.made = curvature;
  }

  get curvature(): Float64Array {
    if (typeof this.made === "function") this.made = this.made();
    return this.made;
  }
}

export interface ProblemParts {
  loss: LossName;
  survey: Survey;
  scaling: Scaling;
  costs: Costs;
  /** The Huber loss's delta in standard units, or the width of the hinge's rounded corner. */
  delta: number;
  /** The ridge penalty is the sum of ridge[j] * point[j]^2 / 2. */
  ridge?: Float64Array;
  lasso?: Float64Array;
  quadratic?: Quadratic;
  /** Restrict it to some rows. */
  keep?: (row: number) => boolean;
  sample?: number;
}

/** The squared loss as a quadratic about the origin, from the sums of w u u' over some rows. */
export function quadraticFrom(matrix: Float64Array, { frame }: Survey, scaling: Scaling): Quadratic {
  const { width, target } = scaling;
  const weight = matrix[0];
  const centre = (target.shift - frame.shift[width]) * frame.scale[width];
  const spread = target.unit * frame.scale[width];
  const own = width * (width + 1);
  const withTarget = plus(matrix.subarray(own), -centre, matrix);
  const value = (withTarget[width] - centre * withTarget[0]) / weight / spread ** 2;
  const gradient = scaling.sumsFromFrame(withTarget, -2 / (weight * spread));
  return new Quadratic(zeros(scaling.size), value, gradient, () => scaling.matrixFromFrame(matrix, 2 / weight));
}

function addDiagonal(matrix: Float64Array, diagonal: Float64Array | undefined): Float64Array {
  for (let index = 0; diagonal && index < diagonal.length; index++)
    matrix[index * (diagonal.length + 1)] += diagonal[index];
  return matrix;
}

/** A loss over rows and its penalties, as a mean, in standard coordinates. */
export class Problem implements Objective {
  readonly parts: ProblemParts;
  readonly scaling: Scaling;
  readonly lasso: Float64Array | undefined;
  /** The best constant score, and the second derivative in the score to expect of a row. */
  readonly typical: { score: number; curvature: number };
  /** It narrows as a hinge fit goes on. */
  delta: number;
  private fixedCurvature: Float64Array | undefined;

  constructor(parts: ProblemParts) {
    const { loss, survey, scaling } = parts;
    const { outputs, width } = scaling;
    this.parts = parts;
    this.scaling = scaling;
    this.lasso = parts.lasso;
    this.delta = parts.delta;
    const meanTarget = survey.frame.shift[width] + survey.means[width] / survey.frame.scale[width];
    this.typical = losses[loss].atMean(outputs > 1 ? 0.5 : meanTarget);
  }

  with(changes: Partial<ProblemParts>): Problem {
    return new Problem({ ...this.parts, delta: this.delta, ...changes });
  }

  get isPenalised(): boolean {
    return this.lasso !== undefined || this.parts.ridge !== undefined;
  }

  /** Whether there are few enough parameters to hold their curvature. */
  get hasMatrix(): boolean {
    return this.parts.survey.matrix !== undefined;
  }

  /** About how many multiplications an evaluation takes. */
  get work(): number {
    const { costs, quadratic, sample = 1 } = this.parts;
    const { size, outputs } = this.scaling;
    if (quadratic) return size ** 2 + 200;
    return 8 * outputs * (costs.rowCount * sample * (costs.entriesPerRow + 16)) + 20 * size + 10_000;
  }

  /** How many evaluations one with curvature is worth. */
  get curvatureCost(): number {
    const { costs, quadratic, loss } = this.parts;
    const { outputs } = this.scaling;
    if (quadratic || costs.isRemote) return 1;
    const matrices = outputs > 1 && loss === "logistic" ? (outputs - 1) / 2 : 1;
    return 1 + matrices * (0.3 + costs.entriesPerRow / 40);
  }

  /** The diagonal of the curvature to expect. */
  expectedDiagonal(): Float64Array {
    const diagonal = zeros(this.scaling.size).fill(this.typical.curvature);
    return this.parts.ridge ? addTo(diagonal, 1, this.parts.ridge) : diagonal;
  }

  /** The curvature to expect: what it would be if every row had the typical second derivative. */
  expectedCurvature(): Float64Array {
    if (this.parts.quadratic) return this.quadraticCurvature(this.parts.quadratic);
    const { survey, ridge } = this.parts;
    const { outputs, width } = this.scaling;
    const matrix = survey.matrix as Float64Array;
    const blocks = zeros((outputs * width) ** 2);
    for (let row = 0; row < outputs * width; row++) {
      const own = (row % width) * (width + 1);
      blocks.set(matrix.subarray(own, own + width), (row * outputs + Math.floor(row / width)) * width);
    }
    return addDiagonal(this.scaling.matrixFromFrame(blocks, this.typical.curvature / survey.weight), ridge);
  }

  evaluate(point: Float64Array, withCurvature = false): Task<Evaluation> {
    const { quadratic } = this.parts;
    if (!quadratic) return this.readRows(point, withCurvature);
    const away = plus(point, -1, quadratic.anchor);
    const gradient = addTo(multiply(quadratic.curvature, away), 1, quadratic.gradient);
    const raw = quadratic.value + (dot(away, gradient) + dot(away, quadratic.gradient)) / 2;
    const value = this.parts.loss === "squared" ? Math.max(0, raw) : raw;
    return ready(
      this.penalise({ point, value, gradient, curvature: this.quadraticCurvature(quadratic), sums: undefined }),
    );
  }

  /** The value with the hinge's true corner, which is what the user asked to minimise. */
  trueValue({ value, sums }: Evaluation): number {
    if (this.parts.loss !== "hinge" || !sums) return value;
    return value + (this.delta * (sums.slopeSizes - sums.slopeSquares / 2)) / sums.weight;
  }

  /** At the minimum of the rounded hinge, the true value is within this of its own minimum (by duality). */
  roundingGap({ sums }: Evaluation): number {
    return this.parts.loss === "hinge" && sums ? (this.delta * (sums.slopeSizes - sums.slopeSquares)) / sums.weight : 0;
  }

  penaltyAt(point: Float64Array): number {
    const { ridge, lasso } = this.parts;
    let sum = 0;
    for (let index = 0; ridge && index < ridge.length; index++) sum += (ridge[index] * point[index] * point[index]) / 2;
    for (let index = 0; lasso && index < lasso.length; index++) sum += lasso[index] * Math.abs(point[index]);
    return sum;
  }

  private quadraticCurvature({ curvature }: Quadratic): Float64Array {
    this.fixedCurvature ??= this.parts.ridge ? addDiagonal(times(1, curvature), this.parts.ridge) : curvature;
    return this.fixedCurvature;
  }

  private *readRows(point: Float64Array, withCurvature: boolean): Task<Evaluation> {
    const { scaling, delta } = this;
    const { loss, keep, sample, ridge } = this.parts;
    const withSaturated = withCurvature && !this.isPenalised && (loss === "poisson" || loss === "gamma");
    const parameters = scaling.toFrame(point);
    const sums = yield* ask({
      kind: "loss",
      frame: scaling.frame,
      parameters,
      delta,
      withCurvature,
      withSaturated,
      keep,
      sample,
    });
    const gradient = scaling.sumsFromFrame(sums.gradient, 1 / sums.weight);
    const curvature = sums.curvature && addDiagonal(scaling.matrixFromFrame(sums.curvature, 1 / sums.weight), ridge);
    if (curvature && loss === "logistic" && scaling.outputs > 1) this.pinSoftmax(curvature);
    return this.penalise({ point, value: sums.value / sums.weight, gradient, curvature, sums });
  }

  /**
   * Adding one number to every class's score changes nothing, so the curvature is singular. The gradient never points
   * that way, so curvature can be added there, and the classes' parameters go on summing to 0.
   */
  private pinSoftmax(curvature: Float64Array): void {
    const { size, outputs, kept } = this.scaling;
    for (let row = 0; row < size; row++) {
      if (this.parts.ridge?.[row] || this.lasso?.[row]) continue;
      for (let column = row % kept.length; column < size; column += kept.length) {
        curvature[row * size + column] += this.typical.curvature / outputs;
      }
    }
  }

  private penalise(evaluation: Evaluation): Evaluation {
    const { point, gradient } = evaluation;
    const { ridge } = this.parts;
    for (let index = 0; ridge && index < ridge.length; index++) gradient[index] += ridge[index] * point[index];
    evaluation.value += this.penaltyAt(point);
    return evaluation;
  }
}
