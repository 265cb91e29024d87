// The subquery that every later scan sums over: each row's terms, target and weight, in a frame.
import { FallLineError } from "../../base/error.ts";
import { zeros } from "../../base/vector.ts";
import type { Frame } from "../../compute/requests.ts";
import { losses } from "../../objective/losses.ts";
import type { Described } from "../../table/describe-table.ts";
import type { Input } from "../../table/design.ts";
import { show } from "../../table/messages.ts";
import { type Product, planProducts } from "../../table/table-rows.ts";
import type { Database } from "../database.ts";
import { factsOf } from "../design/design.ts";
import type { Surveyed } from "../design/survey.ts";
import { joined, type Layer, pick, product, selectList } from "../spelling/expressions.ts";
import { type Entry, entryOf, inputValue } from "../spelling/terms.ts";

/** A query with the columns that `entries` name, the target `y`, and the weight `w`, which is NULL in a row left out. */
export interface FramedRows {
  sql: string;
  /** The constant, and then the terms. */
  entries: Entry[];
  /** The column to add to each score, if there is one. */
  offset?: string;
}

/** A value further from 1 than this could overflow or vanish in a product of sums, which PostgreSQL takes for an error. */
const extreme = 1e60;

export class SqlRows {
  /** The terms that have features, with places counted from the constant's 0. */
  readonly products: Product[];
  /** Whether a sum needs the factor `w`. */
  readonly isWeighted: boolean;
  /** Each shift is near its column's mean, so that squaring loses no digits. */
  readonly typicalFrame: Frame;
  private readonly database: Database;
  private readonly surveyed: Surveyed;
  private readonly described: Described;

  constructor(database: Database, surveyed: Surveyed, described: Described) {
    const { terms, inputs, features } = described.description;
    this.database = database;
    this.surveyed = surveyed;
    this.described = described;
    this.products = planProducts(terms, inputs)
      .filter(({ width }) => width > 0)
      .map((term) => ({ ...term, place: term.place + 1 }));
    const { roles, usedRows, rowCount } = surveyed;
    this.isWeighted = roles.weights !== undefined || described.classFactors !== undefined || usedRows < rowCount;
    this.refuseExtremes();

    const meanOf = (column?: number): number => (column === undefined ? 0 : factsOf(surveyed, column).mean);
    const shift = zeros(features.length + 2);
    for (const { place, width, numbers } of this.products) {
      if (width > 1) continue;
      const typicals = numbers.map((input) => this.typicalValue(inputs[input], roles.predictors[input]));
      shift[place] = typicals.reduce((all, typical) => all * typical, 1);
    }
    shift[features.length + 1] =
      this.typicalValue({ levels: described.description.classes }, roles.target) -
      (losses[roles.loss].isResidual ? meanOf(roles.offset) : 0);
    this.typicalFrame = { shift, scale: zeros(shift.length).fill(1) };
  }

  /** The frame as it is applied: the features of a term that has several are left as they are. */
  applied(frame: Frame): Frame {
    const { shift, scale } = { shift: frame.shift.slice(), scale: frame.scale.slice() };
    for (const { place, width } of this.products.filter(({ width }) => width > 1)) {
      shift.fill(0, place, place + width);
      scale.fill(1, place, place + width);
    }
    return { shift, scale };
  }

  inFrame({ shift, scale }: Frame): FramedRows {
    const { dialect, source } = this.database;
    const { roles } = this.surveyed;
    const { description, classFactors } = this.described;
    const { inputs, classes } = description;
    const values = inputs.map((_, input) => `x${input}`);
    const cells: Layer = Object.fromEntries(
      inputs.map((input, at) => [values[at], this.cellValue(input, roles.predictors[at])]),
    );
    cells.target = this.cellValue({ levels: classes }, roles.target);
    if (roles.weights !== undefined) cells.weight = this.cellValue({}, roles.weights);
    if (roles.offset !== undefined) cells.added = this.cellValue({}, roles.offset);

    const framed = (value: string, place: number, less = ""): string =>
      product(
        `(${value} - ${dialect.number(shift[place])}${less})`,
        scale[place] === 1 ? "1" : dialect.number(scale[place]),
      );
    const layer: Layer = {};
    function named(name: string, expression: string): string {
      layer[name] = expression;
      return name;
    }
    const entries = this.products.map((term): Entry => {
      const { place, width, value, code } = entryOf(term, values);
      if (!code) return { place, width, value: named(`u${place}`, framed(value, place)) };
      return { place, width, value: value === "1" ? value : named(`u${place}`, value), code: named(`k${place}`, code) };
    });
    // Rows that are left out stay in the query, with NULL for a weight, so that every scan counts them too.
    const conditions = Object.keys(cells).map((name) => (name === "weight" ? "weight > 0" : `${name} IS NOT NULL`));
    const ifCounted = (value: string): string => `CASE WHEN ${joined(conditions, "AND")} THEN ${value} END`;
    const balance = classFactors ? pick(classFactors.map(dialect.number), "target", dialect) : "1";
    const isResidual = losses[roles.loss].isResidual && cells.added;
    const y = framed("target", shift.length - 1, isResidual ? " - added" : "");
    layer.w = ifCounted(product(cells.weight ? "weight" : dialect.number(1), balance));
    layer.y = this.isWeighted ? ifCounted(y) : y;
    const offset = cells.added && !isResidual ? named("o", "added") : undefined;
    const sql = `SELECT ${selectList(layer)} FROM (SELECT ${selectList(cells)} FROM ${source}${dialect.fence}) AS t${dialect.fence}`;
    return { sql, entries: [{ place: 0, width: 1, value: "1" }, ...entries], offset };
  }

  private cellValue(input: Pick<Input, "levels" | "mean">, column: number): string {
    const { cell, kind } = this.surveyed.columns[column];
    const stored = kind === "text" ? [...factsOf(this.surveyed, column).levels.keys()].map(String) : undefined;
    return inputValue(input, cell, this.database.dialect, stored && new Map(stored.map((text) => [text, text.trim()])));
  }

  /** A number's mean, or the position of a category's commonest level. */
  private typicalValue({ levels }: Pick<Input, "levels">, column: number): number {
    const facts = factsOf(this.surveyed, column);
    if (!levels) return facts.mean;
    const [commonest] = [...facts.levels].reduce((best, next) => (next[1] > best[1] ? next : best));
    return levels.findIndex((level) =>
      typeof commonest === "string" ? level === commonest.trim() : +level === commonest,
    );
  }

  private refuseExtremes(): void {
    const { columns, roles } = this.surveyed;
    const sizeOf = (column: number): number => {
      const { lowest, highest } = factsOf(this.surveyed, column);
      return roles.categories.includes(column) ? 1 : Math.max(-lowest, highest) || 1;
    };
    function check(name: string, size: number): void {
      if (size < extreme && size > 1 / extreme) return;
      const what = size < 1 ? `too close to 0 (within ${1 / extreme})` : `too large (beyond ${extreme})`;
      throw new FallLineError(
        "too-large",
        `Column ${show(name)}: its values are ${what} to fit in a database. Change its units.`,
      );
    }
    for (const column of roles.used) check(columns[column].name, sizeOf(column));
    for (const { place, numbers } of this.products) {
      check(
        this.described.description.features[place - 1],
        numbers.reduce((size, input) => size * sizeOf(roles.predictors[input]), 1),
      );
    }
  }
}
