import { type FitOptions, isStochastic } from "../base/options.ts";
import { planMethod } from "../fitting/methods.ts";
import { checkOptions } from "../fitting/options.ts";
import { isRecord } from "../table/input.ts";
import { badOption, show } from "../table/messages.ts";
import { type Dialect, type DialectName, dialectNames, dialects } from "./spelling/dialects.ts";

/**
 * The options of `fit`, and where the rows are. Give `from` or `fromQuery`.
 *
 * @example
 * const options: SqlOptions = { dialect: "trino", from: "tpch.sf1.lineitem", target: "extendedprice" };
 */
export interface SqlOptions extends Omit<FitOptions, "weights" | "offset" | "holdout" | "folds" | "l1" | "l2"> {
  dialect: DialectName;
  /** The name of a table or a view, such as `sales.houses`. It is quoted, and never run as SQL. */
  from?: string;
  /** A `SELECT` of your own. It is run again for each scan, and must give the same rows each time. */
  fromQuery?: string;
  /** The name of a column. */
  weights?: string;
  /** The name of a column. */
  offset?: string;
  l1?: number;
  l2?: number;
  /** Called as each scan of the rows starts. They count from 1. */
  onProgress?: (progress: { scan: number }) => void;
}

export function dialectOf(name: unknown): Dialect {
  if (dialectNames.includes(name as DialectName)) return dialects[name as DialectName];
  throw badOption(`The dialect must be one of ${dialectNames.map(show).join(", ")}; found ${show(name)}.`);
}

/** Refuses what needs to tell one row from another, which sums cannot. */
function refuseRowByRow(options: FitOptions): void {
  for (const name of ["weights", "offset"] as const) {
    if (typeof options[name] === "object")
      throw badOption(`Option ${name} must name a column, as the rows of a database have no order.`);
  }
  for (const name of ["l1", "l2"] as const) {
    if (options[name] === "auto")
      throw badOption(
        `Option ${name} cannot be "auto" in a database, where rows have no order to make folds by. Give a number.`,
      );
  }
  if (options.holdout !== undefined) {
    throw badOption(
      "Option holdout does not work in a database, where rows have no order. Leave some out with a WHERE in `fromQuery`.",
    );
  }
  const { method = "auto", hidden } = options;
  if (hidden) throw badOption("Option hidden cannot run in a database, as a network needs each row.");
  if (isStochastic(method) || method === "dual")
    throw badOption(
      `Method "${method}" cannot run in a database, as it needs each row. Use "newton", or leave the method out.`,
    );
  if (options.loss === "hinge")
    throw badOption('The "hinge" loss has a corner, so it would take hundreds of scans. Use loss: "squared-hinge".');
}

/** Checks every option, and returns those that `fit` has too. */
export function checkSqlOptions(options: SqlOptions): FitOptions {
  if (!isRecord(options))
    throw badOption(
      `The options must be an object, such as { dialect: "duckdb", from: "houses" }; found ${show(options)}.`,
    );
  const { dialect, from, fromQuery, onProgress, ...rest } = options;
  dialectOf(dialect);
  const source = from ?? fromQuery;
  if (typeof source !== "string" || source.trim() === "" || (from !== undefined && fromQuery !== undefined))
    throw badOption("Give either a table's name in `from`, or a SELECT in `fromQuery`.");
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw badOption(`Option onProgress must be a function; found ${show(onProgress)}.`);
  const checked = checkOptions(rest);
  refuseRowByRow(checked);
  // A method that cannot work is refused now, before the first scan has been paid for.
  planMethod(checked.loss ?? "squared", checked, 1, { rowCount: 1, entriesPerRow: 1, isRemote: true }, false);
  return checked;
}
