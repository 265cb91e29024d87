import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import typescript from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { fitFile } from "../../dist/files.js";
import { collisions, overflow, useBrowser } from "./browser.ts";

const newPage = useBrowser();
let server: ChildProcess;
let address: string;

beforeAll(async () => {
  server = spawn(process.execPath, ["dist/cli.js", "playground", "--port", "0"]);
  const [announcement] = await once(server.stdout, "data");
  [address] = `${announcement}`.match(/http:\S+/);
});
afterAll(() => server.kill());

const settled = (page) => page.waitForSelector('#results[aria-busy="false"]:not(:has([aria-busy="true"]))');

async function visit(link = "", options = {}) {
  const page = await newPage(options);
  await page.goto(`${address}#${link}`);
  await settled(page);
  return page;
}

async function type(page, name, text) {
  await page.fill(`[name=${name}]`, text);
  await page.keyboard.press("Enter");
  await settled(page);
}

async function open(page, name, text) {
  await page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await settled(page);
}

async function download(page, what) {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.click(`#download-${what}`)]);
  return readFileSync(await saved.path(), "utf8");
}

const standing = async (page) =>
  (await page.locator("#now tbody tr").first().locator("td").allTextContents()).map(Number);
const numbers = ({ intercept, coefficients }) => [intercept, ...coefficients];

test("opens on the chocolate run, whose model has the same bits as Node's", async () => {
  const page = await visit();
  const options = { method: "batch", reduction: "sum", rate: 0.001, start: [4, 1], epochs: 300 };
  const model = JSON.parse(await download(page, "model"));
  expect(numbers(model)).toEqual(numbers(await fitFile("examples/chocolate.csv", options)));
  expect(model.intercept).toBeCloseTo(-3.448185705127312, 11);
  expect(await page.textContent("#limit")).toContain("0.001018");
  expect(await download(page, "report")).toContain(">Switzerland</text>");
});

test("steps as the textbook does, with the line, the path and the curves moving together", async () => {
  const page = await visit();
  const drawings = () => Promise.all(["data", "contour", "objective"].map((name) => page.innerHTML(`#plot-${name}`)));
  await page.click("#rewind");
  expect((await standing(page)).slice(2)).toEqual([4, 1]);
  const before = await drawings();
  await page.click("#step");
  const rows = readFileSync("examples/chocolate.csv", "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").slice(1).map(Number));
  const slope = (term) => rows.reduce((sum, [x, y]) => sum + 2 * (4 + x - y) * term(x), 0);
  const stepped = [4 - 0.001 * slope(() => 1), 1 - 0.001 * slope((x) => x)];
  expect(await standing(page)).toEqual([1, expect.any(Number), ...stepped.map((value) => expect.closeTo(value, 5))]);
  for (const [at, drawing] of (await drawings()).entries()) expect(drawing).not.toBe(before[at]);
});

