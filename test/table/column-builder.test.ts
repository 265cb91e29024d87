import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ColumnBuilder, finishColumns } from "../../src/table/column-builder.ts";

const locate = (row) => `Row ${row + 1}`;

function build(cells, options = {}, { size = cells.length, file = {} } = {}) {
  const feed = (builder) => {
    const values = [];
    for (let at = 0; at < cells.length; at += size) values.push(...builder.append(cells.slice(at, at + size)));
    const [{ column, again }] = finishColumns([builder], locate, file);
    return { ...column, values, again };
  };
  const once = feed(new ColumnBuilder("c", options));
  const result = once.again ? feed(new ColumnBuilder("c", options, once.again)) : once;
  expect(result.again).toBeUndefined();
  return result;
}

const day = (iso) => Date.parse(iso) / 86_400_000;

describe.each([1, 2, 1000])("in chunks of %i", (size) => {
  const read = (cells, options = {}, file = {}) => build(cells, options, { size, file });

  test.each([
    [
      ["1", "-2.5", "+3", "1e3", ".5", "5.", " 7 ", "1.5E-2"],
      [1, -2.5, 3, 1000, 0.5, 5, 7, 0.015],
    ],
    [
      ["1,234", "2,5"],
      [1.234, 2.5],
    ],
    [
      ["1,234", "2.5"],
      [1234, 2.5],
    ],
    [
      ["1.234", "900", "1.234,5"],
      [1234, 900, 1234.5],
    ],
    [
      ["1.234", "2.000.000"],
      [1234, 2e6],
    ],
    [
      ["1.234", "2.345"],
      [1.234, 2.345],
    ],
    [
      ["1,234", "0,123"],
      [1.234, 0.123],
    ],
    [
      ["1 234,5", "2\u202f000", "3\u00a0000"],
      [1234.5, 2000, 3000],
    ],
    [
      ["1'234.5", "2’000"],
      [1234.5, 2000],
    ],
    [
      ["12,34,567", "1,000"],
      [1234567, 1000],
    ],
    [
      ["$1,200", "-$5", "$-6", "($7)", "$ (8)", "$ -"],
      [1200, -5, -6, -7, -8, Number.NaN],
    ],
    [
      ["1.200,50 €", "−3 €", "4-"],
      [1200.5, -3, -4],
    ],
    [
      ["12%", "7.5 %", "0"],
      [12, 7.5, 0],
    ],
    [
      [1, 2n, "3", null, undefined, Number.NaN],
      [1, 2, 3, Number.NaN, Number.NaN, Number.NaN],
    ],
    [
      ["None", "1", "NA", "?", "-", "n/a", ""],
      [Number.NaN, 1, ...Array(5).fill(Number.NaN)],
    ],
  ])("reads %s as numbers", (cells, values) => {
    const column = read(cells);
    expect(column.problem).toBeUndefined();
    expect(column).toMatchObject({ kind: "number", values, missingCount: values.filter(Number.isNaN).length });
  });

  test.each([
    ["2024-03-05", "2024-03-05"],
    ["2024/3/5", "2024-03-05"],
    ["5.3.2024", "2024-03-05"],
    ["05.03.24", "2024-03-05"],
    ["5 March 2024", "2024-03-05"],
    ["05-Mar-24", "2024-03-05"],
    ["Mar 5th, 2024", "2024-03-05"],
    ["3/25/99", "1999-03-25"],
    ["2024-03", "2024-03-01"],
    ["March 2024", "2024-03-01"],
    ["2024-03-05 14:30", "2024-03-05T14:30Z"],
    ["2024-03-05T14:30:01.123+02:00", "2024-03-05T12:30:01.123Z"],
    ["3/25/2024 12:30:00 AM", "2024-03-25T00:30Z"],
    ["Tue, 05 Mar 2024 14:30:00 GMT", "2024-03-05T14:30Z"],
    ["Tue Mar 05 2024 14:30:00 GMT-0500 (Eastern Standard Time)", "2024-03-05T19:30Z"],
    [new Date("2024-03-05T06:00Z"), "2024-03-05T06:00Z"],
  ])("reads %s as a date", (cell, iso) => {
    const column = read([cell]);
    expect(column.problem).toBeUndefined();
    expect(column).toMatchObject({ kind: "date", values: [day(iso)] });
  });

  test("late evidence settles the order of day and month", () => {
    const { values, dateOrder } = read(["01/02/2024", "01/02/2024", "03/04/2024", "12/25/2024"]);
    expect(dateOrder).toBe("mdy");
    expect(values).toEqual(["2024-01-02", "2024-01-02", "2024-03-04", "2024-12-25"].map(day));
  });

  test("options and the file's form settle what the cells leave unclear", () => {
    expect(read(["01/02/2024"], { dateOrder: "mdy" }).values).toEqual([day("2024-01-02")]);
    expect(read(["1,234"], { decimal: "," }).values).toEqual([1.234]);
    expect(read(["1.234"], { decimal: "," }).values).toEqual([1234]);
    expect(read(["1,234"], {}, { decimal: "," }).values).toEqual([1.234]);
  });

  test.each([
    [["10", "11", "12o", "13"], /Row 3, column "c": expected a number, found "12o"/],
    [["oops", "11", "12", "13"], /Row 1, column "c": expected a number, found "oops"/],
    [["5", "1,234"], /Row 2.*"1,234".*`decimal`/],
    [["1.234", "1,234"], /"1,234".*`decimal`/],
    [["1.5", "2,5"], /different decimal marks/],
    [["$1", "€2"], /different units/],
    [["12%", "0.5"], /fraction/],
    [["01/02/2024"], /"01\/02\/2024".*`dateOrder`/],
    [["13/02/2024", "02/13/2024"], /different orders/],
    [["2023-02-28", "2023-02-29"], /Row 2.*no such date as "2023-02-29"/],
    [["2023-02-28", "2023-03-01", "soon"], /expected a date, found "soon"/],
    [[1, Number.POSITIVE_INFINITY], /finite number, found Infinity/],
    [[1, {}], /found an object/],
    [[...Array(30).fill("low"), ...Array.from({ length: 12 }, (_, at) => `${at}.5`)], /found "low"/],
  ])("%s has a problem", (cells, message) => {
    expect(read(cells).problem).toMatch(message);
  });

  test("text keeps words that would be missing among numbers", () => {
    expect(read(["None", "7", " brick", "stone", "NA", "brick"])).toMatchObject({
      kind: "text",
      levels: ["None", "7", "brick", "stone"],
      values: [0, 1, 2, 3, Number.NaN, 2],
      missingCount: 1,
    });
  });

  test("a column named as categorical may mix numbers and words", () => {
    expect(read(["1", "2", "3+"], { categorical: ["c"] })).toMatchObject({ kind: "text", levels: ["1", "2", "3+"] });
  });

  test("true and false are booleans, and yes and no are levels", () => {
    expect(read(["TRUE", false, "False"])).toMatchObject({ kind: "boolean", values: [1, 0, 0] });
    expect(read(["yes", "no"]).kind).toBe("text");
  });
});

