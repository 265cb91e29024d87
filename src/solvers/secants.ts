import { addTo, dot, plus, times } from "../base/vector.ts";
import type { Evaluation } from "../objective/objective.ts";

/** A step, and how the gradient changed over it. */
interface Secant {
  step: Float64Array;
  change: Float64Array;
  /** step . change */
  bend: number;
}

/** The last few steps, which correct a guess at the curvature as BFGS does (Nocedal 1980). */
export class Secants {
  private readonly secants: Secant[] = [];
  private readonly memory: number;

  constructor(memory = 10) {
    this.memory = memory;
  }

  get isEmpty(): boolean {
    return this.secants.length === 0;
  }

  clear(): void {
    this.secants.length = 0;
  }

  /** @param hasLasso If so, a parameter that is held at zero is no part of the problem that the secants describe. */
  add(from: Evaluation, to: Evaluation, hasLasso: boolean): void {
    const step = plus(to.point, -1, from.point);
    const change = plus(to.gradient, -1, from.gradient);
    for (let index = 0; hasLasso && index < step.length; index++) if (step[index] === 0) change[index] = 0;
    const bend = dot(step, change);
    if (bend > 0 && this.secants.push({ step, change, bend }) > this.memory) this.secants.shift();
  }

  /**
   * Minus the slope, times the inverse of the corrected curvature.
   *
   * @param divide Applies the inverse of the guess. With none, the guess is a multiple of the identity.
   */
  direction(slope: Float64Array, divide?: (vector: Float64Array) => Float64Array): Float64Array {
    const { secants } = this;
    const rest = times(-1, slope);
    const shares: number[] = [];
    for (let index = secants.length - 1; index >= 0; index--) {
      const { step, change, bend } = secants[index];
      shares[index] = dot(step, rest) / bend;
      addTo(rest, -shares[index], change);
    }
    const last = secants.at(-1);
    const direction = divide?.(rest) ?? (last ? times(last.bend / dot(last.change, last.change), rest) : rest);
    for (const [index, { step, change, bend }] of secants.entries()) {
      addTo(direction, shares[index] - dot(change, direction) / bend, step);
    }
    return direction;
  }
}
