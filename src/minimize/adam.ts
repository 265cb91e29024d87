// Adam on a function. The rule itself is the kernel that fits use.
import { copy } from "../base/vector.ts";
import { encoded } from "../compute/generated/fitting.ts";
import type { Task } from "../compute/task.ts";
import { Workspace } from "../compute/workspace.ts";
import { type Evaluation, growth } from "../objective/objective.ts";
import type { Stepper } from "../solvers/loop.ts";
import type { Surface } from "./surface.ts";

let workspace: Workspace<{ adamStep(...addressesThenCounts: number[]): void }> | undefined;

/** A run's running means stay outside the workspace, so that runs can take turns in one. */
class Adam {
  readonly means: Float64Array;
  private readonly squares: Float64Array;
  private count = 0;

  constructor(size: number) {
    this.means = new Float64Array(size);
    this.squares = new Float64Array(size);
  }

  propose({ point, gradient }: Evaluation, rates: Float64Array): Float64Array {
    workspace ??= new Workspace(encoded);
    const room = workspace;
    const { top } = room;
    const lists = [point, gradient, this.means, this.squares, rates].map((list) => room.upload(list));
    room.kernels.adamStep(...lists, 0, point.length + (point.length % 2), ++this.count);
    room.top = top;
    this.means.set(room.doublesAt(lists[2], point.length));
    this.squares.set(room.doublesAt(lists[3], point.length));
    return copy(room.doublesAt(lists[0], point.length));
  }
}

export function textbookAdam(surface: Surface, rate: number): Stepper {
  const rates = surface.start.point.map(() => rate);
  const adam = new Adam(rates.length);
  return (current) => surface.evaluate(adam.propose(current, rates));
}

/** The rate creeps up while the function falls. A step that rises is taken back, with half the rate and no inertia. */
export function untunedAdam(surface: Surface): Stepper {
  const adam = new Adam(surface.start.point.length);
  let rate = 0.05;
  return function* (current: Evaluation): Task<Evaluation | undefined> {
    for (let attempt = 0; attempt < 60; attempt++) {
      const rates = current.point.map((_, index) => rate * surface.unit(current.point, index));
      const next = yield* surface.evaluate(adam.propose(current, rates));
      if (growth(current, next, undefined) < 0) {
        rate *= 1.05;
        return next;
      }
      rate /= 2;
      adam.means.fill(0);
    }
    rate = 0.05;
    return undefined;
  };
}
