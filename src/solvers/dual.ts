// The hinge with a ridge penalty, by coordinate descent on its dual. The sweeps are in kernels/dual.ts.
//
// An intercept with no penalty asks that the classes' amounts balance. That is met by the method of multipliers: the
// intercept follows the imbalance during a sweep, and takes a further step with it after each one.
import { randomAt } from "../base/random.ts";
import { dot, zeros } from "../base/vector.ts";
import { allocateBlock, allocateField } from "../compute/blocks.ts";
import { encoded } from "../compute/generated/fitting.ts";
import type { Frame } from "../compute/requests.ts";
import type { Rows } from "../compute/rows.ts";
import { Storage } from "../compute/storage.ts";
import { ask, type Task } from "../compute/task.ts";
import { Workspace } from "../compute/workspace.ts";
import * as layout from "../kernels/layout.ts";
import type { Evaluation } from "../objective/objective.ts";
import type { Problem } from "../objective/problem.ts";
import type { Judge } from "./judge.ts";
import type { Stepper } from "./loop.ts";

interface DualKernels {
  scaleRows(task: number, scratch: number): number;
  activate(task: number, state: number): void;
  sweep(task: number, state: number, positive: number, share: number, seed: number): void;
}

/** Sweeps between looks at the true objective, counted in whole passes. */
const mostPasses = 50;

/** Copies every row into a workspace, and returns the task that describes them. */
function loadRows(space: Workspace<DualKernels>, rows: Rows, storage: Storage, frame: Frame): number {
  const task = space.allocate(layout.TASK_WORDS / 2);
  const entries = rows.entries(0, rows.count);
  const block = allocateBlock(space, task, rows, { capacity: rows.count, entries, withRemainders: false });
  const step = Math.max(rows.grain, 4096);
  for (let start = 0; start < rows.count; start += step)
    rows.read(start, Math.min(start + step, rows.count), block, start);
  allocateField(space, task, layout.WORK, rows.count);
  const fields = [
    [layout.SHIFT, space.upload(storage.store(frame.shift))],
    [layout.SCALE, space.upload(storage.store(frame.scale))],
    [layout.ROW_COUNT, rows.count],
    [layout.DENSE_COLUMNS, rows.denseColumns],
    [layout.SPARSE_COLUMNS, rows.sparseColumns],
    [layout.WIDTH, storage.width],
    [layout.STRIDE, storage.stride],
  ];
  for (const [field, value] of fields) space.words[task / 4 + field] = value;
  return task;
}

/** @param isStepwise Whether each step is to be one sweep. If not, it is as many as the gap seems to need. */
export function* dual(problem: Problem, judge: Judge, seed: number, isStepwise: boolean): Task<Stepper> {
  const { scaling, parts } = problem;
  const { kept, outputs, width, hasIntercept } = scaling;
  const rows = yield* ask({ kind: "rows", keep: parts.keep });
  const storage = new Storage(rows);
  problem.delta = 0;
  // Dividing each standard column by the root of its ridge leaves the same penalty on every one.
  // A constant column that stands in for the intercept has no penalty, and gets one too slight to matter.
  const ridge = parts.ridge as Float64Array;
  const spreads = Float64Array.from(kept, (column, place) => (column ? 1 / Math.sqrt(ridge[place] || 1e-8) : 1));
  const { frame, centres } = scaling.rowFrame(storage, spreads);
  const space = new Workspace<DualKernels>(encoded);
  const { kernels } = space;
  const task = loadRows(space, rows, storage, frame);
  const meanLength = kernels.scaleRows(task, space.allocate(storage.width)) / parts.survey.rowCount;
  const length = layout.DUAL_HEADER + storage.stride + 2 * rows.count + 2;
  const states = Array.from({ length: outputs }, () => space.doublesAt(space.allocate(length), length));
  for (const state of states) state[layout.DUAL_PULL] = hasIntercept ? Math.max(meanLength / 20, 1) : 0;
  const strides = states.map(() => 1);
  let sweeps = 0;
  let leeway = 0;

  /** What an intercept that is still off could hide. With most rows inside the margin, it may be off by all its width. */
  function hidden(state: Float64Array): number {
    return hasIntercept ? (state[layout.DUAL_SUM] > 0.8 ? 2 : 0.05) * Math.abs(state[layout.DUAL_BALANCE]) : 0;
  }

  /** The dual objective at a fixed intercept, less what that could hide. */
  function bound(state: Float64Array): number {
    const w = state.subarray(layout.DUAL_HEADER, layout.DUAL_HEADER + storage.stride);
    const balance = hasIntercept ? state[layout.DUAL_BALANCE] : 0;
    return state[layout.DUAL_SUM] - dot(w, w) / 2 - state[layout.DUAL_INTERCEPT] * balance - hidden(state);
  }

  return function* (current: Evaluation): Task<Evaluation> {
    const share = 1 / (current.sums?.weight ?? parts.survey.weight);
    const parameters = zeros(outputs * width);
    judge.lowerBound = 0;
    for (const [output, state] of states.entries()) {
      kernels.activate(task, state.byteOffset);
      for (let passes = 0, isNear = false; passes < mostPasses && !isNear; ) {
        const visited = state[layout.DUAL_ACTIVE] / rows.count;
        kernels.sweep(task, state.byteOffset, outputs > 1 ? output : 1, share, randomAt(seed, sweeps++) * 2 ** 30);
        // If no row moved, only those that were set aside can restore the balance, once the intercept reaches them.
        const isIdle = state[layout.DUAL_SLACK] === 0;
        state[layout.DUAL_SLACK] += leeway;
        if (isIdle) kernels.activate(task, state.byteOffset);
        strides[output] = isIdle ? 2 * strides[output] : 1;
        state[layout.DUAL_INTERCEPT] +=
          Math.min(strides[output], 1e4) * state[layout.DUAL_PULL] * state[layout.DUAL_BALANCE];
        yield { kind: "pause", passes: visited };
        passes += Math.max(visited, 0.02);
        const gap = state[layout.DUAL_GAP] + hidden(state);
        isNear = isStepwise || gap < 0.4 * judge.goal.aim * state[layout.DUAL_SUM];
      }
      judge.lowerBound += bound(state);
      parameters.set(storage.load(state, layout.DUAL_HEADER, width), output * width);
      parameters[output * width] = state[layout.DUAL_INTERCEPT];
    }
    const next = yield* problem.evaluate(scaling.contract(parameters, centres, spreads));
    // Setting rows aside too soon can go round in circles, so each step back keeps more of them in view.
    if (next.value >= current.value) leeway = 2 * leeway || 1e-3;
    return next;
  };
}
