// Checks that imports between the folders of src/ point down the table in docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ts from "typescript";

const manual = "docs/architecture.md";
const rows = readFileSync(manual, "utf8").match(/^\| `\w+\/`[^|]*/gm) ?? [];
const rowOf = (folder: string): number => rows.findIndex((row) => row.includes(`\`${folder}/\``));
const folderOf = (file: string): string => file.split(sep)[0];

const faults = new Set<string>();
for (const file of readdirSync("src", { recursive: true, encoding: "utf8" })) {
  if (!file.endsWith(".ts") || !file.includes(sep)) continue;
  const from = folderOf(file);
  if (rowOf(from) < 0) faults.add(`src/${from}/ is not in the table in ${manual}.`);
  for (const { fileName } of ts.preProcessFile(readFileSync(join("src", file), "utf8")).importedFiles) {
    const to = /^\..*\.ts$/.test(fileName) ? folderOf(join(dirname(file), fileName)) : from;
    if (to !== from && rowOf(to) <= rowOf(from)) {
      faults.add(`src/${file} imports ${fileName}, but ${to}/ is not below ${from}/ in ${manual}.`);
    }
  }
}
for (const fault of faults) console.error(fault);
if (faults.size > 0) process.exitCode = 1;
