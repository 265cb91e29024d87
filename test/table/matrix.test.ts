import fc from "fast-check";
import { expect, test } from "vitest";
import { FallLineError } from "../../src/base/error.ts";
import { isTable } from "../../src/table/input.ts";
import { matrixDesign } from "../../src/table/matrix.ts";
import { readRows } from "./read-rows.ts";

function read(x, y, options = {}) {
  const { design, rows } = matrixDesign(x, y, options);
  const result = readRows(rows);
  rows.checkFinite();
  return { ...design, ...design.description, ...result, rows };
}

const sparse = (more) => ({ data: [1, 2], indices: [0, 1], indptr: [0, 1, 2], rows: 2, columns: 2, ...more });

test("every form of a matrix gives the same rows", () => {
  const matrices = fc
    .integer({ min: 1, max: 5 })
    .chain((width) =>
      fc.array(fc.array(fc.integer({ min: -2, max: 2 }), { minLength: width, maxLength: width }), { minLength: 1 }),
    );
  fc.assert(
    fc.property(matrices, (x) => {
      const y = x.map((_, row) => row);
      const size = { rows: x.length, columns: x[0].length };
      const entries = x.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
      const compress = (lists) => ({
        ...size,
        data: Float64Array.from(lists.flat(), ([, value]) => value),
        indices: Int32Array.from(lists.flat(), ([index]) => index),
        indptr: [0, ...lists.map((_, row) => lists.slice(0, row + 1).flat().length)],
      });
      const halves = entries.map((row) => row.map(([index, value]) => [index, value / 2]));
      const untidy = compress(halves.map((row) => [...row.toReversed(), ...row]));
      const before = structuredClone(untidy);
      const forms = [
        x,
        x.map((row) => Float32Array.from(row)),
        x.map((row) => row.map(String)),
        { ...size, data: x.flat() },
        { ...size, data: Float64Array.from(x.flat()) },
        { ...size, data: Float32Array.from(x.flat()) },
        compress(entries),
        untidy,
      ];
      for (const form of forms) {
        expect(isTable(form)).toBe(false);
        expect(read(form, y)).toMatchObject({ x, y });
      }
      expect(untidy).toEqual(before);
    }),
    { seed: 2, numRuns: 60 },
  );
});

test("a long list of rows is read and checked block by block", () => {
  const x = Array.from({ length: 40_000 }, (_, row) => [row, -1]);
  const y = new Float64Array(x.length);
  expect(read(x, y).x.at(-1)).toEqual([39_999, -1]);
  x[30_000][1] = null;
  expect(() => read(x, y)).toThrow('Row 30001, column "x2": expected a finite number, found null.');
});

test("a nearly full sparse column is stored as dense", () => {
  const { rows } = read({ data: [1, 5, 6], indices: [0, 2, 2], indptr: [0, 2, 3], rows: 2, columns: 3 }, [1, 2]);
  expect(rows).toMatchObject({ denseColumns: 1, sparseColumns: 2, places: Int32Array.of(2, 0, 1) });
});

test("powers follow their column, and their remainders make them exact", () => {
  const big = 2 ** 30 + 1;
  const { features, x, remainders, derived } = read(
    [
      [2, 3],
      [1, 1],
      [1, 1],
      [4, big],
    ],
    [1, 2, 3, 4],
    { degree: 3 },
  );
  expect(features).toEqual(["x1", "x1^2", "x1^3", "x2", "x2^2", "x2^3"]);
  expect(derived).toBe(true);
  expect(x[0]).toEqual([2, 4, 8, 3, 9, 27]);
  expect(BigInt(x[3][5]) + BigInt(remainders.at(-1))).toBe(BigInt(big) ** 3n);
});

test("labels are sorted: numbers by value and text by code point", () => {
  const x = [1, 2, 3, 4];
  expect(read(x, [10, 9, 10, -1], { loss: "hinge" })).toMatchObject({ classes: [-1, 9, 10], y: [2, 1, 2, 0] });
  expect(read(x, ["😀", "\uFFFD", "a", "B"]).classes).toEqual(["B", "a", "\uFFFD", "😀"]);
  expect(read(x, [true, false, true, true])).toMatchObject({ classes: [false, true], loss: "logistic" });
});

