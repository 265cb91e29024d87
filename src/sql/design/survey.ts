// Settles which columns play which part, with the rules that a table in memory has and as few scans as they allow.
import type { DataOptions } from "../../base/options.ts";
import { mostForMatrix } from "../../fitting/methods.ts";
import { isGap } from "../../table/cells.ts";
import { chooseColumns, numbersRows } from "../../table/choose-columns.ts";
import { toTable } from "../../table/columns.ts";
import { assignRoles, checkRoles, type Roles } from "../../table/describe-table.ts";
import { classifies } from "../../table/labels.ts";
import { badData, show } from "../../table/messages.ts";
import { namedAs, sampleRows, whyNoCategory } from "../../table/row-names.ts";
import type { Database } from "../database.ts";
import { readColumns, type SqlColumn } from "./columns.ts";
import { type Facts, type Look, type Profile, profileRows } from "./profile.ts";

export interface Surveyed extends Profile {
  columns: SqlColumn[];
  roles: Roles;
}

/** Enough of a column's texts to tell what they are, and few enough that a column of names stays in the database. */
const sampledLevels = 100;

/** Text that spells numbers or dates would be read as such from a file, so to fit it as a category would mislead. */
function disguise({ name }: SqlColumn, levels: readonly string[], options: DataOptions): string | undefined {
  const isMeant = options.categorical?.includes(name) || (options.target === name && classifies(options.loss));
  if (isMeant || levels.length === 0) return undefined;
  const [{ kind, problem }] = toTable({ levels }, { dateOrder: "dmy", decimal: "." }).columns;
  if (problem || kind === "text" || kind === "boolean") return undefined;
  return `Column ${show(name)} is stored as text, but holds ${kind}s such as ${show(levels[0])}. Cast it in \`fromQuery\`, or name it in \`categorical\`.`;
}

/** A column with what a scan showed of it. Texts are trimmed here, since that would slow every scan. */
function informed(column: SqlColumn, { missingCount, levels: stored }: Facts, options: DataOptions): SqlColumn {
  if (column.kind !== "text") return { ...column, missingCount };
  const texts = [...stored.keys()].map(String);
  const levels = [...new Set(texts.map((text) => text.trim()))].filter((level) => !isGap(level));
  const gaps = [...column.gaps, ...texts.filter((text) => isGap(text.trim()))];
  return { ...column, missingCount, levels, gaps, problem: disguise(column, levels, options) };
}

function whyNoFeature(column: SqlColumn, facts: Facts, rowCount: number): string | undefined {
  const role = namedAs(column);
  if (column.kind === "text")
    return column.problem && !role ? undefined : whyNoCategory(column, rowCount, facts.levelCount);
  if (column.kind !== "number" || !role || facts.levelCount < rowCount) return undefined;
  // The rows come in no order, so a counter shows only by leaving no number out, and in a sample not even by that.
  const isCounting = role === "key" || rowCount === sampleRows || !(facts.highest - facts.lowest >= rowCount);
  return isCounting && [...facts.levels.keys()].every(Number.isInteger) ? numbersRows : undefined;
}

export async function surveyDatabase(database: Database, options: DataOptions): Promise<Surveyed> {
  let columns = await readColumns(database, options);
  const reasons = columns.map(({ otherType }) => otherType && `has the type ${show(otherType)}`);
  let rowCount = Infinity;
  let last: { profile: Profile; question: string } | undefined;

  function choose(): Roles {
    const roles = assignRoles(
      columns,
      chooseColumns(columns, rowCount, options, (column) => reasons[column]),
      options,
    );
    checkRoles(columns, roles);
    return roles;
  }
  /** All that a profile depends on, so that one is taken again only if it would differ. */
  function questionOf({ used, required, categories, averaged }: Roles): string {
    return JSON.stringify([used, required, categories, averaged, used.map((column) => columns[column].gaps)]);
  }
  async function look(roles: Roles, changes: Partial<Look>): Promise<void> {
    const question = questionOf(roles);
    const profile = await profileRows(database, columns, { ...roles, mostLevels: mostForMatrix + 1, ...changes });
    if (profile.rowCount === 0) throw badData("The data has no rows.");
    const isWhole = profile.rowCount !== changes.limit;
    columns = columns.map((column, index) => {
      const facts = profile.facts.get(index);
      if (!facts) return column;
      const known = informed(column, facts, options);
      if (changes.limit) reasons[index] = whyNoFeature(known, facts, profile.rowCount);
      return isWhole ? known : { ...known, missingCount: 0 };
    });
    if (!isWhole) return;
    rowCount = profile.rowCount;
    if (!changes.limit || roles.categories.every((column) => profile.facts.get(column)?.hasAllLevels))
      last = { profile, question };
  }

  // To list the levels of a column of names would be dear, so the first rows show which columns those are.
  const all = choose();
  const doubtful = all.predictors.filter((column) => columns[column].kind === "text" || namedAs(columns[column]));
  if (!options.features && doubtful.length > 0)
    await look(all, { categories: [...all.categories, ...doubtful], mostLevels: sampledLevels, limit: sampleRows });
  for (;;) {
    const roles = choose();
    if (last?.question === questionOf(roles)) return { ...last.profile, columns, roles };
    await look(roles, {});
  }
}
