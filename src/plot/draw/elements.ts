type Attributes = Record<string, string | number | undefined>;

export const svgNamespace = "http://www.w3.org/2000/svg";

/** An attribute with no value is taken away. */
export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, `${value}`);
  }
}

/** Makes an SVG element, as the last child of another. */
export function add(parent: Element, name: string, attributes: Attributes, text?: string): Element {
  const element = parent.ownerDocument.createElementNS(svgNamespace, name);
  setAttributes(element, attributes);
  if (text !== undefined) element.textContent = text;
  return parent.appendChild(element);
}
