import { encoded } from "../../compute/generated/scan.ts";
import { compile } from "../../compute/workspace.ts";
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

type Routine = "firstFreeByte" | "powerTable" | "reportTable" | "setDialect" | `scan${"Record" | "Columns" | "Libsvm"}`;

const page = 65536;

/** The leading 64 bits of a power of ten, rounded down. */
function leadingBits(power: number): bigint {
  const scaled = power < 0 ? 2n ** 300n / 10n ** BigInt(-power) : 10n ** BigInt(power) * 2n ** 64n;
  return scaled >> BigInt(scaled.toString(2).length - 64);
}

/** The scanning routines, with a memory that holds one text and what is made of it. */
export class Kernel {
  readonly run: Record<Routine, (...addresses: number[]) => number>;
  readonly start: number;
  end = 0;
  private free = 0;
  private readonly memory = new WebAssembly.Memory({ initial: 1, maximum: 16384, shared: true });

  constructor() {
    const convertExactly = (start: number, end: number): number => {
      const value = Number(this.text(start, end - start).replace(",", "."));
      return Number.isFinite(value) ? value : Number.NaN;
    };
    const imports = { env: { memory: this.memory }, decimal: { convertExactly } };
    this.run = new WebAssembly.Instance(compile(encoded), imports).exports as Kernel["run"];
    this.start = this.run.firstFreeByte();
    const table = new BigUint64Array(this.buffer, this.run.powerTable(), 129);
    for (let power = -64; power <= 64; power++) table[power + 64] = leadingBits(power);
  }

  get buffer(): ArrayBufferLike {
    return this.memory.buffer;
  }

  /** Copies a text in, with the final line end that the routines rely on, and frees all other room. */
  load(bytes: Uint8Array): void {
    this.free = this.start;
    this.reserve(bytes.length + 32);
    const room = new Uint8Array(this.buffer, this.start);
    room.set(bytes);
    room.fill(0, bytes.length, bytes.length + 32);
    room[bytes.length] = 10;
    this.end = this.start + bytes.length + (bytes.at(-1) === 10 ? 0 : 1);
  }

  /** The address of some room. Pages that are never written cost nothing, so it may be generous. */
  reserve(size: number): number {
    const address = this.free;
    this.free += Math.ceil(size / 16) * 16;
    const lacking = this.free - this.buffer.byteLength;
    if (lacking > 0) this.memory.grow(Math.ceil(lacking / page));
    return address;
  }

  text(address: number, length: number): string {
    // Browsers do not decode shared memory.
    return decodeText(new Uint8Array(this.buffer, address, length).slice());
  }

  report(): Report {
    const [fault, stop, lines, rows, entries, detail, extra] = new Int32Array(this.buffer, this.run.reportTable(), 7);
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

  private copy(address: number, size: number): number {
    new Uint8Array(this.buffer, this.used).set(new Uint8Array(this.kernel.buffer, address, size));
    this.used += size;
    return this.used - size;
  }
}
