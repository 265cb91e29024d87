/** Fonts that share their letters' widths, so that text can be measured where there is no browser. */
export const fontFamily = "Helvetica, Arial, 'Liberation Sans', sans-serif";
export const fontSize = 12;

/** Widths in ems, each the widest of its group. */
const letterWidths: [RegExp, number][] = [
  [/[ijl'|]/, 0.23],
  [/[ ftI.,:;!/\\[\]]/, 0.28],
  [/[r()-]/, 0.34],
  [/[cksvxyzJ]/, 0.5],
  [/[mM%]/, 0.89],
  [/[W@…]/, 1.02],
  [/[a-v\d_]/, 0.56],
  [/[wA-Z&]/, 0.76],
  [/[ -~−]/, 0.6],
  [/[\u00a0-\u052f]/, 0.75],
];

function letterWidth(letter: string): number {
  return letterWidths.find(([group]) => group.test(letter))?.[1] ?? 1.1;
}

/** About how many pixels a text takes, erring wide. */
export function textWidth(text: string, size: number = fontSize): number {
  let ems = 0;
  for (const letter of text) ems += letterWidth(letter);
  return ems * size;
}

/** A text on one line, without the characters that XML forbids. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ");
}

/** A printable text cut to a width, with an ellipsis where it was cut. */
export function shorten(text: string, width: number, size: number = fontSize): string {
  const whole = printable(text);
  if (textWidth(whole, size) <= width) return whole;
  let kept = "";
  let room = width - textWidth("…", size);
  for (const letter of whole) {
    room -= textWidth(letter, size);
    if (room < 0) break;
    kept += letter;
  }
  return `${kept.trimEnd()}…`;
}

/** Breaks a text between words into lines no wider than `width`. */
export function wrap(text: string, width: number, size: number = fontSize): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(joined, size) <= width) lines[lines.length - 1] = joined;
    else lines.push(shorten(word, width, size));
  }
  return lines;
}
