import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import { describe, expect, test } from "vitest";
import { FallLineError } from "../../src/base/error.ts";
import { toTable } from "../../src/table/columns.ts";
import { isTable } from "../../src/table/input.ts";
import { rowLabels } from "../../src/table/row-names.ts";
import { tableDesign } from "../../src/table/table-design.ts";
import { readRows } from "./read-rows.ts";

function read(data, options = {}) {
  expect(isTable(data)).toBe(true);
  const { design, rows } = tableDesign(toTable(data, options), options);
  return { ...design, ...design.description, ...readRows(rows), rows, said: design.notes.join("\n") };
}

const objects = (columns) =>
  Object.values(columns)[0].map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])),
  );
const values = (table, column) => [...table.read(column, 0, table.rowCount)];

const houses = {
  town: ["York", "Bath", "Leeds", "York", "Bath"],
  size: [1, 2, 3, 4, 5],
  garden: [true, false, true, false, false],
  price: [10, 20, 30, 40, 50],
};

test.each([
  ["an object of columns", houses],
  ["a list of objects", objects(houses)],
  [
    "objects of text",
    objects(houses).map((row) => Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, `${cell}`]))),
  ],
  ["typed arrays", { ...houses, size: Int32Array.from(houses.size), price: BigInt64Array.from(houses.price, BigInt) }],
  ["an apache-arrow table", arrow.tableFromArrays(houses)],
  ["the rows of an apache-arrow table", arrow.tableFromArrays(houses).toArray()],
  ["a flechette table", flechette.tableFromArrays(houses)],
])("%s gives sorted levels less the first", (_, data) => {
  expect(read(data)).toMatchObject({
    target: "price",
    features: ["town=Leeds", "town=York", "size", "garden"],
    x: [
      [0, 1, 1, 1],
      [0, 0, 2, 0],
      [1, 0, 3, 1],
      [0, 1, 4, 0],
      [0, 0, 5, 0],
    ],
    y: houses.price,
    weights: undefined,
    notes: [],
    rows: { denseColumns: 2, sparseColumns: 2 },
  });
});

test("a Float64Array is not copied", () => {
  const x = Float64Array.of(1, 2, 3);
  expect(toTable({ x }, {}).read(0, 1, 3).buffer).toBe(x.buffer);
});

test("objects may order their keys freely, lack some, and bring new ones late", () => {
  const rows = Array.from({ length: 3000 }, (_, row) => (row % 1100 ? { a: row, b: 1 } : { b: 1, a: row }));
  rows[2500] = { a: 2500, constructor: "new" };
  const table = toTable(rows, {});
  expect(table.columns).toMatchObject([
    { name: "b", missingCount: 1 },
    { name: "a", missingCount: 0 },
    { name: "constructor", kind: "text", levels: ["new"], missingCount: 2999 },
  ]);
  expect(values(table, 1)).toEqual(rows.map((_, row) => row));
});

test("a long list of objects gives the same values on every pass, in any order", () => {
  const count = 200_000;
  const rows = Array.from({ length: count }, (_, row) => ({ a: row, late: row === 150_000 ? null : 2 * row, b: -row }));
  const table = toTable(rows, {});
  for (let pass = 0; pass < 5; pass++) {
    for (let start = 0; start < count; start += 5000) {
      const a = table.read(0, start, start + 5000);
      expect(table.read(2, 7, 8)[0]).toBe(-7);
      expect(a.every((value, row) => value === start + row)).toBe(true);
    }
  }
  expect([...table.read(1, 149_999, 150_002)]).toEqual([299_998, Number.NaN, 300_002]);
  const changed = toTable(rows, {});
  rows[0].a = "text";
  expect(() => changed.read(0, 0, 1)).toThrow(/changed/);
});

