import type { Task } from "../compute/task.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Judge } from "../solvers/judge.ts";
import type { Stepper } from "../solvers/loop.ts";
import { lassoFor } from "./lasso.ts";

/** @param streamed The method that carries on where this one cannot. */
export function lassoStepper(
  problem: Problem,
  judge: Judge,
  tolerance: number | undefined,
  isStepwise: boolean,
  streamed: Stepper,
  notes: Set<string>,
): Stepper {
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    const solver = yield* lassoFor(problem);
    const reached = solver && (yield* solver(problem, current.point, tolerance, isStepwise));
    if (!reached) {
      notes.add("L-BFGS finished the fit, as coordinate descent could not.");
      return yield* streamed(current);
    }
    const next = yield* problem.evaluate(reached.point);
    // Newton's step on the support was within tolerance, and every other column was checked.
    // The hinge has only been solved with its corner rounded, and the judge knows what that leaves.
    if (reached.isSolved && problem.parts.loss !== "hinge") judge.lowerBound = next.value;
    return next;
  };
}
