import type { Command, Data, Peer, Topic } from "../case.ts";

const table: Data = { rows: 1_080_000, columns: 19, target: "linear" };
const fitCsv: Command = { runner: "process", command: ["fall-line", "fit", "{csv}", "--save", "{model}"] };
const smallFit = 'import { fit } from "fall-line"; fit([1, 2, 3, 4], [3, 5, 8, 9]);';

function readAndFit(library: string, reader: string): Peer {
  return {
    runner: "process",
    library: `${library} and scikit-learn Ridge`,
    setting: reader === library ? undefined : `engine=${reader}`,
    command: ["python", "bench/runners/fit_csv.py", reader, "{csv}", "{model}"],
  };
}

function vowpalWabbit(...flags: string[]): Peer {
  return {
    runner: "process",
    library: "Vowpal Wabbit",
    setting: flags.join(" "),
    command: ["python", "bench/runners/learn_vowpal.py", "{vowpal}", "{weights}", "--loss_function=logistic", ...flags],
  };
}

export const files: Topic = {
  name: "files",
  title: "Whole processes",
  cases: [
    {
      name: "csv-pandas",
      title: "A 200 MB CSV to a model, beside pandas",
      data: table,
      objective: { loss: "squared" },
      ours: fitCsv,
      peers: [readAndFit("pandas", "pyarrow"), readAndFit("pandas", "c")],
      targets: { faster: 2, memoryShare: 1 / 3 },
    },
    {
      name: "csv-polars",
      title: "A 200 MB CSV to a model, beside polars",
      data: table,
      objective: { loss: "squared" },
      ours: fitCsv,
      peers: [readAndFit("polars", "polars")],
      targets: { faster: 1.2, memoryShare: 1 / 3 },
    },
    {
      name: "csv-2gb",
      title: "A 2 GB CSV to a model",
      data: { ...table, copies: 10 },
      objective: { loss: "squared" },
      ours: fitCsv,
      targets: { megabytes: 300, growth: { from: "csv-polars", atMost: 10 } },
    },
    {
      name: "online",
      title: "One online pass over a sparse file, 200,000 x 100,000, 50 entries a row",
      data: { rows: 200_000, columns: 100_000, entries: 50, target: "binary" },
      objective: { loss: "logistic", heldOut: 50_000 },
      accuracy: { peer: 0.01, tie: 0.005 },
      ours: {
        runner: "process",
        command: ["fall-line", "learn", "{libsvm}", "--format", "libsvm", "--loss", "logistic", "--save", "{model}"],
      },
      peers: [vowpalWabbit(), vowpalWabbit("-l", "2")],
      alternatives: [
        vowpalWabbit("-l", "1"),
        vowpalWabbit("-l", "3"),
        vowpalWabbit("--sgd", "-l", "100"),
        vowpalWabbit("--ftrl", "--ftrl_alpha", "1"),
        vowpalWabbit("--coin"),
      ],
      targets: { faster: 1 },
    },
    {
      name: "start-up",
      title: "Import and a first small fit, within 1.5 times bare Node",
      ours: { runner: "process", command: ["node", "--input-type=module", "--eval", smallFit] },
      peers: [{ runner: "process", library: "bare Node", command: ["node", "--input-type=module", "--eval", "0"] }],
      targets: { faster: 1 / 1.5 },
    },
  ],
};
