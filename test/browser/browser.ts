import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

/** Starts Chromium for a file of tests. A test fails if a page that it opened logs an error or goes elsewhere. */
export function useBrowser() {
  let browser: Browser;
  let faults = [];
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    const found = faults;
    faults = [];
    expect(found).toEqual([]);
  });
  afterAll(() => browser?.close());

  return async function newPage(options = {}) {
    const context = await browser.newContext({ viewport: { width: 1360, height: 1000 }, ...options });
    context.setDefaultTimeout(30_000);
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    context.on("request", (request) => {
      const isLocal = /^(blob:|data:|http:\/\/127\.0\.0\.1:)/.test(request.url());
      if (!isLocal || request.method() !== "GET") faults.push(`${request.method()} ${request.url()}`);
    });
    return context.newPage();
  };
}

/** The pairs of texts, in the plots on show, that the browser has drawn over each other, and those that it has cut off. */
export function collisions(page) {
  return page.$$eval("figure svg[role=img]", (plots) =>
    plots.flatMap((plot) => {
      const frame = plot.getBoundingClientRect();
      if (frame.width === 0) return [];
      const texts = [...plot.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
      return texts.flatMap(([text, a], at) => [
        ...(a.left < frame.left - 0.5 || a.right > frame.right + 0.5 ? [`${text} is cut off`] : []),
        ...texts
          .slice(at + 1)
          .filter(([, b]) => a.left < b.right && b.left < a.right && a.top + 1.5 < b.bottom && b.top + 1.5 < a.bottom)
          .map(([other]) => `${text} touches ${other}`),
      ]);
    }),
  );
}

/** How far the page is wider than its window. */
export function overflow(page) {
  return page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
}
