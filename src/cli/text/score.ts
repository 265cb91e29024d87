import type { Score } from "../../model/model.ts";
import { formatCount, formatScore } from "../../statistics/format.ts";
import { grid } from "./grid.ts";

/** A confusion matrix of more classes than this is left to `--json`. */
const mostClasses = 15;

/** Named values on one line. */
export function measuresLine(measures: [string, string][]): string {
  return measures.map(([name, value]) => `${name} ${value}`).join("   ");
}

/** A score's measures and, for a classifier, its confusion matrix. `noun` says what kind of row was scored. */
export function scoreBlocks(score: Score, noun = "row"): string[][] {
  const { rows, classes = [], confusion } = score;
  const blocks = [[`On ${formatCount(rows, noun)}:  ${measuresLine(formatScore(score))}`]];
  if (confusion && classes.length <= mostClasses) {
    const counts = confusion.map((row, actual) => [classes[actual], ...row].map(String));
    blocks.push(grid([["Actual \\ predicted", ...classes.map(String)], ...counts]));
  }
  return blocks;
}
