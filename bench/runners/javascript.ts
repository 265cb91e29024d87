/** Times one job of fall-line's or of a JavaScript peer's. Its arguments are the job's file and the timing's. */
import { readFileSync, writeFileSync } from "node:fs";
import type { Model, PenaltyPath } from "../../src/model/model.ts";
import type { Job, Timing } from "../case.ts";
import { readBuffer, readInputs } from "../data/arrays.ts";
import { repeat, timed } from "./repeat.ts";
import { tensorflowTrainer } from "./tensorflow.ts";

/** What is used of the built package. */
interface Library {
  fit(...args: unknown[]): Model;
  penaltyPath(...args: unknown[]): PenaltyPath;
  predict(model: Model, data: unknown): ArrayLike<number>;
  summary(model: Model): unknown;
}

/** What is timed. It returns a function that gives the answer, so that converting it is not. */
type Run = () => () => Pick<Timing, "answer" | "detail">;

const [jobFile, timingFile] = process.argv.slice(2);
const job: Job = JSON.parse(readFileSync(jobFile, "utf8"));
const { columns, levels = [], copies = 1 } = job.data;
const rows = job.data.rows * copies;
const { x, codes = [], indices, indptr } = readInputs(job.files, copies);
const y = new Float64Array(readBuffer(job.files.y, copies));

function list<Item>(length: number, item: (position: number) => Item): Item[] {
  const items: Item[] = [];
  for (let position = 0; position < length; position++) items.push(item(position));
  return items;
}

function tableColumns(): Record<string, ArrayLike<number | string>> {
  const numbers = list(columns, (column) => [`x${column + 1}`, y.map((_, row) => x[row * columns + column])]);
  const categories = levels.map((count, category) => {
    const labels = list(count, (level) => `level${String(level).padStart(4, "0")}`);
    return [`c${category + 1}`, list(rows, (row) => labels[codes[row * levels.length + category]])];
  });
  return Object.fromEntries([...numbers, ...categories, ["y", y]]);
}

function tableObjects(): object[] {
  const cells = Object.entries(tableColumns());
  return list(rows, (row) => {
    const object: Record<string, unknown> = {};
    for (const [name, values] of cells) object[name] = values[row];
    return object;
  });
}

/** The arguments that come before the options. */
function dataArguments(): unknown[] {
  switch (job.input) {
    case "float32":
      return [{ data: new Float32Array(x), rows, columns }, y];
    case "rows":
      return [list(rows, (row) => list(columns, (column) => x[row * columns + column])), list(rows, (row) => y[row])];
    case "columns":
      return [tableColumns()];
    case "objects":
      return [tableObjects()];
    default:
      return [{ data: x, rows, columns, ...(indices && { indices, indptr }) }, y];
  }
}

function describe({ intercept, coefficients, method, status, epochs, passes }: Model): ReturnType<ReturnType<Run>> {
  const runs = Array.isArray(intercept)
    ? intercept.map((first, run) => [first, coefficients[run]])
    : [[intercept, coefficients]];
  return { answer: { parameters: [runs.flat(3)] }, detail: `${method}, ${status}, ${epochs} epochs, ${passes} passes` };
}

function importLibrary(): Promise<Library> {
  return import(new URL("../../dist/index.js", import.meta.url).href);
}

const data = dataArguments();
const options = { ...job.options, ...(job.threads && { threads: job.threads }) };

/** Each does its set-up, and returns what is timed. */
const calls: Record<string, () => Promise<Run>> = {
  async fit() {
    const { fit } = await importLibrary();
    return () => {
      const model = fit(...data, options);
      return () => describe(model);
    };
  },
  async summary() {
    const { fit, summary } = await importLibrary();
    return () => {
      const model = fit(...data, options);
      summary(model);
      return () => describe(model);
    };
  },
  async predict() {
    const { fit, predict } = await importLibrary();
    const model = fit(...data, options);
    return () => {
      const predictions = predict(model, data[0]);
      return () => ({ answer: { predictions: list(job.predictions, (row) => predictions[row]) } });
    };
  },
  async network() {
    const { fit, predict } = await importLibrary();
    const first = { data: x.subarray(0, job.predictions * columns), rows: job.predictions, columns };
    return () => {
      const model = fit(...data, options);
      return () => ({ answer: { predictions: Array.from(predict(model, first)) } });
    };
  },
  async tensorflow() {
    const train = await tensorflowTrainer(job, x, y);
    return () => {
      const predictions = train();
      return () => ({ answer: { predictions: predictions() } });
    };
  },
  async penaltyPath() {
    const { penaltyPath } = await importLibrary();
    return () => {
      const { parameters } = penaltyPath(...data, { ...options, strengths: job.strengths });
      return () => ({ answer: { parameters } });
    };
  },
  async "ml-regression-multivariate-linear"() {
    const { default: Regression } = await import(job.call);
    const targets = list(rows, (row) => [y[row]]);
    return () => {
      const { weights }: { weights: number[][] } = new Regression(data[0], targets, job.options);
      return () => ({ answer: { parameters: [[weights[columns], ...weights.slice(0, columns)].flat()] } });
    };
  },
};

function statusMegabytes(field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync("/proc/self/status", "utf8");
  return (Number.parseInt(status.split(`${field}:`)[1], 10) * 1024) / 1e6;
}

const run = await calls[job.call]();
// Garbage from the set-up would be freed during the call and hide what the call takes. A second collection waits
// for the first one's sweeping.
globalThis.gc?.();
globalThis.gc?.();
// Linux then counts the peak afresh.
writeFileSync("/proc/self/clear_refs", "5");
const before = statusMegabytes("VmRSS");
const first = timed(run);
const megabytes = statusMegabytes("VmHWM") - before;
const timing: Timing = { seconds: repeat(run, first.seconds, job.repeats), megabytes, ...first.value() };
writeFileSync(timingFile, JSON.stringify(timing));
