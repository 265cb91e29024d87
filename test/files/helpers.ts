import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { parseTable } from "../../src/files/browser.ts";

/** A function that writes a file in a folder which goes when the suite ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fall-line-test-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (name, contents) => {
    writeFileSync(join(folder, name), contents);
    return join(folder, name);
  };
}

/** A table as an object of columns, with null for a missing cell. It throws a column's problem. */
export function columnsOf(table) {
  return Object.fromEntries(
    table.columns.map(({ name, kind, levels, problem }, column) => {
      if (problem) throw new Error(problem);
      const cell = (value) => (Number.isNaN(value) ? null : kind === "text" ? levels[value] : value);
      return [name, Array.from(table.read(column, 0, table.rowCount), cell)];
    }),
  );
}

export async function read(contents, options?) {
  return columnsOf(await parseTable(contents, options));
}

export function lines(count, line) {
  return Array.from({ length: count }, (_, row) => `${line(row)}\n`).join("");
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
