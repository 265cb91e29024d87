import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Case, Topic } from "./case.ts";
import { duration, gapText, memory, rounded } from "./format.ts";
import type { Outcome } from "./measure.ts";
import { rootFolder, writeWhole } from "./places.ts";
import type { Result, Results } from "./results.ts";
import { type Verdict, verdictOf } from "./verdict.ts";

const page = join(rootFolder, "docs", "performance.md");
const opening = "<!-- The benchmark writes from here. -->";
const closing = "<!-- The benchmark writes up to here. -->";

function ratios({ ratio, grown }: Verdict): string {
  return [ratio && `${rounded(ratio)}x`, grown && `${rounded(grown)} times`].filter(Boolean).join(", ");
}

/** One line on how a case stands. */
export function verdictLine(benchCase: Case, results: Record<string, Result>): string {
  const verdict = verdictOf(benchCase, results);
  const { status, target, misses } = verdict;
  const reasons = status === "missed" ? ` (${misses.join("; ")})` : "";
  return `${status.padEnd(7)} ${ratios(verdict) || "-"}, target ${target}${reasons}`;
}

/** A line for each contender, with a star on the peer that counts. */
export function contenderLines(benchCase: Case, results: Record<string, Result>, cached: boolean): string[] {
  const { ours, peers } = results[benchCase.name];
  const { peer, gap } = verdictOf(benchCase, results);
  function line(label: string, outcome: Outcome): string {
    const start = `${outcome === peer ? "*" : " "} ${label.padEnd(74)}`;
    if ("failure" in outcome) return `${start} failed: ${outcome.failure}`;
    const { seconds, first, megabytes, detail = "" } = outcome;
    const cells = [duration(seconds), `first ${duration(first)}`, memory(megabytes), `gap ${gapText(gap(outcome))}`];
    return `${start}${cells.map((cell, at) => cell.padStart([9, 15, 10, 11][at])).join("")}  ${detail}`.trimEnd();
  }
  return [line("fall-line", ours), ...peers.map((other) => line(`${other.label}${cached ? " (cached)" : ""}`, other))];
}

function tableRow(benchCase: Case, results: Results): string[] {
  const verdict = verdictOf(benchCase, results);
  const { peer, gap, target, status } = verdict;
  const { ours } = results[benchCase.name];
  const sides = ["failure" in ours ? undefined : ours, peer];
  const [ourTime, peerTime] = sides.map((side) => (side ? `${duration(side.seconds)} (${duration(side.first)})` : ""));
  return [
    `${benchCase.title} (\`${benchCase.name}\`)`,
    ourTime,
    peer?.label ?? "",
    peerTime,
    ratios(verdict),
    `${target}: ${status === "met" ? status : `**${status}**`}`,
    sides.map((side) => (side && gapText(gap(side))) || "-").join(" / "),
    sides.map((side) => (side ? memory(side.megabytes) : "-")).join(" / "),
  ];
}

function names(cases: Case[]): string {
  return cases.map(({ name }) => `\`${name}\``).join(", ");
}

function figures(topics: Topic[], results: Results): string[] {
  const cases = topics.flatMap((topic) => topic.cases);
  const measured = cases.filter(({ name }) => results[name]);
  const unmeasured = cases.filter(({ name }) => !results[name]);
  const headings = [
    "Workload",
    "fall-line (first)",
    "Fastest peer",
    "Its time (first)",
    "Ratio",
    "Target",
    "Gap",
    "Memory",
  ];
  const tables = topics.flatMap(({ title, cases }) => {
    const rows = cases.filter(({ name }) => results[name]).map((benchCase) => tableRow(benchCase, results));
    const lines = [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
    return rows.length > 0 ? [`## ${title}`, lines.join("\n")] : [];
  });
  const losses = measured.flatMap((benchCase) => {
    const { misses, status, target, ratio = Infinity } = verdictOf(benchCase, results);
    if (status === "failed") return [`- ${benchCase.title}: fall-line fails. ${misses[0]}`];
    if (misses.length === 0) return [];
    const lost = ratio < 1 ? " The peer is faster." : "";
    return [`- ${benchCase.title}: ${misses.join("; ")}, against a target of ${target}.${lost}`];
  });
  const setups = [...new Set(measured.map(({ name }) => results[name].setup))].map((setup, _, all) =>
    all.length === 1 ? setup : `For ${names(measured.filter(({ name }) => results[name].setup === setup))}: ${setup}`,
  );
  return [
    ...tables,
    ...(measured.length > 0
      ? ["## Cases lost and targets missed", losses.join("\n") || "None.", "## Hardware and versions", ...setups]
      : []),
    ...(unmeasured.length > 0 ? ["## Not measured", `${names(unmeasured)}.`] : []),
  ];
}

/** Rewrites the figures in docs/performance.md, and leaves the prose around them. */
export function writePage(topics: Topic[], results: Results): void {
  const text = readFileSync(page, "utf8");
  const [start, end] = [text.indexOf(opening), text.indexOf(closing)];
  if (start < 0 || end < start) throw new Error(`${page} needs the lines "${opening}" and "${closing}".`);
  const parts = [text.slice(0, start) + opening, ...figures(topics, results), text.slice(end)];
  writeWhole(page, (draft) => writeFileSync(draft, parts.join("\n\n")));
}
