import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { FallLineError } from "../../src/base/error.ts";
import { seededRandom } from "../../src/base/random.ts";
import { parseContents, parseTable } from "../../src/files/browser.ts";
import { cellsOf } from "../../src/files/chunk.ts";
import { spelling } from "../../src/files/csv/cells.ts";
import { readColumns } from "../../src/files/scan/columns.ts";
import { scanRecords } from "../../src/files/scan/records.ts";
import { toTable } from "../../src/table/columns.ts";
import { columnsOf, lines, read } from "./helpers.ts";

const seeded = { seed: 1, numRuns: 400 };
function scan(text, modes, separator = ",") {
  const scanned = readColumns(Buffer.from(text), { kind: "delimited", separator, modes }, spelling);
  return { ...scanned, columns: scanned.columns.map((column) => (column?.codes ? cellsOf(column) : column)) };
}

describe("the scanner's numbers", () => {
  function expectExact(texts) {
    const [{ values }] = scan(texts.join("\n"), ["."]).columns;
    expect(values).toHaveLength(texts.length);
    expect(texts.filter((text, row) => !Object.is(values[row], Number(text)))).toEqual([]);
  }

  it("are the nearest doubles at the known hard cases", () => {
    expectExact(
      `0 -0 -0.0 +1 .5 5. 007 1e0 1E+3 1e-7 0e999 1e22 1e23 8.41e21 9007199254740992 9007199254740993 9007199254740995
      9007199254740993.0000000001 18446744073709551615 18446744073709551616 9999999999999999999 0.1 0.30000000000000004
      1.7976931348623157e308 4.9e-324 2.2250738585072011e-308 1e-400 1e-99999999999 1e0000000001 1e64 1e-64 1e65
      0.000000000000000000000000000123 1.00000000000000011102230246251565404236316680908203125 7.2057594037927933e16
      9.999999999999999999e-1 0.50000000000000000`.split(/\s+/),
    );
  });

  it("are the nearest doubles in every usual spelling", () => {
    const random = seededRandom(3);
    const whole = (below) => Math.floor(random() * below);
    const digits = (count) => Array.from({ length: count }, () => whole(10)).join("");
    const texts = [];
    for (let round = 0; round < 40_000; round++) {
      const value = (random() + random() / 2 ** 32 - 0.5) * 10 ** (whole(120) - 60);
      const tie = (2n ** 53n + 2n * BigInt(whole(2 ** 32)) + 1n) << BigInt(whole(10));
      texts.push(`${value}`, value.toExponential(whole(21)), `${digits(whole(10))}.${digits(1 + whole(20))}`);
      texts.push(`${tie + BigInt(whole(3) - 1)}`);
    }
    expectExact(texts);
  });

  it.each(["1e", "1e+", "-", ".x", "1.2.3", "1e999", "0x10", "1 2", "--1", "Infinity", "1,5"])(
    "leave %j as a cell",
    (text) => {
      const [column] = scan(`1\n${text}\n`, ["."], ";").columns;
      expect(column).toEqual(text === "-" ? { values: Float64Array.of(1, Number.NaN) } : ["1", text]);
    },
  );
});

describe("the tokeniser", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab1.,;|\t "\n\ré€😀'), maxLength: 20 });
  const file = fc
    .record({
      width: fc.integer({ min: 2, max: 5 }),
      cells: fc.array(fc.tuple(cell, fc.boolean()), { maxLength: 60 }),
      separator: fc.constantFrom(",", ";", "\t", "|"),
      end: fc.constantFrom("\n", "\r\n", "\r"),
      closed: fc.boolean(),
    })
    .map(({ width, cells, separator, end, closed }) => {
      const spell = ([text, quoted]) =>
        quoted || /["\n\r]|^\s|\s$/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
      const rows = Array.from({ length: Math.floor(cells.length / width) }, (_, row) =>
        cells
          .slice(row * width, (row + 1) * width)
          .map(spell)
          .join(separator),
      );
      return { text: rows.join(end) + (closed && rows.length > 0 ? end : ""), width, separator, end };
    });

  it("agrees with csv-parse on cells, and counts every line", () => {
    fc.assert(
      fc.property(file, ({ text, width, separator, end }) => {
        const expected = parse(text, { delimiter: separator, record_delimiter: end });
        const bytes = Buffer.from(text);
        const records = [...scanRecords(bytes, separator)];
        expect(records.map(({ cells }) => cells)).toEqual(expected);
        const linesBefore = ({ start }) => bytes.toString("utf8", 0, start).split(/\r\n?|\n/).length - 1;
        const scanned = scan(text, Array(width).fill("cells"), separator);
        const { rowLines, fault } = scanned;
        expect(fault).toBe(0);
        expect([...rowLines]).toEqual(records.filter(({ cells }) => cells.some(Boolean)).map(linesBefore));
        const rows = Array.from(rowLines, (_, row) => scanned.columns.map((cells) => cells[row]));
        expect(rows).toEqual(expected.filter((cells) => cells.some(Boolean)));
      }),
      seeded,
    );
  });

  it("gives a table or a FallLineError for any text", async () => {
    const unit = fc.constantFrom(...'12.,,;\t "#-a\n\n\r\0[]{}:', "Total", "sep=", "NA");
    await fc.assert(
      fc.asyncProperty(fc.string({ unit, maxLength: 50, size: "max" }), async (text) => {
        const result = await parseContents(text).catch((error) => error);
        if (result instanceof Error) expect(result).toBeInstanceOf(FallLineError);
        else expect(result.rowCount).toBeGreaterThan(0);
      }),
      { ...seeded, numRuns: 3000 },
    );
  });
});