test("one column settles another", () => {
  const builders = ["a", "b"].map((name) => new ColumnBuilder(name, {}));
  builders[0].append(["1.234"]);
  builders[1].append(["2,5"]);
  const [{ again }] = finishColumns(builders, locate);
  expect([...new ColumnBuilder("a", {}, again).append(["1.234"])]).toEqual([1234]);
});

test("unique ids pass the limit and are let go", () => {
  const ids = Array.from({ length: 200_001 }, (_, at) => `id${at}`);
  expect(build(ids, {}, { size: 10_000 })).toMatchObject({ varied: true, levels: [], problem: /limit/ });
});

test("a plain number is read as the nearest double", () => {
  const numbers = fc.double({ noNaN: true, noDefaultInfinity: true });
  const spellings = fc.oneof(
    numbers.map(String),
    fc.tuple(fc.integer(), fc.integer({ min: 0, max: 12 })).map(([value, places]) => (value / 7919).toFixed(places)),
  );
  fc.assert(
    fc.property(fc.array(spellings, { minLength: 1, maxLength: 30 }), (cells) => {
      expect(build(cells).values).toEqual(cells.map(Number));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("an ISO date is read as JavaScript reads it, by the fast path and the general one", () => {
  const dates = fc.date({ min: new Date("0100-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.constantFrom(10, 19, 23), (date, length) => {
      const text = date.toISOString().slice(0, length);
      const expected = day(length === 10 ? text : `${text}Z`);
      expect(build([text, text.replaceAll("-", "/")]).values).toEqual([expected, expected]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

test("two-digit years on both sides of 1969 are refused, and those on one side are read", () => {
  expect(build(["3/25/55", "4/13/62", "5/14/71"]).problem).toBe(
    'Row 3, column "c": "5/14/71" and "3/25/55" (row 1) may be in one century or in two. Write their years in full.',
  );
  expect(build(["12/25/99", "1/13/05"]).values).toEqual([day("1999-12-25"), day("2005-01-13")]);
  expect(build(["12/25/1999", "1/13/45"])).toMatchObject({ values: [day("1999-12-25"), day("2045-01-13")] });
  expect(build(["12/25/1999", "1/13/45"]).problem).toBeUndefined();
});
