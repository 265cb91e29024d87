import { show } from "../../table/messages.ts";
import { badFile } from "../limits.ts";

const quoted = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/;
/** A string, which is kept, or else Python's NaN and Infinity, a comment or a last comma. */
const slips = new RegExp(
  `(${quoted.source})|${/NaN|Infinity|\/\/.*|^```.*|,(?=\s*(?:[\]}]|$(?![\s\S])))/.source}`,
  "gm",
);

const mended: Record<string, string> = { NaN: "null", Infinity: "1e999" };

/** Undefined for a text with nothing in it. `firstLine` is the line on which it starts. */
export function parse(text: string, firstLine: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const clean = text.replace(slips, (slip, kept) => kept ?? mended[slip] ?? "");
    try {
      return clean.trim() === "" ? undefined : JSON.parse(clean);
    } catch (error) {
      const { message } = error as Error;
      const position = /position (\d+)/.exec(message)?.[1] ?? (clean.includes("\n") ? undefined : 0);
      const line = firstLine + clean.slice(0, Number(position)).split("\n").length - 1;
      const place = position === undefined ? "The file" : `Line ${line}`;
      const reason = message.replace(/ in JSON at position.*| is not valid JSON$/s, "");
      throw badFile(`${place} is not valid JSON (${show(reason)}). Correct it, or name the real \`format\`.`, error);
    }
  }
}

const longWhole = /(?<=[:,[]\s*)-?\d{16,}(?=\s*[,\]}])/;
const stringOrLongWhole = new RegExp(`${quoted.source}|${longWhole.source}`, "g");

/** Puts quotes around whole numbers that a double cannot keep, such as identifiers, so that their digits last. */
export function keepDigits(text: string): string {
  if (!/[ :,[-]\d{16}/.test(text)) return text;
  return text.replace(stringOrLongWhole, (found) =>
    found[0] === '"' || Number.isSafeInteger(+found) ? found : `"${found}"`,
  );
}

/** The keys in a text, each as it is spelled there, which may be with escapes. */
function* spelledKeys(text: string): Generator<string> {
  for (const [, key, colon] of text.matchAll(new RegExp(`(${quoted.source})(\\s*:)?`, "g"))) if (colon) yield key;
}

export function keySpellings(text: string): Map<string, string> {
  return new Map(Array.from(new Set(spelledKeys(text)), (key) => [parseKey(key), key]));
}

/** An object's keys in the order of its text. JavaScript would put those such as "2024" first. */
export function keysInOrder(object: object, text: string): string[] {
  const keys = Object.keys(object);
  if (!/^\d+$/.test(keys[0])) return keys;
  const met = new Set<string>();
  for (const spelled of spelledKeys(text)) {
    const key = parseKey(spelled);
    if (Object.hasOwn(object, key) && met.add(key).size === keys.length) return [...met];
  }
  return keys;
}

function parseKey(key: string): string {
  try {
    return JSON.parse(key);
  } catch {
    // It stood in a comment.
    return key;
  }
}
