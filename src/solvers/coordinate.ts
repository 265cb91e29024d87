// Minimises g . d + d' H d / 2 + sum of lasso[j] * |x[j] + d[j]| over d. Coordinate descent finds which parameters are
// zero, and a linear solve on the rest gives the last digits, which on correlated columns it would take ages to reach.
import { factoriseFloored, solve, type Triangle } from "../algebra/cholesky.ts";
import { copy, largest, plus, zeros } from "../base/vector.ts";
import { type Evaluation, shrink } from "../objective/objective.ts";

const mostRounds = 500;
const quickRounds = 3;

const lastFactors = new WeakMap<Float64Array, [support: string, factor: Triangle]>();

/** A step and its judge meet the same support, and on a path so do neighbouring strengths. */
function factorOn(curvature: Float64Array, support: number[]): Triangle {
  let last = lastFactors.get(curvature);
  // A softmax can have a whole line of minima. Rounding along it must not pass for curvature, or the step is noise.
  if (last?.[0] !== `${support}`) last = [`${support}`, factoriseFloored(curvature, support, 1e-8, 1e-12)];
  lastFactors.set(curvature, last);
  return last[1];
}

class Descent {
  readonly point: Float64Array;
  private readonly gradient: Float64Array;
  private readonly curvature: Float64Array;
  private readonly lasso: Float64Array;

  constructor({ point, gradient }: Evaluation, curvature: Float64Array, lasso: Float64Array) {
    this.point = copy(point);
    this.gradient = copy(gradient);
    this.curvature = curvature;
    this.lasso = lasso;
  }

  /** Minimises over each parameter in turn. Tells whether any left zero, reached it or crossed it. */
  sweep(): boolean {
    const { point, gradient, curvature, lasso } = this;
    let hasChanged = false;
    for (let index = 0; index < point.length; index++) {
      const before = point[index];
      if (before === 0 && Math.abs(gradient[index]) <= lasso[index] * (1 + 1e-11)) continue;
      const diagonal = Math.max(curvature[index * (point.length + 1)], 1e-100);
      const after = shrink(before - gradient[index] / diagonal, lasso[index] / diagonal);
      hasChanged ||= lasso[index] > 0 && Math.sign(after) !== Math.sign(before);
      this.move(index, after);
    }
    return hasChanged;
  }

  /** Heads for the minimum with the present zeros and signs. Tells whether it got there before a sign changed. */
  solveSupport(): boolean {
    const { point, gradient, curvature, lasso } = this;
    const support: number[] = [];
    for (let index = 0; index < point.length; index++)
      if (point[index] !== 0 || lasso[index] === 0) support.push(index);
    const slope = zeros(support.length);
    for (const [place, index] of support.entries())
      slope[place] = gradient[index] + Math.sign(point[index]) * lasso[index];
    const step = solve(factorOn(curvature, support), slope);
    let share = 1;
    let blocking = -1;
    for (const [place, index] of support.entries()) {
      const reach = point[index] / step[place];
      if (lasso[index] > 0 && reach > 0 && reach < share) {
        share = reach;
        blocking = index;
      }
    }
    for (const [place, index] of support.entries())
      this.move(index, index === blocking ? 0 : point[index] - share * step[place]);
    return blocking < 0;
  }

  private move(index: number, to: number): void {
    const { point, gradient, curvature } = this;
    const change = to - point[index];
    point[index] = to;
    const row = index * point.length;
    for (let other = 0; other < gradient.length; other++) gradient[other] += change * curvature[row + other];
  }
}

export function lassoStep(from: Evaluation, curvature: Float64Array, lasso: Float64Array): Float64Array {
  const descent = new Descent(from, curvature, lasso);
  // About as many sweeps as cost one solve.
  const sweeps = 2 + from.point.length / 12;
  // Where few rows bend there may be no minimum, and a step this long already shows the way.
  const bound = 1e3 * (1 + largest(from.point));
  for (let round = 0; round < mostRounds && largest(descent.point) < bound; round++) {
    for (let sweep = 0; sweep < sweeps && descent.sweep(); sweep++);
    let isSolved = descent.solveSupport();
    // On dependent columns a sweep puts back what a solve took out, so later rounds take out all that must go.
    while (!isSolved && round >= quickRounds) isSolved = descent.solveSupport();
    if (isSolved && !descent.sweep()) break;
  }
  return plus(descent.point, -1, from.point);
}
