import { mean } from "d3";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { fit, objectiveSurface, penaltyPath } from "../../src/fitting/fit.ts";
import { gridPoints } from "../../src/plot/figures/grid.ts";
import { figures, penaltyPathPlot, plots, toSvg } from "../../src/plot/index.ts";
import { buildScene } from "../../src/plot/scene/scene.ts";
import { attempt, chocolateRun, example, parse, reader, texts, vertices } from "./helpers.ts";

const chocolate = await example("chocolate");
const multiple = await example("multiple");
const exam = await example("simulated-exam");
const through = ([[x0, y0], [x1, y1]]) => [y0 - (x0 * (y1 - y0)) / (x1 - x0), (y1 - y0) / (x1 - x0)];
const near = (values, within) => values.map((value) => expect.closeTo(value, -Math.log10(2 * within)));

describe("the chocolate run", () => {
  const drawn = plots(fit(chocolate, chocolateRun), chocolate);

  test("labels every country, and names both axes", () => {
    const names = chocolate.columns.slice(1).map(({ name }) => name);
    expect(texts(drawn.data)).toEqual(
      expect.arrayContaining([...chocolate.columns[0].levels, `${names[0]} →`, `↑ ${names[1]}`]),
    );
  });

  test("draws the points, the trail from the start, the last line and the exact one where they belong", () => {
    const { lines, dots } = reader(drawn.data);
    expect(dots()[0]).toEqual(near([6.3, 8], 0.12));
    const trail = lines('[stroke-width="0.8"]');
    expect(trail).toHaveLength(301);
    expect(through(trail[0])).toEqual(near([4, 1], 0.12));
    expect(through(lines('[stroke-width="2.5"]')[0])).toEqual(near([-3.448, 2.502], 0.12));
    expect(through(lines("[stroke-dasharray]")[0])).toEqual(near([-3.792, 2.549], 0.12));
  });

  test("shows both components of the gradient swinging", () => {
    const curves = [...parse(drawn.gradient).querySelectorAll(".line")].map(vertices);
    expect(curves.map((curve) => curve.length)).toEqual([301, 301]);
    for (const curve of curves) {
      const rises = curve.slice(1, 40).map(([, y], at) => y > curve[at][1]);
      expect(rises.slice(1).every((rise, at) => rise !== rises[at])).toBe(true);
    }
  });

  test("crosses the contours from its start to its end", () => {
    const [path] = reader(drawn.contour).lines(".line");
    expect([path[0], path.at(-1)]).toEqual([near([4, 1], 0.03), near([-3.448, 2.502], 0.03)]);
  });

  test("counts the labels that a small plot has no room for", () => {
    const shown = texts(plots(fit(chocolate, chocolateRun), chocolate, { width: 260, height: 90 }).predicted);
    const missing = chocolate.columns[0].levels.filter((country) => !shown.includes(country));
    expect(shown).toContain(`There was no room for ${missing.length} labels.`);
  });

  test("is drawn the same every time, and the same once the model has been saved", () => {
    expect(plots(JSON.parse(JSON.stringify(fit(chocolate, chocolateRun))), chocolate)).toEqual(drawn);
  });
});

describe("the plots that apply", () => {
  const descent = ["objective", "gradient", "gap", "change"];
  const regression = ["predicted", "residuals", "quantiles", "coefficients"];
  const counts = { x: [1, 2, 3, 4, 5, 6], n: [1, 1, 4, 5, 9, 14] };

  test.each([
    ["an exact line", chocolate, {}, ["data", ...regression]],
    ["a curve", chocolate, { degree: 3 }, ["data", ...regression]],
    ["a descent on five columns", multiple, { method: "batch", trace: true }, ["contour", ...descent, ...regression]],
    ["a lasso", multiple, { l1: 0.1 }, [...regression, "path"]],
    ["a chosen ridge", multiple, { l2: "auto" }, [...regression, "path", "validation"]],
    ["two classes", exam, {}, ["boundary", "roc", "coefficients"]],
    ["a hinge on one column", exam, { features: ["hours slept"], loss: "hinge", l2: 0.1 }, ["data", "roc", "path"]],
    ["counts", counts, { loss: "poisson" }, ["data", "predicted", "residuals", "coefficients"]],
    [
      "a line through the origin",
      counts,
      { intercept: false, method: "batch", trace: true },
      ["data", ...descent, ...regression],
    ],
  ])("to %s", (_, table, options, names) => {
    const drawn = plots(fit(table, options), table);
    expect(Object.keys(drawn)).toEqual(names);
    for (const svg of Object.values(drawn)) expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  });
});

