import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { parseTable } from "../../src/files/browser.ts";
import { fit } from "../../src/fitting/fit.ts";
import { plots, readRun, report } from "../../src/plot/index.ts";
import { formatNumber } from "../../src/statistics/format.ts";
import { attempt, chocolateRun, example, parse, texts } from "./helpers.ts";

const chocolate = await example("chocolate");
const best = fit(chocolate, { reduction: "sum" });
const page = (...given) => parse(report(...given), "text/html");
const cells = (row) => [...row.children].map((cell) => cell.textContent);

describe("a reading", () => {
  const headline = (options) => readRun(attempt(chocolate, { ...chocolateRun, ...options }), best).headline;

  test.each([
    [{}, "Stopped; oscillating near the stable limit; slow because columns differ in scale"],
    [{ rate: 0.0004 }, "Stopped; slow because columns differ in scale"],
    [{ rate: 0.00001 }, "Stopped; slow because the rate is small; slow because columns differ in scale"],
    [{ rate: undefined }, "Converged"],
    [{ rate: 0.0011 }, "Diverged"],
    [{ method: "no such" }, "Failed"],
  ])("of the chocolate run with %o is %s", (options, expected) => {
    expect(headline(options)).toBe(expected);
  });

  test("blames correlation where scaling would not help", () => {
    const x = [1, 2, 3, 4, 5, 6].map((value) => [value, value + 0.2 * (value % 3)]);
    const model = fit(x, [1, 3, 2, 5, 4, 7], { method: "batch", epochs: 50 });
    expect(readRun(model, fit(x, [1, 3, 2, 5, 4, 7])).headline).toBe("Stopped; slow because columns are correlated");
  });

  test("says of each condition number whether it is of the raw or the scaled columns", () => {
    const x = [1, 2, 3, 4, 5, 6].map((value) => [1000 * value, value + 0.2 * (value % 3)]);
    const read = (options) => {
      const model = fit(x, [1, 3, 2, 5, 4, 7], { method: "batch", epochs: 50, ...options });
      const [raw, scaled] = [model.conditionNumber, model.scaledConditionNumber].map((value) => formatNumber(value, 3));
      return readRun(model).sentences.join(" ").replaceAll(raw, "RAW").replaceAll(scaled, "SCALED");
    };
    expect(read({}).match(/RAW|SCALED/g)).toHaveLength(3);
    expect(read({})).toContain("is RAW in the data's own units, and SCALED on the scaled columns.");
    expect(read({})).toContain("On the scaled columns, the objective curves SCALED times");
    expect(read({ rate: 1e-8 })).toContain("In the data's own units, the objective curves RAW times");
  });

  test("says where each stable limit holds, if the curvature changes along the way", async () => {
    const exam = await example("simulated-exam");
    const read = (options) => readRun(attempt(exam, { epochs: 1000, ...options }), fit(exam)).sentences.join(" ");
    expect(read({ method: "momentum", rate: 0.11 })).toContain(
      "0.2146 at the minimum, and 0.1968 where this run ended",
    );
    expect(read({ method: "batch", rate: 50 })).toMatch(/diverged.*At the minimum, that of batch is 0\.2146\.$/);
    expect(readRun(fit(chocolate, chocolateRun), best).sentences[0]).toContain("rate is 0.001018. ");
  });

  test("gives the growth that a divergent run really shows", () => {
    const run = attempt(chocolate, { ...chocolateRun, rate: 0.0011 });
    const [before, after] = run.trace.slice(-2).map(({ gradient }) => gradient[1]);
    expect(readRun(run, best).sentences.at(-1)).toContain(`grows by ${Math.round(100 * (-after / before - 1))}%`);
  });
});

