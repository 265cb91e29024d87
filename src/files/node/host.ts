import { isAscii, isUtf8 } from "node:buffer";
import { pipeline } from "node:stream";
import { checkOptions } from "../../fitting/options.ts";
import type { Bytes, Host } from "../host.ts";
import { megabyte } from "../limits.ts";
import { checkFileOptions, type FileOptions } from "../options.ts";
import { Storage } from "../store/storage.ts";
import { type OpenSource, openSource } from "./source.ts";
import { createSpillFile } from "./spill-file.ts";

/** How much of a file's parsed values stays in memory. */
const memoryBudget = 48 * megabyte;

async function* gunzip(packed: Bytes): AsyncGenerator<Uint8Array> {
  const { createGunzip } = await import("node:zlib");
  // An error reaches whoever iterates.
  yield* pipeline(packed, createGunzip({ chunkSize: megabyte / 4 }), () => {});
}

const pageUnpackers: Host["pageUnpackers"] = async () => {
  const zlib: Record<string, unknown> = await import("node:zlib");
  // Zstandard came in Node 22.15.
  const natives = { GZIP: zlib.gunzipSync, BROTLI: zlib.brotliDecompressSync, ZSTD: zlib.zstdDecompressSync };
  return Object.fromEntries(
    Object.entries(natives).flatMap(([codec, unpack]) => {
      if (typeof unpack !== "function") return [];
      const unpackPage = (page: Uint8Array, length: number): Uint8Array =>
        new Uint8Array(unpack(page, { maxOutputLength: length || 1, chunkSize: megabyte / 4 }));
      return [[codec, unpackPage]];
    }),
  );
};

/**
 * Opens a file for one pass or for several. A live pass is one that takes a slow pipe's rows as they come. The caller
 * closes both the source and the storage.
 */
export async function openHost(
  path: string | URL,
  options: FileOptions,
  passes: "one" | "live" | "several",
): Promise<Host & { source: OpenSource }> {
  checkOptions(checkFileOptions(options));
  const storage = new Storage(memoryBudget, createSpillFile);
  const source = await openSource(path, {
    signal: options.signal,
    storage: passes === "several" ? storage : undefined,
    isLive: passes === "live",
  });
  const startHelpers = async () => (await import("./helpers.ts")).startHelpers(options.threads);
  return { source, options, storage, gunzip, isAscii, isUtf8, pageUnpackers, startHelpers, notes: new Set() };
}
