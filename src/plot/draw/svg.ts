import { parseHTML } from "linkedom/worker";
import type { DrawOptions, Figure } from "./figure.ts";
import { escapeMarkup } from "./markup.ts";
import { render } from "./render.ts";

/** Attributes that hold pixels, of which a tenth is as much as can be seen. */
const geometry = new Set(["cx", "cy", "x", "y", "x1", "x2", "y1", "y2", "d", "transform", "width", "height"]);

function roundPixels(value: string): string {
  return value.replace(/\d+\.\d{2,}(?:e-\d+)?/g, (digits) => `${Math.round(Number(digits) * 10) / 10}`);
}

/** Writes an element so that it reads the same as XML and inside HTML, which `outerHTML` does not promise. */
function serialize(element: Element): string {
  const attributes = [...element.attributes]
    .map(({ name, value }) => ` ${name}="${escapeMarkup(geometry.has(name) ? roundPixels(value) : value)}"`)
    .join("");
  const { children, localName } = element;
  const inner = children.length > 0 ? [...children].map(serialize).join("") : escapeMarkup(element.textContent ?? "");
  return inner ? `<${localName}${attributes}>${inner}</${localName}>` : `<${localName}${attributes}/>`;
}

/**
 * Draws a figure as the text of a standalone SVG file. It needs no browser.
 *
 * @example
 * await writeFile("data.svg", toSvg(figures(model, table).data, { width: 800, theme: "light" }));
 */
export function toSvg(figure: Figure, options?: DrawOptions): string {
  const { element, show } = render(figure, parseHTML("<html></html>").document, options);
  show(Number.POSITIVE_INFINITY);
  element.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return serialize(element);
}
