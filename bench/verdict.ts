import type { Accuracy, Case } from "./case.ts";
import { gapText, memory, rounded } from "./format.ts";
import type { Measured, Outcome } from "./measure.ts";
import type { Result } from "./results.ts";

const defaultAccuracy: Accuracy = { peer: 1e-6, tie: 1e-8 };

export interface Verdict {
  /** The one that counts: the fastest that is accurate enough or, where none is, the most accurate. */
  peer?: Measured & { label: string };
  /** The peer's time over ours. */
  ratio?: number;
  /** Our time over our time in the case that a growth target names. */
  grown?: number;
  /** How far an objective is above the best of the case, as a share of it. */
  gap(outcome: Measured): number | undefined;
  /** The targets in words. */
  target: string;
  /** What was measured against each target that is missed. */
  misses: string[];
  status: "met" | "missed" | "failed" | "not compared";
}

function succeeded<Tried extends Outcome>(outcome: Tried): outcome is Tried & Measured {
  return !("failure" in outcome);
}

/** Holds a case's result against its targets. `results` has the cases that a growth target may refer to. */
export function verdictOf(
  { name, accuracy = defaultAccuracy, targets }: Case,
  results: Record<string, Result>,
): Verdict {
  const { ours, peers } = results[name];
  const best = Math.min(...[ours, ...peers].filter(succeeded).map(({ objective = Infinity }) => objective));
  const gap = ({ objective }: Measured) => (objective === undefined ? undefined : objective / best - 1);
  const shortfall = (outcome: Measured) => Math.max(gap(outcome) ?? 0, accuracy.peer);
  const finished = peers.filter(succeeded);
  const peer = finished.toSorted((a, b) => shortfall(a) - shortfall(b) || a.seconds - b.seconds).at(0);

  const { faster, megabytes, memoryShare, growth } = targets;
  const target =
    [
      faster && `${rounded(faster, 2)}x`,
      megabytes && `under ${memory(megabytes)}`,
      memoryShare && `${Math.round(100 * memoryShare)}% of the memory`,
      growth && `at most ${growth.atMost} times ${growth.from}`,
    ]
      .filter(Boolean)
      .join(", ") || "none";
  if (!succeeded(ours)) return { peer, gap, target, misses: [ours.failure], status: "failed" };

  const ratio = peer && peer.seconds / ours.seconds;
  const share = peer && ours.megabytes / Math.min(...finished.map((other) => other.megabytes));
  const behind = peer && (gap(ours) ?? 0) - (gap(peer) ?? 0);
  const base = growth && results[growth.from]?.ours;
  const grown = base && succeeded(base) ? ours.seconds / base.seconds : undefined;
  const misses = [
    faster && ratio && ratio < faster && `${rounded(ratio)}x the peer's speed`,
    megabytes && ours.megabytes > megabytes && memory(ours.megabytes),
    memoryShare && share && share > memoryShare && `${Math.round(100 * share)}% of the peer's memory`,
    growth && grown && grown > growth.atMost && `${rounded(grown)} times ${growth.from}`,
    behind && behind > accuracy.tie && `an objective ${gapText(behind)} above the peer's`,
  ].filter((miss) => typeof miss === "string");
  const compared = (peer || !(faster || memoryShare)) && (grown || !growth);
  const status = misses.length > 0 ? "missed" : compared ? "met" : "not compared";
  return { peer, ratio, grown, gap, target, misses, status };
}
