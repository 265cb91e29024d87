import { isFullBuild } from "./build.ts";

const slabLength = 8192;
let slab: ArrayBuffer | undefined;
let used = 0;

/** A new vector of zeros. Short ones share a buffer, since making a buffer costs more than a small fit's arithmetic. */
export function zeros(length: number): Float64Array {
  if (!isFullBuild || length > slabLength / 8) return new Float64Array(length);
  if (!slab || used + length > slabLength) {
    slab = new ArrayBuffer(slabLength * 8);
    used = 0;
  }
  const vector = new Float64Array(slab, used * 8, length);
  used += length;
  return vector;
}

export function copy(vector: ArrayLike<number>): Float64Array {
  const result = zeros(vector.length);
  result.set(vector);
  return result;
}

/** A typed array of numbers. */
export type TypedNumbers = ArrayBufferView &
  ArrayLike<number> &
  Pick<Float64Array, "BYTES_PER_ELEMENT" | "set"> & { subarray(start: number, end: number): ArrayLike<number> };

/** Copies entries `start` up to `end` to a place in another array. */
export function copyRange(from: TypedNumbers, start: number, end: number, into: TypedNumbers, at: number): void {
  into.set(end - start === from.length ? from : from.subarray(start, end), at);
}

/** The dot product of `count` entries of `a` and `b`, from the given places. */
export function dotFrom(a: Float64Array, aStart: number, b: Float64Array, bStart: number, count: number): number {
  let even = 0;
  let odd = 0;
  let index = 0;
  for (; index + 1 < count; index += 2) {
    even += a[aStart + index] * b[bStart + index];
    odd += a[aStart + index + 1] * b[bStart + index + 1];
  }
  return index < count ? even + odd + a[aStart + index] * b[bStart + index] : even + odd;
}

export function dot(a: Float64Array, b: Float64Array): number {
  return dotFrom(a, 0, b, 0, a.length);
}

/** Adds `factor * b` to `a`, in place, from entry `first` on. */
export function addTo(a: Float64Array, factor: number, b: Float64Array, first = 0): Float64Array {
  for (let index = first; index < a.length; index++) a[index] += factor * b[index];
  return a;
}

/** `a + factor * b`, as a new vector. */
export function plus(a: Float64Array, factor: number, b: Float64Array): Float64Array {
  const result = zeros(a.length);
  for (let index = 0; index < a.length; index++) result[index] = a[index] + factor * b[index];
  return result;
}

/** `factor * a`, as a new vector. */
export function times(factor: number, a: Float64Array): Float64Array {
  return addTo(zeros(a.length), factor, a);
}

/** The largest absolute value, or NaN if there is one. */
export function largest(vector: Float64Array): number {
  let result = 0;
  for (let index = 0; index < vector.length; index++) result = Math.max(result, Math.abs(vector[index]));
  return result;
}

/** Entries `start` up to `end` as a plain list. It is several times quicker than `Array.from`. */
export function toList(vector: Float64Array, start = 0, end: number = vector.length): number[] {
  const list: number[] = [];
  for (let index = start; index < end; index++) list.push(vector[index]);
  return list;
}

/** 0, 1, ... up to `end`. */
export function range(end: number): number[] {
  const list: number[] = [];
  for (let index = 0; index < end; index++) list.push(index);
  return list;
}
