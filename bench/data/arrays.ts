import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { ArrayFiles, Data } from "../case.ts";

/** The numbers that `ArrayFiles` hold, less the target. */
export interface Inputs {
  x: Float64Array;
  codes?: Int32Array;
  indices?: Int32Array;
  indptr?: Int32Array;
}

/** Reads a file into one buffer, `copies` times over. Neither may be limited to the 2 GB of `readFileSync`. */
export function readBuffer(path: string, copies = 1): ArrayBuffer {
  const { size } = statSync(path);
  const buffer = new ArrayBuffer(size * copies);
  const file = openSync(path, "r");
  for (let done = 0; done < buffer.byteLength; ) {
    const position = done % size;
    const piece = new Uint8Array(buffer, done, Math.min(size - position, 2 ** 28));
    done += readSync(file, piece, { position });
  }
  closeSync(file);
  return buffer;
}

export function readInputs(files: Omit<ArrayFiles, "y">, copies = 1): Inputs {
  const integers = (path?: string) => (path ? new Int32Array(readBuffer(path, copies)) : undefined);
  return {
    x: new Float64Array(readBuffer(files.x, copies)),
    codes: integers(files.codes),
    indices: integers(files.indices),
    indptr: integers(files.indptr),
  };
}

/** The length of `[intercept, ...coefficients]`. Numbers come first, then each category's levels less its first. */
export function parameterCount({ columns, levels = [] }: Data): number {
  return levels.reduce((count, levelCount) => count + levelCount - 1, 1 + columns);
}

/** The score of every row under one run of `[intercept, ...coefficients]`. */
export function linearScores(
  data: Data,
  { x, codes, indices, indptr }: Inputs,
  parameters: Float64Array,
): Float64Array {
  const { rows, columns, levels = [] } = data;
  const scores = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let score = parameters[0];
    if (indices && indptr) {
      for (let at = indptr[row]; at < indptr[row + 1]; at++) score += x[at] * parameters[1 + indices[at]];
    } else {
      for (let column = 0; column < columns; column++) score += x[row * columns + column] * parameters[1 + column];
    }
    for (let category = 0, before = columns; codes && category < levels.length; category++) {
      const code = codes[row * levels.length + category];
      if (code > 0) score += parameters[before + code];
      before += levels[category] - 1;
    }
    scores[row] = score;
  }
  return scores;
}