describe("a long file", () => {
  const count = 60_000;
  const late = (early, last) => (row) => (row === count - 9000 ? last : early(row));

  it.each(
    Object.entries({
      "gaps among numbers": (row) => ["NA", "", "-", `${row}.25`, "1e-3"][row % 5],
      "a late currency sign": late((row) => `${row}`, "$5"),
      "decimal commas": (row) => `${row},5`,
      "thousands points that a late cell reveals": late((row) => `${1 + (row % 9)}.${100 + (row % 900)}`, "1.234,5"),
      "thousands points that start late": (row) => (row < 30_000 ? "7" : late(() => "1.234", "2,5")(row)),
      "days first, as a late cell reveals": late(() => "01/02/2024", "25/02/2024"),
      "months first, as a late cell reveals": late(() => "01/02/2024", "02/25/2024"),
      "codes that start as numbers": (row) => (row < 20_000 ? `0${row % 7}` : `A${row % 7}`),
      "codes that end as numbers": (row) => (row < 40_000 ? `A${row % 7}` : `0${row % 7}`),
      "text after a long gap": (row) => (row < 40_000 ? "" : ["none", "some"][row % 2]),
      "cells of many lines": (row) => `a\n"${row % 50}"\n\n1;2\nb`,
    }),
  )("reads %s as the same cells in memory are read", async (_, cell) => {
    const x = Array.from({ length: count }, (_, row) => cell(row));
    const y = x.map((_, row) => row * 1e9);
    const quoted = (text) => (text.includes("\n") ? `"${text.replaceAll('"', '""')}"` : text);
    const table = await read(`x\ty\n${lines(count, (row) => `${quoted(x[row])}\t${y[row]}`)}`);
    expect(JSON.stringify(table) === JSON.stringify(columnsOf(toTable({ x, y }, {})))).toBe(true);
  });

  it("names the true line of a late fault", async () => {
    const start = `n,y\r\n${lines(count, () => '"a\r\nb",123456789\r\n\r')}`;
    const rest = lines(count, () => "c,123456789");
    await expect(read(`${start}c,1o\n${rest}`)).rejects.toThrow(`Line ${3 * count + 2}, column "y"`);
    await expect(read(`${start}c\n${rest}`)).rejects.toThrow(`Line ${3 * count + 2} has 1 cell`);
    await expect(read(`${start}"c,1\n${rest}`)).rejects.toThrow(`Line ${3 * count + 2} opens a quote`);
  });

  it("parses only the columns that are named", async () => {
    const text = `a,b,c,y\n${lines(count, (row) => `${row},1,2,3`)}`;
    const table = await parseTable(text, { target: "y", features: ["a:c"] });
    expect(table.columns.map(({ name }) => name)).toEqual(["a", "c", "y"]);
    await expect(parseTable(text, { target: "Y" })).rejects.toThrow('Did you mean "y"?');
  });

  it("may be wide", async () => {
    const row = (cell) => Array.from({ length: 20_000 }, (_, column) => cell(column)).join();
    const table = await parseTable(
      `${row((column) => `gene${column}`)}\n${lines(50, (at) => row((column) => at + column))}`,
    );
    expect([table.rowCount, table.columns.at(-1).name, ...table.read(19_999, 48, 50)]).toEqual([
      50,
      "gene19999",
      20_047,
      20_048,
    ]);
  });
});
