import { type Markish, plot } from "@observablehq/plot";
import { scaleType } from "./axis.ts";
import { add, setAttributes } from "./elements.ts";
import type { Figure, Frame, Layer, Outline } from "./figure.ts";

function isOutline(mark: Markish | Outline): mark is Outline {
  return !!mark && "d" in mark;
}

function drawMarks(marks: Markish[], figure: Figure, frame: Frame, document: Document): Element[] {
  if (marks.length === 0) return [];
  const drawn = plot({
    document,
    width: frame.width,
    height: frame.height,
    margin: 0,
    x: { type: scaleType(figure.x), domain: figure.x.domain, axis: null },
    y: { type: scaleType(figure.y), domain: figure.y.domain, axis: null },
    marks,
  });
  return [...drawn.children].filter((child) => child.localName === "g");
}

/** Gives a function that shows outlines in a group. It changes only the attributes that differ from the last ones. */
function outlinesIn(parent: Element): (outlines: readonly Outline[]) => void {
  const group = add(parent, "g", { fill: "none", "stroke-linecap": "round", "stroke-linejoin": "round" });
  const shown: [Element, Partial<Outline>][] = [];
  return (outlines) => {
    for (const [path] of shown.splice(outlines.length)) path.remove();
    for (const [at, outline] of outlines.entries()) {
      const [path, before] = shown[at] ?? [add(group, "path", {}), {}];
      if (before === outline) continue;
      for (const name of Object.keys({ ...before, ...outline }) as (keyof Outline)[]) {
        if (outline[name] === before[name]) continue;
        setAttributes(path, { [name.replace(/[A-Z]/, "-$&").toLowerCase()]: outline[name] });
      }
      shown[at] = [path, outline];
    }
  };
}

/** Draws what is still of a layer, and gives a function that winds it to an epoch. */
export function drawLayer(layer: Layer, group: Element, figure: Figure, frame: Frame): (epoch: number) => void {
  const all = layer.still?.(frame) ?? [];
  const marks = all.filter((mark): mark is Markish => !isOutline(mark));
  const still = add(group, "g", {});
  still.append(...drawMarks(marks, figure, frame, group.ownerDocument));
  if (marks.length < all.length) outlinesIn(still)(all.filter(isOutline));
  const moving = layer.moving?.(frame);
  const show = moving && outlinesIn(group);
  const { settles } = layer;
  return (epoch) => {
    const isSettled = settles !== undefined && epoch >= settles;
    if (settles !== undefined && isSettled !== (still.parentNode === group)) {
      if (isSettled) group.prepend(still);
      else still.remove();
    }
    show?.(isSettled || !moving ? [] : moving(epoch));
  };
}
