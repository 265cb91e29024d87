import type { Command, Data, Peer, Topic } from "../case.ts";

const table: Data = { rows: 1_080_000, columns: 19, target: "linear" };
const smallFit = 'import { fit } from "fall-line"; fit([1, 2, 3, 4], [3, 5, 8, 9]);';

function fitFile(file: string): Command {
  return { runner: "process", command: ["fall-line", "fit", file, "--save", "{model}"] };
}

function polarsPredict(engine: string): Peer {
  const command = ["python", "bench/runners/predict_file.py", engine, "{fitted}", "{csv}"];
  return { runner: "process", library: "polars", setting: engine, command };
}

function readAndFit(library: string, reader: string, file = "{csv}"): Peer {
  return {
    runner: "process",
    library: `${library} and scikit-learn Ridge`,
    setting: reader === library ? undefined : `engine=${reader}`,
    command: ["python", "bench/runners/fit_file.py", reader, file, "{model}"],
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
      ours: fitFile("{csv}"),
      peers: [readAndFit("pandas", "pyarrow"), readAndFit("pandas", "c")],
      targets: { faster: 2, memoryShare: 1 / 3 },
    },
    {
      name: "csv-polars",
      title: "A 200 MB CSV to a model, beside polars",
      data: table,
      objective: { loss: "squared" },
      ours: fitFile("{csv}"),
      peers: [readAndFit("polars", "polars")],
      targets: { faster: 1.2, memoryShare: 1 / 3 },
    },
    {
      name: "csv-2gb",
      title: "A 2 GB CSV to a model",
      data: { ...table, copies: 10 },
      objective: { loss: "squared" },
      ours: fitFile("{csv}"),
      targets: { megabytes: 300, growth: { from: "csv-polars", atMost: 10 } },
    },
    {
      name: "json-lines",
      title: "330 MB of JSON Lines to a model",
      data: table,
      objective: { loss: "squared" },
      ours: fitFile("{jsonl}"),
      peers: [readAndFit("polars", "polars", "{jsonl}")],
      targets: { faster: 2 },
    },
    {
      name: "parquet",
      title: "170 MB of Parquet to a model",
      data: table,
      objective: { loss: "squared" },
      ours: fitFile("{parquet}"),
      peers: [readAndFit("polars", "polars", "{parquet}")],
      targets: { faster: 2 },
    },
    {
      name: "predict-csv",
      title: "A 200 MB CSV printed with its predictions",
      data: table,
      objective: { loss: "squared" },
      ours: { runner: "process", command: ["fall-line", "predict", "{fitted}", "{csv}"] },
      peers: [polarsPredict("streaming"), polarsPredict("in-memory")],
      targets: { faster: 2 },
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
