import { encoded } from "../compute/generated/online.ts";
import { Workspace } from "../compute/workspace.ts";

interface Kernels {
  lossOfRows(
    loss: number,
    delta: number,
    outputs: number,
    targets: number,
    weights: number,
    scores: number,
    length: number,
  ): number;
  addScores(scores: number, column: number, coefficient: number, length: number): void;
  weightedSum(column: number, weights: number, length: number): number;
  addProducts(columns: number, width: number, weights: number, length: number, spare: number, sums: number): void;
}

export type Scratch = Workspace<Kernels>;

let shared: Scratch | undefined;
let bottom = 0;

/** The one workspace of all learners, emptied. None of them keeps anything in it between rows. */
export function scratch(): Scratch {
  if (!shared) {
    shared = new Workspace<Kernels>(encoded);
    bottom = shared.top;
  }
  shared.top = bottom;
  return shared;
}
