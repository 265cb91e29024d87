import { link, type Markish, text as textMark } from "@observablehq/plot";
import { formatCount } from "../../statistics/format.ts";
import type { Frame } from "./figure.ts";
import { shorten, textWidth } from "./text.ts";
import { ink, mutedInk, paper } from "./theme.ts";

export type Point = readonly [number, number];

/** A text, and the pixel that it names. */
export interface Wanted {
  text: string;
  point: Point;
}

interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A label with its place. A label that had to stand away from its point has a leader, which ends at `near`. */
export interface Placed extends Wanted {
  box: Box;
  near?: Point;
}

const labelSize = 11;
const labelHeight = 13;
const pointRadius = 4;
const distances = [6, 14, 24, 36, 50, 68];

/** Sixteen directions, those that read best first: right, left, above, below, then between. */
const directions: Point[] = [0, 8, 12, 4, 14, 10, 2, 6, 15, 1, 9, 7, 13, 11, 3, 5].map((sixteenth) => [
  Math.cos((sixteenth * Math.PI) / 8),
  Math.sin((sixteenth * Math.PI) / 8),
]);

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right + 3 && b.left < a.right + 3 && a.top < b.bottom && b.top < a.bottom;
}

function distanceTo(box: Box, [x, y]: Point): number {
  return Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));
}

/** Points along a label's leader, clear of its ends. */
function leaderPoints({ point: [x, y], near }: Pick<Placed, "point" | "near">): Point[] {
  return near
    ? [0.2, 0.35, 0.5, 0.65, 0.8, 0.95].map((share) => [x + (near[0] - x) * share, y + (near[1] - y) * share])
    : [];
}

function leaderCrosses(label: Placed, box: Box): boolean {
  return leaderPoints(label).some((point) => distanceTo(box, point) < 1);
}

function leadersCross(a: Placed, b: Placed): boolean {
  const side = (from: Point, to: Point, [x, y]: Point): number =>
    (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]);
  const straddles = (one: Placed, other: Placed): boolean =>
    !!one.near && !!other.near && side(one.point, one.near, other.point) * side(one.point, one.near, other.near) < 0;
  return straddles(a, b) && straddles(b, a);
}

/** Every place for a label inside the frame and off the points, cheapest first. */
function candidates(
  wanted: Wanted,
  points: readonly Point[],
  lines: readonly Point[],
  frame: Frame,
): [Placed, number][] {
  const [x, y] = wanted.point;
  const width = textWidth(wanted.text, labelSize);
  const within = ([u, v]: Point): boolean => Math.abs(u - x) < width + 80 && Math.abs(v - y) < 90;
  const others = points.filter((other) => within(other) && Math.hypot(other[0] - x, other[1] - y) > 0.5);
  const nearLines = lines.filter(within);
  const found: [Placed, number][] = [];
  for (const [ring, distance] of distances.entries()) {
    for (const [rank, [across, down]] of directions.entries()) {
      const near: Point = [x + across * distance, y + down * distance];
      const lean = (part: number): number => (Math.max(-1, Math.min(1, part * 1.5)) - 1) / 2;
      const left = near[0] + lean(across) * width;
      const top = near[1] + lean(down) * labelHeight;
      const box = { left, top, right: left + width, bottom: top + labelHeight };
      if (left < 1 || top < 0 || box.right > frame.width - 1 || box.bottom > frame.height) continue;
      if (others.some((other) => distanceTo(box, other) < pointRadius)) continue;
      // With no leader, a label that is as close to another point could be read as that one's.
      const unclear = ring === 0 && others.some((other) => distanceTo(box, other) < distance + 2);
      const onLine = nearLines.some((point) => distanceTo(box, point) < 1);
      const place = { ...wanted, box, near: ring > 0 ? near : undefined };
      const viaPoint = leaderPoints(place).some(([u, v]) =>
        others.some(([s, t]) => Math.abs(u - s) + Math.abs(v - t) < pointRadius),
      );
      found.push([place, distance + rank * 0.3 + (unclear ? 14 : 0) + (onLine ? 22 : 0) + (viaPoint ? 25 : 0)]);
    }
  }
  return found.sort((a, b) => a[1] - b[1]);
}

function clash(a: Placed, b: Placed): boolean {
  return overlap(a.box, b.box) || leaderCrosses(a, b.box) || leaderCrosses(b, a.box) || leadersCross(a, b);
}

/**
 * Gives each label a place where it touches no point and no other label, off the lines where it can be.
 * Labels choose in turn, and those that fared worst choose first in the next round. One with no room is left out.
 */
export function placeLabels(
  wanted: readonly Wanted[],
  points: readonly Point[],
  lines: readonly Point[],
  frame: Frame,
): Placed[] {
  const choosers = wanted.map((label) => ({ places: candidates(label, points, lines, frame), grievance: 0 }));
  let best: { placed: Placed[]; cost: number } = { placed: [], cost: Number.POSITIVE_INFINITY };
  for (let round = 0; round < 12; round++) {
    const placed: Placed[] = [];
    let cost = 0;
    for (const chooser of choosers) {
      const choice = chooser.places.find(([place]) => !placed.some((other) => clash(place, other)));
      if (choice) placed.push(choice[0]);
      cost += choice?.[1] ?? 1000;
      chooser.grievance += choice ? choice[1] - chooser.places[0][1] : 200;
    }
    if (cost < best.cost) best = { placed, cost };
    choosers.sort((a, b) => b.grievance - a.grievance);
  }
  return best.placed;
}

/** The marks that write labels beside points. Points and lines are in pixels. */
export function labelMarks(
  wanted: readonly Wanted[],
  points: readonly Point[],
  lines: readonly Point[],
  frame: Frame,
): Markish[] {
  const short = wanted.map(({ text, point }) => ({ text: shorten(text, frame.width * 0.4, labelSize), point }));
  const placed = placeLabels(short, points, lines, frame);
  if (placed.length < wanted.length)
    frame.notes.add(`There was no room for ${formatCount(wanted.length - placed.length, "label")}.`);
  const led = placed.flatMap(({ point, near }) => (near ? [[...point, ...near]] : []));
  const pixels = (value: number[]): { value: number[]; scale: null } => ({ value, scale: null });
  const [x1, y1, x2, y2] = [0, 1, 2, 3].map((part) => pixels(led.map((ends) => ends[part])));
  return [
    link(led, { x1, y1, x2, y2, stroke: mutedInk, strokeWidth: 0.7 }),
    textMark(placed, {
      x: pixels(placed.map(({ box }) => (box.left + box.right) / 2)),
      y: pixels(placed.map(({ box }) => (box.top + box.bottom) / 2)),
      text: "text",
      fontSize: labelSize,
      fill: ink,
      stroke: paper,
      strokeWidth: 2.5,
      strokeOpacity: 0.85,
      className: "labels",
    }),
  ];
}
