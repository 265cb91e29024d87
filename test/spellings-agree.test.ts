// New rows that are written otherwise than the fitted ones were: they get the right answer, or a refusal.
import { describe, expect, test } from "vitest";
import { parseTable } from "../src/files/browser.ts";
import { createLearner, fit, predict, restoreLearner, score } from "../src/index.ts";
import { expectClose } from "./support/agreement.ts";
import { run, runJson, scratchFolder, toCsv } from "./support/command.ts";
import { failure } from "./support/data.ts";

const scratch = scratchFolder();
const y = [10, 20, 30, 40];
let savedCount = 0;
const save = (model) => scratch(`model${savedCount++}.json`, JSON.stringify(model));
const lastCell = ({ stdout }) => Number(stdout.split(",").at(-1));

function expectRefusal({ status, stderr }, words) {
  expect(stderr).toContain(words);
  expect(status).toBe(1);
}

describe("signs of units", () => {
  const models = {
    fractions: fit({ rate: [0.1, 0.2, 0.3, 0.4], y }),
    percentages: fit({ rate: ["10%", "20%", "30%", "40%"], y }),
    dollars: fit({ rate: ["$10", "$20", "$30", "$40"], y }),
  };

  test.each([
    ["fractions", "25%", 'a number with no sign, found "25%"'],
    ["percentages", 0.25, "a number with %, found 0.25"],
    ["percentages", "0.25", "a number with %, found 0.25"],
    ["percentages", "$25", 'a number with %, found "25$"'],
    ["dollars", "25€", 'a number with $, found "25€"'],
  ])("a model of %s refuses %j", async (name, rate, words) => {
    const model = models[name];
    const csv = `rate,y\n${rate},25\n`;
    for (const data of [[{ rate }], { rate: [rate] }, await parseTable(csv)])
      expect(failure(() => predict(model, data)).message).toContain(words);
    expect(failure(() => predict(model, [rate])).code).toBe("bad-data");
    for (const command of ["predict", "score"]) expectRefusal(run([command, save(model), "-"], csv), words);
  });

  test.each([
    ["fractions", 0.25, 25],
    ["percentages", "25%", 25],
    ["percentages", "0.5%", 0.5],
    ["percentages", 25, 25],
    ["percentages", 0, 0],
    ["dollars", 0.25, 0.25],
    ["dollars", "$25", 25],
  ])("a model of %s takes %j", (name, rate, expected) => {
    expect(predict(models[name], [{ rate }])[0]).toBeCloseTo(expected, 9);
    expect(lastCell(run(["predict", save(models[name]), "-"], `rate\n${rate}\n`))).toBeCloseTo(expected, 9);
  });

  test("a long file of small percentages is taken by its own model, and by a learner", () => {
    const text = `x,y\n${Array.from({ length: 40_000 }, (_, row) => `${(row % 30) / 10}%,${row % 30}\n`).join("")}`;
    const path = scratch("long.csv", text);
    const { stdout } = run(["predict", save(runJson(["fit", path])), path]);
    expect(stdout.trim().split("\n")).toHaveLength(40_001);
    expectClose(runJson(["learn", path]).coefficients, [10], 1e-4);
  });

  test("weights, a flat matrix and a model that records no sign are taken as they come", () => {
    const table = { x: [1, 2, 3, 4], w: ["10%", "20%", "30%", "40%"], y };
    expect(score(fit(table, { weights: "w" }), table, { weights: "w" }).rmse).toBeCloseTo(0, 9);
    expectClose(predict(models.percentages, { data: [2, 3], rows: 2, columns: 1 }), [2, 3], 1e-9);
    const unrecorded = { ...models.percentages, inputs: [{ name: "rate", kind: "number" }] };
    expectClose(predict(unrecorded, [{ rate: "25%" }]), [25], 1e-9);
  });

  test("a target is held to its sign too", () => {
    const model = fit({ x: y, share: ["10%", "20%", "30%", "40%"] });
    expect(failure(() => score(model, [{ x: 25, share: 0.25 }])).message).toContain('column "share"');
  });

  test.each([
    [[0, 0.1, 0.2], "30%"],
    [["0", "10%", "20%"], 0.3],
    [["$10", "$20"], "30€"],
  ])("a learner of %j refuses %j, also once it is restored", (rates, rate) => {
    const learner = createLearner();
    learner.learn(rates.map((rate, y) => ({ rate, y })));
    const restored = restoreLearner(JSON.parse(JSON.stringify(learner)));
    expect(failure(() => restored.learn({ rate, y: 3 })).message).toContain("Write it as in the fitted rows");
  });

  test("the command's learner refuses a second file in percent", () => {
    const args = ["learn", "-", "--state", scratch("rates.json")];
    runJson(args, toCsv({ rate: [0.1, 0.2, 0.3, 0.4], y }));
    expectRefusal(run(args, "rate,y\n50%,50\n60%,60\n"), "a number with no sign");
  });
});

