// On a large triangle, the kernels solve four systems in the time that JavaScript takes for one.
import { encoded } from "../compute/generated/triangle.ts";
import { emptyScratch } from "../compute/scratch.ts";
import { instantiate } from "../compute/workspace.ts";

interface TriangleKernels {
  solveFour(factor: number, stride: number, vectors: number, first: number, end: number): void;
}

/** Below this size, the copies cost more than the kernels save. */
export const leastForKernels = 96;

/** Room in the scratch memory, which is good until the next pass. */
export interface FourAtOnce {
  /** For a triangle whose rows are `stride` apart. It starts as zeros. */
  entries: Float64Array;
  /** For four vectors, `stride` apart. */
  vectors: Float64Array;
  /** Solves rows `first` up to `end` of each system in place, where the vectors are 0 before `first`. */
  solve(first: number, end: number): void;
}

export function fourAtOnce(stride: number): FourAtOnce {
  const space = emptyScratch();
  const { solveFour } = instantiate<TriangleKernels>(encoded, space.memory);
  const [entries, vectors] = [stride, 4].map((rows) =>
    space.doublesAt(space.allocate(rows * stride), rows * stride).fill(0),
  );
  return {
    entries,
    vectors,
    solve: (first, end) => solveFour(entries.byteOffset, stride, vectors.byteOffset, first, end),
  };
}
