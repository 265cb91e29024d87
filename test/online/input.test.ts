import { fileURLToPath } from "node:url";
import { tableFromArrays } from "apache-arrow";
import { build } from "vite";
import { describe, expect, test } from "vitest";
import { createLearner, predict } from "../../src/index.ts";

const good = { town: "Leeds", area: 900, sold: "2024-01-05", price: 3 };
const fresh = { town: "Hull", area: "1,200.5", sold: "2024-02-05", price: 4, rooms: 3 };

function expectRefusal(learner, args, message) {
  const before = JSON.stringify(learner);
  expect(() => learner.learn(...args)).toThrow(message);
  expect(JSON.stringify(learner)).toBe(before);
}

describe("a bad row is an error that leaves the learner as it was", () => {
  test.each([
    [[[1, Number.NaN], 3], /Row 1, column "x2": expected a finite number, found NaN/],
    [
      [
        [
          [1, 2],
          [3, "12o"],
        ],
        [1, 2],
      ],
      /Row 2, column "x2".*"12o"/,
    ],
    [[{ data: Float64Array.of(1, 2, Infinity, 4), rows: 2, columns: 2 }, [1, 2]], /Row 2, column "x1".*Infinity/],
    [[[1, 2, 3], 3], /expected 2 values, as in earlier rows, found 3/],
    [[[1, 1e200], 3], /within ±1e\+50/],
    [[[1, 2], null], /column "y": expected a finite number, found null/],
    [[[1, 2], -1], /0 or more for the poisson loss/],
    [[[[1, 2]], [1, 2]], /`y` has 2 values/],
    [[[1, 2], 3, { weights: -1 }], /a weight of 0 or more/],
    [[[1, 2], 3, { weight: 1 }], /no option "weight"/],
    [[{ indices: [900, -1], data: [1, 1] }, 3], /expected an index/],
    [[{ indices: [900], data: [1] }, "many"], /found "many"/],
    [[{ indices: [2e9], data: [1] }, 3], /limit is 10000000/],
    [[good], /give it x and y/],
    [[[1, 2]], /need a y|give it x and y/],
  ])("among numbers: %j", (args, message) =>
    expectRefusal(createLearner({ loss: "poisson" }).learn([1, 2], 3), args, message),
  );

  test.each([
    [{ area: "12o" }, /Row 2, column "area": expected a number, found "12o"/],
    [{ sold: "01/02/2024" }, /Set `dateOrder`/],
    [{ sold: "2024-02-30" }, /expected a date/],
    [{ sold: 1.7e12 }, /expected a date/],
    [{ town: {} }, /expected text, found an object/],
    [{ price: Infinity }, /expected a finite number/],
    [{ area: null }, /expected a value, found null/],
  ])("among objects, after one that brought a level and a column: %j", (change, message) => {
    const learner = createLearner({ missing: "error" }).learn(good);
    expectRefusal(learner, [[fresh, { ...good, ...change }]], message);
    expect(learner.learn(fresh).toJSON()).toEqual(createLearner({ missing: "error" }).learn([good, fresh]).toJSON());
  });

  test("even the first, which would have chosen the loss and the columns", () => {
    expectRefusal(
      createLearner(),
      [
        [1, 2],
        ["yes", null],
      ],
      /expected a label/,
    );
    expectRefusal(createLearner({ target: "prize" }), [good], /Did you mean "price"/);
    expectRefusal(createLearner({ classes: ["a", "b"] }), [1, "c"], /one of "a", "b", found "c"/);
    expectRefusal(createLearner({ features: ["area:town"] }), [good], /no interactions/);
  });
});

test.each([
  [{ rate: 0.1 }, /rate does not apply to a learner/],
  [{ classWeight: "balanced" }, /Give `weights`/],
  [{ l1: "auto" }, /l1 must be a number for a learner/],
  [{ missing: "mean" }, /"drop" or "error"/],
  [{ forget: 0.99 }, /0.01 for a factor of 0.99/],
  [{ forgetting: 0.1 }, /Did you mean "forget"/],
  [{ delta: 1 }, /belongs to the Huber loss/],
  [{ loss: "gamma", classes: [0, 1] }, /left out for the gamma loss/],
])("the options %j are refused by name", (options, message) => expect(() => createLearner(options)).toThrow(message));

test("there is no model before a row, and the message says where rows were lost", () => {
  expect(() => createLearner().model()).toThrow(/No row has been learned/);
  expect(() => createLearner().learn({ note: null, y: 1 }).model()).toThrow(/column "note"/);
});

test("objects, text, columns and Arrow give one model, with weights and an offset by name", () => {
  const columns = { id: [7, 8, 9, 10], x: [1, 2, 3, 1500.5], w: [1, 2, 1, 3], base: [0, 1, 0, 1], y: [3, 6, 7, 3003] };
  const rows = columns.x.map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])),
  );
  const spelled = rows.map((row) => ({ ...row, x: `$${row.x.toLocaleString("en-US")}` }));
  for (const data of [rows, spelled, columns, tableFromArrays(columns)]) {
    const model = createLearner({ weights: "w", offset: "base", ignore: ["id"] })
      .learn(data)
      .model();
    expect(predict(model, [{ x: 10, base: 100 }])[0]).toBeCloseTo(121, 8);
  }
});

test("a bundle of fit and predict holds none of the learner", async () => {
  const library = JSON.stringify(fileURLToPath(new URL("../../dist/index.js", import.meta.url)));
  const { encoded } = await import("../../src/compute/generated/online.ts");
  // Its opening, which lists its functions' types, less the characters that a minifier may spell otherwise.
  const [opening] = encoded.match(/[^"'`\\{<]{40}/);
  const bundle = async (names) => {
    const source = `import { ${names} } from ${library}; window.used = [${names}];`;
    const page = {
      name: "page",
      resolveId: (id) => (id === "page" ? id : undefined),
      load: (id) => (id === "page" ? source : undefined),
    };
    const { output } = await build({
      configFile: false,
      logLevel: "silent",
      plugins: [page],
      build: { write: false, rollupOptions: { input: "page" } },
    });
    return [opening, "per-column", "sees each row once"].map((mark) => output[0].code.includes(mark));
  };
  expect(await bundle("fit, predict")).toEqual([false, false, false]);
  expect(await bundle("createLearner")).toEqual([true, true, true]);
});
