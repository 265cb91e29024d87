import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect } from "vitest";
import { command } from "../command.ts";

/** Interrupts a long fit, and expects no model and no scan left. `running` counts the command's scans in the server. */
export async function expectInterrupted(args, query, running) {
  const count = async () => Number((await query(running))[0][0]);
  const child = spawn(process.execPath, [command, "fit", ...args]);
  const ended = Promise.all([once(child, "exit"), text(child.stdout)]);
  try {
    await expect.poll(count, { timeout: 60_000, interval: 200 }).toBe(1);
  } finally {
    child.kill("SIGINT");
  }
  expect(await ended).toEqual([[null, "SIGINT"], ""]);
  await expect.poll(count, { timeout: 20_000, interval: 200 }).toBe(0);
}
