import { max } from "d3";
import { badOption, show } from "../../table/messages.ts";
import { chooseTicks, pixelScale } from "./axis.ts";
import { add, setAttributes, svgNamespace } from "./elements.ts";
import type { DrawOptions, Figure, Frame, Key } from "./figure.ts";
import { drawLayer } from "./layers.ts";
import { shapePath } from "./outlines.ts";
import { shortenApart } from "./shorten-apart.ts";
import { fontFamily, fontSize, printable, shorten, textWidth, wrap } from "./text.ts";
import { gridInk, ink, mutedInk, paper, themeStyle } from "./theme.ts";

/**
 * A drawn figure that can be wound to any epoch of its descents.
 *
 * @example
 * const player: Player = animate(figures(model, table).contour);
 * player.show(10);
 */
export interface Player {
  element: SVGSVGElement;
  /** Redraws what moves, as it stood after an epoch. `Infinity` shows the end. */
  show(epoch: number): void;
}

const edge = 12;
const lineHeight = 17;

/** Writes the legend in as many rows as it needs, under `top`, and returns where it ends. */
function drawLegend(svg: Element, legend: readonly Key[], top: number, width: number): number {
  let x = width;
  let y = top;
  for (const { text, ...key } of shortenApart(legend, width - 2 * edge - 24)) {
    const indent = key.shape ? 14 : 24;
    if (x + indent + textWidth(text) > width - edge) [x, y] = [edge, y + lineHeight];
    const look = key.shape
      ? {
          d: shapePath(key.shape, 45),
          ...(key.hollow ? { fill: paper, stroke: key.stroke, "stroke-width": 1.5 } : { fill: key.stroke }),
        }
      : { d: "M-5,0h19", stroke: key.stroke, "stroke-width": 2, "stroke-dasharray": key.strokeDasharray };
    add(svg, "path", { transform: `translate(${x + 5},${y - 4})`, opacity: key.strokeOpacity, ...look });
    add(svg, "text", { x: x + indent, y, fill: ink }, text);
    x += Math.ceil(indent + textWidth(text)) + 14;
  }
  return y;
}

/** Draws the grid and both axes under `top`, and returns the frame with its left edge. */
function drawAxes(svg: Element, figure: Figure, top: number, width: number, height: number): [Frame, number] {
  const yTicks = shortenApart(chooseTicks(figure.y, height, "up"), width * 0.36);
  const left = edge + Math.ceil(max(yTicks, ({ text }) => textWidth(text)) ?? 0) + 7;
  const across = width - left - edge - 4;
  const frame = {
    width: across,
    height,
    x: pixelScale(figure.x, [0, across]),
    y: pixelScale(figure.y, [height, 0]),
    notes: new Set(figure.notes),
  };
  const grid = add(svg, "g", { stroke: gridInk });
  const texts = add(svg, "g", { fill: mutedInk, "text-anchor": "middle" });
  for (const { value, text } of yTicks) {
    const y = Math.round(top + frame.y(value)) + 0.5;
    add(grid, "path", { d: `M${left - 3},${y}h${figure.grid === false ? 3 : across + 3}` });
    add(texts, "text", { x: left - 7, y: y + 4, "text-anchor": "end" }, text);
  }
  const room = figure.x.ticks ? across / figure.x.ticks.length - 4 : across;
  for (const { value, text } of shortenApart(chooseTicks(figure.x, across, "across"), room)) {
    const x = Math.round(left + frame.x(value)) + 0.5;
    const half = Math.ceil(textWidth(text) / 2) + 2;
    add(grid, "path", { d: `M${x},${top + height + 3}v${figure.grid === false ? -3 : -height - 3}` });
    add(texts, "text", { x: Math.max(half, Math.min(x, width - half)), y: top + height + lineHeight }, text);
  }
  add(svg, "path", { d: `M${left},${top + height + 0.5}h${across}`, stroke: mutedInk, "stroke-opacity": 0.6 });
  const name = (label: string): string => shorten(label, width - 2 * edge - 16);
  if (figure.y.label) add(svg, "text", { x: edge, y: top - 9, fill: mutedInk }, `↑ ${name(figure.y.label)}`);
  const corner = { x: width - edge, y: top + height + 2 * lineHeight + 1, fill: mutedInk, "text-anchor": "end" };
  add(svg, "text", corner, `${name(figure.x.label)} →`);
  return [frame, left];
}

