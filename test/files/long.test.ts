// Past its first rows, a file is read by the scanner. It must give what the same cells give in memory.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { parseTable } from "../../src/files/browser.ts";
import { readBatches } from "../../src/files/index.ts";
import { scanRows } from "../../src/files/scan/rows.ts";
import { readNumber } from "../../src/table/cells.ts";
import { toTable } from "../../src/table/columns.ts";
import { collect, columnsOf, lines, read, scratchFolder } from "./helpers.ts";

const write = scratchFolder();
const random = seededRandom(7);
const pick = (choices) => choices[Math.floor(random() * choices.length)];

describe("amounts", () => {
  it("are either left alone or read as in memory", () => {
    const piece = fc.constantFrom("1", "0", "23", "456", "000", ",", ".", ",789", ".125", "-", " ", "unit", "unit");
    let taken = 0;
    const agrees = (pieces, mark, unit) => {
      const cell = pieces.join("").replaceAll("unit", unit).trim();
      const task = { kind: "delimited", separator: ";", modes: [`${mark}#${unit}`, "skip"] };
      const [value] = scanRows(Buffer.from(`${cell};x\n`), task).columns[0].values;
      if (Number.isNaN(value)) return;
      taken++;
      const number = readNumber(cell);
      expect(value, cell).toBe(number[mark === "." ? "first" : "second"]);
      expect(unit === "%" ? ["%"] : [unit, ""], cell).toContain(number.unit);
    };
    const [marks, units] = [fc.constantFrom(".", ","), fc.constantFrom("", "$", "€", "%", "CHF")];
    fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), marks, units, agrees), { seed: 1, numRuns: 20_000 });
    expect(taken).toBeGreaterThan(1000);
  });

  const amounts = Array.from({ length: 120_000 }, () => Math.round(random() * 1e8 - 1e7) / 100);
  const money = (locale, currency) =>
    amounts.map(new Intl.NumberFormat(locale, { style: "currency", currency }).format);
  const sheet = (cells) => `cost,y\n${lines(cells.length, (row) => `"${cells[row]}",1`)}`;
  const dollars = money("en-US", "USD");

  it.each([
    ["dollars", dollars],
    ["euros", money("de-DE", "EUR").map((cell) => cell.replace("\u00a0", " "))],
    ["dollars with a late one in brackets", dollars.with(-900, `($${Math.abs(amounts.at(-900))})`)],
  ])("give their values in a long file of %s", async (name, cells) => {
    const expected = name.includes("brackets") ? amounts.with(-900, -Math.abs(amounts.at(-900))) : amounts;
    expect((await read(sheet(cells))).cost).toEqual(expected);
    const batches = await collect(readBatches(write("costs.csv", sheet(cells))));
    expect(batches.flatMap(({ data }) => columnsOf(data).cost)).toEqual(expected);
  });

  it.each([
    ["£5.00", /Line 119002.*different units/],
    ["$5,25", /Line 119002.*different decimal marks/],
  ])("are refused with a late %s", async (cell, reason) => {
    await expect(read(sheet(dollars.with(119_000, cell)))).rejects.toThrow(reason);
  });
});

describe("JSON Lines", () => {
  const rows = Array.from({ length: 30_000 }, (_, row) => ({
    "größe/m²": pick([1.5, -2e-9, 0, 123456.789, null, undefined]),
    town: pick(["York", 'a "b" \\', "Köln\n", "", null, "{[", "a,b"]),
    sold: pick([true, false]),
    day: pick(["2024-01-02", "2023-12-31", null]),
    late: row < 20_000 ? row : pick(["x", "y"].map((letter) => row + letter)),
    ...(row > 15_000 && row % 3 === 0 && { extra: row }),
  }));
  const expected = toTable(rows, { categorical: ["late"] });
  const python = (row) =>
    JSON.stringify(row, null, 1)
      .replace(/\n */g, " ")
      .replace(/[^\0-~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .replace(": null", ": NaN");

  it.each([
    ["as JavaScript writes it", (row) => JSON.stringify(row)],
    ["as Python writes it", python],
    ["with keys in another order", (row, at) => JSON.stringify(at % 7 === 3 ? { day: 0, sold: 0, ...row } : row)],
    ["with blank lines and CRLF", (row) => `${JSON.stringify(row)}\r\n\r`],
  ])("gives the table that its objects give, %s", async (_, spell) => {
    const text = lines(rows.length, (row) => spell(rows[row], row));
    const { extra, ...columns } = await read(text, { categorical: ["late"] });
    expect(columns).toMatchObject(Object.fromEntries(Object.entries(columnsOf(expected)).slice(0, 5)));
    expect(extra).toEqual(rows.map((row) => row.extra ?? null));
  });

  const plain = (row) => `{"x":${row},"note":{"a":[1,"}"]},"y":2}`;
  it.each(['{"x":1,"y":2', '{"x":tru,"y":2}', '{"x":1,"note":{"a"},"y":2}', '{"x":1 "y":2}', '{"x":1} 3', "[1]"])(
    "names the line of a late %s",
    async (bad) => {
      const text = lines(20_000, (row) => (row === 10_000 ? bad : plain(row)));
      await expect(parseTable(text, { target: "y", features: ["x"] })).rejects.toThrow(/^Line 10001\b/);
    },
  );

  it("keeps every digit of a long identifier", async () => {
    const id = (row) => `${1234567890123456789n + BigInt(row)}`;
    const text = lines(20_000, (row) => `{"id":${id(row)},"note":"1:${id(0)},","x":0.12345678901234568}`);
    const batches = await collect(readBatches(write("ids.jsonl", text)));
    const cells = batches.flatMap((batch) => Array.from({ length: batch.rowCount }, (_, row) => batch.cells(row)));
    expect(cells).toEqual(cells.map((_, row) => [id(row), `1:${id(0)},`, "0.12345678901234568"]));
    expect(cells).toHaveLength(20_000);
  });
});
