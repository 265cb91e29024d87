import { Command, InvalidArgumentError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { otherNames } from "../base/options.ts";
import {
  columnFlags,
  databaseFlags,
  descentFlags,
  type Flag,
  flagOf,
  intervalFlags,
  learnerFlags,
  names,
  number,
  objectiveFlags,
  readingFlags,
  singleFitFlags,
  toOption,
} from "./flags.ts";
import { checkLocations } from "./sources/location.ts";
import { printable } from "./text/printable.ts";

const json: Flag = ["--json", "print JSON in place of text"];
const pictureFlags: Flag[] = [
  ["--report <file.html>", "write one page with the results and their plots"],
  ["--plots <folder>", "write each plot as an SVG file"],
];
const source = "a file of CSV, TSV, JSON, JSON Lines, Parquet or LIBSVM, gzipped or not; - is standard input";
const model = "a model saved by fit";

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new InvalidArgumentError("Expected a whole number up to 65535.");
}

/** Commander suggests the flag that is spelled most alike, which for --lasso is --loss. */
function withOurFlag(message: string): string {
  const [opening, name = ""] = /^error: unknown option '--([a-z-]+)[^']*'/.exec(message) ?? [];
  const ours = otherNames.get(name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()));
  return ours ? `${opening}\n(Did you mean ${flagOf(ours)}?)\n` : message;
}

/** Adds flags to a command, in groups under the headings that its help shows. */
function withFlags(command: Command, groups: Record<string, Record<string, Flag> | Flag[]>): Command {
  for (const [heading, flags] of Object.entries(groups)) {
    for (const flag of Object.values(flags)) command.addOption(toOption(flag).helpGroup(`${heading}:`));
  }
  return command;
}

/** The flags that were typed. Commander also fills in `true` for each `--no-` flag that was not. */
function typed<Flags>(command: Command): Flags {
  const entries = Object.entries(command.opts()).filter(([name]) => command.getOptionValueSource(name) === "cli");
  return Object.fromEntries(entries) as Flags;
}

/** The command and its subcommands. Each loads its own code only when it runs. */
export function createProgram(): Command {
  const program = new Command("fall-line")
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .hook("preAction", (_, command) => checkLocations(command.name(), command.args, command.opts()))
    .configureOutput({ outputError: (text, write) => write(printable(withOurFlag(text).replace(/^e/, "E"), "\n")) });

  const { method, ...resultFlags } = singleFitFlags;
  const save: Flag = ["--save <model.json>", "save the model, for predict and score"];
  const allTerms: Flag = ["--all-terms", "list every term of a wide model"];
  withFlags(program.command("fit"), {
    Columns: columnFlags,
    "What is minimised": objectiveFlags,
    "How it is found": { method, ...descentFlags },
    Results: [json, save, ...pictureFlags, intervalFlags.level, ...Object.values(resultFlags), allTerms],
    "Reading the file": readingFlags,
    "Fitting in a database": databaseFlags,
  })
    .description("fit a model, and show its equation, coefficients and measures of fit")
    .argument("<file>", `${source}; with --from, a trino:// or postgres:// URL or a DuckDB file`)
    .action(async (file, _, command) => (await import("./commands/fit.ts")).fitCommand(file, typed(command)));

  const methods: Flag = ["--methods <names>", "the methods to run (default: all that apply)", names];
  withFlags(program.command("compare"), {
    Columns: columnFlags,
    "What is minimised": objectiveFlags,
    "How it is found": { methods, ...descentFlags },
    Results: [json, ...pictureFlags],
    "Reading the file": readingFlags,
  })
    .description("run each method, and show its distance from the exact answer, its passes and its time")
    .argument("<file>", source)
    .action(async (file, _, command) => (await import("./commands/compare.ts")).compareCommand(file, typed(command)));

  const probabilities: Flag = ["--probabilities", "add each class's probability"];
  const rowWeights: Flag = [
    "--weights <column>",
    "divides the noise of a prediction interval (default: the fit's column)",
  ];
  const offset: Flag = ["--offset <x>", "one offset for every row, in place of the model's column", number];
  withFlags(program.command("predict"), {
    Results: { ...intervalFlags, weights: rowWeights, probabilities, offset },
    "Reading the file": readingFlags,
  })
    .description("print the file as CSV, with a prediction for each row")
    .argument("<model.json>", model)
    .argument("<file>", source)
    .action(async (saved, file, _, command) =>
      (await import("./commands/predict.ts")).predictCommand(saved, file, typed(command)),
    );

  withFlags(program.command("score"), {
    Results: [json, columnFlags.weights, offset],
    "Reading the file": readingFlags,
  })
    .description("measure a model on rows whose targets are known")
    .argument("<model.json>", model)
    .argument("<file>", source)
    .action(async (saved, file, _, command) =>
      (await import("./commands/score.ts")).scoreCommand(saved, file, typed(command)),
    );

  const { degree: _degree, classWeight: _classWeight, ...learnerColumns } = columnFlags;
  const { loss, delta, standardize, reduction } = objectiveFlags;
  withFlags(program.command("learn"), {
    Columns: {
      ...learnerColumns,
      features: ["--features <columns>", "the columns to predict from (default: the rest)", names],
      missing: ["--missing <rule>", "drop or error: what to do with a missing cell (default: drop)"],
      classes: learnerFlags.classes,
    },
    "What is minimised": [
      ...[loss, delta, standardize, reduction],
      ["--l1 <x>", "the lasso penalty", number],
      ["--l2 <x>", "the ridge penalty", number],
      learnerFlags.forget,
    ],
    Results: [["--state <state.json>", "go on from this file, if it exists, and save to it"], save, json],
    "Reading the file": readingFlags,
  })
    .description("learn from each row once, in constant memory, and go on later from where it stopped")
    .argument("<file>", source)
    .action(async (file, _, command) => (await import("./commands/learn.ts")).learnCommand(file, typed(command)));

  program
    .command("playground")
    .description("serve a page for watching descents, on 127.0.0.1")
    .option("--port <n>", "the port; 0 takes any that is free (default: 4747, if it is free)", port)
    .action(async (flags) => (await import("./commands/playground.ts")).playgroundCommand(flags));

  return program;
}
