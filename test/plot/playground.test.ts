import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { FallLineError } from "../../src/base/error.ts";
import { names } from "../../src/cli/flags.ts";
import { minimize } from "../../src/minimize/minimize.ts";
import { blankSettings, methodOptions, problemOptions, readSettings, writeSettings } from "../../web/settings.ts";
import { fitCommands } from "../../web/snippets.ts";
import { surfaces } from "../../web/surfaces/surfaces.ts";
import { follow } from "../../web/worker/race.ts";

test("settings come back from a URL as they went in", () => {
  const defaults = { ...blankSettings, data: "simple", rate: "0.1", features: ["x"] };
  const settings = { ...defaults, rate: "", methods: [], features: ["a&b=c", "d, e", "#é"] };
  expect(readSettings(new URLSearchParams(writeSettings(settings, defaults)), defaults)).toEqual(settings);
  expect(writeSettings(defaults, defaults)).toBe("data=simple");
});

test("a link that names neither categories nor a holdout asks for neither", () => {
  const problem = (link) => problemOptions(readSettings(new URLSearchParams(link), blankSettings));
  expect(problem("data=file&target=y&features=x")).toEqual({ target: "y", features: ["x"] });
  expect(problem("features=x&categorical=x&holdout=0.2")).toMatchObject({ categorical: ["x"], holdout: 0.2 });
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

test.each(surfaces)(
  "$title has the gradient of its own values, and is 0 at each minimum listed",
  ({ f, start, minima }) => {
    expect(() =>
      minimize(
        f,
        start.map((value) => value + 0.3),
        { checkGradient: true, epochs: 0 },
      ),
    ).not.toThrow();
    for (const minimum of minima) expect(f(Float64Array.from(minimum), new Float64Array(2))).toBeLessThan(1e-9);
  },
);

test("a long run that fails keeps its first steps, its last and an even spread between", async () => {
  function* descent() {
    for (let epoch = 1; epoch <= 50_001; epoch++) yield { epoch };
    throw new FallLineError("diverged", "Too far.");
  }
  const { steps, failure } = await follow(descent, { method: "batch" }, async () => {});
  const epochs = steps.map(({ epoch }) => epoch);
  expect(failure).toMatchObject({ code: "diverged", error: "Too far." });
  expect([epochs[0], epochs[299], epochs.at(-1)]).toEqual([1, 300, 50_001]);
  expect(new Set(epochs.slice(301, -1).map((epoch, at) => epoch - epochs[300 + at]))).toEqual(new Set([16]));
});
