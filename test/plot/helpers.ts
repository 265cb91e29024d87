import { readFileSync } from "node:fs";
import { DOMParser } from "linkedom";
import { parseTable } from "../../src/files/browser.ts";
import { descend } from "../../src/fitting/fit.ts";

export const example = (name) => parseTable(readFileSync(`examples/${name}.csv`, "utf8"));

export const chocolateRun = { method: "batch", reduction: "sum", rate: 0.001, start: [4, 1], epochs: 300, trace: true };

export const parse = (text, type = "image/svg+xml") => new DOMParser().parseFromString(text, type);

/** Every text that an SVG shows. */
export const texts = (svg) => [...parse(svg).querySelectorAll("text")].map((text) => text.textContent);

/** The vertices of a path made of straight lines. */
export const vertices = (path) =>
  [...path.getAttribute("d").matchAll(/[ML](-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => [+x, +y]);

/** Reads pixels inside a plot's frame back into values, by the ticks on its linear axes, as a reader would. */
export function reader(svg) {
  const document = parse(svg);
  const frame = document.querySelector("svg svg");
  const ticks = [...document.querySelectorAll("svg > g[text-anchor=middle] > text")];
  const axis = (name, upright, shift) => {
    const along = ticks.filter((tick) => tick.hasAttribute("text-anchor") === upright).slice(0, -1);
    const [[p0, v0], [p1, v1]] = [along[0], along.at(-1)].map((tick) => [
      tick.getAttribute(name) - frame.getAttribute(name) - shift,
      Number(tick.textContent.replace("−", "-").replaceAll(",", "")),
    ]);
    return (pixel) => v0 + ((pixel - p0) * (v1 - v0)) / (p1 - p0);
  };
  const [x, y] = [axis("x", false, 0.5), axis("y", true, 4.5)];
  const at = ([across, down]) => [x(across), y(down)];
  return {
    lines: (selector) => [...frame.querySelectorAll(`path${selector}`)].map((path) => vertices(path).map(at)),
    dots: (selector = "g") =>
      [...frame.querySelectorAll(`${selector} > circle`)].map((dot) =>
        at([+dot.getAttribute("cx"), +dot.getAttribute("cy")]),
      ),
  };
}

/** A run that may throw, as the plots take it. */
export function attempt(table, options) {
  const trace = [];
  try {
    const steps = descend(table, { ...options, trace: true });
    for (let next = steps.next(); ; next = steps.next()) {
      if (next.done) return next.value;
      trace.push(next.value);
    }
  } catch (error) {
    return { method: options.method, rate: options.rate, error: error.message, code: error.code, trace };
  }
}
