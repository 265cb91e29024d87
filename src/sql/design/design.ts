import { FallLineError } from "../../base/error.ts";
import type { FitOptions } from "../../base/options.ts";
import { mostForMatrix } from "../../fitting/methods.ts";
import { digitsAsDate } from "../../table/dates.ts";
import { type Described, describeTable } from "../../table/describe-table.ts";
import { badCell, show } from "../../table/messages.ts";
import { checkTotals, missingCell } from "../../table/survey.ts";
import { checkTarget, checkWeight, limitsTarget } from "../../table/targets.ts";
import type { Facts } from "./profile.ts";
import type { Surveyed } from "./survey.ts";

/** A row of a database has no number to be found by. */
const somewhere = (): string => "In the database";

export function factsOf({ facts }: Surveyed, column: number): Facts {
  return facts.get(column) as Facts;
}

/** Refuses the values that a table in memory would refuse. */
function checkValues(surveyed: Surveyed, { missing }: FitOptions): void {
  const { columns, roles } = surveyed;
  const { target, weights, loss } = roles;
  for (const column of roles.used) {
    const { name } = columns[column];
    const { lowest, highest, missingCount, hasAllLevels } = factsOf(surveyed, column);
    const infinite = [lowest, highest].find((value) => Math.abs(value) === Infinity);
    if (infinite) throw badCell(somewhere(), name, "a finite number", infinite);
    if (missing === "error" && missingCount > 0) throw missingCell(somewhere(), name);
    if (roles.categories.includes(column) && !hasAllLevels) {
      throw new FallLineError(
        "too-large",
        `Column ${show(name)} has more than ${mostForMatrix} levels, the limit in a database. Leave it out, or group its values.`,
      );
    }
  }
  if (weights !== undefined) checkWeight(factsOf(surveyed, weights).lowest, columns[weights].name, 0, somewhere);
  const { lowest, highest } = factsOf(surveyed, target);
  if (limitsTarget(loss) && surveyed.usedRows > 0) checkTarget(lowest, loss, columns[target].name, 0, somewhere);
  checkTotals(surveyed, { ...roles, missing }, { ...surveyed, largestTarget: highest });
}

/** The weight of each value of a category, with a text as its position among the column's levels. */
function levelWeights(surveyed: Surveyed, column: number): Map<number, number> {
  const positions = new Map(surveyed.columns[column].levels.map((level, position) => [level, position]));
  const weights = new Map<number, number>();
  for (const [stored, weight] of factsOf(surveyed, column).levels) {
    const value = typeof stored === "string" ? (positions.get(stored.trim()) as number) : stored;
    if (weight > 0) weights.set(value, (weights.get(value) ?? 0) + weight);
  }
  return weights;
}

/** A database has a type for dates, so its numbers stay numbers. */
function noteDigitDates(surveyed: Surveyed, column: number): string[] {
  const { name, kind } = surveyed.columns[column];
  const { lowest, highest } = factsOf(surveyed, column);
  const isSuspect = kind === "number" && !Number.isNaN(digitsAsDate(lowest) + digitsAsDate(highest));
  if (!isSuspect || surveyed.roles.categories.includes(column)) return [];
  return [
    `Column ${show(name)} runs from ${lowest} to ${highest}, and was fitted as numbers. If they are dates, cast them in \`fromQuery\`.`,
  ];
}

/** The design that the same rows would have in memory. */
export function describeSurveyed(surveyed: Surveyed, options: FitOptions): Described {
  checkValues(surveyed, options);
  const { columns, rowCount, roles, droppedRows } = surveyed;
  const averaged = roles.averaged.map((column) => factsOf(surveyed, column));
  const found = {
    droppedRows,
    levelWeights: roles.categories.map((column) => levelWeights(surveyed, column)),
    means: averaged.map(({ mean }) => mean),
    filled: averaged.map(({ filled }) => filled),
  };
  const notes = [...roles.notes, ...roles.predictors.flatMap((column) => noteDigitDates(surveyed, column))];
  return describeTable(columns, rowCount, { ...roles, notes }, found, options);
}
