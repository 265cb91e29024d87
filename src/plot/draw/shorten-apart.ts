// Shortening texts that are read side by side, such as the levels of one category, which differ only at their ends.
import { max } from "d3";
import { fontSize, printable, shorten, textWidth } from "./text.ts";

/** How much of the width may go to the part that tells a text from the others. */
const tellingShare = 0.7;
/** A word is kept from its start if what differs is no more than this many letters into it. */
const nearStart = 4;

function sharedLength(letters: readonly string[], others: readonly string[]): number {
  const differs = letters.findIndex((letter, at) => letter !== others[at]);
  return differs < 0 ? letters.length : differs;
}

/** Cuts into the first `shared` letters, which another text has too, so as to keep what follows them. */
function cutShared(letters: readonly string[], shared: number, width: number, size: number): string {
  const rest = (start: number): string => letters.slice(start).join("");
  const room = width * tellingShare;
  const words = [...letters.keys()].filter((at) => at > 0 && at <= shared && /[\s\p{P}=]/u.test(letters[at - 1]));
  const start =
    words.find((at) => textWidth(rest(at), size) <= room) ?? words.find((at) => shared - at <= nearStart) ?? shared;
  const tail = shorten(rest(start), room, size);
  return shorten(`${letters.slice(0, start).join("")}…`, width - textWidth(tail, size), size) + tail;
}

/** Cuts each item's text to a width, so that texts that differ still do. Where no cut shows how, they are numbered. */
export function shortenApart<Item extends { text: string }>(
  items: readonly Item[],
  width: number,
  size: number = fontSize,
): Item[] {
  const wholes = items.map(({ text }) => printable(text));
  const distinct = [...new Set(wholes)];
  const spelled = distinct.map((text) => [...text]);
  const cut = (at: number, room: number): string => {
    const letters = spelled[at];
    if (textWidth(distinct[at], size) <= room) return distinct[at];
    const shared = max(spelled, (others) => (others === letters ? 0 : sharedLength(letters, others))) ?? 0;
    const isAlike = textWidth(letters.slice(0, shared).join(""), size) > room / 2;
    return isAlike ? cutShared(letters, shared, room, size) : shorten(distinct[at], room, size);
  };
  const cuts = distinct.map((_, at) => cut(at, width));
  const apart = cuts.map((text, at) => {
    if (text === distinct[at] || cuts.indexOf(text) === cuts.lastIndexOf(text)) return text;
    const number = ` (${at + 1})`;
    return cut(at, width - textWidth(number, size)) + number;
  });
  return items.map((item, at) => ({ ...item, text: apart[distinct.indexOf(wholes[at])] }));
}
