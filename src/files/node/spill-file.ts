import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { show } from "../../table/messages.ts";
import { badFile } from "../limits.ts";
import type { SpillFile } from "../store/storage.ts";

function explained<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG" ? "is full" : `cannot be used (${code})`;
    throw badFile(
      `This file is too large to keep in memory, and the temporary folder ${show(tmpdir())} ${cause}. Free some space, or set TMPDIR to another folder.`,
      error,
    );
  }
}

/** Its name is removed at once, so that it goes with the process however that ends. */
export function createSpillFile(): SpillFile {
  const path = join(tmpdir(), `fall-line-${crypto.randomUUID()}`);
  const descriptor = explained(() => openSync(path, "wx+", 0o600));
  explained(() => unlinkSync(path));
  let length = 0;
  let closed = false;
  return {
    append(bytes) {
      for (let at = 0; at < bytes.length; ) {
        at += explained(() => writeSync(descriptor, bytes, at, bytes.length - at, length + at));
      }
      length += bytes.length;
      return length - bytes.length;
    },
    read(position, into) {
      if (closed) throw badFile("The file has been closed. Call `close` only after the last use of its rows.");
      const count = explained(() => readSync(descriptor, into, 0, into.length, position));
      if (count < into.length) throw badFile("The temporary copy of the rows was cut short. Try again.");
    },
    close() {
      if (!closed) closeSync(descriptor);
      closed = true;
    },
  };
}
