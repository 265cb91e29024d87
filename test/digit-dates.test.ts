// Dates that are written as numbers, such as 20240305, through every way in.
import { tableFromArrays } from "apache-arrow";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { parseTable } from "../src/files/browser.ts";
import { createLearner, fit, predict } from "../src/index.ts";
import { plots } from "../src/plot/index.ts";
import { expectClose } from "./support/agreement.ts";
import { run, runJson, scratchFolder, toCsv } from "./support/command.ts";
import { failure } from "./support/data.ts";

const scratch = scratchFolder();
const first = Date.UTC(2023, 10, 1) / 864e5;
const digitsOf = (day) => Number(new Date(day * 864e5).toISOString().slice(0, 10).replaceAll("-", ""));

/** Sales that rise by 3 a day, from 7 on the first day. */
function sales(count) {
  const steps = Array.from({ length: count }, (_, row) => row % 400);
  return { when: steps.map((step) => digitsOf(first + step)), sold: steps.map((step) => 7 + 3 * step) };
}

const { when, sold } = sales(150);
const rowsOf = (cells) => cells.map((cell, row) => ({ when: cell, sold: sold[row] }));
const expectTrend = (model, tolerance = 1e-9) =>
  expectClose([model.intercept, ...model.coefficients], [7 - 3 * first, 3], tolerance);
const model = fit({ when, sold });

describe("a column of them is fitted in days", () => {
  test.each([
    ["numbers in objects", () => rowsOf(when)],
    ["text in objects", () => rowsOf(when.map(String))],
    ["a typed array", () => ({ when: Int32Array.from(when), sold })],
    ["Arrow's long integers", () => tableFromArrays({ when: BigInt64Array.from(when, BigInt), sold })],
    ["cells with gaps", () => rowsOf([null, "NA", ...when.slice(2)])],
    ["cells with a time", () => rowsOf(when.map((digits) => `${digits}T000000`))],
    ["numbers with a time", () => rowsOf(when.map((digits) => digits * 1e6))],
    ["CSV", () => parseTable(toCsv({ when, sold }))],
    ["a long CSV", () => parseTable(toCsv(sales(200_000)))],
    [
      "JSON Lines",
      () =>
        parseTable(
          rowsOf(when)
            .map((row) => JSON.stringify(row))
            .join("\n"),
        ),
    ],
    [
      "Parquet",
      () =>
        parseTable(
          parquetWriteBuffer({
            columnData: [
              { name: "when", data: when },
              { name: "sold", data: sold },
            ],
          }),
        ),
    ],
  ])("from %s", async (_, data) => expectTrend(fit(await data())));

  test("by the command's learner, which goes on from its state", () => {
    const args = ["learn", "-", "--state", scratch("state.json")];
    runJson(args, toCsv(sales(100_000)));
    expectTrend(runJson(args, toCsv({ when, sold })), 1e-4);
  });

  test("by a learner whose column began with a plain date", () => {
    const learner = createLearner();
    learner.learn(rowsOf(["2023-11-01", ...when.slice(1)]));
    expectTrend(learner.model(), 1e-3);
  });
});

describe.each([
  ["in memory", (table) => table],
  ["in a CSV", (table) => parseTable(toCsv(table))],
])("a stray among them is shown %s", (_, form) => {
  test.each([
    [20240230, 0, 150, "no such date as"],
    [99999999, 149, 150, "no such date as"],
    [0, 0, 150, "expected a date, found"],
    [0, 150_000, 200_000, "expected a date, found"],
  ])("%i at %i of %i", async (cell, at, count, words) => {
    const table = sales(count);
    table.when[at] = cell;
    const data = await form(table);
    expect(failure(() => fit(data)).message).toMatch(new RegExp(`column "when": .*${words} "?${cell}`));
  });
});

test.each([
  [20240101235800, 20240101235900, 20240102000000, 20240102000100],
  [202401012358, 202401012359, 202401020000, 202401020001],
])("times such as %i are a minute apart across midnight", (...time) => {
  expectClose(fit({ time, y: [1, 2, 3, 4] }).coefficients, [1440], 1e-7);
});