function checkDrawOptions({ width, height, theme }: DrawOptions): void {
  for (const [name, size, least] of [
    ["width", width, 200],
    ["height", height, 40],
  ] as const) {
    if (size === undefined || (typeof size === "number" && size >= least && size <= 10_000)) continue;
    throw badOption(`\`${name}\` must be from ${least} to 10000 pixels, found ${show(size)}.`);
  }
  if (theme !== undefined && !["auto", "light", "dark"].includes(theme)) {
    throw badOption(`\`theme\` must be "auto", "light" or "dark", found ${show(theme)}.`);
  }
}

/** Draws a figure with the elements of some document. Its moving layers are empty until `show` is called. */
export function render(figure: Figure, document: Document, options: DrawOptions = {}): Player {
  if (!figure?.layers)
    throw badOption(`Expected a figure, found ${show(figure)}. Not every plot applies to every model.`);
  checkDrawOptions(options);
  const { width = 640, theme = "auto" } = options;
  const height = Math.round(figure.height ?? options.height ?? Math.max(width, 480) * 0.58);
  const svg = document.createElementNS(svgNamespace, "svg");
  // A plot shrinks to a narrower container. Inside :where(), the rule gives way to any of the page's own.
  add(svg, "style", {}, `:where(.fall-line-${theme}){max-width:100%;height:auto}${themeStyle(theme)}`);
  add(svg, "rect", { width: "100%", height: "100%", rx: 8, fill: paper });

  let y = edge - 4;
  for (const line of wrap(figure.title, width - 2 * edge, 15).slice(0, 3)) {
    y += lineHeight + 1;
    add(svg, "text", { x: edge, y, fill: ink, "font-size": 14, "font-weight": "bold" }, line);
  }
  const top = drawLegend(svg, figure.legend, y + 3, width) + (figure.y.label ? 31 : 12);
  const [frame, left] = drawAxes(svg, figure, top, width, height);

  // An inner <svg> clips its marks with no id, so any number of plots can share a page.
  const inside = add(svg, "svg", { x: left, y: top, width: frame.width, height, "text-anchor": "middle" });
  const layers = figure.layers.map((layer) => drawLayer(layer, add(inside, "g", {}), figure, frame));

  y = top + height + 2 * lineHeight + (frame.notes.size > 0 ? 5 : 1);
  for (const line of wrap([...frame.notes].join(" "), width - 2 * edge, 11).filter(Boolean)) {
    y += 14;
    add(svg, "text", { x: edge, y, fill: mutedInk, "font-size": 11 }, line);
  }
  setAttributes(svg, {
    class: `fall-line-${theme}`,
    role: "img",
    "aria-label": printable(figure.title),
    viewBox: `0 0 ${width} ${y + edge}`,
    width,
    height: y + edge,
    "font-family": fontFamily,
    "font-size": fontSize,
  });
  return {
    element: svg,
    show(epoch: number): void {
      for (const wind of layers) wind(epoch);
    },
  };
}

/**
 * Draws a figure in a page, at the start of its descents, ready to be played.
 *
 * @example
 * const player = animate(figures(model, table).data);
 * document.body.append(player.element);
 * slider.oninput = () => player.show(slider.valueAsNumber);
 */
export function animate(figure: Figure, options?: DrawOptions): Player {
  const player = render(figure, document, options);
  player.show(0);
  return player;
}

/**
 * Draws a figure as an element of the page.
 *
 * @example
 * document.body.append(toElement(figures(model, table).data, { width: 480 }));
 */
export function toElement(figure: Figure, options?: DrawOptions): SVGSVGElement {
  const player = render(figure, document, options);
  player.show(Number.POSITIVE_INFINITY);
  return player.element;
}