test("evidence in the last of many objects settles the first", () => {
  const rows = [...Array(3000).fill({ a: "1.234", b: 7 }), { a: "2,5", b: "seven" }];
  const table = toTable(rows, { categorical: ["b"] });
  expect(values(table, 0)[0]).toBe(1234);
  expect(table.columns[1].levels).toEqual(["7", "seven"]);
});

test("names that objects inherit are ordinary columns", () => {
  const rows = JSON.parse('[{"__proto__": 1, "constructor": 3}, {"constructor": 5, "__proto__": 2}]');
  expect(read(rows)).toMatchObject({ features: ["__proto__"], target: "constructor", x: [[1], [2]] });
});

describe("Arrow", () => {
  const noon = new Date("2024-03-05T12:00Z");
  const day = 19_787;
  const source = flechette.tableFromArrays(
    {
      word: ["a", null, "b"],
      big: [1n, null, 2n ** 40n],
      half: [0.5, 1.5, 2],
      day: [new Date("2024-03-05"), null, new Date(0)],
      moment: [noon, null, new Date(0)],
      money: [12.5, null, -0.25],
      flag: [true, null, false],
    },
    {
      types: {
        word: flechette.dictionary(flechette.utf8()),
        big: flechette.int64(),
        half: flechette.float16(),
        day: flechette.dateDay(),
        moment: flechette.timestamp(flechette.TimeUnit.MICROSECOND),
        money: flechette.decimal(10, 2),
        flag: flechette.bool(),
      },
      maxBatchRows: 2,
    },
  );
  const bytes = flechette.tableToIPC(source, {});

  test.each([
    ["apache-arrow", arrow.tableFromIPC(bytes)],
    ["flechette", flechette.tableFromIPC(bytes)],
    [
      "flechette with exact types",
      flechette.tableFromIPC(bytes, { useBigInt: true, useDate: true, useDecimalInt: true }),
    ],
  ])("%s gives each type's values", (_, data) => {
    const table = toTable(data, {});
    const gap = Number.NaN;
    expect(table.columns.map(({ kind }) => kind)).toEqual([
      "text",
      "number",
      "number",
      "date",
      "date",
      "number",
      "boolean",
    ]);
    expect(table.columns.map((_, column) => values(table, column))).toEqual([
      [0, gap, 1],
      [1, gap, 2 ** 40],
      [0.5, 1.5, 2],
      [day, gap, 0],
      [day + 0.5, gap, 0],
      [12.5, gap, -0.25],
      [1, gap, 0],
    ]);
  });
});

