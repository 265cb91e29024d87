import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseTable } from "../../dist/files-browser.js";
import { fit } from "../../dist/index.js";
import { plots, report } from "../../dist/plot.js";
import { collisions, overflow, useBrowser } from "./browser.ts";

const newPage = useBrowser();
const real = (name) => `../shared/data/real/${name}.csv`;

test.each([
  ["examples/chocolate.csv", { method: "batch", reduction: "sum", rate: 0.001, start: [4, 1], epochs: 300 }],
  [real("mtcars"), { target: "mpg", features: ["hp"], degree: 2, method: "nesterov" }],
  [real("diamonds"), { target: "price", method: "batch" }],
  [real("penguins"), { target: "species", features: ["bill_length_mm", "flipper_length_mm"], l2: "auto" }],
  [real("hour"), { target: "cnt", features: ["dteday"], loss: "poisson" }],
  [real("titanic"), { target: "Survived", features: ["Fare"], loss: "logistic" }],
])("the report of %s is small, and wide or narrow has no text over other text", async (file, options) => {
  const table = await parseTable(readFileSync(file));
  const text = report(fit(table, { ...options, trace: true }), table);
  expect(Buffer.byteLength(text)).toBeLessThan(2e6);
  const page = await newPage();
  await page.setContent(text);
  for (const width of [1200, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.locator("svg[role=img]:visible").count()).toBeGreaterThan(5);
    expect(await collisions(page)).toEqual([]);
    expect(await overflow(page)).toBeLessThanOrEqual(0);
  }
});

test("a plot is well-formed XML whatever its labels hold, and follows the theme asked for", async () => {
  const table = { name: ["a&b", "<c>", '"d"\u0001', "e\u00a0f\ud800"], "x & <y>": [1, 2, 3, 4], y: [1, 3, 2, 5] };
  const page = await newPage({ colorScheme: "dark" });
  const papers = [];
  for (const theme of ["auto", "light", "dark"]) {
    const { data } = plots(fit(table), table, { theme });
    await page.goto(`data:image/svg+xml;base64,${Buffer.from(data).toString("base64")}`);
    expect(await page.locator("text").allTextContents()).toEqual(expect.arrayContaining(["a&b", "<c>", "x & <y> →"]));
    papers.push(await page.$eval("rect", (paper) => getComputedStyle(paper).fill));
  }
  expect(papers).toEqual(["rgb(23, 28, 36)", "rgb(255, 255, 255)", "rgb(23, 28, 36)"]);
});

test.each(["auto", "light"])(
  "a plot in a page shrinks to its container, unless the page says otherwise: %s",
  async (theme) => {
    const table = { x: [1, 2, 3, 4], y: [1, 3, 2, 5] };
    const { data } = plots(fit(table), table, { theme });
    const page = await newPage();
    const holders = ['style="width:340px"', 'style="width:900px"', 'style="width:340px" class="own"'];
    await page.setContent(
      `<style>.own>svg{max-width:none}</style>${holders.map((holder) => `<div ${holder}>${data}</div>`).join("")}`,
    );
    const [narrow, wide, own] = await page.$$eval("div > svg", (all) =>
      all.map((svg) => svg.getBoundingClientRect().toJSON()),
    );
    expect([narrow.width, wide.width, own.width]).toEqual([340, 640, 640]);
    expect(narrow.height / 340).toBeCloseTo(wide.height / 640, 2);
  },
);
