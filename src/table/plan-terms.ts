import type { DataOptions } from "../base/options.ts";
import type { Factor, Input, Term } from "./design.ts";
import { checkFeatureCount } from "./matrix-rows.ts";
import { powerName } from "./products.ts";
import { spellLevel, termWidth } from "./terms.ts";

/**
 * Codes categories as R's model formulas do (Chambers and Hastie 1992, section 2.4.1). One loses its first level
 * only if the rest of its term is already in the model, since only then would that level be redundant. With no
 * intercept, the first category keeps it.
 */
function codeCategories(terms: Term[], inputs: readonly Input[], intercept: boolean): void {
  const byOrder = terms.toSorted((one, other) => one.length - other.length);
  let hasConstant = intercept;
  byOrder.forEach((term, position) => {
    for (const factor of term.toSorted((one, other) => one.input - other.input)) {
      if (!inputs[factor.input].levels) continue;
      const rest = term.filter((other) => other !== factor);
      const holdsRest = (earlier: Term, place: number): boolean =>
        place < position && rest.every(({ input }) => earlier.some((other) => other.input === input));
      if (!hasConstant || (rest.length > 0 && !byOrder.some(holdsRest))) factor.allLevels = true;
      hasConstant = true;
    }
  });
}

function factorNames({ input, power, allLevels }: Factor, inputs: readonly Input[]): string[] {
  const { name, kind, levels } = inputs[input];
  if (!levels || (kind === "boolean" && !allLevels)) return [powerName(name, power)];
  return levels.slice(allLevels ? 0 : 1).map((level) => `${name}=${spellLevel(inputs[input], level)}`);
}

function termNames(term: Term, inputs: readonly Input[]): string[] {
  return term
    .map((factor) => factorNames(factor, inputs))
    .reduce((names, next) => next.flatMap((last) => names.map((first) => `${first}:${last}`)));
}

/**
 * The terms and feature names for some effects, each a list of positions in `inputs`. It reads no rows, so it serves
 * any source that can list a category's levels. A boolean's levels are always false and true.
 */
export function planTerms(
  inputs: readonly Input[],
  effects: readonly (readonly number[])[],
  { degree = 1, intercept = true }: DataOptions,
): { terms: Term[]; features: string[] } {
  const plain = effects.map((effect): Term => effect.map((input) => ({ input })));
  codeCategories(plain, inputs, intercept);
  const hasPowers = ([{ input }, ...rest]: Term): boolean =>
    rest.length === 0 && !inputs[input].levels && inputs[input].kind !== "boolean";
  checkFeatureCount(plain.reduce((count, term) => count + (hasPowers(term) ? degree : termWidth(term, inputs)), 0));
  const terms = plain.flatMap((term): Term[] => {
    const powers = hasPowers(term) ? degree - 1 : 0;
    return [term, ...Array.from({ length: powers }, (_, above) => [{ input: term[0].input, power: above + 2 }])];
  });
  return { terms, features: terms.flatMap((term) => termNames(term, inputs)) };
}
