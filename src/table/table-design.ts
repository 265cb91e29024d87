import type { DataOptions } from "../base/options.ts";
import type { Rows } from "../compute/rows.ts";
import { chooseColumns } from "./choose-columns.ts";
import { assignRoles, checkRoles, describeTable, readingOf } from "./describe-table.ts";
import type { Design } from "./design.ts";
import { readWeights } from "./matrix.ts";
import { badData } from "./messages.ts";
import { readVector } from "./numbers.ts";
import { productRemainder } from "./products.ts";
import { whyNoFeature } from "./row-names.ts";
import { survey } from "./survey.ts";
import type { Table } from "./table.ts";
import { isDerived, planProducts, tableRows } from "./table-rows.ts";

/** The design and rows of a table: which columns are used, which rows are kept, and what terms they give. */
export function tableDesign(table: Table, options: DataOptions): { design: Design; rows: Rows } {
  const { columns, rowCount } = table;
  if (rowCount === 0) throw badData("The data has no rows.");
  const selection = chooseColumns(columns, rowCount, options, (column) => whyNoFeature(table, column));
  selection.notes.unshift(...(table.notes ?? []));
  const roles = assignRoles(columns, selection, options);
  checkRoles(columns, roles);
  const givenWeights = typeof options.weights === "object" ? readWeights(options.weights, rowCount) : undefined;
  const found = survey(table, { ...roles, weights: roles.weights ?? givenWeights, missing: options.missing });
  const { classFactors, ...design } = describeTable(columns, rowCount, roles, found, options);
  const { description } = design;
  const { targetReading, classes, offset, inputs, terms } = description;
  const derived = isDerived(planProducts(terms, inputs), inputs);
  const rows = tableRows(table, description, {
    remainderOf: derived ? productRemainder : undefined,
    target: classes ? { ...targetReading, levels: classes } : targetReading,
    weights: roles.weights === undefined ? givenWeights : readingOf(columns[roles.weights]),
    offset: offset === true ? readVector(options.offset, "offset", rowCount) : offset,
    classFactors,
    standInRow: found.firstRow,
  });
  return { design: { ...design, derived }, rows };
}
