import type { Storage } from "./storage.ts";

type Values = Float64Array | Int32Array | Uint8Array;

function bytesOf(values: Values): Uint8Array {
  return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
}

/** A list of numbers that only grows, in pages that are each in memory or on disk. */
export class PagedList<Page extends Values> {
  length = 0;
  /** Each full page, or its position on disk. */
  private readonly pages: (Page | number)[] = [];
  private open: Page;
  private loaded?: Page;
  private loadedPage = -1;
  private joined?: Page;
  private readonly storage: Storage;
  private readonly Type: new (
    length: number,
  ) => Page;
  private readonly pageLength: number;

  constructor(storage: Storage, Type: new (length: number) => Page, pageLength: number) {
    this.storage = storage;
    this.Type = Type;
    this.pageLength = pageLength;
    this.open = new Type(0);
  }

  append(values: Values): void {
    const { pageLength } = this;
    for (let from = 0; from < values.length; ) {
      const at = this.length % pageLength;
      const count = Math.min(values.length - from, pageLength - at);
      if (at + count > this.open.length) {
        const grown = new this.Type(this.pages.length > 0 ? pageLength : Math.min(pageLength, 2 * at + count));
        grown.set(this.open);
        this.open = grown;
      }
      this.open.set(values.subarray(from, from + count), at);
      from += count;
      this.length += count;
      if (at + count < pageLength) break;
      const position = this.storage.spill(bytesOf(this.open));
      this.pages.push(position ?? this.open);
      if (position === undefined) this.open = new this.Type(0);
    }
  }

  /** The values from `start` up to `end`. They are valid until the next call. */
  read(start: number, end: number): Page {
    const { pageLength } = this;
    const at = start % pageLength;
    if (at + end - start <= pageLength) {
      return this.page((start - at) / pageLength).subarray(at, at + end - start) as Page;
    }
    if (!this.joined || this.joined.length < end - start) this.joined = new this.Type(end - start);
    this.copy(start, end, this.joined, 0);
    return this.joined.subarray(0, end - start) as Page;
  }

  /** Copies the values from `start` up to `end` to a place in another array. */
  copy(start: number, end: number, into: Page, to: number): void {
    for (let from = start; from < end; ) {
      const count = Math.min(end - from, this.pageLength - (from % this.pageLength));
      into.set(this.read(from, from + count), to + from - start);
      from += count;
    }
  }

  private page(index: number): Page {
    const page = this.pages[index] ?? this.open;
    if (typeof page !== "number") return page;
    this.loaded ??= new this.Type(this.pageLength);
    if (this.loadedPage !== index) this.storage.read(page, bytesOf(this.loaded));
    this.loadedPage = index;
    return this.loaded;
  }
}
