import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { beforeAll, describe, expect, test } from "vitest";
import { exports } from "../../package.json";
import { command, scratchFolder } from "../support/command.ts";
import { blocks, furnish, root } from "./manual.ts";

const scratch = scratchFolder();
const cwd = scratch("");
furnish(cwd);

const scripts = blocks("ts").map(({ place, code }, index) => ({ place, file: scratch(`example-${index}.mts`, code) }));
const entries = Object.entries(exports)
  .map(([name, target]) => [name, target.node ?? target])
  .filter(([, file]) => file.endsWith(".js"));
const typesOf = (file) => join(root, file.replace(/js$/, "d.ts"));

let program: ts.Program;
beforeAll(() => {
  program = ts.createProgram([...scripts.map(({ file }) => file), ...entries.map(([, file]) => typesOf(file))], {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.NodeNext,
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
  });
}, 120_000);

describe("the TypeScript in the docs", () => {
  let outcomes: Record<string, string>;
  beforeAll(() => {
    program.emit();
    const runner = `
      import { writeFileSync } from "node:fs";
      import { pathToFileURL } from "node:url";
      const outcomes = {};
      for (const file of process.argv.slice(2)) {
        outcomes[file] = await import(pathToFileURL(file.replace(/ts$/, "js"))).then(() => "ran", (error) => error.stack);
      }
      writeFileSync("outcomes.json", JSON.stringify(outcomes));`;
    const args = [scratch("run.mjs", runner), ...scripts.map(({ file }) => file)];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8", timeout: 150_000 });
    expect(status, stderr).toBe(0);
    outcomes = JSON.parse(readFileSync(scratch("outcomes.json"), "utf8"));
  }, 180_000);

  test.each(scripts)("type-checks and runs at $place", ({ file }) => {
    const faults = ts.getPreEmitDiagnostics(program, program.getSourceFile(file));
    expect.soft(faults.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
    expect(outcomes[file]).toBe("ran");
  });
});

const commands = blocks("sh").flatMap(
  ({ code }) => code.replaceAll("\\\n", "").match(/(?<=^(?:npx )?)fall-line .*/gm) ?? [],
);

test.each([...new Set(commands)])("the docs' command runs: %s", (line) => {
  const args = ["-c", line.replace("fall-line", '"$0" "$1"'), process.execPath, command];
  const { status, stderr } = spawnSync("sh", args, { cwd, encoding: "utf8" });
  expect(status, stderr).toBe(0);
});

test.each(entries)("each public name of %s has a doc comment with an example", (_, file) => {
  const checker = program.getTypeChecker();
  const names = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(typesOf(file))));
  const lacking = names.filter((name) => {
    const symbol = name.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(name) : name;
    const hasExample = symbol.getJsDocTags(checker).some((tag) => tag.name === "example");
    return !hasExample || symbol.getDocumentationComment(checker).length === 0;
  });
  expect(names.length).toBeGreaterThan(0);
  expect(lacking.map(({ name }) => name)).toEqual([]);
});
