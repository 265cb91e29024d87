import { createReadStream } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";
import { addAbortSignal, type Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { refuseIfAborted } from "../../base/abort.ts";
import { badOption, show } from "../../table/messages.ts";
import { type Bytes, pause, type Source } from "../host.ts";
import { badFile, megabyte } from "../limits.ts";
import type { FileOptions } from "../options.ts";
import { PagedList } from "../store/paged-list.ts";
import type { Storage } from "../store/storage.ts";

/** A source that holds a file or a stream open. */
export interface OpenSource extends Source {
  close(): Promise<void>;
}

function unreadable(name: string, error: unknown): Error {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return badFile(`${name} does not exist. Check the path.`, error);
  if (code === "EISDIR") return badFile(`${name} is a folder. Name a file in it.`, error);
  if (code === "EACCES" || code === "EPERM") return badFile(`${name} may not be read. Check its permissions.`, error);
  return badFile(`${name} could not be read (${code ?? message}).`, error);
}

/** How long a live pipe's bytes wait for more. */
const patienceMilliseconds = 200;

/** Puts a pause after bytes that have waited for more. A pipe that keeps up with its reader gets none. */
async function* withPauses(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const iterator = bytes[Symbol.asyncIterator]();
  let left = Number.POSITIVE_INFINITY;
  let unpaused = 0;
  for (;;) {
    const next = iterator.next();
    if (left < Number.POSITIVE_INFINITY) {
      const began = performance.now();
      let timer: NodeJS.Timeout | undefined;
      const isLate = new Promise<true>((resolve) => {
        timer = setTimeout(resolve, Math.max(1, left), true);
      });
      const outcome = await Promise.race([next, isLate]).finally(() => clearTimeout(timer));
      left = outcome === true ? Number.POSITIVE_INFINITY : left - (performance.now() - began);
      if (outcome === true) yield pause;
    }
    const { done, value } = await next;
    if (done) return;
    unpaused += value.length;
    if (left === Number.POSITIVE_INFINITY || unpaused > megabyte) [left, unpaused] = [patienceMilliseconds, 0];
    yield value;
  }
}

interface PipeOptions extends Pick<FileOptions, "signal"> {
  /** A pipe can be read only once, so it is copied here if there may be a second pass. */
  storage?: Storage;
  /** Whether a slow pipe's bytes come with pauses. */
  isLive: boolean;
}

function pipeSource(
  stream: Readable,
  name: string,
  fileName: string,
  { signal, storage, isLive }: PipeOptions,
): OpenSource {
  const copy = storage && new PagedList(storage, Uint8Array, megabyte);
  let isRead = false;
  async function* pieces(): AsyncGenerator<Uint8Array> {
    try {
      yield* signal ? addAbortSignal(signal, stream) : stream;
    } catch (error) {
      refuseIfAborted(signal);
      throw unreadable(name, error);
    }
  }
  async function* read(): AsyncGenerator<Uint8Array> {
    if (isRead && copy) {
      for (let at = 0; at < copy.length; at += megabyte) yield copy.read(at, Math.min(copy.length, at + megabyte));
      return;
    }
    isRead = true;
    for await (const piece of isLive ? withPauses(pieces()) : pieces()) {
      if (copy) copy.append(piece);
      yield piece;
    }
  }
  return { name, fileName, read, close: async () => void stream.destroy() };
}

function fileSource(handle: FileHandle, size: number, name: string, fileName: string): OpenSource {
  async function fill(into: Uint8Array, position: number): Promise<Uint8Array> {
    try {
      return into.subarray(0, (await handle.read(into, 0, into.length, position)).bytesRead);
    } catch (error) {
      throw unreadable(name, error);
    }
  }
  // One piece is read while the last is in use.
  async function* read(): AsyncGenerator<Uint8Array> {
    const buffers = [0, 1].map(() => new Uint8Array(Math.min(size, megabyte)));
    let next = fill(buffers[0], 0);
    for (let position = 0; position < size; ) {
      const piece = await next;
      if (piece.length === 0) throw badFile(`${name} changed while it was read. Try again.`);
      position += piece.length;
      if (position < size) next = fill(buffers.reverse()[0].subarray(0, size - position), position);
      next.catch(() => {});
      yield piece;
    }
  }
  async function slice(start: number, end: number): Promise<ArrayBuffer> {
    const into = new Uint8Array(end - start);
    await fill(into, start);
    return into.buffer;
  }
  return { name, fileName, size, read, slice, close: () => handle.close() };
}

/** Opens a path, or standard input for `-`. */
export async function openSource(path: string | URL, options: PipeOptions): Promise<OpenSource> {
  if (path === "-") return pipeSource(process.stdin, "Standard input", "", options);
  const fileName = path instanceof URL && path.protocol === "file:" ? fileURLToPath(path) : path;
  if (typeof fileName !== "string") throw badOption(`Expected the path of a file, or "-", found ${show(path)}.`);
  if (/^https?:\/\//.test(fileName)) throw badFile(`${show(fileName)} is a web address. Download the file first.`);
  const name = `The file ${show(fileName.length > 60 ? `…${fileName.slice(-59)}` : fileName)}`;
  try {
    const status = await stat(fileName);
    if (status.isDirectory()) throw Object.assign(new Error("a folder"), { code: "EISDIR" });
    if (status.isFile() && status.size > 0) return fileSource(await open(fileName), status.size, name, fileName);
    return pipeSource(createReadStream(fileName), name, fileName, options);
  } catch (error) {
    throw unreadable(name, error);
  }
}
