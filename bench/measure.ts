import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import type { Answer, Call, Case, Command, Contender, Job, Repeats, Timing } from "./case.ts";
import { dataFile, fileFormats } from "./data/files.ts";
import { arrayFiles } from "./data/generate.ts";
import { benchFolder, peersFolder, rootFolder } from "./places.ts";
import { repeat, timed } from "./runners/repeat.ts";
import type { Judge } from "./score.ts";

const repeats: Repeats = { calls: 5, leastSeconds: 0.5, mostSeconds: 4 };

const timeoutSeconds = 60;
const python = join(peersFolder, "bin", "python");

export interface Measured {
  first: number;
  /** The median of the later calls, or the first where that took too long to repeat. */
  seconds: number;
  megabytes: number;
  objective?: number;
  detail?: string;
}

export type Outcome = Measured | { failure: string };

/** Runs a program to its end, and throws its last words if it fails. */
function execute(
  [program, ...args]: string[],
  threads = availableParallelism(),
  blasThreads = threads,
  output?: string,
): void {
  const stdout = output ? openSync(output, "w") : "ignore";
  const { error, status, signal, stderr } = spawnSync(program, args, {
    cwd: rootFolder,
    env: { ...process.env, OMP_NUM_THREADS: `${threads}`, OPENBLAS_NUM_THREADS: `${blasThreads}` },
    stdio: ["ignore", stdout, "pipe"],
    encoding: "utf8",
    timeout: timeoutSeconds * 1000,
  });
  if (stdout !== "ignore") closeSync(stdout);
  if (error && "code" in error && error.code === "ETIMEDOUT") throw new Error(`Not done after ${timeoutSeconds} s.`);
  if (error) throw error;
  if (status === 0) return;
  const lines = stderr.trim().split("\n");
  throw new Error(
    lines.findLast((line) => /^\w*Error\b/.test(line)) || lines.at(-1) || `Ended by ${signal ?? status}.`,
  );
}

/** R has no reader of JSON without another package. */
function asR(value: unknown): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (Array.isArray(value)) return `c(${value.map(asR)})`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "NULL";
  return `list(${Object.entries(value).map(([name, item]) => `${name} = ${asR(item)}`)})`;
}

function timeCall({ data, threads }: Case, call: Call, scratch: string, strengths?: number[]): Timing {
  if (!data) throw new Error("A call needs data.");
  const job: Job = { threads, ...call, data, files: arrayFiles(data), strengths, repeats, predictions: 10_000 };
  const runner = {
    javascript: [process.execPath, "--expose-gc", join(benchFolder, "dist", "javascript.mjs")],
    python: [python, join(benchFolder, "runners", "estimator.py")],
    r: [join(peersFolder, "bin", "Rscript"), "--vanilla", join(benchFolder, "runners", "glmnet.R")],
  }[call.runner];
  const [jobFile, timingFile] = [join(scratch, "job"), join(scratch, "timing")];
  writeFileSync(jobFile, call.runner === "r" ? asR(job) : JSON.stringify(job));
  execute([...runner, jobFile, timingFile], job.threads, job.blasThreads);
  return JSON.parse(readFileSync(timingFile, "utf8"));
}

function program(name: string): string[] {
  if (name === "python") return [python];
  if (name === "node") return [process.execPath];
  const { bin } = JSON.parse(readFileSync(join(rootFolder, "package.json"), "utf8"));
  const script = typeof bin === "string" ? bin : bin?.[name];
  if (!script) throw new Error(`package.json has no command "${name}".`);
  return [process.execPath, script];
}

/** Vowpal Wabbit lists `slot:weight`. A feature's slot is its own number, and the constant's is fixed. */
function readVowpalWeights(path: string, columns: number): Answer {
  const constantSlot = 116_060;
  const parameters = new Array<number>(1 + columns).fill(0);
  for (const [, slot, weight] of readFileSync(path, "utf8").matchAll(/^(\d+):(\S+)/gm)) {
    parameters[Number(slot) === constantSlot ? 0 : Number(slot)] = Number(weight);
  }
  return { parameters: [parameters] };
}

function timeCommand({ data, threads }: Case, { command: [name, ...args] }: Command, scratch: string): Timing {
  const [modelFile, weightsFile, peakFile] = ["model.json", "weights", "peak"].map((file) => join(scratch, file));
  const output = args.includes("{fitted}") ? join(scratch, "predictions.csv") : undefined;
  if (output && data) execute([...program("fall-line"), "fit", dataFile(data, "csv"), "--save", modelFile]);
  const filled = args.map((arg) => {
    const format = fileFormats.find((known) => arg === `{${known}}`);
    return format && data
      ? dataFile(data, format)
      : arg.replace(/\{(?:model|fitted)\}/, modelFile).replace("{weights}", weightsFile);
  });
  const command = [...program(name), ...filled];
  const first = timed(() =>
    execute(["time", "--format=%M", `--output=${peakFile}`, ...command], threads, threads, output),
  );
  const timing = {
    seconds: repeat(() => execute(command, threads), first.seconds, { ...repeats, mostSeconds: 20 }),
    megabytes: (Number(readFileSync(peakFile, "utf8")) * 1024) / 1e6,
  };
  if (!data) return timing;
  if (output) {
    const lines = readFileSync(output, "latin1").trimEnd().split("\n").slice(1);
    if (lines.length !== data.rows) throw new Error(`It printed ${lines.length} of ${data.rows} rows.`);
    return { ...timing, answer: { predictions: lines.map((line) => Number(line.slice(line.lastIndexOf(",") + 1))) } };
  }
  if (existsSync(weightsFile)) return { ...timing, answer: readVowpalWeights(weightsFile, data.columns) };
  const { intercept, coefficients } = JSON.parse(readFileSync(modelFile, "utf8"));
  return { ...timing, answer: { parameters: [[intercept].concat(coefficients)] } };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** Times one contender in a process of its own and scores its answer. A failure is an outcome like any other. */
export function measure(benchCase: Case, contender: Contender, judge?: Judge): Outcome {
  const scratch = mkdtempSync(join(tmpdir(), "fall-line-bench-"));
  try {
    const { seconds, megabytes, answer, detail } =
      contender.runner === "process"
        ? timeCommand(benchCase, contender, scratch)
        : timeCall(benchCase, contender, scratch, judge?.strengths);
    const objective = answer && judge?.score(answer);
    if (judge && !Number.isFinite(objective)) return { failure: "Its answer has no finite objective." };
    const [first, ...later] = seconds;
    return { first, seconds: later.length > 0 ? median(later) : first, megabytes, objective, detail };
  } catch (error) {
    return { failure: error instanceof Error ? error.message : String(error) };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
