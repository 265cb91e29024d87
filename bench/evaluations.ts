// Counts the calls that minimize and SciPy's L-BFGS-B make on the same functions, which SciPy calls through a pipe.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { minimize } from "../src/index.ts";
import { distance, problems, type TestProblem } from "../test/minimize/problems.ts";
import { benchFolder, peersFolder } from "./places.ts";

const peer = spawn(join(peersFolder, "bin", "python"), [join(benchFolder, "runners", "lbfgsb.py")], {
  stdio: ["pipe", "pipe", "inherit"],
});
const replies = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();

async function askPeer({ f, start, answer }: TestProblem, options: object): Promise<[calls: number, error: number]> {
  peer.stdin.write(`${JSON.stringify({ start, options })}\n`);
  for (let calls = 0; ; calls++) {
    const { point, isLast } = JSON.parse((await replies.next()).value);
    if (isLast) return [calls, distance(point, answer)];
    const gradient = new Float64Array(point.length);
    peer.stdin.write(`${JSON.stringify([f(Float64Array.from(point), gradient), [...gradient]])}\n`);
  }
}

/** The loosest tolerance at which SciPy is right to 1e-6, or else its tightest. */
async function accuratePeer(problem: TestProblem): Promise<[number, number]> {
  for (let digits = 3; ; digits++) {
    const outcome = await askPeer(problem, { ftol: 0, gtol: 10 ** -digits });
    if (outcome[1] <= 1e-6 || digits === 20) return outcome;
  }
}

const totals = [0, 0, 0];
console.log("| Calls (error) | minimize | L-BFGS-B, tuned to 1e-6 | L-BFGS-B, defaults |\n|---|---|---|---|");
for (const [name, problem] of Object.entries(problems)) {
  const { evaluations, point } = minimize(problem.f, problem.start);
  const sides = [
    [evaluations, distance(point, problem.answer)],
    await accuratePeer(problem),
    await askPeer(problem, {}),
  ];
  for (const [side, [calls]] of sides.entries()) totals[side] += calls;
  console.log(`| ${name} | ${sides.map(([calls, error]) => `${calls} (${error.toExponential(0)})`).join(" | ")} |`);
}
console.log(`| All | ${totals.join(" | ")} |`);
peer.stdin.end();
