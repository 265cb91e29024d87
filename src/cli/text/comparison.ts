import type { ErrorCode } from "../../base/error.ts";
import type { MethodName } from "../../base/options.ts";
import type { Model } from "../../model/model.ts";
import { formatConditioning, formatNumber } from "../../statistics/format.ts";
import { inFlagTerms } from "./flag-terms.ts";
import { type Field, fieldGrid } from "./grid.ts";
import { equationLines } from "./model.ts";

/** How a method fared. One that failed has an `error` and a `code`, and no answer. */
export interface Entry extends Partial<Pick<Model, "objective" | "epochs" | "passes" | "intercept" | "coefficients">> {
  method: MethodName;
  status: Model["status"] | "failed";
  /** The worst error of a coefficient on a standardised column, as a share of the largest such coefficient. */
  gap?: number;
  /** How far the objective is above the best one. */
  excess?: number;
  milliseconds: number;
  error?: string;
  code?: ErrorCode;
}

/** The best answer, a row for each method, and why any failed. */
export function comparisonBlocks(best: Model, entries: readonly Entry[]): string[][] {
  const name = best.method === "exact" ? "exact answer" : "best optimum found";
  const facts = [`objective ${formatNumber(best.objective, 10)}`, ...formatConditioning(best)];
  const small = (value?: number): string | undefined => (value === 0 ? "0" : value?.toExponential(1));
  const names: Field<Entry>[] = [
    ["Method", ({ method }) => method],
    ["Ending", ({ status }) => status],
  ];
  const numbers: Field<Entry>[] = [
    ["Gap", ({ gap }) => small(gap)],
    ["Extra objective", ({ excess }) => small(excess)],
    ["Epochs", ({ epochs }) => epochs?.toString()],
    ["Passes", ({ passes }) => (passes === undefined ? undefined : formatNumber(passes, 3))],
    ["Time (ms)", ({ milliseconds }) => milliseconds.toFixed(1)],
  ];
  return [
    [`The ${name}: ${facts.join(", ")}.`, ...equationLines(best)],
    fieldGrid(entries, names, numbers),
    entries.flatMap(({ method, error }) => (error ? `${method}: ${inFlagTerms(error)}` : [])),
    ["Gap is the worst coefficient's distance from that answer, on standardised columns, against the largest."],
  ];
}
