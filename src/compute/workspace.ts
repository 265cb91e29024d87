import { FallLineError } from "../base/error.ts";

export const pageBytes = 65_536;
const mostPages = 65_536;
const compiled = new Map<string, WebAssembly.Module>();

/** A module from its bytes, as scripts/build-kernels.ts spells them. Each is compiled once. */
export function compile(encoded: string): WebAssembly.Module {
  let module = compiled.get(encoded);
  if (!module) {
    const bytes = new Uint8Array(encoded.length);
    let length = 0;
    for (let index = 0; index < encoded.length; index++) {
      const code = encoded.charCodeAt(index);
      bytes[length++] = code < 123 ? bytes[code - 32] : (code - 123) * 88 + encoded.charCodeAt(++index) - 35;
    }
    module = new WebAssembly.Module(bytes.subarray(91, length));
    compiled.set(encoded, module);
  }
  return module;
}

/** A module's kernels, at work in a memory. */
export function instantiate<Kernels>(
  encoded: string,
  memory: WebAssembly.Memory,
  imports?: WebAssembly.Imports,
): Kernels {
  return new WebAssembly.Instance(compile(encoded), { ...imports, env: { memory } }).exports as Kernels;
}

/**
 * A module of kernels and the memory that it works in. The memory is shared, so that threads can join in and so that
 * a view of it stays good when it grows.
 */
export class Workspace<Kernels> {
  readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 4, maximum: mostPages, shared: true });
  readonly kernels: Kernels;
  buffer: ArrayBuffer = this.memory.buffer;
  doubles: Float64Array = new Float64Array(this.buffer);
  words: Int32Array = new Int32Array(this.buffer);
  /** The next free address. Setting it back frees all that was allocated since. The first page is the module's. */
  top: number = pageBytes;

  constructor(encoded: string, imports?: WebAssembly.Imports) {
    this.kernels = instantiate(encoded, this.memory, imports);
  }

  /** The address of room for `count` doubles. It has its cache lines to itself, and may be overrun by four doubles. */
  allocate(count: number): number {
    const address = this.top;
    this.top += Math.ceil(count / 8 + 0.5) * 64;
    if (this.top > this.doubles.length * 8) this.grow();
    return address;
  }

  /** Copies a vector into new room, and returns its address. */
  upload(vector: Float64Array): number {
    const address = this.allocate(vector.length);
    this.doubles.set(vector, address / 8);
    return address;
  }

  doublesAt(address: number, count: number): Float64Array {
    return new Float64Array(this.buffer, address, count);
  }

  wordsAt(address: number, count: number): Int32Array {
    return new Int32Array(this.buffer, address, count);
  }

  private grow(): void {
    try {
      this.memory.grow(Math.ceil((this.top - this.buffer.byteLength) / pageBytes));
    } catch (cause) {
      const size = `${(this.top / 2 ** 30).toFixed(1)} GB`;
      const message = `This fit needs ${size} of working memory, which WebAssembly cannot give it. Use fewer terms or classes.`;
      throw new FallLineError("too-large", message, { cause });
    }
    this.buffer = this.memory.buffer;
    this.doubles = new Float64Array(this.buffer);
    this.words = new Int32Array(this.buffer);
  }
}
