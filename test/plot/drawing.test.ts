import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { chooseTicks, linearAxis, logAxis } from "../../src/plot/draw/axis.ts";
import { largestFew, thin } from "../../src/plot/draw/few.ts";
import { placeLabels } from "../../src/plot/draw/labels.ts";
import { shortenApart } from "../../src/plot/draw/shorten-apart.ts";
import { shorten, textWidth } from "../../src/plot/draw/text.ts";
import { RocCounts } from "../../src/plot/figures/classes.ts";
import { contourPlot, toSvg } from "../../src/plot/index.ts";
import { reader } from "./helpers.ts";

const seeded = { seed: 4, numRuns: 60 };
const written = (axis, length = 400) => chooseTicks(axis, length, "across").map(({ text }) => text);

describe("labels", () => {
  const frame = { width: 400, height: 300 };
  const point = fc.tuple(fc.integer({ min: 5, max: 395 }), fc.integer({ min: 5, max: 295 }));

  test("stay in the frame and off each other, however crowded the points", () => {
    const label = fc.record({ point, text: fc.string({ minLength: 1, maxLength: 16 }) });
    const property = fc.property(fc.array(label, { maxLength: 40, size: "max" }), (wanted) => {
      const boxes = placeLabels(
        wanted,
        wanted.map((label) => label.point),
        [],
        frame,
      ).map(({ box }) => box);
      for (const [at, a] of boxes.entries()) {
        expect(a.left >= 0 && a.top >= 0 && a.right <= 400 && a.bottom <= 300).toBe(true);
        const touching = boxes
          .slice(at + 1)
          .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom);
        expect(touching).toEqual([]);
      }
    });
    fc.assert(property, { ...seeded, numRuns: 25 });
  });

  test("of rows at the very same place are all written", () => {
    const wanted = ["one", "two", "three", "four"].map((text) => ({ text, point: [200, 150] }));
    expect(placeLabels(wanted, [[200, 150]], [], frame)).toHaveLength(4);
  });

  test("are cut between whole characters", () => {
    const cut = shorten("😀".repeat(50), 100);
    expect(cut).toMatch(/^(😀)+…$/u);
    expect(textWidth(cut)).toBeLessThanOrEqual(100);
  });
});

describe("texts that are shortened side by side", () => {
  const cut = (texts, width) =>
    shortenApart(
      texts.map((text) => ({ text })),
      width,
    ).map(({ text }) => text);

  test("keep the words that tell them apart", () => {
    const levels = ["INLAND", "ISLAND", "NEAR BAY", "NEAR OCEAN"];
    const shown = cut(
      ["latitude", "housing_median_age_in_years", ...levels.map((level) => `ocean_proximity=${level}`)],
      130,
    );
    expect(shown).toEqual([
      "latitude",
      expect.stringMatching(/^housing_median\w*…$/),
      ...levels.map((level) => expect.stringMatching(`^oce\\w*…${level}$`)),
    ]);
  });

  test("fit, and differ exactly where the whole texts do", () => {
    const word = fc.constantFrom("a", "b", " ", "=", "😀", "WWWWWWWW", "a long stretch in common ", "0000000000000000");
    const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(""));
    const property = fc.property(
      fc.array(text, { maxLength: 30, size: "max" }),
      fc.integer({ min: 72, max: 300 }),
      (texts, width) => {
        const shown = cut(texts, width);
        expect(shown.map((one) => shown.indexOf(one))).toEqual(texts.map((one) => texts.indexOf(one)));
        for (const one of shown) expect([textWidth(one) <= width + 1e-9, one.isWellFormed()]).toEqual([true, true]);
      },
    );
    fc.assert(property, { ...seeded, numRuns: 300 });
  });
});

