import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { FallLineError } from "../../src/base/error.ts";
import { parseContents, parseTable } from "../../src/files/browser.ts";
import { matrixDesign } from "../../src/table/matrix.ts";
import { lines, read } from "./helpers.ts";

describe("JSON", () => {
  const expected = { x: [1, null], town: ["Leeds", "York"] };

  it.each(
    Object.entries({
      "a list of objects": '[{"x":1,"town":"Leeds"},{"town":"York"}]',
      "an indented list": '[\n {\n  "x": 1,\n  "town": "Leeds"\n },\n {"x": null, "town": "York"}\n]\n',
      "an object of columns": '{"x":[1,null],"town":["Leeds","York"]}',
      "a list of lists": '[["x","town"],[1,"Leeds"],[null,"York"]]',
      "a reply around a list": '{"count":2,"tags":["a"],"data":[{"x":"1","town":"Leeds"},{"x":"NA","town":"York"}]}',
      "a reply around columns": '{"zone":"GMT","units":{"x":"m"},"daily":{"x":[1,null],"town":["Leeds","York"]}}',
      "pandas's columns": '{"x":{"0":1,"1":null},"town":{"0":"Leeds","1":"York"}}',
      "pandas's index": '{"0":{"x":1,"town":"Leeds"},"1":{"x":null,"town":"York"}}',
      "pandas's split": '{"columns":["x","town"],"index":[0,1],"data":[[1,"Leeds"],[null,"York"]]}',
      "NaN, a comment and a last comma": '// towns\n[{"x":1,"town":"Leeds"},\n{"x":NaN,"town":"York"},\n]',
      lines: '{"x":1,"town":"Leeds"}\r\n\r\n{"town":"York","x":NaN}',
      "lines of lists": '["x","town"]\n[1,"Leeds"]\n[null,"York"]\n',
    }),
  )("reads %s, whichever of the two formats it is called", async (_, text) => {
    for (const format of [undefined, "json", "jsonl"]) expect(await read(text, { format })).toEqual(expected);
  });

  it.each([
    '[{"ads":1,"2024":3,"2023":4}]',
    '{"ads":1,"2024":3,"2023":4}\n{"ads":2,"2024":5,"2023":6}\n',
    '{"ads":[1],"2024":[3],"2023":[4]}',
    '{"ads":{"0":1},"2024":{"0":3},"2023":{"0":4}}',
  ])("keeps keys that are numbers in their places in %j", async (text) => {
    const table = await parseTable(text);
    expect(table.columns.map(({ name }, column) => [name, table.read(column, 0, 1)[0]])).toEqual([
      ["ads", 1],
      ["2024", 3],
      ["2023", 4],
    ]);
  });

  it("mends nothing inside a string", async () => {
    expect(await read('[{"a":"NaN // \\",]","b":NaN},]')).toEqual({ a: ['NaN // ",]'], b: [null] });
  });

  it("fills in a key that first comes late", async () => {
    const { y, z } = await read(`${lines(30_000, (row) => `{"y":${row}}`)}{"z":"a"}`);
    expect([y.length, y[29_999], y[30_000], z.length, z[29_999], z[30_000]]).toEqual([
      30_001,
      29_999,
      null,
      30_001,
      null,
      "a",
    ]);
  });

  it.each([
    ['{"x":1}\n\n{"x":2\n{"x":3}\n', /^Line 3 is not valid JSON/],
    ['[\n{"x":1}\n{"x":2}\n]', /^Line 3 is not valid JSON/],
    ['{"x":1}\n\n7\n', /^Line 3: expected an object/],
    ['{"x":1}\n\n{"x":2}\n{"x":"3o"}\n', /^Line 4, column "x"/],
    ['[{"x":1},{"x":-Infinity}]', /^Row 2, column "x": expected a finite number/],
    ['{"x":[1,2],"y":[1]}', /"y" has 1 value, but "x" has 2/],
    ['{"a":{"b":[1]}}', /holds no table/],
    ["[]", /has no rows/],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("Parquet", () => {
  const fixture = (codec) => readFileSync(new URL(`../fixtures/files/${codec}.parquet`, import.meta.url));

  it.each(["none", "snappy", "gzip", "brotli", "zstd", "lz4"])(
    "reads what Arrow writes with the codec %s",
    async (codec) => {
      expect(await read(fixture(codec))).toEqual({
        count: [1, null, 3],
        price: [1.25, 2.5, null],
        town: ["Leeds", null, "York"],
        day: [1, 2, null],
        time: [0.5, null, 1],
        sold: [1, 0, null],
      });
    },
  );

  it("puts pandas's index first, so that it is not the target", async () => {
    const columnData = ["x", "y", "__index_level_0__"].map((name) => ({ name, data: [1.5] }));
    const kvMetadata = [{ key: "pandas", value: '{"index_columns":["__index_level_0__"]}' }];
    expect(Object.keys(await read(parquetWriteBuffer({ columnData, kvMetadata })))).toEqual([
      "__index_level_0__",
      "x",
      "y",
    ]);
  });

  it("reads many row groups, and only the columns that are named", async () => {
    const data = Array.from({ length: 10_000 }, (_, row) => row / 8);
    const columnData = ["a", "b", "y"].map((name) => ({ name, data, type: "DOUBLE" }));
    const bytes = parquetWriteBuffer({ columnData, rowGroupSize: 3000 });
    expect(await read(gzipSync(bytes), { target: "y", features: ["b"] })).toEqual({ b: data, y: data });
  });

  it("gives a table or a FallLineError whichever byte is damaged", async () => {
    const sound = fixture("none");
    for (let at = 0; at < sound.length; at++) {
      const result = await parseContents(Uint8Array.from(sound).fill(167, at, at + 1)).catch((error) => error);
      if (result instanceof Error) expect(result).toBeInstanceOf(FallLineError);
      else expect(result.rowCount).toBeGreaterThan(0);
    }
  });

  it("refuses a file that was cut short, or is something else", async () => {
    await expect(read(fixture("snappy").subarray(0, 500))).rejects.toThrow("could not be read as Parquet");
    await expect(read("x,y\n1,2\n", { format: "parquet" })).rejects.toThrow("is not a Parquet file");
  });
});

describe("LIBSVM", () => {
  async function dense(text, options?) {
    const { x, y } = (await parseContents(text, options)).matrix();
    const rows = Array.from(y, () => Array(x.columns).fill(0));
    rows.forEach((row, at) => {
      for (let entry = x.indptr[at]; entry < x.indptr[at + 1]; entry++) row[x.indices[entry]] = x.data[entry];
    });
    return rows.map((row, at) => [y[at], ...row]);
  }

  it.each([
    "+1 1:0.5 3:2\n-1\n1 2:-1e1 \n",
    "1 0:.5 2:2\n-1\n1 1:-10",
    "# made by hand\r\n1 qid:7 1:0.5\t3:2 # first\r\n\r\n-1 qid:7\r\n1 2:-10#last\r\n",
    "1 3:2 1:0.25 1:0.25\n-1\n1 2:-10\n",
  ])("is recognised and read from %j", async (text) => {
    expect(await dense(text)).toEqual([
      [1, 0.5, 0, 2],
      [-1, 0, 0, 0],
      [1, 0, -10, 0],
    ]);
  });

  it("names features by the file's own indices, and reads new rows as the model's were", async () => {
    const model = (await parseContents("1 0:1 1:2\n2 1:3\n")).design().design.description;
    expect(model.features).toEqual(["x0", "x1"]);
    expect(await dense("1 1:5\n", { model })).toEqual([[1, 0, 5]]);
    await expect(dense("1 1:5\n\n1 0:5\n", { zeroBased: false })).rejects.toThrow(/^Line 3 has index 0/);
  });

  it.each([
    ["no", (row) => `${row % 2} ${1 + (row % 3)}:${row} 9:1`.slice(0, row % 2 ? -4 : 99)],
    ["some", (row) => `${row % 2} ${1 + (row % 3)}:${row} 5:${row} ${6 + (row % 2)}:1`],
    ["only", (row) => `${row % 2} 1:${row} 2:7`],
  ])("gives the rows that the same matrix in memory does, with %s full columns", async (_, line) => {
    const file = await parseContents(lines(40_000, line), { loss: "logistic", classWeight: "balanced" });
    const { x, y } = file.matrix();
    const blockOf = ({ design, rows }) => {
      const [dense, values, targets, weights] = [0, 1, 2, 3].map(() => new Float64Array(40_000).fill(-1));
      const block = { dense, values, targets, weights, starts: new Int32Array(9000), indices: new Int32Array(40_000) };
      rows.read(5, 8, block, 0);
      rows.read(10_000, 18_000, block, 3);
      return JSON.stringify([design, rows.denseColumns, rows.sparseColumns, rows.places, rows.entries(3, 90), block]);
    };
    expect(blockOf(file.design()) === blockOf(matrixDesign(x, y, { loss: "logistic", classWeight: "balanced" }))).toBe(
      true,
    );
  });

  it.each([
    ["1 1:1\n\n1 2:x\n", 'Line 3: expected index:value, such as 3:0.5, found "2:x".'],
    ["1 1:1\n1 -2:1\n", 'found "-2:1"'],
    ["1 1:1\n1 2:nan\n", 'found "2:nan"'],
    ["1 1:1\n1,2 1:1\n", 'Line 2: expected one number as the label, found "1,2".'],
    ["1 1:1\n2:1\n", "Line 2 has no label"],
    ["1 99999999:1\n", "the limit is 10000000"],
    ["1 4294967297:1\n", 'found "4294967297:1"'],
  ])("refuses %j", async (text, message) => {
    await expect(dense(text, { format: "libsvm" })).rejects.toThrow(message);
  });

  it("is no table", async () => {
    await expect(parseTable("1 1:1\n")).rejects.toThrow("openFile");
  });

  /** The format by regular expressions. Undefined for a text that breaks it. */
  function plainly(text) {
    const isNumber = (token) => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(token) && Number.isFinite(+token);
    const rows = [];
    for (const line of text.split(/[\r\n]/)) {
      const [label, ...rest] = line.split("#")[0].split(/[ \t]/).filter(Boolean);
      if (label === undefined) continue;
      const pairs = rest.slice(rest[0]?.startsWith("qid:") ? 1 : 0).map((token) => /^(\d{1,9}):(.*)$/.exec(token));
      if (!isNumber(label) || !pairs.every((pair) => pair && isNumber(pair[2]) && pair[1] <= 1e7)) return undefined;
      const sums = new Map();
      for (const [, index, value] of pairs) sums.set(+index, (sums.get(+index) ?? 0) + +value);
      rows.push([+label, [...sums].sort((one, other) => one[0] - other[0])]);
    }
    return rows.length > 0 ? rows : undefined;
  }

  it("agrees with a plain reading of damaged files, or refuses them", async () => {
    const pair = fc.tuple(fc.nat(30), fc.double({ min: -1e9, max: 1e9, noNaN: true })).map((parts) => parts.join(":"));
    const line = fc
      .tuple(fc.integer({ min: -2, max: 2 }), fc.array(pair, { maxLength: 4 }))
      .map((parts) => parts.flat().join(" "));
    const damage = fc.array(fc.tuple(fc.nat(), fc.constantFrom("", ..."09:.-+e #\t\r\nx", " qid:1 ")), {
      maxLength: 2,
    });
    let accepted = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(line, { maxLength: 4 }), damage, async (rows, edits) => {
        let text = rows.join("\n");
        for (const [at, piece] of edits)
          text = text.slice(0, at % (text.length + 1)) + piece + text.slice((at % (text.length + 1)) + 1);
        const expected = plainly(text);
        const file = await parseContents(text, { format: "libsvm", zeroBased: true }).catch((error) => error);
        if (!expected) return void expect(file).toBeInstanceOf(FallLineError);
        accepted++;
        const { x, y } = file.matrix();
        const entries = Array.from(x.indices, (index, entry) => [index, x.data[entry] + 0]);
        expect(Array.from(y, (label, row) => [label, entries.slice(x.indptr[row], x.indptr[row + 1])])).toEqual(
          expected,
        );
      }),
      { seed: 2, numRuns: 2000 },
    );
    expect(accepted).toBeGreaterThan(500);
  });
});
