import { parentPort } from "node:worker_threads";
import { type Job, runJob } from "../scan/job.ts";

parentPort?.on("message", (job: Job) => {
  const done = runJob(job);
  parentPort?.postMessage(done, [done.bytes.buffer, done.scanned.buffer]);
});
parentPort?.postMessage("ready");