describe("ticks", () => {
  test("each say their own value, at any scale and distance from zero", () => {
    const property = fc.property(
      fc.integer({ min: -150, max: 150 }),
      fc.integer({ min: 0, max: 11 }),
      (power, closeness) => {
        const low = 1.37 * 10 ** power;
        const span = low * 10 ** -closeness;
        const ticks = chooseTicks(linearAxis("", [low, low + span]), 300, "up");
        expect(ticks.length).toBeGreaterThan(1);
        for (const { value, text } of ticks) {
          expect(Math.abs(Number(text.replaceAll(",", "").replace("−", "-")) - value)).toBeLessThan(span / 100);
        }
      },
    );
    fc.assert(property, seeded);
  });

  test.each([
    [[0], ["−1", "0", "1"]],
    [[5], ["5"]],
    [
      [0, 1],
      ["0", "1"],
    ],
    [
      [2019, 2020],
      ["2019", "2020"],
    ],
  ])("of the whole numbers %j are whole", (values, expected) => {
    expect(written(linearAxis("", values))).toEqual(expected);
  });

  test("on a log scale fall on round powers", () => {
    expect(written(logAxis("", [1e-12, 1]), 500)).toEqual(["1e-12", "1e-10", "1e-8", "1e-6", "1e-4", "0.01", "1"]);
  });

  test("of dates are as coarse as they can be", () => {
    const days = (from, to) => ({ domain: [from, to].map((date) => Date.parse(date) / 86_400_000), kind: "date" });
    expect(written(days("2019-12-01", "2024-02-01"))).toEqual(["2020", "2021", "2022", "2023", "2024"]);
    expect(written(days("2024-02-27", "2024-03-01"))).toEqual(["2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01"]);
  });
});

test("a thinned run keeps its first steps and its last", () => {
  const kept = thin([...Array(1000).keys()], 30);
  expect(kept).toHaveLength(30);
  expect([...kept.slice(0, 4), kept.at(-1)]).toEqual([0, 1, 2, 3, 999]);
});

test("the largest few are those that a full sort puts first", () => {
  const property = fc.property(
    fc.array(fc.nat(20), { maxLength: 40 }),
    fc.integer({ min: 1, max: 8 }),
    (sizes, limit) => {
      const sorted = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
      expect(largestFew(sizes.length, limit, (at) => sizes[at])).toEqual(sorted.slice(0, limit));
    },
  );
  fc.assert(property, seeded);
});

test("the area under a ROC curve is the chance that a positive outranks a negative, with ties as half", () => {
  const row = fc.record({ score: fc.nat(6), positive: fc.boolean(), weight: fc.integer({ min: 1, max: 3 }) });
  const property = fc.property(fc.array(row, { minLength: 2, maxLength: 30 }), (rows) => {
    let [wins, all] = [0, 0];
    for (const a of rows.filter(({ positive }) => positive)) {
      for (const b of rows.filter(({ positive }) => !positive)) {
        all += a.weight * b.weight;
        wins += (a.weight * b.weight * (Math.sign(a.score - b.score) + 1)) / 2;
      }
    }
    const counts = new RocCounts(rows.map(({ score }) => score));
    for (const { score, positive, weight } of rows) counts.add(score, positive, weight);
    const curve = counts.curve("");
    if (all === 0) expect(curve).toBeUndefined();
    else expect(curve.area).toBeCloseTo(wins / all, 12);
  });
  fc.assert(property, seeded);
});

describe("contours of any function", () => {
  const bowl = ([x, y]) => (x - 1) ** 2 + 4 * (y + 0.5) ** 2 + (x - 1) * (y + 0.5);

  test("join points of equal height", () => {
    const svg = toSvg(contourPlot(bowl, { xDomain: [-4, 6], yDomain: [-3, 4] }));
    const inside = ([x, y]) => x > -4 && x < 6 && y > -3 && y < 4;
    const rings = reader(svg)
      .lines(".region")
      .map((ring) => ring.filter(inside).map((point) => Math.sqrt(bowl(point))));
    expect(rings.length).toBeGreaterThan(8);
    for (const heights of rings) expect(Math.max(...heights) - Math.min(...heights)).toBeLessThan(0.08);
  });

  test("frame a divergent path's first steps, and not its last", () => {
    const points = Array.from({ length: 400 }, (_, step) => [3, -0.5 + (-1.3) ** step]);
    const figure = contourPlot(bowl, { paths: [{ name: "wild", points }], minimum: [1, -0.5] });
    expect(figure.y.domain[1]).toBeGreaterThan(0.5);
    expect(figure.y.domain[1]).toBeLessThan(10);
    expect(toSvg(figure)).not.toMatch(/NaN|Infinity|e\+/);
  });

  test.each([
    ["is constant", () => 3],
    ["is undefined in places", ([x, y]) => Math.log(x) + y * y],
    ["is never defined", () => Number.NaN],
  ])("are drawn soundly where it %s", (_, f) => {
    expect(toSvg(contourPlot(f))).not.toMatch(/NaN|Infinity/);
  });
});
