import { link, type Markish, text as textMark } from "@observablehq/plot";
import { range } from "d3";
import { formatCount } from "../../statistics/format.ts";
import type { Frame, Point } from "./figure.ts";
import { shortenApart } from "./shorten-apart.ts";
import { textWidth } from "./text.ts";
import { ink, mutedInk, paper } from "./theme.ts";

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

interface Candidate extends Placed {
  leader: Box[];
  cost: number;
}

const labelSize = 11;
const labelHeight = 13;
const pointRadius = 3;
const distances = [6.5, 14, 24, 36, 50, 68];

/** Sixteen directions, those that read best first: right, left, above, below, then between. */
const directions: Point[] = [0, 8, 12, 4, 14, 10, 2, 6, 15, 1, 9, 7, 13, 11, 3, 5].map((sixteenth) => [
  Math.cos((sixteenth * Math.PI) / 8),
  Math.sin((sixteenth * Math.PI) / 8),
]);

/** How many of some points lie in a box that has been widened by a margin. */
type Census = (box: Box, margin: number) => number;

/** A table of running totals over the frame's pixels, so that a count costs the same however many points there are. */
function census(points: readonly Point[], { width, height }: Frame): Census {
  const [columns, rows] = [Math.ceil(width) + 2, Math.ceil(height) + 2];
  const totals = new Int32Array(columns * rows);
  for (const [x, y] of points) {
    if (x >= 0 && x <= width && y >= 0 && y <= height) totals[(Math.round(y) + 1) * columns + Math.round(x) + 1]++;
  }
  for (let at = columns + 1; at < totals.length; at++) {
    if (at % columns > 0) totals[at] += totals[at - 1] + totals[at - columns] - totals[at - columns - 1];
  }
  const before = (x: number, y: number): number =>
    totals[
      Math.max(0, Math.min(Math.round(y), rows - 1)) * columns + Math.max(0, Math.min(Math.round(x), columns - 1))
    ];
  return ({ left, top, right, bottom }, margin) => {
    const [x1, y1, x2, y2] = [left - margin, top - margin, right + margin + 1, bottom + margin + 1];
    return before(x2, y2) - before(x1, y2) - before(x2, y1) + before(x1, y1);
  };
}

function boxAt([x, y]: Point): Box {
  return { left: x, top: y, right: x, bottom: y };
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right + 3 && b.left < a.right + 3 && a.top < b.bottom && b.top < a.bottom;
}

/** Points along a leader, clear of the point that it starts from. */
function leaderPoints([x, y]: Point, [nearX, nearY]: Point): Box[] {
  const length = Math.hypot(nearX - x, nearY - y);
  return range(7, length, 5).map((along) =>
    boxAt([x + ((nearX - x) * along) / length, y + ((nearY - y) * along) / length]),
  );
}

/** Whether a line through two points passes between two others. */
function separates(from: Point, to: Point, one: Point, other: Point): boolean {
  const side = (point: Point): number =>
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
  return side(one) * side(other) < 0;
}

function leadersCross(a: Placed, b: Placed): boolean {
  if (!a.near || !b.near) return false;
  return separates(a.point, a.near, b.point, b.near) && separates(b.point, b.near, a.point, a.near);
}

/** Every place for a label inside the frame and off the points, cheapest first. */
function candidates(wanted: Wanted, points: Census, lines: Census, frame: Frame): Candidate[] {
  const { text, point } = wanted;
  const width = textWidth(text, labelSize);
  const lean = (part: number): number => (Math.max(-1, Math.min(1, part * 1.5)) - 1) / 2;
  const found: Candidate[] = [];
  for (const [ring, distance] of distances.entries()) {
    for (const [rank, [across, down]] of directions.entries()) {
      const near: Point = [point[0] + across * distance, point[1] + down * distance];
      const left = near[0] + lean(across) * width;
      const top = near[1] + lean(down) * labelHeight;
      const box = { left, top, right: left + width, bottom: top + labelHeight };
      if (left < 1 || top < 0 || box.right > frame.width - 1 || box.bottom > frame.height) continue;
      if (points(box, pointRadius) > 0) continue;
      const leader = ring > 0 ? leaderPoints(point, near) : [];
      // With no leader, a label that is as close to another point could be read as that one's.
      const unclear = ring === 0 && points(box, distance + 1) > points(boxAt(point), 0);
      const viaPoint = leader.some((spot) => points(spot, 2) > 0);
      const cost = distance + rank * 0.3 + (unclear ? 14 : 0) + (lines(box, 0) > 0 ? 22 : 0) + (viaPoint ? 25 : 0);
      found.push({ text, point, box, near: ring > 0 ? near : undefined, leader, cost });
    }
  }
  return found.sort((a, b) => a.cost - b.cost);
}

function clash(a: Candidate, b: Candidate): boolean {
  const runsThrough = ({ leader }: Candidate, { box }: Candidate): boolean => leader.some((spot) => overlap(spot, box));
  return overlap(a.box, b.box) || runsThrough(a, b) || runsThrough(b, a) || leadersCross(a, b);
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
  const [atPoints, onLines] = [census(points, frame), census(lines, frame)];
  const choosers = wanted.map((label) => ({ places: candidates(label, atPoints, onLines, frame), grievance: 0 }));
  let best: { placed: Placed[]; cost: number } = { placed: [], cost: Number.POSITIVE_INFINITY };
  for (let round = 0; round < 12; round++) {
    const placed: Candidate[] = [];
    let cost = 0;
    for (const chooser of choosers) {
      const choice = chooser.places.find((place) => !placed.some((other) => clash(place, other)));
      if (choice) placed.push(choice);
      cost += choice?.cost ?? 1000;
      chooser.grievance += choice ? choice.cost - chooser.places[0].cost : 200;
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
  const short = shortenApart(wanted, frame.width * 0.4, labelSize);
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