describe("a report", () => {
  test("has the equation, the reading and the table", () => {
    const document = page(fit(chocolate, chocolateRun), chocolate);
    expect(document.querySelector(".equation").textContent).toContain("= -3.4482 + 2.5018 × chocolate");
    expect(document.querySelector(".reading").textContent).toContain("98% of the stable limit of 0.001018");
    expect(cells(document.querySelector("tbody tr"))).toEqual(["(intercept)", "-3.44819", "-3.79217"]);
  });

  test("has no script, and nothing to fetch", () => {
    const text = report(fit(chocolate, chocolateRun), chocolate).replaceAll("http://www.w3.org/2000/svg", "");
    expect(text).not.toMatch(/<script|https?:|url\(|@import| src=/);
  });

  test("sets methods side by side, failures among them", () => {
    const runs = [
      fit(chocolate, chocolateRun),
      attempt(chocolate, { ...chocolateRun, method: "rk4", rate: 0.01 }),
      best,
    ];
    const rows = [...page(runs, chocolate, { milliseconds: [1, 2, 3] }).querySelector("tbody").children].map(cells);
    expect(rows.map((row) => [row[0], row[1], ...row.slice(-2)])).toEqual([
      ["batch", "stopped", "0.63", "1"],
      ["rk4", "diverged", "", "2"],
      ["exact", "converged", "0", "3"],
    ]);
  });

  test("of a failure alone does not pass another fit off as its result", () => {
    const document = page(attempt(chocolate, { ...chocolateRun, rate: 0.002 }), chocolate, chocolateRun);
    expect(document.querySelector(".equation").parentElement.previousElementSibling.textContent).toBe(
      "The fit that default settings find",
    );
  });

  test("says why, where no fit is to be had", () => {
    const table = { x: [1, 2, 3, 4], y: ["a", "a", "b", "b"] };
    const document = page(attempt(table, { method: "newton" }), table);
    expect(document.querySelector("h1").textContent).toBe("No fit was found");
    expect(document.querySelector(".reading").textContent).toMatch(/separa/);
  });

  test("says where the rows are not those that the model was fitted on", () => {
    const notes = (x, y) => page(fit([1, 2, 3, 4], [1, 3, 2, 5]), x, y).querySelector(".notes")?.textContent;
    expect(notes([1, 2, 3, 4], [1, 3, 2, 5])).toBeUndefined();
    expect(notes([5, 6, 7], [4, 7, 7])).toMatch(/the 3 rows given here, and not of the 4 /);
  });

  test("of many terms keeps the strongest, whatever its units", () => {
    const kind = Array.from({ length: 750 }, (_, row) => `level ${row % 250}`);
    const grams = kind.map((_, row) => 1e6 * Math.sin(row));
    const table = { kind, grams, y: grams.map((value, row) => value / 1e4 + Math.cos(row * row)) };
    const names = [...page(fit(table), table).querySelectorAll("tbody th")].map((cell) => cell.textContent);
    expect([names.length, names[0], names.at(-1)]).toEqual([200, "(intercept)", "grams"]);
  });

  test("counts a classifier's hits and misses", () => {
    const table = { x: [0, 0, 0, 1, 1, 1, 1], y: ["no", "no", "yes", "no", "yes", "yes", "yes"] };
    const matrix = page(fit(table), table).querySelector('[aria-label="Confusion matrix"] tbody');
    expect([...matrix.children].map(cells)).toEqual([
      ["no", "2", "1"],
      ["yes", "1", "3"],
    ]);
  });
});

describe("the order of a report", () => {
  const parts = (...given) =>
    [...page(...given).querySelectorAll(".equation, .notes, .measures, caption, .reading, figure")].map(
      (part) => part.id.replace("plot-", "") || part.className || part.textContent,
    );
  const counts = Array.from({ length: 60 }, (_, row) => ({ x: row % 7, n: 1 + ((row * row) % 11) ** 2 }));
  const curves = ["contour", "objective", "gradient", "gap", "change"];

  test("is the answer, its warnings and its scores, and the descent last", () => {
    expect(parts(fit(counts, { loss: "poisson", trace: true }), counts)).toEqual([
      ...["equation", "notes", "measures", "Coefficients", "data", "predicted", "residuals", "coefficients"],
      ...["reading", ...curves],
    ]);
  });

  test("has the held-out score before the others", () => {
    const document = page(fit(counts, { holdout: 0.3 }), counts);
    expect(document.querySelector(".measures dt").textContent).toBe("RMSE, held out");
  });

  test.each([
    ["a rate was given", () => fit(counts, { rate: 0.02, trace: true })],
    ["the run was stopped", () => fit(counts, { method: "batch", degree: 2, epochs: 2, trace: true })],
    ["the run failed", () => attempt(counts, { method: "batch", rate: 1 })],
    ["methods are compared", () => ["batch", "adam"].map((method) => fit(counts, { method, trace: true }))],
  ])("is the descent before the scores where %s", (_, run) => {
    const wanted = ["reading", "data", ...curves, "measures", "Coefficients"];
    expect(parts(run(), counts).filter((part) => wanted.includes(part))).toEqual(wanted);
  });

  test("keeps the warnings of a stopped run above its descent", () => {
    expect(parts(fit(chocolate, chocolateRun), chocolate).slice(0, 3)).toEqual(["equation", "notes", "reading"]);
  });

  test("has a penalty's plots first, and none of a descent of one epoch, which `plots` still draws", async () => {
    const multiple = await example("multiple");
    const model = fit(multiple, { l1: "auto", trace: true });
    expect(model.epochs).toBe(1);
    expect(parts(model, multiple).slice(4)).toEqual([
      "path",
      "validation",
      "predicted",
      "residuals",
      "quantiles",
      "coefficients",
      "reading",
    ]);
    expect(Object.keys(plots(model, multiple))).toEqual(expect.arrayContaining(curves));
  });

  test("shows a single step that was asked for, but no curve of it", () => {
    const shown = parts(fit(chocolate, { ...chocolateRun, epochs: 1 }), chocolate);
    expect(shown.slice(2, 6)).toEqual(["reading", "data", "contour", "measures"]);
  });
});

describe("the advice in a report", () => {
  const csv = `id,x,n\n${Array.from({ length: 60 }, (_, row) => `${row + 1},${row % 7},${1 + ((row * row) % 11) ** 2}`).join("\n")}`;
  const folder = mkdtempSync(join(tmpdir(), "fall-line-report-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const advice = (input, ...words) => {
    const file = join(folder, "report.html");
    spawnSync(process.execPath, ["dist/cli.js", ...words, "-", "--report", file], { input });
    return parse(readFileSync(file, "utf8"), "text/html");
  };

  test("names options where the library made it", async () => {
    const table = await parseTable(csv);
    const { textContent } = page(fit(table, { loss: "poisson" }), table).querySelector(".notes");
    expect(textContent).toMatch(/name it in features\..*Fit with errors: "robust"/);
  });

  test.each([
    ["a fit", ["fit"]],
    ["a comparison", ["compare", "--methods", "newton,lbfgs"]],
    ["the fit that stands in for a failed one", ["fit", "--rate", "100"]],
  ])("names flags where the command made it, for %s", (_, words) => {
    expect(advice(csv, ...words, "--loss", "poisson").querySelector(".notes").textContent).toMatch(
      /name it in --features\..*Fit with --errors robust/,
    );
  });

  test("names flags in the reason for a failure", () => {
    expect(advice("x,y\n1,a\n2,a\n3,b\n4,b\n", "fit").querySelector(".reading code").textContent).toBe("--l2 0.001");
  });
});

describe("markup in a name or a label", () => {
  const [x, y, label, level] = ["<b>x</b>&amp;", '"><i>y', "</text><u>", "<s>]]>'"];
  const table = { name: [label, "b\0\ud800", "c", "d", "e", "f"], [x]: [1, 2, 3, 4, 5, 6], [y]: [1, 3, 2, 5, 4, 7] };

  test("comes out as text in plots, without the characters that XML forbids", () => {
    const { data } = plots(fit(table), table);
    expect(texts(data)).toEqual(expect.arrayContaining([`${x} →`, `↑ ${y}`, label]));
    expect(data).not.toMatch(/[\0\p{Cs}]/u);
  });

  test("makes no element in a report", () => {
    const classes = { ...table, [y]: [level, "b", level, level, "b", "b"] };
    for (const data of [table, classes]) {
      const runs = [fit(data, { method: "batch", l2: 0.1, trace: true }), { method: label, error: level }];
      const document = page(runs, data, { source: level });
      expect(document.querySelectorAll("b, i, u, s")).toHaveLength(0);
      expect(document.querySelector("h1").textContent).toBe(`${y} by ${x}`);
    }
  });
});

test("the core entry reaches no plotting code", () => {
  const reached = new Set(["index.js"]);
  for (const file of reached) {
    const code = readFileSync(`dist/${file}`, "utf8");
    expect(code).not.toMatch(/observablehq|linkedom|"d3"|Contours of the objective/);
    for (const [, next] of code.matchAll(/(?:from|import) ?"\.\/([^"]+)"/g)) reached.add(next);
  }
  expect(reached.size).toBeGreaterThan(1);
});

test("a report names the level that the others are set against, as text", () => {
  const table = { town: ["<b>Leeds", "York", "<b>Leeds", "York"], price: [1, 4, 2, 6] };
  const lines = parse(report(fit(table), table), "text/html").querySelectorAll("p.muted");
  expect(Array.from(lines, (line) => line.textContent)).toContain("Levels are set against town=<b>Leeds.");
});
