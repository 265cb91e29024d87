import { type BatchPlan, type RawBatch, streamBatches } from "../batches.ts";
import type { FileOptions } from "../options.ts";
import { openHost } from "./host.ts";

/** `readBatches` with the command's choices. Unless it is live, the batches do not depend on the pace of a pipe. */
export async function* openBatches(
  path: string | URL,
  options: FileOptions,
  plan: BatchPlan & { isLive?: boolean },
): AsyncGenerator<RawBatch> {
  const host = await openHost(path, options, plan.isLive ? "live" : "one");
  try {
    yield* streamBatches(host, plan);
  } finally {
    host.storage.close();
    await host.source.close();
  }
}
