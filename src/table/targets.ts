import type { DataOptions, LossName } from "../base/options.ts";
import type { Label } from "./design.ts";
import { classifies } from "./labels.ts";
import { badCell, badData, badOption, counted, show } from "./messages.ts";

/** The most classes that a classifier may have. */
export const classLimit = 1000;

/** The loss asked for, or else the one that the target calls for, with a note. */
export function chooseLoss(options: DataOptions, name: string, holdsLabels: boolean, notes: string[]): LossName {
  const loss = options.loss ?? (holdsLabels ? "logistic" : "squared");
  if (holdsLabels && !options.loss) notes.push(`${show(name)} holds labels, so this is a logistic regression.`);
  if (options.classWeight && !classifies(loss)) {
    throw badOption(`\`classWeight\` is for classifiers, and the loss is "${loss}". Leave it out, or use "logistic".`);
  }
  return loss;
}

/** Whether a loss is defined for only some targets. */
export function limitsTarget(loss: LossName): boolean {
  return loss === "poisson" || loss === "gamma";
}

/** Refuses a target outside the range of a loss that `limitsTarget`. */
export function checkTarget(
  value: number,
  loss: LossName,
  name: string,
  row: number,
  locate: (row: number) => string,
): void {
  if (value > 0 || (value === 0 && loss === "poisson")) return;
  const [range, other] =
    loss === "poisson" ? ["0 or more", "squared"] : ["more than 0", value < 0 ? "squared" : "poisson"];
  throw badCell(locate(row), name, `${range} for the ${loss} loss`, value, `Correct it, or use the ${other} loss.`);
}

/** Refuses counts that are all 0, whose logarithm has no best value. */
export function checkSomeCount(largest: number, name: string): void {
  if (largest === 0) throw badData(`Every value of ${show(name)} is 0, and the poisson loss needs one that is not.`);
}

export function checkWeight(value: number, name: string, row: number, locate: (row: number) => string): void {
  if (value < 0) throw badCell(locate(row), name, "a weight of 0 or more", value);
}

export function checkTotalWeight(total: number): void {
  if (total === 0) throw badData("Every weight is 0, which leaves no rows to fit.");
  if (!Number.isFinite(total)) throw badData("The weights add up to more than a double can hold. Scale them down.");
}

/** Refuses a single class, and a target that is a measurement or a name rather than a class. */
export function checkClasses(classes: readonly Label[], rowCount: number, name: string): void {
  const count = classes.length;
  if (count === 1) {
    throw badData(`${show(name)} has only one class, ${show(classes[0])}, and a classifier needs two or more.`);
  }
  const fractional = classes.some((label) => Number(label) % 1);
  const mostlyDistinct = count > 2 && count > rowCount / 2;
  if (count <= classLimit && (count > 20 ? !fractional && !mostlyDistinct : !fractional || !mostlyDistinct)) return;
  const found = count > classLimit ? `more than ${classLimit}` : count;
  const cure = classes.every((label) => Number.isFinite(Number(label)))
    ? "Use the squared loss for a measurement, or group its values into classes."
    : "Choose another `target`, or group its values.";
  throw badData(
    `${show(name)} has ${found} different values in ${counted(rowCount, "row")}, too many to be classes. ${cure}`,
  );
}

/** What each class's weights are multiplied by, so that the classes weigh the same and the total is unchanged. */
export function balancingFactors(totals: readonly number[]): number[] {
  const share = totals.reduce((sum, total) => sum + total) / totals.length;
  return totals.map((total) => share / total);
}
