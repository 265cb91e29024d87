import { FallLineError } from "../base/error.ts";
import type { FitOptions, LossName } from "../base/options.ts";
import { driveAsync } from "../fitting/drive.ts";
import { fitting } from "../fitting/fitting.ts";
import { mostForMatrix } from "../fitting/methods.ts";
import { outputsOf } from "../fitting/setup.ts";
import type { Model, ModelFor } from "../model/model.ts";
import type { Design } from "../table/design.ts";
import { badOption, show } from "../table/messages.ts";
import { isDerived } from "../table/table-rows.ts";
import { Database, type Query } from "./database.ts";
import { describeSurveyed } from "./design/design.ts";
import { surveyDatabase } from "./design/survey.ts";
import { checkSqlOptions, type SqlOptions } from "./options.ts";
import { SqlRows } from "./scans/rows.ts";
import { SqlSource } from "./scans/source.ts";

/** Trino's `greatest` takes 127 arguments, and the curvature has a matrix for each pair of classes. */
const mostClasses = 100;
/** A row's leverage takes a number in the query for each pair of features, and Trino takes a million characters. */
const mostForLeverage = 200;

function refuseTooLarge(design: Design, { errors, l1, l2 }: FitOptions): void {
  const { features, classes = [] } = design.description;
  function limit(what: string, count: number, most: number, cure: string): void {
    if (count > most)
      throw new FallLineError(
        "too-large",
        `In a database the limit is ${most} ${what}, and this fit has ${count}. ${cure}`,
      );
  }
  limit("classes", classes.length, mostClasses, "Group the rarer ones.");
  limit("parameters", outputsOf(design) * (features.length + 1), mostForMatrix, "Use fewer features, or fewer levels.");
  if (errors === "robust" && design.loss === "squared" && !l1 && !l2)
    limit("features for robust errors", features.length, mostForLeverage, 'Use errors: "classical".');
}

/** A source that has been surveyed, and can be fitted any number of times with the same columns. */
export interface SqlData {
  design: Design;
  source: SqlSource;
  fit(options: FitOptions): Promise<Model>;
}

export async function openSql(query: Query, options: SqlOptions): Promise<SqlData> {
  if (typeof query !== "function")
    throw badOption(`The first argument must be a function that runs SQL and gives its rows; found ${show(query)}.`);
  const fitOptions = checkSqlOptions(options);
  const database = new Database(query, options);
  const surveyed = await surveyDatabase(database, fitOptions);
  const described = describeSurveyed(surveyed, fitOptions);
  const rows = new SqlRows(database, surveyed, described);
  const design = { ...described, derived: isDerived(rows.products, described.description.inputs) };
  const source = new SqlSource(database, surveyed, rows);
  async function fit(given: FitOptions): Promise<Model> {
    refuseTooLarge(design, given);
    const task = fitting({ design, options: given, costs: source.costs }, false);
    const { result: model } = await driveAsync(task, async (request) => source.answer(request), given.signal);
    model.passes = database.scans;
    return model;
  }
  return { design, source, fit };
}

/**
 * Fits a model inside Trino, PostgreSQL or DuckDB. The engine sums over the rows, and only the sums come back. The
 * model is the one that `fit` would give, and its `passes` is the number of scans.
 *
 * @example
 * const query = async (text: string) => (await pool.query({ text, rowMode: "array" })).rows;
 * const model = await fitSql(query, { dialect: "postgres", from: "houses", target: "price" });
 */
export async function fitSql<Loss extends LossName | undefined = undefined>(
  query: Query,
  options: SqlOptions & { loss?: Loss },
): Promise<ModelFor<Loss>> {
  const data = await openSql(query, options);
  return (await data.fit(checkSqlOptions(options))) as ModelFor<Loss>;
}
