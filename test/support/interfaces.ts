import { fitFile } from "../../src/files/index.ts";
import { summary } from "../../src/index.ts";
import { run, toFlags } from "./command.ts";

async function throughLibrary(path, options) {
  const model = await fitFile(path, options);
  return { ...model, summary: summary(model) };
}

async function throughCommand(path, options) {
  const { status, stdout, stderr } = run(["fit", path, ...toFlags(options), "--json"]);
  if (status === 0) return JSON.parse(stdout);
  // A failed fit is told in one line, with nothing that looks like a result.
  const told = (status === 1 || status === 2) && stdout === "" && !/^\s+at /m.test(stderr);
  throw Object.assign(new Error(stderr), { name: told ? "FallLineError" : `Exit ${status}` });
}

/** The two ways to fit a file. Each gives the model with its summary, or rejects with a FallLineError. */
export const interfaces = [
  { name: "the library", fitPath: throughLibrary },
  { name: "the command", fitPath: throughCommand },
];
