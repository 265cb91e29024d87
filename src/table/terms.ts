import { spellDate } from "./dates.ts";
import type { Factor, Input, Label, Term } from "./design.ts";
import type { Reading } from "./table.ts";

/** How many features a factor spans: 1 for a number. */
export function factorWidth({ input, allLevels }: Factor, inputs: readonly Input[]): number {
  const { levels } = inputs[input];
  return levels ? levels.length - (allLevels ? 0 : 1) : 1;
}

/** How many features a term gives. */
export function termWidth(term: Term, inputs: readonly Input[]): number {
  return term.reduce((width, factor) => width * factorWidth(factor, inputs), 1);
}

/** A level as people write it. */
export function spellLevel({ kind }: Reading, level: Label): Label {
  return kind === "date" ? spellDate(level as number) : level;
}
