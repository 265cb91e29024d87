import { fstatSync, rmSync, writeFileSync } from "node:fs";
import { access, constants, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { FallLineError } from "../../base/error.ts";
import { inFlagTerms } from "../text/flag-terms.ts";
import { printable } from "../text/printable.ts";

/** What the system said went wrong, such as "no space left on device". */
export function systemReason(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** The error for a destination that the system would not let us write. */
export function writeFailure(destination: string, cause: unknown): FallLineError {
  return new FallLineError("bad-file", `Cannot write ${destination}: ${systemReason(cause)}.`, { cause });
}

/** Writes to standard output, and resolves once the reader has taken it, so that a slow reader holds the writer back. */
export async function print(text: string | Uint8Array): Promise<void> {
  const { stdout } = process;
  try {
    // On a file, Node's stream takes a short write for a whole one, so a disk that fills would go unnoticed.
    if (fstatSync(stdout.fd).isFile()) writeFileSync(stdout.fd, typeof text === "string" ? Buffer.from(text) : text);
    else await new Promise<void>((taken, failed) => stdout.write(text, (error) => (error ? failed(error) : taken())));
  } catch (error) {
    throw writeFailure("to standard output", error);
  }
}

/** Writes notes for the user to standard error. */
export function printNotes(notes: readonly string[]): void {
  for (const note of notes) process.stderr.write(`Note: ${printable(inFlagTerms(note))}\n`);
}

async function checkDestination(path: string, source: string): Promise<void> {
  const [existing, data] = await Promise.all([path, source].map((name) => stat(name).catch(() => undefined)));
  if (existing?.isFile() && existing.ino === data?.ino && existing.dev === data.dev) {
    throw new FallLineError("bad-option", `Writing "${path}" would replace the data: choose another name.`);
  }
  if (existing?.isDirectory()) throw new FallLineError("bad-file", `Cannot write "${path}": it is a folder.`);
  await access(existing ? path : dirname(path), constants.W_OK).catch((error) => {
    throw writeFailure(`"${path}"`, error);
  });
}

/** Refuses destinations that cannot be written, or would replace the data or each other, before a long fit is made. */
export async function checkDestinations(paths: (string | undefined)[], source: string): Promise<void> {
  const named = paths.filter((path) => path !== undefined);
  if (new Set(named.map((path) => resolve(path))).size < named.length) {
    throw new FallLineError("bad-option", `Two results would be written to "${named[0]}": give each its own name.`);
  }
  for (const path of named) await checkDestination(path, source);
}

const endingSignals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Writes beside a file and renames over it. A signal that ends the process midway takes the draft with it. */
async function replaceFile(path: string, text: string, mode?: number): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  for (const signal of endingSignals) process.once(signal, abandon);
  try {
    // No handler can run during this call, so none can miss a draft that is about to appear.
    writeFileSync(draft, text, { flag: "wx", flush: true, mode });
    await rename(draft, path);
  } finally {
    rmSync(draft, { force: true });
    for (const signal of endingSignals) process.off(signal, abandon);
  }
}

/** Writes a whole file or, after a failure or an interrupt, leaves what was there. */
export async function saveFile(path: string, text: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  try {
    if (!existing) await replaceFile(path, text);
    else if (existing.isFile()) await replaceFile(await realpath(path), text, existing.mode);
    // Renaming over a pipe or a device would destroy it.
    else await writeFile(path, text);
  } catch (error) {
    throw writeFailure(`"${path}"`, error);
  }
}