test.each([
  ["a perfect fit", [1, 2, 3], [3, 5, 7]],
  ["two rows", [1, 2], [3, 4]],
  ["a constant target", [1, 2, 3], [5, 5, 5]],
  ["a target of zeros", [1, 2, 3], [0, 0, 0]],
  [
    "a constant column",
    [
      [1, 7],
      [2, 7],
      [3, 7],
      [4, 7],
    ],
    [1, 3, 2, 5],
  ],
  ["tiny values", [1e-150, 2e-150, 3e-150, 5e-150], [1e-100, 3e-100, 2e-100, 7e-100]],
  ["huge values", [1e100, 2e100, 3e100, 5e100], [1e120, 3e120, 2e120, 7e120]],
  ["timestamps", [1.7e12, 1.7e12 + 1, 1.7e12 + 2, 1.7e12 + 5], [1, 3, 2, 7]],
])("%s is drawn with sound coordinates", (_, x, y) => {
  for (const options of [{}, { method: "batch", trace: true }]) {
    const drawn = plots(fit(x, y, options), x, y);
    expect(drawn.predicted.match(/<circle/g)).toHaveLength(y.length);
    for (const svg of Object.values(drawn)) expect(svg).not.toMatch(/NaN|Infinity|undefined/);
  }
});

test("a run that overflows at once is still drawn beside the others", () => {
  const runs = [1e200, 0.1, 0.001].map((rate) => attempt(chocolate, { method: "batch", rate, epochs: 50 }));
  const drawn = plots(runs, chocolate);
  expect(texts(drawn.objective)).toEqual(expect.arrayContaining(["batch at 0.1", "batch at 0.001"]));
  for (const svg of Object.values(drawn)) expect(svg).not.toMatch(/NaN|Infinity|undefined/);
});

test("predictions follow categories, interactions and dropped rows, with no options given again", () => {
  const table = {
    town: ["a", "b", "c", "a", "b", "c", "a", "b", "c", "a"],
    size: [1, 2, 3, 4, 5, 6, 7, 9, 8, null],
    price: [12, 26, 42, 18, 35, 54, 24, 47, 62, 99],
  };
  const { predicted } = plots(fit(table, { features: ["town", "size", "town:size"] }), table);
  expect(reader(predicted).dots()).toEqual(table.price.slice(0, 9).map((price) => near([price, price], 0.3)));
});

test("a wild prediction is shown, and does not stretch the axis of actual values", () => {
  const model = fit([1, 2, 3, 4], [10, 21, 29, 40]);
  const { x, y } = figures(model, [1, 2, 3, -70], [10, 21, 29, 40]).predicted;
  expect(x.domain).toEqual(near([10, 40], 3));
  expect(y.domain[0]).toBeLessThan(-680);
});

test("an axis of whole numbers has only whole ticks, and any other keeps its fractions", () => {
  const fractions = (svg) => texts(svg).filter((text) => /^\d+\.\d+$/.test(text));
  const years = { year: [2019, 2020, 2021, 2022], shops: [1, 2, 2, 3] };
  for (const options of [{}, { degree: 2 }]) {
    const { data } = plots(fit(years, options), years);
    expect(texts(data)).toEqual(expect.arrayContaining(["2019", "2020", "2021", "2022", "1", "2", "3"]));
    expect(fractions(data)).toEqual([]);
  }
  const halves = { ...years, year: [2019, 2020.5, 2021, 2022] };
  expect(fractions(plots(fit(halves), halves).data)).toContain("2019.5");
});

test("each class's points lie in its own region of the boundary", () => {
  const corners = { a: [0, 0], b: [10, 0], c: [0, 10] };
  const rows = Object.entries(corners).flatMap(([kind, [x, y]]) =>
    [-1, 0, 1].map((step) => ({ x: x + step, y: y - step, kind })),
  );
  const regions = reader(plots(fit(rows, { l2: 0.01 }), rows).boundary).lines(".region");
  const holds = (ring, [x, y]) =>
    ring.filter(([u, v], at) => {
      const [s, t] = ring.at(at - 1);
      return v > y !== t > y && x < u + ((y - v) * (s - u)) / (t - v);
    }).length % 2;
  expect(regions.map((ring) => Object.values(corners).map((point) => holds(ring, point)))).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ]);
});

test("coefficients and their intervals are drawn in standard deviations of their terms", () => {
  const table = { metres: [-1, 1, -1, 1], grams: [-1000, -1000, 1000, 1000], y: [-5.1, -0.9, 1.1, 4.9] };
  const across = reader(plots(fit(table), table).coefficients)
    .dots()
    .map(([x]) => x);
  expect(across).toEqual(near([2, 3], 0.02));
});

