import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { FallLineError, predict, predictProbabilities } from "../../src/index.ts";
import { toTable } from "../../src/table/columns.ts";
import { matrixModel, tableModel } from "./make-model.ts";

const houses = { town: ["York", "Bath", "Leeds", "York"], size: [1, 2, 3, 6], price: [10, 20, 30, 40] };
const byTown = tableModel(houses, {}, 1, [100, 200, 10]);
const plane = matrixModel([[1, 2, 3]], [1], {}, 1, [10, 100, 1000]);

describe("a table", () => {
  test("is matched by name, and a row with a missing input gets null", () => {
    const rows = [
      { extra: {}, size: "2", town: " York" },
      { town: "Bath", size: 1 },
      { town: "Hull" },
      { size: 1, town: null },
    ];
    expect(predict(byTown, rows)).toEqual([221, 11, null, null]);
    expect(predict(byTown, { size: Float32Array.of(3), town: ["Leeds"] })).toEqual([131]);
    expect(predict(byTown, [["Leeds", 3]])).toEqual([131]);
    expect(predict(byTown, [])).toEqual([]);
  });

  test("takes the saved mean for a gap, even where training had none", () => {
    const model = tableModel(houses, { missing: "mean" }, 1, [100, 200, 10]);
    expect(predict(model, [{ town: "Bath", size: null }])).toEqual([31]);
  });

  test("is read with the saved date order and decimal mark, unless it proves its own", () => {
    const model = tableModel({ day: ["01/13/1970", "01/02/1970"], cost: ["1,5", "2"], y: [1, 2] }, {}, 0, [1, 1]);
    expect(predict(model, [{ day: "02/01/1970", cost: "1.000" }])).toEqual([1031]);
    expect(predict(model, { day: [new Date(0), 5, "14/01/1970"], cost: [1.5, "0.5", 0] })).toEqual([1.5, 5.5, 13]);
  });

  test.each([
    [["1.234%", "2.345%"]],
    [["$1,200", "$900"]],
    [["1.200", "2,5", "-"]],
    [["1 200,5 €", "(3)", "None"]],
    [["01/02/2024", "01/13/2024", "NA"]],
    [["5 Mar 2024", new Date(0)]],
  ])("reads %s as fitting did, together and one by one", (x) => {
    const data = { x, y: x.map((_, row) => row) };
    const model = tableModel(data, {}, 0, [1]);
    const fitted = [...toTable(data, {}).read(0, 0, x.length)].map((value) => (Number.isNaN(value) ? null : value));
    expect(predict(model, data)).toEqual(fitted);
    expect(x.flatMap((cell) => predict(model, [{ x: cell }]))).toEqual(fitted);
  });

  test("refuses a spelling that nothing settles, and a date in milliseconds", () => {
    const model = tableModel({ day: [new Date(0)], size: [1], y: [1] }, {}, 0, [1, 1]);
    expect(() => predict(model, [{ day: "01/02/2024", size: 1 }])).toThrow(/one meaning.*"01\/02\/2024"/);
    expect(() => predict(model, [{ day: 1, size: "1,234" }])).toThrow(/one meaning.*"1,234"/);
    expect(() => predict(model, { day: [1, 1], size: ["1.5", "2,5"] })).toThrow(/Row 1, column "size"/);
    expect(() => predict(model, [{ day: 1.7e12, size: 1 }])).toThrow(/expected a date/);
    expect(() => predict(model, [{ day: 1, size: new Date(0) }])).toThrow(/expected a number/);
  });

  test("keeps a category's kind when the new cells all look like numbers", () => {
    const model = tableModel({ rooms: ["1", "2", "3+"], y: [1, 2, 3] }, { categorical: ["rooms"] }, 0, [20, 30]);
    for (const data of [{ rooms: ["2", 1] }, { rooms: Int8Array.of(2, 1) }, toTable({ rooms: [2, 1] }, {})]) {
      expect(predict(model, data)).toEqual([20, 0]);
    }
  });

  test("gives powers, products and booleans", () => {
    const data = { x: [1, 2], on: [true, false], y: [1, 2] };
    const model = tableModel(data, { features: ["x", "on", "x:on"], degree: 2 }, 0, [1, 10, 1000, 10_000]);
    expect(predict(model, { x: [3, 3, 3], on: ["TRUE", false, 1] })).toEqual([31_093, 93, 31_093]);
  });

  test("can serve a model of a matrix, and the reverse", () => {
    expect(predict(plane, [{ x3: 1, x2: 2, x1: 3 }])).toEqual([1231]);
    const model = tableModel({ a: [1, 2], b: [3, 5], y: [1, 2] }, {}, 1, [10, 100]);
    expect(predict(model, { data: Float64Array.of(1, 2), rows: 1, columns: 2 })).toEqual([211]);
  });

  test("is counted for a model with no features", () => {
    expect(predict(tableModel(houses, { features: [] }, 25, []), houses)).toEqual([25, 25, 25, 25]);
  });
});