describe("terms", () => {
  const data = {
    a: [..."pqrpqr"],
    b: [..."uuuvvv"],
    x: [1, 2, 3, 4, 5, 6],
    z: [2, 3, 5, 7, 11, 13],
    y: [1, 2, 3, 4, 5, 6],
  };

  // The names are those of R's model.matrix for the same formula.
  test.each([
    [["a", "b", "a:b"], true, "a=q a=r b=v a=q:b=v a=r:b=v"],
    [["a:b"], true, "a=p:b=u a=q:b=u a=r:b=u a=p:b=v a=q:b=v a=r:b=v"],
    [["a", "a:b"], true, "a=q a=r a=p:b=v a=q:b=v a=r:b=v"],
    [["x:a"], true, "x:a=p x:a=q x:a=r"],
    [["x:a", "x"], true, "x:a=q x:a=r x"],
    [["x", "b", "x:b", "b:x"], true, "x b=v x:b=v"],
    [["x:z:b", "x:z"], true, "x:z:b=v x:z"],
    [["a:x", "x:b"], false, "a=p:x a=q:x a=r:x x:b=v"],
    [["x", "b", "a"], false, "x b=u b=v a=q a=r"],
  ])("%j with intercept %s gives %s", (features, intercept, names) => {
    const result = read(data, { features, intercept });
    expect(result.features).toEqual(names.split(" "));
    const part = (name, row) => (name.includes("=") ? Number(data[name[0]][row] === name[2]) : data[name][row]);
    const product = (feature, row) => feature.split(":").reduce((value, name) => value * part(name, row), 1);
    expect(result.x).toEqual(data.y.map((_, row) => result.features.map((feature) => product(feature, row))));
  });

  test("degree raises numbers and dates, but no category or boolean", () => {
    const { features, x, derived } = read(houses, { degree: 3, target: "price" });
    expect(features).toEqual(["town=Leeds", "town=York", "size", "size^2", "size^3", "garden"]);
    expect(x[2]).toEqual([1, 0, 3, 9, 27, 1]);
    expect(derived).toBe(true);
  });

  test("remainders make a product exact", () => {
    const big = 2 ** 30 + 1;
    const { x, remainders } = read({ a: [1, big], b: [1, big + 2], y: [1, 2] }, { features: ["a:b"] });
    expect(BigInt(x[1][0]) + BigInt(remainders[1])).toBe(BigInt(big) * BigInt(big + 2));
  });

  test("numbers and dates named as categorical are sorted by value", () => {
    const table = { n: [1000.5, 9, 10], d: ["2024-02-01", "2023-12-31", "2024-02-01"], y: [1, 2, 3] };
    expect(read(table, { categorical: ["n", "d"] })).toMatchObject({
      features: ["n=10", "n=1000.5", "d=2024-02-01"],
      x: [
        [0, 1, 1],
        [0, 0, 0],
        [1, 0, 1],
      ],
    });
  });

  test("a name may hold a colon", () => {
    expect(read({ "a:b": [1, 2], c: [3, 4], y: [1, 2] }, { features: ["a:b", "a:b:c"] }).x).toEqual([
      [1, 3],
      [2, 8],
    ]);
  });
});

describe("missing cells", () => {
  const data = { x: [null, 1, 2, 6, 100, 3], g: ["b", "b", "c", "c", "a", "b"], y: [1, 2, 3, 4, "NA", 5] };

  test("drop their rows, which add no level and hold a kept row's values", () => {
    const result = read(data);
    expect(result).toMatchObject({ features: ["x", "g=c"], droppedRows: 2, weights: [0, 1, 1, 1, 0, 1] });
    expect([result.x[4], result.y[4]]).toEqual([[1, 0], 2]);
    expect(result.said).toMatch(/2 of 6 rows.*"y" \(1\), "x" \(1\)/);
  });

  test("take the weighted mean of the rows that are kept", () => {
    const result = read(data, { missing: "mean", weights: [1, 2, 1, 1, 1, 1] });
    expect(result).toMatchObject({ droppedRows: 1, weights: [1, 2, 1, 1, 0, 1] });
    expect(result.x[0][0]).toBeCloseTo(13 / 5, 14);
  });

  test("in a column that is not used drop nothing", () => {
    expect(read({ ...data, y: [1, 2, 3, 4, 5, 6] }, { target: "y", features: ["g"] }).droppedRows).toBe(0);
  });
});

describe("default features", () => {
  const count = [1, 2, 3, 4];
  const rest = { size: [3, 1, 4, 1], y: [2, 7, 1, 8] };

  test.each([
    ["name", ["a", "b", "c", "d"]],
    ["", [0, 1, 5, 3]],
    ["PassengerId", count],
    ["customer_id", [17, 4, 99, 23]],
    ["instant", count],
    ["blank", [null, null, null, null]],
  ])("leave out %j with a note", (name, cells) => {
    expect(read({ [name]: cells, ...rest })).toMatchObject({
      features: ["size"],
      said: expect.stringContaining(`"${name}"`),
    });
  });

  test.each([
    ["x", count],
    ["year", [2001, 2002, 2003, 2004]],
    ["paid", count],
    ["index", [100, 104, 103, 109]],
    ["store_id", [1, 1, 2, 2]],
  ])("keep %s", (name, cells) => {
    expect(read({ [name]: cells, ...rest }).features).toEqual([name, "size"]);
  });

  test("leave out the weights and the offset, and keep an id if nothing else is there", () => {
    expect(read({ id: count, y: rest.y, w: rest.size, o: count }, { weights: "w", offset: "o" })).toMatchObject({
      features: ["id"],
      y: rest.y,
      weights: rest.size,
      offsets: count,
    });
  });

  test("rows are labelled by their names rather than their numbers", () => {
    const labels = rowLabels(toTable({ id: count, name: ["a", "b", null, "d"], ...rest }, {}));
    expect(count.map((row) => labels.label(row - 1))).toEqual(["a", "b", undefined, "d"]);
    expect(rowLabels(toTable(rest, {}))).toBeUndefined();
  });
});

