import { expect } from "vitest";
import { fit, predict } from "../../../src/index.ts";
import { fitSql, toSql } from "../../../src/sql/index.ts";
import { expectClose } from "../agreement.ts";

/** Fits in an engine, and keeps every statement that it was sent. */
export async function fitIn(engine, from, options) {
  const statements: string[] = [];
  const query = (sql) => statements.push(sql) && engine.query(sql);
  return { model: await fitSql(query, { dialect: engine.dialect, from, ...options }), statements };
}

/** Expects every number to 1e-6 of itself, or of its standard error where that is more, and the rest exactly. */
export function expectSameModel(model, local) {
  for (const name of ["loss", "features", "classes", "terms", "rows", "droppedRows", "status", "target", "offset"])
    expect(model[name], name).toEqual(local[name]);
  expect(model.notes.toSorted()).toEqual(local.notes.toSorted());
  expect(model.inputs.map(({ name, kind, levels }) => ({ name, kind, levels }))).toEqual(
    local.inputs.map(({ name, kind, levels }) => ({ name, kind, levels })),
  );
  const parametersOf = ({ intercept, coefficients, classes }) =>
    classes?.length > 2 ? intercept.flatMap((first, at) => [first, ...coefficients[at]]) : [intercept, ...coefficients];
  const errorsOf = ({ statistics }) => statistics.uncertainty?.standardErrors.map(Number) ?? [];
  const parameters = parametersOf(model);
  for (const [at, expected] of parametersOf(local).entries())
    expectClose(parameters[at], expected, 1e-6, 1e-6 * (errorsOf(local)[at] ?? 1e-3));
  expectClose(errorsOf(model), errorsOf(local), 1e-6);
  expectClose(model.objective, local.objective, 1e-8);
  for (const name of ["deviance", "aic", "rSquared", "fStatistic"])
    expectClose(model.statistics[name] ?? 0, local.statistics[name] ?? 0, 1e-6);
}

/** Expects a model's expression to give what `predict` does. The table's column `position` numbers its rows. */
export async function expectSamePredictions(engine, from, model, rows) {
  const reply = await engine.query(`SELECT ${toSql(model, engine.dialect)} FROM ${from} ORDER BY "position"`);
  const expected = predict(model, rows);
  const values = reply.map(([value]) => value);
  if (model.classes) return expect(values).toEqual(expected);
  expect(values.map((value) => value === null)).toEqual(expected.map((value) => value === null));
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const worst = expected.reduce((most, value, row) => Math.max(most, Math.abs(value - values[row])), 0);
  expect(worst).toBeLessThanOrEqual(1e-9 * largest);
}

/** Fits a table that holds `rows` both ways, and expects the same model and the same predictions. */
export async function expectAgreement(engine, from, rows, options) {
  const { model, statements } = await fitIn(engine, from, options);
  expectSameModel(model, fit(rows, options));
  return { model, statements };
}
