import type { FileOptions } from "./options.ts";
import type { Helpers } from "./scan/in-order.ts";
import type { Storage } from "./store/storage.ts";

export type Bytes = AsyncIterable<Uint8Array>;

/** Stands among a pipe's bytes where those before it have waited long enough for more. */
export const pause: Uint8Array = new Uint8Array(0);

/** Bytes as the user gave them. */
export interface Source {
  /** As a message shows it, at the start of a sentence. */
  name: string;
  /** The file's name, for its extension. */
  fileName: string;
  /** Absent for a pipe. */
  size?: number;
  /** From the start, on each call. A piece may be overwritten once the next is asked for. */
  read(): Bytes;
  /** Absent for a pipe. */
  slice?(start: number, end: number): Promise<ArrayBuffer>;
}

/** What reading a file needs from Node or from a browser. */
export interface Host {
  source: Source;
  options: FileOptions;
  /** The only columns to read, if the file has them all. */
  needed?: readonly string[];
  storage: Storage;
  gunzip(packed: Bytes): Bytes;
  /** Quicker tests than JavaScript has, where the host has them. */
  isAscii?(bytes: Uint8Array): boolean;
  isUtf8?(bytes: Uint8Array): boolean;
  /** Quicker ways than JavaScript has to unpack Parquet's pages, by the names of their codecs. */
  pageUnpackers?(): Promise<Record<string, (page: Uint8Array, length: number) => Uint8Array>>;
  /** Other threads to scan with. */
  startHelpers?(): Promise<Helpers | undefined>;
  /** Sentences for the user, about what was left out or assumed. */
  notes: Set<string>;
}
