import { FallLineError } from "../base/error.ts";

export const megabyte = 2 ** 20;

/** The most columns in a table. */
export const columnLimit = 100_000;
/** The most bytes in a row of text, and so in a cell. */
export const rowLimit = 16 * megabyte;
/** The most bytes of JSON that is not JSON Lines, which has to be parsed whole. */
export const jsonLimit = 256 * megabyte;
/** Past `unpackedAllowance` bytes, compressed data may grow at most this many times. */
const growthLimit = 200;
const unpackedAllowance = 256 * megabyte;

export function badFile(message: string, cause?: unknown): FallLineError {
  return new FallLineError("bad-file", message, { cause });
}

export function tooLarge(message: string): FallLineError {
  return new FallLineError("too-large", message);
}

export function checkColumnCount(count: number): void {
  if (count > columnLimit) {
    throw tooLarge(`The file has more than ${columnLimit} columns, which is the limit. Save sparse data as LIBSVM.`);
  }
}

export function longRow(line: number): FallLineError {
  return tooLarge(`Line ${line} is longer than ${rowLimit / megabyte} MB, which is the limit for a row or a cell.`);
}

/** Refuses a small file that would unpack to fill the memory or the disk. */
export function checkGrowth(name: string, packed: number, unpacked: number): void {
  if (unpacked > unpackedAllowance && unpacked > growthLimit * packed) {
    throw tooLarge(
      `${name} unpacks to over ${unpackedAllowance / megabyte} MB and over ${growthLimit} times its size, which is the limit. If it is sound, save it without compression.`,
    );
  }
}
