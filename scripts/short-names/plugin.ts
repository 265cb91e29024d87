import { relative, resolve, sep } from "node:path";
import type { Rolldown } from "tsdown";
import ts from "typescript";
import { findUses, type Use } from "./uses.ts";

/** Commonest first, since gzip spells those in the fewest bits. */
const letters = "etnrosiaulcpfmdhgybw$vxkSCMARNEITDFOLPWqzBjUVGHKJQXYZ_";

function shortName(rank: number): string {
  return (
    (rank < letters.length ? "" : shortName(Math.floor(rank / letters.length) - 1)) + letters[rank % letters.length]
  );
}

function shortNamesOf(entries: string[], within: RegExp): Map<Use, string> {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
  const { uses, families } = findUses(ts.createProgram(entries, options));
  const byFamily = new Map<ts.Node, Map<string, Use[]>>();
  for (const use of uses) {
    const byName = byFamily.get(families.headOf(use.member)) ?? new Map<string, Use[]>();
    byFamily.set(families.headOf(use.member), byName.set(use.name.text, [...(byName.get(use.name.text) ?? []), use]));
  }
  const fixed = new Set(
    families.fixed.flatMap(([member, name]) => byFamily.get(families.headOf(member))?.get(name) ?? []),
  );
  const isWithin = ({ name }: Use): boolean =>
    within.test(relative(".", name.getSourceFile().fileName).replaceAll(sep, "/"));
  const names = new Map<Use, string>();
  for (const byName of byFamily.values()) {
    const free = [...byName.values()].filter(
      (own) => !fixed.has(own[0]) && own.some((use) => use.isDeclaration && isWithin(use)),
    );
    let rank = 0;
    for (const own of free.sort((one, other) => other.filter(isWithin).length - one.filter(isWithin).length)) {
      while (byName.has(shortName(rank))) rank++;
      for (const use of own) names.set(use, shortName(rank));
      rank++;
    }
  }
  return names;
}

/**
 * Gives one-letter names to the properties that no user can reach. A minifier cannot, since it has no types to tell our
 * `value` from the user's or the language's.
 *
 * @param within Matches the paths, from the root, of the files whose properties may be renamed.
 */
export function shortNames(entries: string[], within: RegExp): Rolldown.Plugin {
  /** Each file's edits, from its end back, so that one does not move the next. */
  const edits = new Map<string, [Use, string][]>();
  return {
    name: "short-names",
    buildStart() {
      edits.clear();
      const names = [
        ...shortNamesOf(
          entries.map((entry) => resolve(entry)),
          within,
        ),
      ];
      for (const edit of names.sort(([one], [other]) => other.name.end - one.name.end)) {
        const file = resolve(edit[0].name.getSourceFile().fileName);
        edits.set(file, [...(edits.get(file) ?? []), edit]);
      }
    },
    transform(code, id) {
      return edits.get(id)?.reduce((text, [{ name, isShorthand }, short]) => {
        const rest = isShorthand ? `: ${text.slice(name.getStart())}` : text.slice(name.end);
        return text.slice(0, name.getStart()) + short + rest;
      }, code);
    },
  };
}
