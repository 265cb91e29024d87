import { mkdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const benchFolder: string = dirname(fileURLToPath(import.meta.url));
export const rootFolder: string = dirname(benchFolder);
export const cacheFolder: string = join(homedir(), ".cache", "fall-line");
export const peersFolder: string = join(cacheFolder, "peers");

/** Has `write` fill a file that takes the name `path` only once it is whole. */
export function writeWhole(path: string, write: (draft: string) => void): void {
  const draft = `${path}.${process.pid}.draft`;
  mkdirSync(dirname(path), { recursive: true });
  write(draft);
  renameSync(draft, path);
}
