import { FallLineError } from "../base/error.ts";
import * as layout from "../kernels/layout.ts";
import { encoded } from "./generated/passes.ts";
import { Workspace } from "./workspace.ts";

/** The exports of kernels/modules/passes.ts. Every pointer is an address in the workspace. */
export interface PassKernels {
  run(task: number): void;
  runNext(queue: number): number;
  awaitTask(task: number): number;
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

/** The calling thread copies every block in, so more threads than this would only wait for it. */
const mostThreads = 16;
const defaultThreads = 8;
/** No block takes this long, so a worker that holds one for longer has died. */
const patienceSeconds = 120;

/** A worker's loop is a kernel, so it needs no file of its own, and works from inside a bundle too. */
const workerSource = `
import("node:worker_threads").then(({ workerData: { module, memory, queue, worker } }) => {
  const { serve } = new WebAssembly.Instance(module, { env: { memory } }).exports;
  try {
    serve(queue, worker);
  } finally {
    Atomics.store(new Int32Array(memory.buffer, queue), ${layout.QUEUE_FAILED}, 1);
  }
});`;

/** How many threads a fit may use. There is one wherever Node's modules are out of reach. */
export function threadCount(asked: number | undefined): number {
  const system = globalThis.process?.getBuiltinModule?.("node:os");
  if (!system) return 1;
  return Math.min(asked ?? Math.min(system.availableParallelism(), defaultThreads), mostThreads);
}

/** The scratch memory of passes over rows, and the workers that take tasks from its queue. */
export class Pool {
  readonly workspace: Workspace<PassKernels> = new Workspace(encoded);
  readonly queue: number = this.workspace.allocate((layout.QUEUE_TASKS + layout.QUEUE_LENGTH) / 2);
  private readonly floor: number = this.workspace.top;
  private readonly control: Int32Array = this.workspace.wordsAt(this.queue, layout.QUEUE_TASKS + layout.QUEUE_LENGTH);
  private readonly workers: { terminate(): unknown }[] = [];

  /** Frees all scratch memory. Nothing in it outlives a pass, so fits can take turns in any order. */
  reset(): Workspace<PassKernels> {
    this.workspace.top = this.floor;
    return this.workspace;
  }

  /** Lets this many workers join in. Nothing waits for one to start, so one that never does costs only speed. */
  recruit(count: number): void {
    this.control[layout.QUEUE_WORKERS] = count;
    const { module, memory } = this.workspace;
    while (this.workers.length < count) {
      const workerData = { module, memory, queue: this.queue, worker: this.workers.length };
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      try {
        const worker = new Worker(workerSource, { eval: true, workerData, execArgv: [], env: {} });
        // A failure while it holds a task is reported by `finish`. Unheard, the event would end the process.
        worker.on("error", () => {}).unref();
        this.workers.push(worker);
      } catch {
        return;
      }
    }
  }

  publish(task: number): void {
    const tail = this.control[layout.QUEUE_TAIL];
    this.control[layout.QUEUE_TASKS + (tail & (layout.QUEUE_LENGTH - 1))] = task;
    Atomics.store(this.control, layout.QUEUE_TAIL, tail + 1);
    Atomics.notify(this.control, layout.QUEUE_TAIL);
  }

  isDone(task: number): boolean {
    return Atomics.load(this.workspace.words, task / 4 + layout.STATE) === layout.DONE;
  }

  /** Returns once a published task is done, and meanwhile runs those that are waiting. */
  finish(task: number): void {
    const { kernels } = this.workspace;
    let deadline: number | undefined;
    while (!this.isDone(task)) {
      if (kernels.runNext(this.queue) || kernels.awaitTask(task)) continue;
      deadline ??= performance.now() + patienceSeconds * 1000;
      if (Atomics.load(this.control, layout.QUEUE_FAILED) || performance.now() > deadline) {
        throw new FallLineError("worker-failed", "A worker thread failed during the fit. Try again with threads: 1.");
      }
    }
  }

  /** Gives this pool up. Workers may still be writing to its memory, so the next pass gets another. */
  discard(): void {
    for (const worker of this.workers) worker.terminate();
    if (current === this) current = undefined;
  }
}

let current: Pool | undefined;

export function sharedPool(): Pool {
  current ??= new Pool();
  return current;
}

/** Memory never shrinks, so a pool that an unusually wide fit has swollen is let go once that fit is over. */
export function trimPool(): void {
  if (current && current.workspace.doubles.length > 2 ** 24) current.discard();
}