describe("months such as 202403", () => {
  const starts = Array.from({ length: 30 }, (_, step) => Date.UTC(2023, 10 + step, 1) / 864e5);
  const monthly = {
    month: starts.map((day) => Math.floor(digitsOf(day) / 100)),
    sold: starts.map((day) => 7 + 3 * (day - first)),
  };
  const january = 7 + 3 * (Date.UTC(2027, 0, 1) / 864e5 - first);

  test("are fitted as their first days", async () => {
    expectTrend(fit(monthly));
    expectTrend(fit({ ...monthly, month: monthly.month.map(String) }));
    expectTrend(fit(await parseTable(toCsv(monthly))));
    expectTrend(runJson(["learn", "-"], toCsv(monthly)), 1e-2);
  });

  test("are predicted from, in any spelling", () => {
    const trend = fit(monthly);
    const month = [202701, "202701", "2027-01", 20270101];
    expectClose(predict(trend, { month }), [january, january, january, january], 1e-9);
    const saved = scratch("monthly.json", JSON.stringify(trend));
    for (const text of ["month\n202701\n", '{"month":202701}\n'])
      expectClose([Number(run(["predict", saved, "-"], text).stdout.split(",").at(-1))], [january], 1e-9);
    expect(failure(() => predict(trend, { month: [202713] })).message).toContain("expected a date, found 202713");
  });

  test("stay numbers under a name that says nothing of time", () => {
    expect(fit({ price: monthly.month, sold: monthly.sold }).inputs[0].kind).toBe("number");
  });
});

describe("numbers stay numbers", () => {
  const kindOf = (table, options = {}) => fit(table, options).inputs[0].kind;

  test("where only some happen to be dates", () => {
    expect(kindOf({ population: sold.map((_, row) => 20_240_101 + 7 * row), sold })).toBe("number");
  });

  test("in a category", () => {
    const table = { when: [20240301, 20240301, 20240401, 20240401], sold: [1, 2, 3, 4] };
    expect(fit(table, { categorical: ["when"] }).features).toEqual(["when=20240401"]);
  });

  test("in a key, unless it is named for dates", () => {
    const [keys, x, y] = [
      [20240301, 20240302, 20240303, 20240304],
      [1, 5, 2, 9],
      [2, 9, 5, 17],
    ];
    expect(fit({ student_id: keys, x, y }).features).toEqual(["x"]);
    expect(kindOf({ date_id: keys, x, y })).toBe("date");
  });

  test("for a model that read them so", () => {
    const plain = fit({ when: [0, 1, 2], sold: [0, 2, 4] });
    expectClose(predict(plain, [{ when: 20240301 }]), [40480602], 1e-12);
    const { stdout } = run(["predict", scratch("plain.json", JSON.stringify(plain)), "-"], "when\n20240301\n");
    expectClose([Number(stdout.split(",").at(-1))], [40480602], 1e-12);
  });
});

test("a model that read them as numbers is not plotted against their days", () => {
  const plain = fit({ when: when.map((digits) => digits + 50), sold });
  expect(failure(() => plots(plain, { when, sold })).message).toContain('read "when" as numbers');
  expect(plots(model, { when, sold }).data).toContain("2024");
});

describe("a model of dates", () => {
  const saved = scratch("model.json", JSON.stringify(model));

  test("takes any spelling of a new one", () => {
    const spellings = [20240101, "20240101", 20240101n, "2024-01-01", "20240101T000000Z", first + 61];
    expectClose(
      predict(model, rowsOf(spellings)),
      spellings.map(() => 190),
      1e-9,
    );
  });

  test.each(["when\n20240101\n", '{"when":20240101}\n'])("reads %j through the command", (text) => {
    expectClose([Number(run(["predict", saved, "-"], text).stdout.split(",").at(-1))], [190], 1e-9);
  });

  test.each([20240230, 1704067200])("refuses %i", (cell) => {
    expect(failure(() => predict(model, [{ when: cell }])).message).toContain(`expected a date, found ${cell}`);
    expect(run(["predict", saved, "-"], `{"when":${cell}}\n`).stderr).toContain(`no such date as ${cell}`);
  });
});
