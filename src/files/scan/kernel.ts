import { encoded } from "../../compute/generated/scan.ts";
import { Workspace } from "../../compute/workspace.ts";
import { decodeText } from "../bytes/text.ts";

/** The faults of kernels/text/report.ts. */
export const faults = { none: 0, openQuote: 1, strayQuote: 2, ragged: 3, badToken: 4 } as const;

/** How a scan ended. `stop` counts from the start of the text. Each scan says what its last three numbers are. */
export interface Report {
  fault: number;
  stop: number;
  lines: number;
  rows: number;
  entries: number;
  detail: number;
  extra: number;
}

type Routine =
  | `${"power" | "report"}Table`
  | `scan${"Record" | "Columns" | "JsonLines" | "Libsvm"}`
  | "setDialect"
  | "startListing"
  | "joinLines";

/** The leading 64 bits of a power of ten, rounded down. */
function leadingBits(power: number): bigint {
  const scaled = power < 0 ? 2n ** 300n / 10n ** BigInt(-power) : 10n ** BigInt(power) * 2n ** 64n;
  return scaled >> BigInt(scaled.toString(2).length - 64);
}

/** The scanning routines, with a memory that holds one text and what is made of it. */
export class Kernel extends Workspace<Record<Routine, (...addresses: number[]) => number>> {
  readonly start: number = this.top;
  end = 0;

  constructor() {
    const convertExactly = (start: number, end: number): number => {
      const value = Number(this.text(start, end - start).replace(",", "."));
      return Number.isFinite(value) ? value : Number.NaN;
    };
    super(encoded, { decimal: { convertExactly } });
    const table = new BigUint64Array(this.buffer, this.kernels.powerTable(), 129);
    for (let power = -64; power <= 64; power++) table[power + 64] = leadingBits(power);
  }

  /** Copies a text in, with the final line end that the routines rely on, and frees all other room. */
  load(bytes: Uint8Array): void {
    this.top = this.start;
    this.copyIn(bytes);
    this.bytesAt(this.start + bytes.length, 32).fill(0)[0] = 10;
    this.end = this.start + bytes.length + (bytes.at(-1) === 10 ? 0 : 1);
  }

  /** The address of room for some bytes. Pages that are never written cost nothing, so it may be generous. */
  reserve(size: number): number {
    return this.allocate(size / 8);
  }

  copyIn(bytes: Uint8Array): number {
    const address = this.reserve(bytes.length);
    this.bytesAt(address, bytes.length).set(bytes);
    return address;
  }

  bytesAt(address: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, address, length);
  }

  text(address: number, length: number): string {
    // Browsers do not decode shared memory.
    return decodeText(this.bytesAt(address, length).slice());
  }

  report(): Report {
    const [fault, stop, lines, rows, entries, detail, extra] = this.wordsAt(this.kernels.reportTable(), 7);
    return { fault, stop: stop - this.start, lines, rows, entries, detail, extra };
  }
}

let shared: Kernel | undefined;

/** This thread's kernel, holding a text. Take all that is needed from it before giving way to other work. */
export function loadKernel(bytes: Uint8Array): Kernel {
  shared ??= new Kernel();
  shared.load(bytes);
  return shared;
}

/** Copies results out of the kernel into one buffer, which can pass between threads and be used again. */
export class Output {
  readonly buffer: ArrayBuffer;
  private used = 0;
  private readonly kernel: Kernel;

  constructor(kernel: Kernel, size: number, spare?: ArrayBuffer) {
    this.kernel = kernel;
    this.buffer = spare && spare.byteLength >= size ? spare : new ArrayBuffer(Math.ceil(size * 1.1));
  }

  doubles(address: number, count: number): Float64Array {
    return new Float64Array(this.buffer, this.copy(address, count * 8), count);
  }

  /** Call it after every `doubles`, which need the alignment. */
  integers(address: number, count: number): Int32Array {
    return new Int32Array(this.buffer, this.copy(address, count * 4), count);
  }

  /** Call it last. */
  bytes(address: number, count: number): Uint8Array {
    return new Uint8Array(this.buffer, this.copy(address, count), count);
  }

  private copy(address: number, size: number): number {
    new Uint8Array(this.buffer, this.used).set(this.kernel.bytesAt(address, size));
    this.used += size;
    return this.used - size;
  }
}
