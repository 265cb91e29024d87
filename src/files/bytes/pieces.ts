import { type Bytes, pause } from "../host.ts";

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((total, piece) => total + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

/** Whether there is a whole line with more than a comment, a bracket or a label on it. */
function showsFormat(head: Uint8Array): boolean {
  return /^(?![#`]|\/\/).*(?:[a-z]|[:,;\t|]).*[\r\n]/im.test(new TextDecoder().decode(head));
}

/**
 * The first `length` bytes or more, or the lines before a pause, and a stream that starts with them. `skip` leaves out
 * a byte-order mark.
 */
export async function peek(
  bytes: Bytes,
  length: number,
  skip: (head: Uint8Array) => number = () => 0,
): Promise<{ head: Uint8Array; bytes: Bytes }> {
  const iterator = bytes[Symbol.asyncIterator]();
  let head = new Uint8Array(0);
  let isPaused = false;
  while (head.length < length && !isPaused) {
    const next = await iterator.next();
    if (next.done) break;
    head = joinBytes([head, next.value]);
    isPaused = next.value === pause && showsFormat(head);
  }
  head = head.subarray(skip(head));
  async function* whole(): AsyncGenerator<Uint8Array> {
    try {
      yield head;
      if (isPaused) yield pause;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head, bytes: whole() };
}
