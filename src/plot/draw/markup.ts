const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** A text as it must be written in HTML or XML, between tags or double quotes, to stay text. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"]/g, (character) => entities[character]);
}

/** HTML that is safe to write as it is. */
export interface Markup {
  markup: string;
}

type Part = Markup | string | false | undefined | readonly Part[];

function write(part: Part): string {
  if (!part) return "";
  if (typeof part === "string") return escapeMarkup(part);
  return "markup" in part ? part.markup : part.map(write).join("");
}

/** A template in which every string is escaped, so that none can be forgotten. */
export function html(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return { markup: literals.map((literal, at) => literal + write(parts[at])).join("") };
}
