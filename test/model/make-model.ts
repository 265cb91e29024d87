import { toTable } from "../../src/table/columns.ts";
import { matrixDesign } from "../../src/table/matrix.ts";
import { tableDesign } from "../../src/table/table-design.ts";

function withParameters({ design }, intercept, coefficients) {
  return JSON.parse(JSON.stringify({ format: 1, loss: design.loss, ...design.description, intercept, coefficients }));
}

/** A saved model with chosen parameters, so that its predictions can be worked out by hand. */
export function tableModel(data, options, intercept, coefficients) {
  return withParameters(tableDesign(toTable(data, options), options), intercept, coefficients);
}

export function matrixModel(x, y, options, intercept, coefficients) {
  return withParameters(matrixDesign(x, y, options), intercept, coefficients);
}
