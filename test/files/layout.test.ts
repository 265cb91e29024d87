import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { parseTable } from "../../src/files/browser.ts";
import { fit } from "../../src/index.ts";
import { columnsOf, lines, read } from "./helpers.ts";

const clean = "town,x,y\nLeeds,1.5,3\nYork,2,5\nHull,4,9\n";
const towns = { town: ["Leeds", "York", "Hull"], x: [1.5, 2, 4], y: [3, 5, 9] };
const utf16 = Buffer.from(`\ufeff${clean}`, "utf16le");

describe("a file as people save it gives the clean file's table", () => {
  it.each(
    Object.entries({
      clean,
      CRLF: clean.replaceAll("\n", "\r\n"),
      CR: clean.replaceAll("\n", "\r"),
      "doubled CR": clean.replaceAll("\n", "\r\r\n"),
      "no last line end": clean.trim(),
      "byte-order mark": `\ufeff${clean}`,
      "UTF-16": utf16,
      "big-endian UTF-16": Buffer.from(utf16).swap16(),
      gzip: gzipSync(clean),
      "gzipped UTF-16": gzipSync(utf16),
      tabs: clean.replaceAll(",", "\t"),
      bars: clean.replaceAll(",", "|"),
      "semicolons and decimal commas": clean.replaceAll(",", ";").replace(".", ","),
      "aligned with spaces": " town    x  y\n Leeds 1.5  3 \n York    2  5\n Hull\t4  9\n",
      "a sep line": `sep=:\n${clean.replaceAll(",", ":")}`,
      padding: clean.replaceAll(",", " , "),
      "padded quotes": clean.replace(/[\w.]+/g, ' "$&" '),
      "trailing separators": clean.replaceAll("\n", ",,\n"),
      "trailing separators on rows alone": clean.replace(/\d\n/g, (end) => `${end[0]},\n`),
      "a trailing separator on the header alone": clean.replace("y\n", "y,\n"),
      "an empty first column": clean.replace(/^\w/gm, ",$&"),
      "blank rows": `\n \n${clean.replace("York", "\n,,\n  \nYork")},,\n\n`,
      "a title": `Sales report\n\n${clean}`,
      "a padded title": `Sales report,,\n,,\n${clean}`,
      "a title with a comma": `Sales, by town\n${clean}`,
      "more preamble than rows": `Report\nBy town\nFirst quarter\nDraft\nNot audited\n${clean}`,
      "details above": `Source,ONS\nYear,2024\n\n${clean}`,
      "padded details above": `Source,ONS,\nYear,2024,\n,,\n${clean}`,
      "group names above": `Details,Values,\n${clean}`,
      "units below the header": clean.replace("y\n", "y\n,(km),kg\n"),
      "dashes for units": clean.replace("y\n", "y\n,-,-\n"),
      comments: `# Exported: today, at noon, by hand\n#v2\n${clean.replace("York", '# a, "b\n#c\nYork')}# end\n`,
      "NumPy's commented header": `# ${clean}`,
      "a code fence": `\`\`\`csv\n${clean}\`\`\`\n`,
      "a total": `${clean}Total,7.5,17\n`,
      "a total and a mean": `${clean}\nGrand Total:,7.5,17\nAverage,2.5,5.67\n`,
      "a total with no label": `${clean},7.5,17\n`,
      "a source line": `${clean}Source: the census\n`,
      "a count of rows": `${clean}(3 rows)\n`,
      "padded notes below": `${clean},,\nNotes,,\nFigures are rounded,,\n`,
      "an end-of-file mark": `${clean}\x1a`,
    }),
  )("%s", async (_, contents) => {
    expect(await read(contents)).toEqual(towns);
  });

  it("reads Windows-1252, and any encoding that is named", async () => {
    const bytes = Buffer.from("caf\xe9,y\n\x801.50,3\n\x802.25,5\n", "latin1");
    expect(await read(bytes)).toEqual({ café: [1.5, 2.25], y: [3, 5] });
    expect(await read(Buffer.from("\x93\xfa,y\n1,3\n", "latin1"), { encoding: "shift_jis" })).toEqual({
      日: [1],
      y: [3],
    });
  });

  const filler = lines(100_000, (row) => `Bern,${row}`);
  const mixed = (...parts) => Buffer.from(parts.join(""), "latin1");
  const zurich = { utf8: "Z\xc3\xbcrich,1\n", windows: "Z\xfcrich,1\n" };

  it("reads a long Windows-1252 file one way throughout, even where it could pass for UTF-8", async () => {
    const { town } = await read(mixed("town,y\n", filler, zurich.windows, filler, "Spa\xdf\x93,1\n"));
    expect(new Set(town)).toEqual(new Set(["Bern", "Zürich", "Spaß“"]));
  });

  it.each([
    ["near the start", mixed("town,y\n", zurich.utf8, zurich.windows), 3],
    ["before the first accent", mixed("town,y\r\n", zurich.windows, zurich.utf8), 2],
    ["after a byte-order mark", mixed("\xef\xbb\xbftown,y\n", zurich.windows, zurich.windows), 2],
    ["far down", mixed("town,y\n", zurich.utf8, filler, zurich.windows, filler), 100_003],
    ["far above it", mixed("town,y\n", zurich.windows, filler, zurich.utf8, filler), 2],
    ["above Cyrillic", mixed("town,y\n", zurich.windows, filler, "\xd0\x9e\xd0\xbc,1\n"), 2],
    ["above a euro sign", mixed("town,y\n", zurich.windows, filler, "\xe2\x82\xac,1\n"), 2],
    ["far above it in JSON Lines", mixed('{"a":"\xfc"}\n', '{"a":"b"}\n'.repeat(30_000), '{"a":"\xc3\xbc"}\n'), 1],
    ["of JSON Lines", mixed('{"a":"\xc3\xbc"}\n{"a":"\xfc"}\n'), 2],
    ["of JSON", mixed('[\n{"a":"\xc3\xbc"},\n{"a":"\xfc"}]'), 3],
  ])("refuses a stray byte in UTF-8 %s, with its line and the cure", async (_, bytes, line) => {
    await expect(read(bytes)).rejects.toThrow(new RegExp(`^Line ${line} is not UTF-8.*\`encoding\``));
  });

  it("names a line of each encoding", async () => {
    await expect(read(mixed("town,y\n", zurich.windows, filler, zurich.utf8))).rejects.toThrow(
      /^Line 2 is not UTF-8, though line 100003 is/,
    );
  });

  it("spoils only the stray byte once told that a file is UTF-8", async () => {
    const { town } = await read(mixed("town,y\n", zurich.utf8, zurich.windows), { encoding: "utf-8" });
    expect(town).toEqual(["Zürich", "Z\ufffdrich"]);
  });

  it.each(["#DIV/0!", "#N/A", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"])(
    "takes %s for missing",
    async (cell) => {
      expect(await read(`x,town\n${cell},York\n2,${cell}\n3,Hull\n`)).toEqual({
        x: [null, 2, 3],
        town: ["York", null, "Hull"],
      });
    },
  );

  it.each([
    ["North Total", "South Total"],
    ["Subtotal", "Subtotal"],
    ["Total North", "Total South"],
  ])("leaves out subtotals labelled %s", async (north, south) => {
    const table = await parseTable(
      `region,staff,sales\nNorth,2,20\nNorth,3,33\n${north},,53\nSouth,1,15\nSouth,4,41\n${south},,56\nWest,5,9\nWest,6,7\n`,
    );
    expect(columnsOf(table)).toEqual({
      region: ["North", "North", "South", "South", "West", "West"],
      staff: [2, 3, 1, 4, 5, 6],
      sales: [20, 33, 15, 41, 9, 7],
    });
    expect([table.notes, table.locate(2)]).toEqual([[expect.stringMatching(/2 subtotals.*line 4/)], "Line 5"]);
  });

  it("leaves out the subtotals of a long file whose labels are not among the columns asked for", async () => {
    const groups = lines(10_000, (row) => `North,1,${row}\nNorth,2,1\nNorth Total,3,${row + 1}`);
    const table = await parseTable(`region,x,y\n${groups}West,1,1\n`, { target: "y", features: ["x"] });
    expect(table.rowCount).toBe(20_001);
  });

  it("keeps a row called Total that adds up by chance", async () => {
    const { rank } = await read("rank,title,gross\n1,Heat,50\n2,Alien,147\n3,Total Recall,77\n4,Jaws,121\n");
    expect(rank).toEqual([1, 2, 3, 4]);
  });

  it("reads French quotation marks in Windows-1252", async () => {
    expect((await read(Buffer.from("name,x\ncafé,1\ncafé\xa0»,2\n", "latin1"))).name).toEqual(["café", "café\xa0»"]);
  });

  it("keeps a level called Total that sums nothing", async () => {
    const { firm } = await read("firm,price\nShell,2\nBP,3\nTotal,5\nShell,2\nBP,4\nTotal,3\nBP,1\n");
    expect(firm).toHaveLength(7);
  });

  it("knows a total by its sums alone, below ten rows or more", async () => {
    expect((await parseTable(`x,y\n${lines(10, (row) => `${row},1.5`)}45,15\n`)).rowCount).toBe(10);
  });

  it("finds the footer of a long file", async () => {
    const table = await parseTable(`x,y\n${lines(100_000, (row) => `${row},1`)}Total,100000\nSource: none\n`);
    expect(table.rowCount).toBe(100_000);
    expect(table.notes).toEqual([
      'Line 100002 ("Total") was left out as a summary of the rows above.',
      'Line 100003 ("Source: none") was left out as a remark below the table.',
    ]);
  });
});

describe("the header", () => {
  it.each([
    ["is absent above numbers", "1,3\n2,5\n", { column1: [1, 2], column2: [3, 5] }],
    ["is absent above text and numbers", "a,3\nb,5\n", { column1: ["a", "b"], column2: [3, 5] }],
    ["is absent where the first row has a gap", "NA,3\n2,5\n3,7\n", { column1: [null, 2, 3], column2: [3, 5, 7] }],
    ["is absent below a title", "Some data\n1.5,3\n2,5\n", { column1: [1.5, 2], column2: [3, 5] }],
    ["is absent with decimal commas", "0,5;2,5\n1,5;4,5\n", { column1: [0.5, 1.5], column2: [2.5, 4.5] }],
    ["may repeat a name", "x,x,x_2\n1,2,3\n", { x: [1], x_3: [2], x_2: [3] }],
    ["may leave a name out", ",y\n0,3\n1,5\n", { column1: [0, 1], y: [3, 5] }],
    ["may be years", "land,2019,2020\nUK,3,4\nUS,5,6\n", { land: ["UK", "US"], 2019: [3, 5], 2020: [4, 6] }],
    [
      "may be years that count up, above amounts of their size",
      "land,2019,2020\nUK,1900,2500\nUS,2200,1500\n",
      { land: ["UK", "US"], 2019: [1900, 2200], 2020: [2500, 1500] },
    ],
    [
      "is absent where every row has years",
      "a,2019,2020\nb,2001,2005\n",
      { column1: ["a", "b"], column2: [2019, 2001], column3: [2020, 2005] },
    ],
    ["may be pandas's numbers", "0,1,2\n0.5,3,4\n1.5,5,6\n", { 0: [0.5, 1.5], 1: [3, 5], 2: [4, 6] }],
    ["may start with #", "#,y\n1,3\n2,5\n", { "#": [1, 2], y: [3, 5] }],
    ["may start with # and a space", "# of rooms,y\n1,3\n2,5\n", { "# of rooms": [1, 2], y: [3, 5] }],
    ["may lack R's row names", '"x" "y"\n"a" 1 3\n"b" 2 5\n', { column1: ["a", "b"], x: [1, 2], y: [3, 5] }],
    ["stands above text", "a,b\nc,d\n", { a: ["c"], b: ["d"] }],
    ["stands above one column", "full name\nAnn\nBo Li\n", { "full name": ["Ann", "Bo Li"] }],
    ["stands above one column of decimal commas", "x\n1,5\n2,25\n", { x: [1.5, 2.25] }],
    ["stands above one column of dates", "day\n2 Jan 1970\n3 Jan 1970\n", { day: [1, 2] }],
  ])("%s", async (_, text, expected) => {
    expect(await read(text)).toEqual(expected);
  });

  it("follows the options over any guess", async () => {
    expect(await read("1,2\n3,4\n", { header: true })).toEqual({ 1: [3], 2: [4] });
    expect(await read("a,b\nc,d\n", { header: false })).toEqual({ column1: ["a", "c"], column2: ["b", "d"] });
    expect(await read("a;b,c\nd;e,1\n", { separator: "," })).toEqual({ "a;b": ["d;e"], c: [1] });
  });

  it("marks a column whose name was made up", async () => {
    expect((await parseTable(",y\n0,3\n1,5\n")).columns.map(({ unnamed }) => unnamed)).toEqual([true, undefined]);
  });
});

describe("a row is never mistaken for something else", () => {
  it.each([
    ["a last row of gaps", `${clean}New York,,\n`, 4],
    ["a level called Total", "firm,y\nTotal,1\nShell,2\nTotal,4\n", 3],
    ["a last row that happens to be a sum", "x,y\n1,2\n2,4\n3,6\n", 3],
    ["cells that start with #", "x,y\n#N/A,1\n2,2\n#N/A,3\n", 3],
    ["colours", "colour,y\n#ff0000,1\n#00ff00,2\n#ff0000,3\n", 3],
    ["blank lines between all rows", "a,b,y\n\nc,d,1\n\ne,f,2\n\ng,h,\n", 3],
    ["a first code among numbers", ",ticket,y\n0,PC 17,1\n1,113,2\n2,A/5,3\n3,373,4\n4,330,5\n", 5],
    ["a first code, with no header", "PC 17,1\n113,2\nA/5,3\n373,4\n330,5\n", 5],
    ["a missing value in the only column", 'x\n1\n""\n\n3\n', 3],
    ["quotes inside a cell", 'size,y\n5" disk,1\n"Big" Joe,2\n3" disk,3\n', 3],
  ])("%s", async (_, text, rowCount) => {
    expect((await parseTable(text)).rowCount).toBe(rowCount);
  });

  it.each([
    ["x,y\n1,3\n\n2\n3,7\n", /^Line 4 has 1 cell, but the header has 2/],
    ["x,y\n1,3\n2,5\n3", /^Line 4 has 1 cell/],
    [`${clean}Bath`, /^Line 5 has 1 cell/],
    [`${clean}New York,4`, /^Line 5 has 2 cells/],
    ["x,y\n1,2,5\n3,4,5\n", /^Line 2 has 3 cells, but the header has 2. Put quotes/],
    ["x,y,z\n1,2\n3,4\n", /^Line 2 has 2 cells/],
    ['n,y\n"a\nb",1\nc,2,3\n', /^Line 4 has 3 cells/],
    ['n,y\na,1\n"b,2\nc,3\n', /^Line 3 opens a quote that is never closed/],
    ['n,y\na,1\n"b,2\n"c",3\n', /^Line 3 opens a quote/],
    ['"n,y\na,1\n', /^Line 1 opens a quote/],
    ["x,y\n12o,3\n2,5\n3,7\n4,9\n", /^Line 2, column "x".*"12o"/],
    ["x,y\nfoo,bar\n2,5\n3,7\n4,9\n", /^Line 2, column "x".*"foo"/],
    ["x,y\n1,3\n2,5\n3,7\noops,bad\n", /^Line 5, column "x".*"oops"/],
    ["x,y\n\nfoo,3\n2,5\n3,7\n4,9\n", /^Line 3, column "x".*"foo"/],
    ["12o,3\n2,5\n3,7\n4,9\n", /^Line 1, column "column1".*"12o"/],
    ["Title\n\n# note\nx,y\n1,3\n\n2,5\n3,7o\n", /^Line 8, column "y"/],
    ["x,y\n", /has no rows/],
    ["\n \n", /is empty/],
    ["", /is empty/],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

it("gives a model the notes of the file that its table came from", async () => {
  const table = await parseTable(`${clean}Total,7.5,17\n`);
  expect(table.notes).toHaveLength(1);
  expect(fit(table, { features: ["x"] }).notes).toEqual(table.notes);
});