test("long names that start alike stay apart on an axis, in a legend and beside points", () => {
  const start = "a very long beginning that every one of them has in common, and then";
  const kind = Array.from({ length: 8 }, (_, row) => `${start} ${["ash", "beech", "cedar", "deal"][row % 4]}`);
  const table = { name: kind.map((_, row) => `${start} ${row}`), kind, y: [1, 13, 25, 37, 6, 19, 31, 44] };
  const drawn = plots(fit(table, { l2: 0.01 }), table, { width: 340 });
  const endings = (svg) =>
    texts(svg)
      .flatMap((text) => text.match(/….*?(\w+)$/)?.[1] ?? [])
      .sort();
  expect(endings(drawn.coefficients)).toEqual(["beech", "cedar", "deal"]);
  expect(endings(drawn.path)).toEqual(["beech", "cedar", "deal"]);
  expect(endings(drawn.residuals)).toEqual([..."01234567"]);
});

test("a coefficient of exactly 0 is drawn unlike a small one, and the legend says so", () => {
  const table = { big: [-1, 1, -1, 1], small: [-1, -1, 1, 1], none: [1, -1, -1, 1], y: [-101, 99, -99, 101] };
  const { coefficients } = plots(fit(table, { l1: 1 }), table);
  const { dots } = reader(coefficients);
  expect(dots("g[fill='#ffffff']")).toEqual([dots()[2]]);
  expect(texts(coefficients)).toContain("exactly 0");
  expect(texts(plots(fit(multiple), multiple).coefficients)).not.toContain("exactly 0");
});

test("a penalty path names its largest coefficients", () => {
  expect(texts(toSvg(penaltyPathPlot(penaltyPath(multiple))))).toEqual(
    expect.arrayContaining(["x0", "x2", "l1 (log scale) →"]),
  );
});

describe("large data", () => {
  test("is sampled from end to end, and the plot says so", () => {
    const x = Float64Array.from({ length: 300_000 }, (_, row) => row);
    const y = x.map((value) => value + 9000 * Math.sin(value));
    const { data } = plots(fit(x, y), x, y);
    const across = reader(data)
      .dots()
      .map(([value]) => value);
    expect(across).toHaveLength(2010);
    expect([across[0], across[1999]]).toEqual(near([0, 300_000], 1500));
    expect(texts(data)).toContain(
      "Drawn from a random sample: 2,000 of 300,000 rows, with the rows that the fit misses by most.",
    );
  });

  const random = seededRandom(5);
  const many = (cell) => Array.from({ length: 60_000 }, (_, row) => cell(row));

  test("shows and names a single wild row, and keeps it out of the quantiles", () => {
    const table = { name: many((row) => `shop ${row}`), x: many(random), y: many(random).with(41_233, 500) };
    const { residuals, quantiles } = plots(fit(table), table);
    const highest = (svg) =>
      Math.max(
        ...reader(svg)
          .dots()
          .map(([, y]) => y),
      );
    expect(highest(residuals)).toBeCloseTo(499.5, -0.5);
    expect(texts(residuals)).toContain("shop 41233");
    expect(highest(quantiles)).toBeLessThan(1);
  });

  test("has the ROC curve of all its rows, however rare a class is", () => {
    const y = many((row) => row % 1500 === 7);
    const x = many((row) => random() + 0.3 * y[row]);
    const area = mean(
      x.filter((_, row) => y[row]).map((own) => mean(x, (other, row) => (y[row] ? null : +(own > other)))),
    );
    const [key] = figures(fit(x, y), x, y).roc.legend;
    expect(Number(key.text.match(/area (.*)\)/)[1])).toBeCloseTo(area, 2.8);
  });

  test("gives a rare level its true standard deviation", () => {
    const kind = many((row) => (row === 77 ? "rare" : "common"));
    const table = { x: many(random), kind, y: many((row) => (row === 77 ? 1000 : 0)) };
    const [, [effect]] = reader(plots(fit(table), table).coefficients).dots();
    expect(effect).toBeCloseTo((1000 * Math.sqrt(59_999)) / 60_000, 1);
  });

  test("stays sparse, and shows only its largest coefficients", () => {
    const random = seededRandom(3);
    const [rows, columns] = [3000, 200_000];
    const indices = Array.from({ length: 2 * rows }, (_, at) =>
      at % 2 ? 10 + Math.floor(random() * (columns - 10)) : (at / 2) % 10,
    );
    const x = {
      data: indices.map(() => 1),
      indices,
      indptr: Array.from({ length: rows + 1 }, (_, row) => 2 * row),
      rows,
      columns,
    };
    const y = Array.from({ length: rows }, (_, row) => (row % 10) + random());
    const { coefficients } = figures(fit(x, y, { l2: 0.1, standardize: false }), x, y);
    expect(coefficients.notes[0]).toBe("The largest 30 of 200,000 coefficients.");
    expect(coefficients.y.ticks.map(({ text }) => text)).toEqual(expect.arrayContaining(["x1", "x10"]));
  });
});

