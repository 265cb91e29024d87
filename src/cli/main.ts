#!/usr/bin/env node
import { CommanderError } from "commander";
import { FallLineError } from "../base/error.ts";
import { createProgram } from "./program.ts";
import { errorInFlagTerms } from "./text/flag-terms.ts";
import { printable } from "./text/printable.ts";

/** Says what went wrong, where that is still to do, and gives the exit code. */
function explain(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const failure = error instanceof Error ? error : new Error(String(error));
  // A reader that has seen enough, as `head` does, is no failure.
  if ((failure.cause as NodeJS.ErrnoException | undefined)?.code === "EPIPE") return 0;
  process.stderr.write(`Error: ${printable(errorInFlagTerms(failure))}\n`);
  return error instanceof FallLineError && error.code === "bad-option" ? 2 : 1;
}

// A failed write reaches its own callback. Unheard, the event for it would end the process with a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

// Ctrl-C has no handler, so the system ends the process at once, even in the middle of a kernel.
try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode = explain(error);
  // Standard input may still be open, and would keep the process alive.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}
