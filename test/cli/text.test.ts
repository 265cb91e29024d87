import { expect, test } from "vitest";
import { objectiveChart } from "../../src/cli/text/chart.ts";
import { csvCell } from "../../src/cli/text/csv.ts";
import { grid } from "../../src/cli/text/grid.ts";
import { printable, printableJson } from "../../src/cli/text/printable.ts";

test.each(["=1+1", "+SUM(A1)", "-2+3", "@cmd", " =1", "-1-A1", "-e1"])("%j is marked as text", (cell) => {
  expect(csvCell(cell)).toBe(`'${cell}`);
});

test.each(["-1.5", "-1e-7", "+3", "-.5", "-$5.00", "-12%", "2024-01-02", "a=b", ""])("%j is left as it is", (cell) => {
  expect(csvCell(cell)).toBe(cell);
});

test("cells that hold a separator, a quote or a new line are quoted", () => {
  const cells = ["-1,5", 'a"b', "a\nb", "a;=1", "\t=1"];
  expect(cells.map(csvCell)).toEqual(['"-1,5"', '"a""b"', '"a\nb"', '"a;=1"', `"'\t=1"`]);
});

test("control characters are spelled out", () => {
  expect(printable("a\u001b[2J\u009bb\u202e\n")).toBe("a\\u001b[2J\\u009bb\\u202e\\u000a");
});

test("JSON holds no control character, and keeps its value", () => {
  const value = { name: "\u001b\u009b\u007f\n" };
  expect(printableJson(value).replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
  expect(JSON.parse(printableJson(value))).toEqual(value);
});

test("columns line up with wide and combining characters", () => {
  const rows = [
    ["面積", "1"],
    ["e\u0301", "22"],
  ];
  expect(grid(rows)).toEqual(["面積   1", "e\u0301     22"]);
});

test("the chart falls with the objective", () => {
  const trace = Array.from({ length: 8 }, (_, epoch) => ({ epoch, objective: 2 ** (7 - epoch) }));
  expect(objectiveChart(trace)).toContain("128 █▇▆▅▄▃▂▁ 1");
  expect(objectiveChart(trace.slice(0, 1))).toContain("128 ▁ 128");
});