describe("a file that speaks against the fitted one", () => {
  const points = "x,y\n1.5,15\n2.5,25\n3.25,32.5\n";
  const commas = "x;y\n1,5;15\n2,5;25\n3,25;32,5\n";

  test.each([
    [points, "x;y\n1,125;11\n", ","],
    [points, "x\tz\ty\n1,125\t0,5\t11\n", ","],
    [commas, "x,z,y\n1.125,0.5,11\n", "."],
    [commas, 'x,z,y\n"1,125",0.5,11\n', ","],
  ])("after %j, %j needs its decimal mark named", (fitted, text, decimal) => {
    const model = save(runJson(["fit", "-"], fitted));
    for (const command of ["predict", "score"]) expectRefusal(run([command, model, "-"], text), "has two meanings");
    expectClose([lastCell(run(["predict", model, "-", "--decimal", decimal], text))], [11.25], 1e-9);
  });

  test("so does a learner's next file, which may then differ from the first", () => {
    const args = ["learn", "-", "--state", scratch("marks.json")];
    const next = "x;y\n1,125;11,25\n2,375;23,75\n";
    runJson(args, points + points.slice(4).repeat(50));
    expectRefusal(run(args, "x;y\n1,125;11\n"), "has two meanings");
    expectClose(runJson([...args, "--decimal", ","], next).coefficients, [10], 1e-2);
  });

  test("dollars between semicolons are read as they were fitted", () => {
    const text = "price;y\n$1,200;12\n$900;9\n$2,500;25\n";
    expectClose([lastCell(run(["predict", save(runJson(["fit", "-"], text)), "-"], text))], [25], 1e-9);
  });

  test("another column's dates put the order in doubt", () => {
    const model = save(fit({ d: ["13/01/2024", "14/02/2024", "15/03/2024", "16/04/2024"], y }));
    for (const count of [1, 20_000]) {
      const path = scratch(`shipped${count}.csv`, `d,shipped\n${"05/06/2024,05/16/2024\n".repeat(count)}`);
      expectRefusal(run(["predict", model, path]), 'or to "mdy", as the rest of this file suggests');
    }
  });
});

describe("a late cell that shows earlier batches to be misread", () => {
  test("ends a prediction", () => {
    const model = save(fit({ d: ["13/01/2024", "14/02/2024", "15/03/2024", "16/04/2024"], y }));
    const text = `d,y\n${"05/06/2024,47\n".repeat(15_000)}05/25/2024,53\n`;
    expectRefusal(run(["predict", model, "-"], text), 'Line 15002, column "d": "05/25/2024" needs --date-order "mdy"');
  });

  test("ends a pass of learning", () => {
    const rows = Array.from({ length: 30_000 }, (_, row) => `4.${101 + (row % 800)},${4101 + (row % 800)}\n`);
    const text = `x,y\n${rows.join("")}"1.500,5",1500.5\n`;
    expectRefusal(run(["learn", "-"], text), 'Line 30002, column "x": "1.500,5" needs --decimal ","');
  });
});

describe("dates with a short year first", () => {
  const first = Date.UTC(2024, 0, 15) / 864e5;
  const series = (days, spell) => ({
    date: days.map((day) => spell(...new Date(day * 864e5).toISOString().slice(2, 10).split("-"))),
    y: days.map((day) => day - first),
  });
  const daily = (count) => Array.from({ length: count }, (_, day) => first + day);
  const monthly = (day) => Array.from({ length: 60 }, (_, month) => Date.UTC(2020, month, day) / 864e5);
  const yearFirst = (...parts) => parts.join("-");
  const dayFirst = (...parts) => parts.reverse().join("/");

  test.each([
    ["four days", daily(4)],
    ["two years", daily(730)],
    ["shuffled days", daily(365).map((_, row) => first + ((row * 151) % 365))],
    ["months", monthly(1)],
  ])("are not taken for days: %s", (_, days) => {
    const table = series(days, yearFirst);
    expect(failure(() => fit(table)).message).toContain('the day or the year first. Set `dateOrder` to "dmy" or "ymd"');
    expectClose(fit(table, { dateOrder: "ymd" }).coefficients, [1], 1e-9);
  });

  test.each([
    ["four days", daily(4)],
    ["two years", daily(730)],
    ["the middles of months", monthly(15)],
    ["the ends of months", monthly(0)],
  ])("days first are read with no option: %s", (_, days) => {
    expectClose(fit(series(days, dayFirst)).coefficients, [1], 1e-9);
  });

  test("the order leaves months' names alone, and refuses a year that comes last", () => {
    const options = { dateOrder: "ymd" };
    expectClose(fit({ d: ["15-Jan-24", "18-Jan-24", "25-Jan-24"], y: [0, 3, 10] }, options).coefficients, [1], 1e-9);
    const table = { d: ["01/03/2024", "02/03/2024", "01/03/2024"], y: [0, 1, 0] };
    expect(failure(() => fit(table, options)).message).toContain('"01/03/2024" is not a date in the order "ymd"');
  });

  test("a file of them is not taken for days by a model of full dates", () => {
    const model = save(fit(series(daily(4), (...parts) => `20${parts.join("-")}`)));
    expectRefusal(run(["predict", model, "-"], toCsv(series(daily(4), yearFirst))), "the day or the year first");
  });

  test("a model remembers the order", () => {
    const table = series(daily(200), yearFirst);
    const learner = createLearner({ dateOrder: "ymd" });
    learner.learn(table);
    const [fitted, learned] = ["fit", "learn"].map((name) => runJson([name, "-", "--date-order", "ymd"], toCsv(table)));
    for (const model of [fitted, learned, learner.model()]) {
      expectClose(predict(model, { date: ["24-02-01", "24/02/01 12:00", "2024-02-01"] }), [17, 17.5, 17], 1e-2);
      expectClose([lastCell(run(["predict", save(model), "-"], "date\n24-02-01\n"))], [17], 1e-2);
    }
    expect(failure(() => predict(fitted, { date: ["01/02/2024"] })).message).toContain("expected a date");
  });
});

test("a learner does not learn subtotals", () => {
  const text = "region,ads,sales\nN,1,10\nN,2,14\nN,3,15\nSubtotal,6,39\nS,2,12\nS,4,19\nS,5,20\nSubtotal,11,51\n";
  expectRefusal(run(["learn", "-", "--features", "ads", "--target", "sales"], text), "Line 5 is a subtotal");
});
