import { spawnSync } from "node:child_process";
import { availableParallelism, cpus, totalmem } from "node:os";
import { Command, Option } from "commander";
import type { Case } from "./case.ts";
import { topics } from "./cases/index.ts";
import { buildRunner, installPeers } from "./install.ts";
import { measure } from "./measure.ts";
import { contenderLines, verdictLine, writePage } from "./report.ts";
import { type Result, readPeerTimes, readResults, writePeerTimes, writeResults } from "./results.ts";
import { makeJudge } from "./score.ts";

interface Flags {
  ours?: boolean;
  everySetting?: boolean;
  list?: boolean;
}

/** A name is a topic's or a case's, or else part of some cases' names. A growth target brings the case it refers to. */
function select(names: string[]): Case[] {
  const cases = topics.flatMap((topic) => topic.cases);
  if (names.length === 0) return cases;
  const asked = names.flatMap((name) => {
    const exact = topics.find((topic) => topic.name === name)?.cases ?? cases.filter((known) => known.name === name);
    const matches = exact.length > 0 ? exact : cases.filter((known) => known.name.includes(name));
    if (matches.length === 0) throw new Error(`No case matches "${name}". --list shows them all.`);
    return matches;
  });
  return cases.filter((known) => asked.some((other) => other === known || other.targets.growth?.from === known.name));
}

function describeSetup(peerVersions: string): string {
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${hardware}, Linux on ${process.arch}. Node ${process.versions.node}, ${peerVersions}.`;
}

function runCase(benchCase: Case, flags: Flags): Result {
  const { data, objective, peers = [], alternatives = [] } = benchCase;
  const judge = data && objective && makeJudge(data, objective);
  const ours = measure(benchCase, benchCase.ours, judge);
  if (flags.ours) return { ours, peers: readPeerTimes(benchCase) };
  const outcomes = [...peers, ...(flags.everySetting ? alternatives : [])].map((peer) => ({
    label: [peer.library, peer.setting].filter(Boolean).join(", "),
    ...measure(benchCase, peer, judge),
  }));
  writePeerTimes(benchCase, outcomes);
  return { ours, peers: outcomes };
}

async function run(names: string[], flags: Flags): Promise<void> {
  if (flags.list) {
    for (const { name, cases } of topics) {
      console.log([name, ...cases.map((known) => `  ${known.name.padEnd(30)}${known.title}`)].join("\n"));
    }
    return;
  }
  const cases = select(names);
  if (process.platform !== "linux" || spawnSync("time", ["--version"]).status !== 0) {
    throw new Error('The benchmark measures memory with /proc and GNU time, so it needs Linux and the package "time".');
  }
  const setup = flags.ours ? undefined : describeSetup(installPeers());
  await buildRunner();

  const results: Record<string, Result> = {};
  for (const benchCase of cases) {
    console.log(`\n${benchCase.name}: ${benchCase.title}`);
    results[benchCase.name] = runCase(benchCase, flags);
    console.log(contenderLines(benchCase, results, Boolean(flags.ours)).join("\n"));
    console.log(`  ${verdictLine(benchCase, results)}`);
    if (!setup) continue;
    // Saved after each case, so that an interrupted run keeps what it has measured.
    const saved = { ...readResults(), [benchCase.name]: { ...results[benchCase.name], setup } };
    writeResults(saved);
    writePage(topics, saved);
  }

  console.log(flags.ours ? "\nAgainst the peers' cached times. Nothing was saved." : "\nSaved to docs/performance.md.");
  for (const benchCase of cases) console.log(`${benchCase.name.padEnd(30)}${verdictLine(benchCase, results)}`);
  if (Object.values(results).some(({ ours }) => "failure" in ours)) process.exitCode = 1;
}

const command = new Command("npm run bench --")
  .description("Times fall-line beside its peers, and writes docs/performance.md.")
  .argument("[names...]", "topics, cases or parts of cases' names (default: all)")
  .option("--ours", "time fall-line alone, against the peers' cached times, and save nothing")
  .addOption(new Option("--every-setting", "also run the peers' settings that were slower").conflicts("ours"))
  .option("--list", "list the topics and their cases")
  .action(run);
await command.parseAsync().catch((error: Error) => command.error(error.message));
