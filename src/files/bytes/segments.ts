import { type Bytes, pause } from "../host.ts";
import { megabyte, rowLimit } from "../limits.ts";

/** Whole lines of text. It is valid until it is released. */
export interface Segment {
  bytes: Uint8Array<ArrayBuffer>;
  last: boolean;
  /** It is only a part of a line, which is past the limit. */
  overlong?: boolean;
  /** It holds all the lines that a slow pipe has given so far. */
  paused?: boolean;
}

/** Enough to judge a file's layout by. */
const firstSize = 128 * 1024;
/** The last segment holds at least this much, so that a footer is never split from the end. */
const tailSize = 4096;
const longLine = 4096;

/** Just past the last line end before `end`, or 0. It never parts a carriage return from its line feed. */
function lastBreak(bytes: Uint8Array, end: number): number {
  const afterFeed = bytes.subarray(0, Math.max(0, end)).lastIndexOf(10) + 1;
  const rest = bytes.subarray(afterFeed, Math.max(0, bytes[end] === 10 ? end - 1 : end));
  return afterFeed + rest.lastIndexOf(13) + 1;
}

/**
 * Cuts text at line ends. But for pauses, the cuts do not depend on how the bytes arrive. A pause ends the first segment
 * only if that `isEnough` to judge the rest by. Buffers in `spare` are used again.
 */
export async function* segments(
  bytes: Bytes,
  isEnough: (start: Uint8Array) => boolean,
  spare: ArrayBuffer[],
): AsyncGenerator<Segment> {
  let buffer = new Uint8Array(firstSize);
  let length = 0;
  let isFirst = true;
  let size = megabyte;
  for await (const piece of bytes) {
    // A line feed may yet follow a last carriage return.
    const arrived = piece === pause ? lastBreak(buffer, length - Number(buffer[length - 1] === 13)) : 0;
    if (arrived > 0 && (!isFirst || isEnough(buffer.subarray(0, arrived)))) {
      isFirst = false;
      yield { bytes: buffer.slice(0, arrived), last: false, paused: true };
      buffer.copyWithin(0, arrived, length);
      length -= arrived;
    }
    for (let from = 0; from < piece.length; ) {
      const count = Math.min(piece.length - from, buffer.length - length);
      buffer.set(piece.subarray(from, from + count), length);
      from += count;
      length += count;
      if (length < buffer.length) break;
      let cut = lastBreak(buffer, length - tailSize);
      const overlong = cut === 0 && length > rowLimit;
      if (overlong) cut = length - tailSize;
      if (isFirst && length < rowLimit && !hasLines(buffer, cut, 20)) cut = 0;
      // Each column has a cost in each segment, so long rows get longer ones.
      if (isFirst && cut - lastBreak(buffer, cut - 1) > longLine) size = 4 * megabyte;
      const room =
        cut === 0
          ? Math.min(2 * length, rowLimit + 2 * tailSize)
          : Math.max(size, Math.min(2 * (length - cut), rowLimit + 2 * tailSize));
      const used = spare.pop();
      const next = new Uint8Array(used?.byteLength === room ? used : new ArrayBuffer(room));
      next.set(buffer.subarray(cut, length));
      length -= cut;
      if (cut > 0) {
        isFirst = false;
        yield { bytes: buffer.subarray(0, cut), last: false, overlong };
      }
      buffer = next;
    }
  }
  const cut = isFirst ? 0 : lastBreak(buffer, Math.max(0, length - tailSize));
  if (cut > 0) yield { bytes: buffer.slice(0, cut), last: false };
  yield { bytes: buffer.subarray(cut, length), last: true };
}

function hasLines(bytes: Uint8Array, end: number, count: number): boolean {
  let at = end;
  for (let line = 0; line < count && at > 0; line++) at = lastBreak(bytes, at - 1);
  return at > 0;
}