describe("a model that was fitted with more than its columns", () => {
  const random = seededRandom(8);
  const rows = Array.from({ length: 200 }, () => {
    const [x, z] = [random(), 9 * random()];
    return { x, z, count: 1 + 9 * random(), y: x + random(), label: x + random() > 1.3 };
  });
  const descent = { features: ["x", "z"], method: "batch", trace: true };

  test.each([
    { target: "y", weights: "count" },
    { target: "y", holdout: 0.3, seed: 5, l1: 0.01 },
    { target: "label", classWeight: "balanced" },
  ])("is drawn the same without being given %o again", (options) => {
    const model = fit(rows, { ...descent, ...options });
    const drawn = plots(JSON.parse(JSON.stringify(model)), rows);
    expect(drawn).toHaveProperty("contour");
    expect(drawn).toEqual(plots(model, rows, options));
  });

  test("is drawn on all of some new rows, which need no weights", () => {
    const model = fit(rows, { features: ["x"], target: "label", weights: "count", holdout: 0.3 });
    const fresh = [0.1, 0.2, 0.3, 0.4].map((x, row) => ({ x, label: row % 2 === 1 }));
    expect(figures(model, fresh).roc).toMatchObject({ legend: [{ text: "true (area 0.75)" }, {}], notes: [] });
  });

  test("has the ROC curve of the rows that it held out", () => {
    const model = fit(rows, { ...descent, target: "label", holdout: 0.3 });
    expect(buildScene(model, [rows], false).subject.roc.curves[0].area).toBeCloseTo(model.holdout.auc, 12);
  });

  test.each([
    { target: "label", l2: 0.1, weights: "count" },
    { target: "label", intercept: false, l1: 0.01, features: ["x", "z", "y"] },
    { target: "y", loss: "huber", delta: 0.2, reduction: "sum", offset: "count", start: [0, 40, 9] },
    { target: "count", loss: "poisson", holdout: 0.2 },
  ])("has the contours of its own objective with %o", (options) => {
    const { terrain, best } = buildScene(fit(rows, { ...descent, ...options, epochs: 20 }), [rows], false);
    const objective = objectiveSurface(rows, { features: descent.features, ...options });
    const [across, up] = [terrain.x, terrain.y].map(({ label }) => 1 + best.features.indexOf(label.split(" ").at(-1)));
    const minimum = [best.intercept, ...best.coefficients];
    const gaps = gridPoints(terrain.x, terrain.y, terrain.size).map(
      ([x, y], cell) => objective(minimum.with(across, x).with(up, y)) - terrain.values[cell],
    );
    expect(Math.max(...gaps) - Math.min(...gaps)).toBeLessThan(1e-9 * Math.max(...terrain.values.map(Math.abs)));
  });
});

test("a costly penalty path runs from the first coefficient to a little past the model's own strength", () => {
  const random = seededRandom(2);
  const x = Array.from({ length: 300 }, () => Array.from({ length: 120 }, random));
  const y = x.map(([first]) => 3 * first + random());
  const { strengths, parameters } = buildScene(fit(x, y, { l1: 0.02 }), [x, y], false).path;
  expect(parameters.slice(0, 2).map((fitted) => fitted.slice(1).some(Boolean))).toEqual([false, true]);
  expect(strengths.at(-1)).toBeCloseTo(0.005, 3);
  expect(parameters[strengths.indexOf(0.02)].slice(1)).toEqual(near(fit(x, y, { l1: 0.02 }).coefficients, 1e-5));
});

describe("a model with the wrong data", () => {
  const table = { x: [1, 2, 3, 4], y: [1, 3, 2, 9] };
  const options = { method: "batch", weights: [5, 1, 1, 0.1], trace: true };

  test("has no exact line that belongs to another problem", () => {
    const model = fit(table, options);
    expect(texts(plots(model, table).data)).not.toContain("exact");
    expect(texts(plots(model, table, options).data)).toContain("exact");
  });

  test("is refused if its terms differ", () => {
    const model = fit({ kind: ["a", "b", "a", "b"], y: table.y });
    expect(() => plots(model, { kind: ["a", "c", "a", "c"], y: table.y })).toThrow(
      /features are "kind=b", but this data gives "kind=c"/,
    );
  });

  test.each([
    ["no model", () => plots(undefined, table)],
    ["an empty list", () => plots([], table)],
    ["no data", () => plots(fit(table))],
    ["a width of nothing", () => plots(fit(table), table, { width: 0 })],
    ["an unknown theme", () => plots(fit(table), table, { theme: "sepia" })],
  ])("gets a clear error for %s", (_, call) => {
    expect(call).toThrow(expect.objectContaining({ name: "FallLineError" }));
  });
});
