import { FallLineError } from "../base/error.ts";
import * as layout from "../kernels/layout.ts";
import { encoded as fitting } from "./generated/fitting.ts";
import { encoded } from "./generated/queue.ts";
import type { Scratch } from "./scratch.ts";
import { compile, instantiate, pageBytes } from "./workspace.ts";

/** The queue of tasks lies at the start of the scratch memory, on cache lines of its own. */
const queue = pageBytes;
const queueWords = layout.QUEUE_TASKS + layout.QUEUE_LENGTH;
export const queueEnd: number = queue + 4 * queueWords;

/** The calling thread copies every block in, so more threads than this would only wait for it. */
const mostThreads = 16;
const defaultThreads = 8;
/** No block takes this long, so a worker that holds one for longer has died. */
const patienceSeconds = 120;

/** A worker's loop is a kernel, so it needs no file of its own, and works from inside a bundle too. */
function workerSource(): string {
  return `
import("node:worker_threads").then(({ workerData: { modules, memory, queue, worker } }) => {
  const { exports } = new WebAssembly.Instance(modules[0], { env: { memory } });
  const { serve } = new WebAssembly.Instance(modules[1], { env: { memory }, queue: exports }).exports;
  try {
    serve(queue, worker);
  } finally {
    Atomics.store(new Int32Array(memory.buffer, queue), ${layout.QUEUE_FAILED}, 1);
  }
});`;
}

/** A pass shorter than this is over before a thread wakes. */
const sharedPassWork = 1e6;
/** Starting a worker takes about as long as this much work, so a process starts none until it has done as much. */
const workerWork = 1.5e8;
let workSoFar = 0;

/** How many threads to use for a pass of this many multiplications. There is one wherever Node's modules are out of reach. */
export function threadsFor(work: number, asked: number | undefined): number {
  if (work >= sharedPassWork) workSoFar += work;
  if (asked === undefined && (work < sharedPassWork || workSoFar < workerWork)) return 1;
  const system = globalThis.process?.getBuiltinModule?.("node:os");
  if (!system) return 1;
  return Math.min(asked ?? Math.min(system.availableParallelism(), defaultThreads), mostThreads);
}

/** The workers that take tasks from the queue in the scratch memory. */
export class Pool {
  readonly workers: { terminate(): unknown }[] = [];
  private readonly workspace: Scratch;
  private readonly control: Int32Array;
  private readonly kernels: Record<"runNext" | "awaitTask", (address: number) => number>;

  constructor(workspace: Scratch) {
    this.workspace = workspace;
    this.control = workspace.wordsAt(queue, queueWords);
    this.kernels = instantiate(encoded, workspace.memory, { queue: { run: workspace.kernels.run } });
  }

  /** Lets this many workers join in. Nothing waits for one to start, so one that never does costs only speed. */
  recruit(count: number): void {
    this.control[layout.QUEUE_WORKERS] = count;
    const { memory } = this.workspace;
    while (this.workers.length < count) {
      const workerData = { modules: [fitting, encoded].map(compile), memory, queue, worker: this.workers.length };
      const { Worker } = process.getBuiltinModule("node:worker_threads");
      try {
        const worker = new Worker(workerSource(), { eval: true, workerData, execArgv: [], env: {} });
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
    const { kernels } = this;
    let deadline: number | undefined;
    while (!this.isDone(task)) {
      if (kernels.runNext(queue) || kernels.awaitTask(task)) continue;
      deadline ??= performance.now() + patienceSeconds * 1000;
      if (Atomics.load(this.control, layout.QUEUE_FAILED) || performance.now() > deadline) {
        throw new FallLineError("worker-failed", "A worker thread failed during the fit. Try again with threads: 1.");
      }
    }
  }
}

let current: Pool | undefined;

export function poolOn(workspace: Scratch): Pool {
  current ??= new Pool(workspace);
  return current;
}

export function dismissWorkers(): void {
  for (const worker of current?.workers ?? []) worker.terminate();
  current = undefined;
}
