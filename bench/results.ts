import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Case } from "./case.ts";
import { dataVersion } from "./data/generate.ts";
import type { Outcome } from "./measure.ts";
import { benchFolder, cacheFolder, writeWhole } from "./places.ts";

export type PeerOutcome = Outcome & { label: string };

export interface Result {
  ours: Outcome;
  peers: PeerOutcome[];
}

/** The last result of each case that was run beside its peers, with the hardware and versions that it was run on. */
export type Results = Record<string, Result & { setup: string }>;

const resultsFile = join(benchFolder, "results.json");

function readJson<Value>(path: string, otherwise: Value): Value {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : otherwise;
}

function writeJson(path: string, value: unknown): void {
  writeWhole(path, (draft) => writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`));
}

export function readResults(): Results {
  return readJson(resultsFile, {});
}

export function writeResults(results: Results): void {
  writeJson(resultsFile, results);
}

/** Named for the problem too, so that a case that has been changed finds no times from before. */
function peerTimesFile({ name, data, objective, threads }: Case): string {
  const problem = createHash("sha256").update(JSON.stringify([dataVersion, data, objective, threads]));
  return join(cacheFolder, "peer-times", `${name}-${problem.digest("hex").slice(0, 8)}.json`);
}

/** The peers' last times on this machine. */
export function readPeerTimes(benchCase: Case): PeerOutcome[] {
  return readJson(peerTimesFile(benchCase), []);
}

export function writePeerTimes(benchCase: Case, peers: PeerOutcome[]): void {
  writeJson(peerTimesFile(benchCase), peers);
}