test("labels keep the type in which they came, and balanced classes weigh the same", () => {
  const x = [1, 2, 3, 4];
  expect(read({ x, y: ["10", "9", "9", "9"] }, { loss: "hinge", classWeight: "balanced" })).toMatchObject({
    classes: ["9", "10"],
    y: [1, 0, 0, 0],
    weights: [2, 2 / 3, 2 / 3, 2 / 3],
  });
  expect(read({ x, y: [1, 0, 0, 1] }, { loss: "logistic" }).classes).toEqual([0, 1]);
  expect(read({ x, y: ["TRUE", "FALSE", "TRUE", "TRUE"] })).toMatchObject({
    classes: ["FALSE", "TRUE"],
    loss: "logistic",
  });
  expect(read({ x, y: [true, false, true, true] }).classes).toEqual([false, true]);
});

test.each([
  [houses, { target: "prise" }, /no column "prise". Did you mean "price"\?/],
  [objects(houses), { target: "price", features: ["SIZE"] }, /Did you mean "size"/],
  [houses, { features: ["size:twon"] }, /Did you mean "town"/],
  [houses, { weights: "quantity" }, /The columns are "town", "size"/],
  [houses, { features: ["price"] }, /is the target/],
  [houses, { features: ["size:size"] }, /degree/],
  [houses, { target: "town", loss: "squared" }, /holds text/],
  [houses, { weights: "town" }, /must hold numbers/],
  [houses, { offset: [1] }, /1 value.*5 rows/],
  [{ x: [], y: [] }, {}, /no rows/],
  [{ x: [1, 2], y: [1] }, {}, /`y` has 1 value/],
  [{ x: 1, y: 2 }, {}, /must be a list/],
  [[{ x: 1, y: 2 }, null], {}, /Row 2.*found null/],
  [{ name: ["a", "b"], y: [1, 2] }, {}, /No column is left.*"name"/],
  [{ x: [1, "2o", 3], y: [1, 2, 3] }, {}, /Row 2, column "x".*"2o"/],
  [{ x: Float64Array.of(1, 1 / 0), y: [1, 2] }, {}, /Row 2.*Infinity/],
  [{ x: [1, null, 3], y: [1, 2, 3] }, { missing: "error" }, /Row 2, column "x".*missing/],
  [{ x: [1, null, null], y: [1, 2, 3] }, {}, /2 of 3 rows.*"x" \(2\)/],
  [{ x: [1, 2], w: [1, -1], y: [1, 2] }, { weights: "w" }, /Row 2, column "w".*-1/],
  [{ x: [1, 2], visits: [1, -1] }, { loss: "poisson" }, /Row 2, column "visits"/],
  [{ x: [1, 2, null], y: ["a", "a", "b"] }, {}, /only one class/],
  [{ x: [1, 1e200], y: [1, 2] }, { degree: 2 }, /Row 2: "x\^2"/],
  [{ k: [2n ** 60n, 2n ** 60n + 1n], y: [1, 2] }, { categorical: ["k"] }, /too many digits/],
])("%o with %j is refused", (data, options, message) => {
  expect(() => read(data, options)).toThrow(message);
  expect(() => read(data, options)).toThrow(FallLineError);
});
