// `openFile` and `readBatches`, with choices that only the command makes.
import { type RawBatch, streamBatches } from "../batches.ts";
import type { Batching } from "../chunk.ts";
import type { Host } from "../host.ts";
import { type OpenedFile, parseFile } from "../open.ts";
import type { FileOptions } from "../options.ts";
import { openHost } from "./host.ts";

export async function openColumns(
  path: string | URL,
  options: FileOptions,
  needed?: Host["needed"],
): Promise<OpenedFile> {
  const host = await openHost(path, options, "several");
  try {
    return await parseFile({ ...host, needed });
  } catch (error) {
    host.storage.close();
    throw error;
  } finally {
    await host.source.close();
  }
}

/** Unless it is live, the batches do not depend on the pace of a pipe. */
export async function* openBatches(
  path: string | URL,
  options: FileOptions,
  { isLive, needed, ...plan }: Batching & Pick<Host, "needed"> & { isLive?: boolean },
): AsyncGenerator<RawBatch> {
  const host = await openHost(path, options, isLive ? "live" : "one");
  try {
    yield* streamBatches({ ...host, needed }, plan);
  } finally {
    host.storage.close();
    await host.source.close();
  }
}
