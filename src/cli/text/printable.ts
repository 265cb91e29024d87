// Control characters, and the marks that reverse the direction of the text after them.
const unsafe = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Nobody reads a wider model by eye, and indenting would double its size. */
const mostIndentedFeatures = 200;

function spell(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that a terminal shows and does not obey: each control character, but for those in `kept`, is spelled out. */
export function printable(text: string, kept = ""): string {
  return text.replace(unsafe, (character) => (kept.includes(character) ? character : spell(character)));
}

/** JSON that is safe on a terminal. It parses to the same value, since JSON spells characters the same way. */
export function printableJson(value: unknown, featureCount = 0): string {
  return `${printable(JSON.stringify(value, null, featureCount > mostIndentedFeatures ? 0 : 2), "\n")}\n`;
}
