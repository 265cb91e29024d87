import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fitFile } from "../../src/files/index.ts";

const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
const file = "examples/multiple.csv";

function run(...flags: string[]): string {
  const command = [bin["fall-line"], "fit", file, "--hidden", "8,4", "--epochs", "5", ...flags];
  return execFileSync(process.execPath, command, { encoding: "utf8", stdio: "pipe" });
}

test("the command fits the same network as fitFile", async () => {
  const { layers, coefficients } = await fitFile(file, { hidden: [8, 4], epochs: 5 });
  expect(layers.map(({ intercept }) => intercept.length)).toEqual([8, 4]);
  expect(JSON.parse(run("--json"))).toMatchObject({ layers, coefficients });
});

test("the command shows a network's layers, and no equation or terms", () => {
  const output = run("--trace");
  expect(output).toMatch(/Held-back loss[\s\S]*hidden layers of 8, 4 units/);
  expect(output).not.toMatch(/×|Estimate|intercept/);
});