test("a target of words gets logistic regression and a note, and one of numeric strings does not", () => {
  expect(read([1, 2], ["yes", "no"])).toMatchObject({ loss: "logistic", notes: [expect.stringMatching(/logistic/)] });
  expect(read([1, 2], ["1.5", "2"])).toMatchObject({ loss: "squared", y: [1.5, 2], features: ["x"] });
});

test("balanced classes weigh the same, and a row of weight 0 adds no class", () => {
  const options = { classWeight: "balanced", weights: [1, 2, 1, 0], offset: [1, 2, 3, 4] };
  expect(read([1, 2, 3, 4], ["a", "a", "b", "c"], options)).toMatchObject({
    classes: ["a", "b"],
    weights: [2 / 3, 4 / 3, 2, 0],
    offsets: [1, 2, 3, 4],
  });
});

test.each([
  [[], [], {}, /no rows/],
  [[[], []], [1, 2], {}, /no columns/],
  ["abc", [1], {}, /found "abc"/],
  [[1, 2], undefined, {}, /`y`.*found undefined/],
  [[1, 2], [1], {}, /`y` has 1 value, but the data has 2 rows/],
  [[1, null], [1, 2], {}, /Row 2, column "x".*null/],
  [[1, ""], [1, 2], {}, /Row 2.*found ""/],
  [[1, "0x10"], [1, 2], {}, /Row 2.*0x10/],
  [Float64Array.of(1, Number.NaN), [1, 2], {}, /Row 2.*NaN/],
  [[[1, 2], [3]], [1, 2], {}, /Row 2.*2 values.*found 1 value/],
  [[1, 2, 3], [1, 2, "3o"], {}, /Row 3, column "y".*"3o"/],
  [[1, 2, 3], ["a", "b", null], {}, /Row 3.*label/],
  [{ data: new Float64Array(3), rows: 2, columns: 2 }, [1, 2], {}, /3 values.*need 4/],
  [[1, 1e200], [1, 2], { degree: 2 }, /Row 2: "x\^2" is too large/],
  [[1, 2], [1, 2], { weights: [1, -1] }, /Row 2.*weight.*-1/],
  [[1, 2], [1, 2], { weights: [0, 0] }, /Every weight is 0/],
  [[1, 2], [1, 2], { weights: "w" }, /`weights` names a column/],
  [[1, 2], [1, 2], { features: ["a"] }, /`features` is for tables/],
  [[1, 2], [1, 2], { classWeight: "balanced" }, /classifiers/],
  [[1, 2], [1, 1], { loss: "logistic" }, /only one class/],
  [[1, 2, 3], [0.1, 0.2, 0.7], { loss: "logistic" }, /squared loss/],
  [[1, 2], [1, -1], { loss: "poisson" }, /Row 2.*0 or more/],
  [[1, 2], [0, 0], { loss: "poisson" }, /Every value/],
  [[1, 2], [0, 1], { loss: "gamma" }, /Row 1.*more than 0/],
  [sparse({ indices: [0, 2] }), [1, 2], {}, /Row 2.*from 0 to 1, found 2/],
  [sparse({ indices: [-1, 1] }), [1, 2], {}, /Row 1.*found -1/],
  [sparse({ indices: [0.5, 1] }), [1, 2], {}, /Row 1.*found 0.5/],
  [sparse({ indptr: [0, 3, 2] }), [1, 2], {}, /indptr/],
  [sparse({ indptr: [0, 2] }), [1, 2], {}, /indptr/],
  [sparse({ indptr: undefined }), [1, 2], {}, /indptr/],
  [sparse({ data: [1, null] }), [1, 2], {}, /Row 2, column "x2".*null/],
  [sparse({ data: Float64Array.of(1, Number.NaN) }), [1, 2], {}, /Row 2, column "x2".*NaN/],
  [sparse({ columns: 2 ** 31 }), [1, 2], {}, /limit/],
  [sparse(), [1, 2], { degree: 2 }, /dense/],
])("%j, %j with %j is refused", (x, y, options, message) => {
  expect(() => read(x, y, options)).toThrow(message);
  expect(() => read(x, y, options)).toThrow(FallLineError);
});
