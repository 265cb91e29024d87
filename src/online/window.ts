import { type LossName, lossNames } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import { type Scratch, scratch } from "./kernel.ts";
import { safeCurvature } from "./rule.ts";

/** The latest rows, compressed, with boosted weights. */
export interface HeldRows {
  counts: number[];
  indices: number[];
  values: number[];
  targets: number[];
  weights: number[];
  offsets: number[];
}

export function noRows(): HeldRows {
  return { counts: [], indices: [], values: [], targets: [], weights: [], offsets: [] };
}

/** How far a row's curvature may move, as a share, before the products are summed again. */
const staleShare = 0.25;

/** The held rows as centred columns in the kernels' memory. It is valid until the workspace is next asked for. */
export class Window {
  private readonly space: Scratch = scratch();
  private readonly rows: HeldRows;
  private readonly loss: LossName;
  private readonly outputs: number;
  private readonly run: number;
  /** The rows rounded up to a pair, and the parameters of an output rounded up to a tile. */
  private readonly length: number;
  private readonly tiled: number;
  private readonly at: Record<"columns" | "targets" | "weights" | "scores" | "factors" | "spare" | "sums", number>;

  constructor(rows: HeldRows, centre: Float64Array, loss: LossName, outputs: number) {
    const { space } = this;
    const count = rows.counts.length;
    const length = count + (count % 2);
    const tiled = 4 * Math.ceil((centre.length + 1) / 4);
    this.rows = rows;
    this.loss = loss;
    this.outputs = outputs;
    this.run = centre.length + 1;
    this.length = length;
    this.tiled = tiled;
    const [columns, targets, weights, scores, factors, spare] = [tiled, 1, 1, 4 * outputs, 1, 2].map((lists) =>
      space.allocate(lists * length),
    );
    this.at = { columns, targets, weights, scores, factors, spare, sums: space.allocate(tiled * tiled) };
    const { doubles } = space;
    doubles.fill(0, columns / 8, spare / 8).fill(1, columns / 8, columns / 8 + count);
    doubles.set(rows.targets, targets / 8);
    doubles.set(rows.weights, weights / 8);
    const first = columns / 8 + length;
    for (let column = 0; column < centre.length; column++)
      doubles.fill(-centre[column], first + column * length, first + column * length + count);
    for (let row = 0, entry = 0; row < count; row++) {
      for (const end = entry + rows.counts[row]; entry < end; entry++)
        doubles[first + rows.indices[entry] * length + row] += rows.values[entry];
    }
  }

  /** Where an output's scores begin, in doubles. Its slopes, curvatures and the curvatures last summed follow. */
  private scoresOf(output: number): number {
    return this.at.scores / 8 + 4 * output * this.length;
  }

  /** The rows' summed loss at a point. The other methods speak of the point that this was last given. */
  valueAt(point: Float64Array, delta: number): number {
    const { at, length, run, outputs, loss, rows } = this;
    const { kernels, doubles } = this.space;
    for (let output = 0; output < outputs; output++) {
      const scores = this.scoresOf(output);
      doubles.set(rows.offsets, scores);
      // The kernel rounds the hinge on one side of its corner. This shift centres that, which keeps the margin at 1.
      for (let row = 0; loss === "hinge" && row < rows.targets.length; row++) {
        doubles[scores + row] += rows.targets[row] === (outputs > 1 ? output : 1) ? -delta / 2 : delta / 2;
      }
      for (let place = 0; place < run; place++)
        kernels.addScores(8 * scores, at.columns + 8 * place * length, point[output * run + place], length);
    }
    const value = kernels.lossOfRows(
      lossNames.indexOf(loss),
      delta,
      outputs,
      at.targets,
      at.weights,
      at.scores,
      length,
    );
    for (let row = 0, z = this.scoresOf(0); loss === "huber" && row < rows.targets.length; row++, z++) {
      doubles[z + 2 * length] = safeCurvature(
        loss,
        rows.targets[row],
        doubles[z],
        doubles[z + length],
        doubles[z + 2 * length],
      );
    }
    return value;
  }

  medianResidual(): number {
    const scores = this.scoresOf(0);
    const sizes = Float64Array.from(this.rows.targets, (target, row) =>
      Math.abs(this.space.doubles[scores + row] - target),
    );
    return sizes.sort()[sizes.length >> 1];
  }

  addGradient(gradient: Float64Array): void {
    const { at, length, run } = this;
    const { kernels, doubles } = this.space;
    const { weights } = this.rows;
    for (let output = 0; output < this.outputs; output++) {
      const slopes = this.scoresOf(output) + length;
      for (let row = 0; row < weights.length; row++)
        doubles[at.factors / 8 + row] = weights[row] * doubles[slopes + row];
      for (let place = 0; place < run; place++)
        gradient[output * run + place] += kernels.weightedSum(at.columns + 8 * place * length, at.factors, length);
    }
  }

  /** Whether some row's curvature has moved much since `curvature` was called. */
  isStale(): boolean {
    const { length } = this;
    const { doubles } = this.space;
    for (let output = 0; output < this.outputs; output++) {
      const first = this.scoresOf(output) + 2 * length;
      for (let now = first; now < first + this.rows.counts.length; now++) {
        if (Math.abs(doubles[now] - doubles[now + length]) > staleShare * doubles[now]) return true;
      }
    }
    return false;
  }

  /** The rows' second derivatives added to a copy of a full square. */
  curvature(before: Float64Array): Float64Array {
    const { at, length, run, outputs, tiled } = this;
    const { kernels, doubles } = this.space;
    const { weights } = this.rows;
    const size = run * outputs;
    const matrix = zeros(before.length);
    matrix.set(before);
    const isSoftmax = this.loss === "logistic" && outputs > 1;
    for (let one = 0; one < outputs; one++) {
      const own = this.scoresOf(one) + 2 * length;
      doubles.copyWithin(own + length, own, own + length);
      for (let other = isSoftmax ? 0 : one; other <= one; other++) {
        const others = this.scoresOf(other) + 2 * length;
        for (let row = 0; row < weights.length; row++) {
          // The softmax leaves probabilities p, and its second derivatives are diag(p) - p p'.
          const coupling = isSoftmax ? Number(one === other) - doubles[others + row] : 1;
          doubles[at.factors / 8 + row] = weights[row] * doubles[own + row] * coupling;
        }
        const sums = at.sums / 8;
        doubles.fill(0, sums, sums + tiled * tiled);
        kernels.addProducts(at.columns, tiled, at.factors, length, at.spare, at.sums);
        for (let down = 0; down < run; down++) {
          for (let across = 0; across < run; across++) {
            const sum = doubles[sums + Math.max(down, across) * tiled + Math.min(down, across)];
            matrix[(one * run + down) * size + other * run + across] += sum;
            if (one !== other) matrix[(other * run + across) * size + one * run + down] += sum;
          }
        }
      }
    }
    return matrix;
  }
}
