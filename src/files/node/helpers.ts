import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { FallLineError } from "../../base/error.ts";
import type { Helpers } from "../scan/in-order.ts";
import type { Done, Job } from "../scan/job.ts";

/** The thread that gathers the results cannot keep more than this many busy. */
const mostHelpers = 3;
const jobsEach = 3;

interface Helper {
  worker: Worker;
  ready: boolean;
  waiting: { resolve(done: Done): void; reject(error: Error): void }[];
}

/** The worker's file, which a bundle may lack. */
function findWorkerFile(): URL | undefined {
  const name = "files-worker.js";
  const url = import.meta.url?.startsWith("file:") ? new URL(name, import.meta.url) : undefined;
  return url && existsSync(url) ? url : undefined;
}

function startHelper(file: URL): Helper {
  // The process's own flags, such as --input-type, may be refused by a worker.
  const worker = new Worker(file, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 6 } });
  const helper: Helper = { worker, ready: false, waiting: [] };
  const fail = (cause: unknown): void => {
    helper.ready = false;
    const error = new FallLineError("worker-failed", "A thread failed while reading. Set `threads` to 1.", { cause });
    for (const { reject } of helper.waiting.splice(0)) reject(error);
  };
  worker.on("message", (done: Done | "ready") => {
    if (done === "ready") helper.ready = true;
    else helper.waiting.shift()?.resolve(done);
    if (helper.waiting.length === 0) worker.unref();
  });
  worker.on("error", fail).on("messageerror", fail).on("exit", fail).unref();
  return helper;
}

/** Starts threads that scan beside this one. Until one is ready, and if it never is, it is offered nothing. */
export function startHelpers(threads = availableParallelism()): Helpers | undefined {
  const file = findWorkerFile();
  if (!file || threads < 2) return undefined;
  const helpers: Helper[] = [];
  try {
    while (helpers.length < Math.min(threads - 1, mostHelpers)) helpers.push(startHelper(file));
  } catch {
    // Node's permission model can forbid threads.
    if (helpers.length === 0) return undefined;
  }
  return {
    count: helpers.length,
    offer(job: Job): Promise<Done> | undefined {
      const [free] = helpers
        .filter(({ ready }) => ready)
        .sort((one, other) => one.waiting.length - other.waiting.length);
      if (!free || free.waiting.length >= jobsEach) return undefined;
      free.worker.ref();
      free.worker.postMessage(job, job.spare ? [job.bytes.buffer, job.spare] : [job.bytes.buffer]);
      return new Promise((resolve, reject) => free.waiting.push({ resolve, reject }));
    },
    close() {
      for (const { worker } of helpers) void worker.terminate();
    },
  };
}