test("moves the predictions where there is no line to draw", async () => {
  const page = await visit("data=multiple");
  const heights = (selector, pattern) =>
    page.$$eval(
      `#plot-predicted ${selector}`,
      (marks, source) => marks.flatMap((mark) => mark.outerHTML.match(new RegExp(source, "g"))),
      pattern.source,
    );
  await page.click("#rewind");
  const atFirst = await heights(".dots", /,[\d.]+h0/);
  expect([atFirst.length, new Set(atFirst).size, await page.locator("#plot-predicted circle").count()]).toEqual([
    100, 1, 0,
  ]);
  await page.press("#scrubber", "End");
  expect(new Set(await heights("circle", /cy="[\d.]+/)).size).toBe(100);
  expect(await page.locator("#plot-predicted .dots").count()).toBe(0);
});

test("plays, and stays where it is paused", async () => {
  const page = await visit();
  await page.click("#play");
  await page.waitForFunction(() => document.querySelector("#scrubber").valueAsNumber > 2);
  await page.getByRole("button", { name: "Pause" }).click();
  const paused = await page.textContent("#epoch");
  await page.waitForTimeout(500);
  expect(await page.textContent("#epoch")).toBe(paused);
  expect(paused).not.toBe("Epoch 300 of 300");
});

test("explains a divergence past the slider's mark, offers no model, and recovers with scaling", async () => {
  const page = await visit();
  const mark = await page.locator("#limit").boundingBox();
  const track = await page.locator("#rate-slider").boundingBox();
  const pick = async (shift) => {
    await page.mouse.click(track.x + 10, track.y + track.height / 2);
    await page.mouse.click(mark.x + mark.width + shift, track.y + track.height / 2);
    await settled(page);
    return page.innerText("#reading");
  };
  expect(await pick(-5)).toMatch(/^Stopped/);
  expect(await pick(4)).toMatch(/^Diverged.*above the stable limit of 0\.00102/s);
  expect(await page.isDisabled("#download-model")).toBe(true);
  await page.check("[name=scaling]");
  await settled(page);
  expect(await page.innerText("#reading")).toBe("Converged");
  expect((await standing(page)).slice(2)).toEqual([expect.closeTo(-3.79217, 5), expect.closeTo(2.548737, 5)]);
});

test("keeps a race in the URL", async () => {
  const page = await visit();
  await page.check("[value=nesterov]");
  await type(page, "rate", "0.0002");
  const again = await visit(new URL(page.url()).hash.slice(1));
  expect(await again.locator("#now tbody th").allTextContents()).toEqual(["batch", "nesterov"]);
  expect(await again.innerText("#now")).toBe(await page.innerText("#now"));
});

test("copies code and a command that give the page's own model", async () => {
  const page = await visit("data=exam&l2=0.01", { permissions: ["clipboard-read", "clipboard-write"] });
  const copy = async (what) => {
    await page.click(`[data-copy=${what}]`);
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const expected = numbers(JSON.parse(await download(page, "model")));
  const command = `${(await copy("command")).replace("fall-line", "node dist/cli.js")} --json`;
  expect(numbers(JSON.parse(execFileSync("sh", ["-c", command], { stdio: "pipe" })))).toEqual(expected);
  const input = typescript.transpile(await copy("code"), { target: "es2022", module: "es2022" });
  const printed = execFileSync(process.execPath, ["--input-type=module"], { input, env: {} });
  expect(`${printed}`.match(/-?\d[\d.e-]*/g).map(Number)).toEqual(expected);
});

test("fits a dropped file, and shows markup in it as text", async () => {
  const page = await visit();
  const [x, y, label] = ["<img>", "<b>y</b>", "</text><i>one"];
  const text = `name;${x};${y}\n${label};1,5;4\ntwo;2,5;6\nthree;3,5;8\nfour;5;11\n`;
  await page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([contents], "<u>mine.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, text);
  await settled(page);
  expect(await page.textContent(".equation")).toBe(`${y} = 1 + 2 × ${x}`);
  expect(await page.locator("#plot-data text").allTextContents()).toContain(label);
  expect(await page.locator(".layout :is(img, b, i, u)").count()).toBe(0);
  const saved = await newPage();
  await saved.setContent(await download(page, "report"));
  expect(await saved.locator("img, b, i, u").count()).toBe(0);
});

test("says what it left out of a file, on the page and in the report", async () => {
  const page = await visit();
  await open(page, "shops.csv", "shop,staff,sales\na,2,21\nb,3,33\nc,5,48\nTotal,10,102\n");
  expect(await page.textContent("#fit .notes")).toMatch(/Total.*left out/);
  expect(await download(page, "report")).toMatch(/Total.*left out/);
});

test("lets the reader settle dates that could be read two ways", async () => {
  const page = await visit();
  await open(page, "days.csv", "day,y\n01/02/2024,10\n03/02/2024,14\n04/02/2024,16\n09/02/2024,26\n");
  expect(await page.textContent("#problem")).toContain("dateOrder");
  await page.selectOption("[name=dateOrder]", "dmy");
  await settled(page);
  expect(JSON.parse(await download(page, "model")).coefficients).toEqual([expect.closeTo(2, 6)]);
  expect(await page.textContent("#command")).toContain("--date-order dmy");
});

test("holds a link's settings until its file is opened again", async () => {
  const page = await visit("data=file&target=x0&features=y&epochs=7");
  expect(await page.textContent("#problem")).toMatch(/Open it again/);
  await open(page, "multiple.csv", readFileSync("examples/multiple.csv"));
  expect(await page.textContent(".equation")).toMatch(/^x0 = \S+ \+ \S+ × y$/);
});

test("says what is wrong with a file or a setting, and shows no stale fit", async () => {
  const page = await visit();
  await open(page, "stray.csv", "x,y\n1,2\n2,4\n3,12o\n4,8\n5,10\n6,12\n");
  expect(await page.textContent("#problem")).toContain('"12o"');
  expect(await page.isHidden("#outcome")).toBe(true);
  await page.selectOption("[name=data]", "simple");
  await settled(page);
  await type(page, "rate", "fast");
  expect(await page.textContent("#problem")).toMatch(/rate.*"fast"/);
  await type(page, "rate", "0.01");
  expect(await page.isHidden("#problem")).toBe(true);
});

const sidebar = async (page) => [
  await page.textContent("#limit"),
  await page.textContent("#start-hint"),
  await page.getAttribute("[name=rate]", "placeholder"),
];

test("forgets the last file when a new one fails, and offers another target than its last column", async () => {
  const page = await visit("", { viewport: { width: 375, height: 700 } });
  await open(page, "apart.csv", "x,y,<b>kind\n1,2,a\n2,5,a\n3,5,a\n4,9,b\n5,9,b\n6,13,b\n");
  expect(await page.textContent("#problem")).toMatch(/separa/);
  expect(await sidebar(page)).toEqual(["", "", ""]);
  expect(await page.innerText("#guess")).toContain('The last column, "<b>kind", was taken as the target');
  await page.click("#choose-target");
  expect(await page.locator("[name=target]:focus").isVisible()).toBe(true);
  await page.selectOption("[name=target]", "y");
  await settled(page);
  expect([await page.isHidden("#guess"), await page.isHidden("#problem")]).toEqual([true, true]);
  expect(await page.textContent("#start-hint")).toContain("intercept, x");
});

test("keeps the limit and the start's hint through a slip, and drops them with the problem that they were of", async () => {
  const page = await visit();
  const before = await sidebar(page);
  await type(page, "start", "1, 2, 3");
  expect([await page.isVisible("#problem"), await page.isVisible("#guess")]).toEqual([true, false]);
  expect(await sidebar(page)).toEqual(before);
  await type(page, "degree", "high");
  expect([...(await sidebar(page)), await page.isDisabled("#rate-slider")]).toEqual(["", "", "", true]);
  await type(page, "degree", "1");
  expect([...(await sidebar(page)), await page.isDisabled("#rate-slider")]).toEqual([...before, false]);
});

test("gives the slider's stable limit in its explanation too", async () => {
  const page = await visit("data=exam");
  const [limit] = (await page.textContent("#limit")).match(/[\d.]+$/);
  expect(await page.textContent("#reading")).toContain(`${limit} at the minimum`);
});

test("reads a feature as categories, as Node does, for as long as it is a feature", async () => {
  const file = "../shared/data/real/hour.csv";
  const page = await visit("data=file&target=cnt&features=hr&features=temp&features=hum&loss=poisson&methods=newton");
  await open(page, "hour.csv", readFileSync(file));
  await page.click("#categories summary");
  expect(await page.locator("#categorical label:visible").allTextContents()).toEqual(["hr", "temp", "hum"]);
  await page.check("[name=categorical][value=hr]");
  await settled(page);
  const options = { target: "cnt", loss: "poisson", features: ["hr", "temp", "hum"], categorical: ["hr"] };
  const expected = numbers(await fitFile(file, options)).map((value) => expect.closeTo(value, 6));
  expect(numbers(JSON.parse(await download(page, "model")))).toEqual(expected);
  expect(await page.textContent("#command")).toContain("--categorical hr");
  expect(page.url()).toContain("categorical=hr");
  await page.uncheck("[name=features][value=hr]");
  await settled(page);
  expect(await page.textContent("#command")).not.toContain("--categorical");
});

test("reads a file again for a column of numbers and words that is made a category", async () => {
  const page = await visit();
  await open(page, "rooms.csv", "rooms,y\n1,2\n2,4\n3+,9\n1,3\n2,5\n1,2\n");
  expect(await page.textContent("#problem")).toContain("categorical");
  await page.click("#categories summary");
  await page.check("[name=categorical][value=rooms]");
  await settled(page);
  expect(await page.textContent(".equation")).toContain("[rooms=3+]");
});

test("holds out the rows that Node does, and shows their score", async () => {
  const file = "../shared/data/real/titanic.csv";
  const page = await visit();
  await open(page, "titanic.csv", readFileSync(file));
  await page.selectOption("[name=target]", "Survived");
  await settled(page);
  await page.selectOption("[name=loss]", "logistic");
  await type(page, "holdout", "0.2");
  const { holdout } = await fitFile(file, { target: "Survived", loss: "logistic", holdout: 0.2 });
  expect(JSON.parse(await download(page, "model")).holdout.confusion).toEqual(holdout.confusion);
  expect(await page.innerText("#fit .measures")).toMatch(/^Accuracy, held out\s+0\.8056/);
  expect(await page.textContent("#command")).toContain("--holdout 0.2");
});

test("answers input during a long fit of diamonds.csv, and lets a newer setting take over", async () => {
  const page = await visit();
  const file = "../shared/data/real/diamonds.csv";
  await open(page, "diamonds.csv", readFileSync(file));
  await page.selectOption("[name=target]", "price");
  await settled(page);
  await page.uncheck("[name=scaling]");
  await type(page, "rate", "1e-7");
  await page.check("[value=stochastic]");
  await page.fill("[name=epochs]", "10000000");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => /epoch \d+ of 10000000/.test(document.querySelector("#status").textContent));
  await page.uncheck("[value=stochastic]");
  await page.check("[name=scaling]");
  await settled(page);
  const inNode = await fitFile(file, { target: "price", method: "batch", epochs: 10_000_000 });
  expect(numbers(JSON.parse(await download(page, "model")))).toEqual(numbers(inNode));
  expect(Buffer.byteLength(await download(page, "report"))).toBeLessThan(2e6);
});

test("races methods on Rosenbrock's function, whose stable limit is 2 over 1001.6", async () => {
  const page = await visit("data=rosenbrock&methods=lbfgs&methods=batch");
  expect(await page.locator("#now tbody tr:last-child td").allTextContents()).toEqual([
    expect.anything(),
    expect.anything(),
    "1",
    "1",
  ]);
  expect(await page.textContent("#limit")).toContain("0.001997");
  await type(page, "rate", "0.05");
  expect(await page.innerText("#reading")).toMatch(/batch: Diverged/);
});

test("works by keyboard alone", async () => {
  const page = await visit();
  for (const key of ["Tab", "Enter", "Tab", "Tab", "Enter", "Shift+Tab", "Space", "Space"])
    await page.keyboard.press(key);
  expect(await page.textContent("#epoch")).toBe("Epoch 2 of 300");
  await page.focus("[name=rate]");
  for (const key of ["Tab", "End"]) await page.keyboard.press(key);
  await settled(page);
  expect(await page.innerText("#reading")).toMatch(/^Diverged/);
});

test.each([
  [1360, "light"],
  [340, "dark"],
])("shows every example at %i pixels, %s, with nothing overlapping or spilling", async (width, colorScheme) => {
  const page = await visit("", { viewport: { width, height: 800 }, colorScheme });
  for (const id of await page.$$eval("[name=data] option", (options) => options.map(({ value }) => value))) {
    await page.selectOption("[name=data]", id);
    await settled(page);
    expect([id, await page.isHidden("#problem"), await page.locator("#reading .failed").count()]).toEqual([
      id,
      true,
      0,
    ]);
    expect(await collisions(page)).toEqual([]);
    expect(await overflow(page)).toBeLessThanOrEqual(0);
  }
});
