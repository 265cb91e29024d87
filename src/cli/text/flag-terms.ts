import { FallLineError } from "../../base/error.ts";
import { flagOf } from "../flags.ts";

/** What is in double quotes is the user's. */
const quoted = /"(?:[^"\\]|\\.)*"/;
/** `dateOrder`, or Option rate at the start. */
const named = /`(\w+)`|(?<=^Option )(\w+)/;
/** l2: 0.1 or errors: "robust", where the sentence offers it as a setting. Elsewhere a colon is just a colon. */
const assigned =
  /(?<=(?:\b(?:[Uu]se|[Aa]dd|[Ss]et|such as|with|or) |\())(\w+): (?:"([\w-]+)"|(\d(?:[\d.e-]*\d)?|false\b))/;
const mention = new RegExp(`${quoted.source}|${named.source}|${assigned.source}`, "g");

/** A sentence of the library's, with each option that it names, such as `dateOrder`, spelled as its flag. */
export function inFlagTerms(sentence: string): string {
  return sentence.replace(mention, (whole, ticked, opening, key, word, amount) => {
    const flag = flagOf(ticked ?? opening ?? key);
    if (!flag) return whole;
    if (flag.startsWith("--no-")) return amount === "false" ? flag : whole;
    return amount === "false" ? `--no${flag.slice(1)}` : [flag, word ?? amount ?? []].flat().join(" ");
  });
}

/** An error's message for a user of the command. A model's fields and a database's own words are no options. */
export function errorInFlagTerms(error: Error): string {
  const isOwn = error instanceof FallLineError && error.code !== "bad-model" && error.code !== "database";
  return isOwn ? inFlagTerms(error.message) : error.message;
}
