// Follows a descent: decides when a survey is worth its calls, what it means, and why a run that failed did.
import { FallLineError } from "../base/error.ts";
import { largest } from "../base/vector.ts";
import type { Evaluation } from "../objective/objective.ts";
import { counted } from "../table/messages.ts";
import { refuseWrongGradient } from "./check-gradient.ts";
import type { MinimizeMethod, MinimizeOptions } from "./options.ts";
import { type Surface, showNumber, showPoint } from "./surface.ts";
import { Survey } from "./survey.ts";

const defaultTolerance = 1e-6;
/** A descent this many times further out than its start is on its way to infinity. */
const horizon = 1e30;

export class Lookout {
  /** The point that was found to be a minimum, and the survey that found it. */
  minimum: { at: Evaluation; survey: Survey } | undefined;
  private readonly surface: Surface;
  private readonly tolerance: number;
  private latest: { at: Evaluation; survey: Survey } | undefined;
  private current: Evaluation;
  private epoch = 0;
  /** The distance left, if the curvature were everywhere what it was along the last step. */
  private guess = Infinity;
  private dueGuess: number;
  private dueEpoch: number;
  /** How many long steps outward have gained next to nothing. */
  private idleSteps = 0;

  constructor(surface: Surface, tolerance: number = defaultTolerance) {
    this.surface = surface;
    this.tolerance = tolerance;
    this.current = surface.start;
    this.dueGuess = tolerance / 30;
    this.dueEpoch = 200 + 10 * surface.start.point.length;
  }

  get isDue(): boolean {
    return this.guess <= this.dueGuess || this.epoch >= this.dueEpoch;
  }

  /** Takes note of a step. */
  follow(next: Evaluation): void {
    const { surface, current } = this;
    const isFurther = surface.visit(next.point);
    let [length, turn, slope] = [0, 0, 0];
    for (let index = 0; index < next.point.length; index++) {
      const unit = surface.unit(next.point, index);
      length = Math.max(length, Math.abs(next.point[index] - current.point[index]) / unit);
      turn = Math.max(turn, Math.abs(next.gradient[index] - current.gradient[index]) * unit);
      slope = Math.max(slope, Math.abs(next.gradient[index]) * unit);
    }
    this.guess = slope === 0 || length === 0 ? 0 : length * (slope / turn);
    const size = Math.max(Math.abs(next.value), surface.start.value - next.value);
    if (isFurther && length > 1e-3 && Math.abs(current.value - next.value) < 1e-11 * size) this.idleSteps++;
    this.current = next;
    this.epoch++;
    const isFarOut = isFurther && largest(next.point) > horizon * Math.max(1, largest(surface.start.point));
    if (isFarOut && next.value <= current.value) throw this.noMinimum();
  }

  /** Surveys the current point, once. */
  look(): Survey {
    const { surface, current, tolerance } = this;
    if (this.latest?.at === current) return this.latest.survey;
    const survey = this.survey(
      current.point.map((_, index) => surface.unit(current.point, index)),
      tolerance / 3,
      false,
    );
    this.latest = { at: current, survey };
    if (survey.distance <= tolerance / 6 && !survey.isLevel) this.accept(survey);
    this.dueGuess = Math.min(
      this.dueGuess,
      this.guess * Math.min(Math.max(tolerance / 12 / survey.distance, 0.01), 0.5),
    );
    if (survey.exit) this.dueGuess = Math.max(this.dueGuess, tolerance / 1e4);
    this.dueEpoch = Math.max(this.dueEpoch, 2 * this.epoch);
    return survey;
  }

  /** With no step left to take, a point need only keep the promise, in which no coordinate's unit is below 1. */
  lookLast(): void {
    if (this.minimum) return;
    const near = this.look();
    if (this.minimum) return;
    const survey =
      near.distance < this.tolerance / 4 && !near.isLevel
        ? near
        : this.survey(
            this.current.point.map((value) => Math.max(1, Math.abs(value))),
            this.tolerance,
            true,
          );
    if (survey.distance <= 0.95 * this.tolerance) this.accept(survey);
  }

  /** Why the descent did not converge. A cause with a code of its own is thrown. */
  failure(method: MinimizeMethod, { rate }: MinimizeOptions, isStuck: boolean): string {
    const { surface, current, tolerance } = this;
    const survey = this.look();
    const { hole } = surface;
    const place = showPoint(current.point);
    if (hole?.value === -Infinity || this.idleSteps > 2) throw this.noMinimum();
    if (hole && (survey.isAtEdge || (isStuck && survey.exit && surface.evaluations - hole.evaluations < 200))) {
      throw new FallLineError(
        "bad-data",
        `The function ${surface.faultAt(hole)} just downhill of ${place}, so it has no minimum there. To keep a coordinate in bounds, write it as a square or an exponential.`,
      );
    }
    refuseWrongGradient(surface, current);
    const opening = `Method "${method}" did not converge in ${counted(this.epoch, "epoch")}`;
    if (rate !== undefined) {
      const where = survey.exit ? `, and ${place} is a saddle or a slope` : "";
      return `${opening} at rate ${rate}${where}. Leave the rate out, or give epochs to stop at.`;
    }
    if (!isStuck) {
      const other = method === "lbfgs" ? "Check that it has a minimum" : "It may have no minimum. Leave the method out";
      return `${opening}: the function was still falling at ${place}. ${other}, or give epochs to stop at.`;
    }
    const cure = surface.hasGradient ? "Smooth it" : "Supply its gradient";
    return `${opening}: no step from ${place} is lower, yet it is no minimum to within ${tolerance}. The function has a corner, a pole or too much rounding there. ${cure}, or raise the tolerance.`;
  }

  private survey(units: Float64Array, length: number, isLast: boolean): Survey {
    return new Survey(this.surface, this.current, units, Math.min(Math.max(length, 1e-8), 0.01), isLast);
  }

  private accept(survey: Survey): void {
    const { surface, current } = this;
    if (survey.isInconsistent) refuseWrongGradient(surface, current);
    if (survey.flatCount > 0 && this.idleSteps > 2) throw this.noMinimum();
    if (survey.isLevel && current.value === surface.start.value) {
      throw new FallLineError(
        "not-converged",
        `The function is level all around ${showPoint(current.point)}, so there is no way down to follow. Start where it slopes.`,
      );
    }
    this.minimum = { at: current, survey };
  }

  private noMinimum(): FallLineError {
    const { surface, current } = this;
    const how = this.idleSteps > 2 ? "levels off without turning up" : "falls without end";
    return new FallLineError(
      "diverged",
      `The function has no minimum this way: it ${how}, and is ${showNumber(current.value * surface.scale)} at ${showPoint(current.point)}. Check its sign, add a penalty, or start elsewhere.`,
    );
  }
}
