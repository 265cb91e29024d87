// The memory that passes over rows work in. Nothing in it outlives a pass, so fits can take turns in any order.
import { isFullBuild } from "../base/build.ts";
import { encoded } from "./generated/fitting.ts";
import { dismissWorkers, queueEnd } from "./pool.ts";
import { Workspace } from "./workspace.ts";

/** The kernels of passes over rows. Every pointer is an address in the workspace. */
interface PassKernels {
  run(task: number): void;
  addSums(total: number, sums: number, count: number): void;
  addExtendedSums(total: number, sums: number, count: number): void;
  adamStep(
    point: number,
    gradient: number,
    means: number,
    squares: number,
    rates: number,
    lasso: number,
    count: number,
    step: number,
  ): void;
  logGamma(x: number): number;
}

export type Scratch = Workspace<PassKernels>;

let current: Scratch | undefined;

/** The scratch memory, with all of it free. */
export function emptyScratch(): Scratch {
  current ??= new Workspace(encoded);
  current.top = queueEnd;
  return current;
}

/** Workers may still be writing to the memory, so the next pass gets another. */
export function discardScratch(): void {
  if (isFullBuild) dismissWorkers();
  current = undefined;
}

/** Memory never shrinks, so one that an unusually wide fit has swollen is let go once that fit is over. */
export function trimScratch(): void {
  if (current && current.doubles.length > 2 ** 24) discardScratch();
}