test("a row gets the same bits in any form and any company", () => {
  const random = seededRandom(3);
  const x = Array.from({ length: 30_001 }, () => [random(), random(), random()]);
  const expected = x.map(([a, b, c]) => 1 + 10 * a + 100 * b + 1000 * c);
  const size = { data: Float64Array.from(x.flat()), rows: x.length, columns: 3 };
  const indices = Int32Array.from(size.data, (_, at) => at % 3);
  const indptr = Int32Array.from({ length: x.length + 1 }, (_, row) => 3 * row);
  const named = x.map(([x1, x2, x3]) => ({ x1, x2, x3 }));
  for (const data of [x, size, { ...size, indices, indptr }, named]) expect(predict(plane, data)).toEqual(expected);
  expect(predict(plane, [x[5]])).toEqual([expected[5]]);
});

test("sparse rows may have fewer or more columns than the model", () => {
  expect(predict(plane, { data: [1], indices: [1], indptr: [0, 0, 1], rows: 2, columns: 2 })).toEqual([1, 101]);
  expect(predict(plane, { data: [1, 1, 2], indices: [0, 8, 2], indptr: [0, 2, 3], rows: 2, columns: 9 })).toEqual([
    11, 2001,
  ]);
});

test("a matrix is raised to the model's degree", () => {
  expect(predict(matrixModel([1], [1], { degree: 2 }, 1, [10, 100]), [2, 3])).toEqual([421, 931]);
});

test("counts get the link and the offset", () => {
  const model = tableModel({ x: [1, 2], time: [0, 1], n: [1, 2] }, { loss: "poisson", offset: "time" }, 0, [1]);
  expect(predict(model, { x: [1, 1], time: [2, null] })).toEqual([Math.exp(3), null]);
  expect(predict(model, { x: [1] }, { offset: 0 })).toEqual([Math.exp(1)]);
  const listed = matrixModel([1], [1], { offset: [1] }, 0, [1]);
  expect(predict(listed, [1, 2], { offset: [10, 20] })).toEqual([11, 22]);
  expect(() => predict(listed, [1])).toThrow(/give `offset`/);
});

test("a classifier gives its labels, and probabilities that keep their digits in the tails", () => {
  const two = matrixModel([1, 2], [true, false], {}, 0, [1]);
  expect(predict(two, [-1, 0, 1])).toEqual([false, false, true]);
  const [near, far, extreme] = predictProbabilities(two, [Math.log(3), 100, -1e300]);
  expect(near[1]).toBeCloseTo(0.75, 15);
  expect(far[0] / Math.exp(-100)).toBeCloseTo(1, 13);
  expect(extreme).toEqual([1, 0]);

  const three = matrixModel([1, 2, 3], ["c", "a", "b"], {}, [0, Math.log(2), 0], [[-1], [0], [1]]);
  expect(predict(three, [-5, 0, 5])).toEqual(["a", "b", "c"]);
  expect(predictProbabilities(three, [0])[0]).toEqual([0.25, 0.5, 0.25].map((share) => expect.closeTo(share, 15)));
  expect(() => predictProbabilities({ ...two, loss: "hinge" }, [1])).toThrow(/no probabilities/);
});

test.each([
  [byTown, [{ town: "Hull", size: 1 }], /Row 1, column "town".*"Hull".*"Bath", "Leeds", "York"/],
  [byTown, [{ town: "York", Size: 1 }], /no column "size". Did you mean "Size"/],
  [byTown, [{ town: "York", size: "big" }], /Row 1, column "size".*"big"/],
  [byTown, toTable([{ town: "York", size: "big" }], {}), /"size" holds text/],
  [byTown, { town: "York", size: 1 }, /\[row\]/],
  [byTown, [1, 2], /values for "town", "size"/],
  [byTown, undefined, /needs a table/],
  [plane, [1, 2, 3], /3 values each/],
  [plane, [[1, 2, null]], /Row 1, column "x3"/],
  [plane, { data: Float64Array.of(1, Number.NaN, 3), rows: 1, columns: 3 }, /Row 1, column "x2".*NaN/],
  [plane, [[1, 2, 1e308]], /Row 1.*too large/],
  [plane, null, /found null/],
])("bad rows are refused: case %#", (model, data, message) => {
  expect(() => predict(model, data)).toThrow(message);
  expect(() => predict(model, data)).toThrow(FallLineError);
});
