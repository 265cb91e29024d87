import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { names } from "../../src/cli/flags.ts";
import { blankSettings, methodOptions, readSettings, writeSettings } from "../../web/settings.ts";
import { fitCommands } from "../../web/snippets.ts";

test("settings come back from a URL as they went in", () => {
  const defaults = { ...blankSettings, data: "simple", rate: "0.1", features: ["x"] };
  const settings = { ...defaults, rate: "", methods: [], features: ["a&b=c", "d, e", "#é"] };
  expect(readSettings(new URLSearchParams(writeSettings(settings, defaults)), defaults)).toEqual(settings);
  expect(writeSettings(defaults, defaults)).toBe("data=simple");
});

test("a rate goes only to a method that takes one, and only with scaling off", () => {
  const rate = (scaling, method) => methodOptions({ ...blankSettings, scaling }, method, 0.5).rate;
  expect([rate("off", "batch"), rate("on", "batch"), rate("off", "lbfgs")]).toEqual([0.5, undefined, undefined]);
});

test.skipIf(process.platform === "win32")("a copied command hands awkward names through the shell unchanged", () => {
  const features = ["a, b", ' c "d"', "$HOME `e`", "f's"];
  const command = fitCommands("-my file.csv", { target: "y; z", features }, [{ start: [-1, 2] }]);
  const words = execFileSync("sh", ["-c", command.replace("fall-line", "printf '%s\\n'")], { encoding: "utf8" }).split(
    "\n",
  );
  expect(words).toEqual(["fit", "./-my file.csv", "--target", "y; z", "--features", words[5], "--start", "-1,2", ""]);
  expect(names(words[5])).toEqual(features);
});
