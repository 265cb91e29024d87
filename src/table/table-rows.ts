import type { Block, Rows } from "../compute/rows.ts";
import type { Input, Term } from "./design.ts";
import { overflow, type RemainderOf } from "./products.ts";
import { columnSource, listSource, type Source, type SourceOptions } from "./sources.ts";
import type { Table } from "./table.ts";
import { factorWidth, termWidth } from "./terms.ts";

/** A column of the table, or a list of finite numbers. */
type Feed = Input | Float64Array;

/** What goes with each row's features. */
export interface Extras extends SourceOptions {
  target?: Feed;
  weights?: Feed;
  offset?: Feed;
  /** What the weights of each class are multiplied by. */
  classFactors?: readonly number[];
  /** Given by a fit that has powers or products. */
  remainderOf?: RemainderOf;
}

/** A term as it is computed. */
export interface Product {
  /** Its first feature. */
  place: number;
  width: number;
  /** The inputs to multiply. A power repeats its input, and a category of two levels is 0 or 1. */
  numbers: number[];
  /** The other categories: the level that has the first feature, and how far apart the levels' features are. */
  categories: { input: number; firstLevel: number; stride: number }[];
}

export function planProducts(terms: readonly Term[], inputs: readonly Input[]): Product[] {
  let place = 0;
  return terms.map((term) => {
    const product: Product = { place, width: termWidth(term, inputs), numbers: [], categories: [] };
    let stride = 1;
    for (const factor of term) {
      const { input, power = 1, allLevels } = factor;
      if (inputs[input].levels && product.width > 1) {
        product.categories.push({ input, firstLevel: allLevels ? 0 : 1, stride });
        stride *= factorWidth(factor, inputs);
      } else if (!allLevels) product.numbers.push(...Array(power).fill(input));
    }
    place += product.width;
    return product;
  });
}

/** Whether any term with a single feature is a power or a product of numbers. */
export function isDerived(products: readonly Product[], inputs: readonly Input[]): boolean {
  return products.some(
    ({ width, numbers }) => width === 1 && numbers.filter((input) => !inputs[input].levels).length > 1,
  );
}

/** Writes a product of columns at every `stride`th place from `first`. Returns a row where it overflows, or -1. */
function multiply(
  factors: readonly Float64Array[],
  count: number,
  into: Float64Array,
  first: number,
  stride: number,
  remainders?: Float64Array,
  remainderOf?: RemainderOf,
): number {
  const [leading] = factors;
  const end = first + count * stride;
  if (leading) for (let row = 0, at = first; at < end; row++, at += stride) into[at] = leading[row];
  else for (let at = first; at < end; at += stride) into[at] = 1;
  for (let next = 1; next < factors.length; next++) {
    const factor = factors[next];
    for (let row = 0, at = first; at < end; row++, at += stride) {
      if (remainders && remainderOf) remainders[at] = remainderOf(into[at], remainders[at], factor[row]);
      into[at] *= factor[row];
      if (!Number.isFinite(into[at])) return row;
    }
  }
  return -1;
}

/** Each row's sparse column for a term: negative for a baseline. */
function locateLevels({ categories }: Product, values: readonly Float64Array[], into: Int32Array): void {
  for (const { input, firstLevel, stride } of categories) {
    const positions = values[input];
    for (let row = 0; row < into.length; row++) {
      const level = (positions[row] | 0) - firstLevel;
      into[row] = (into[row] + level * stride) | ((into[row] | level) >> 31);
    }
  }
}

/**
 * Writes the entries of `count` rows, less the baselines. `columns` holds them term after term. Unless all are 1,
 * their values are in the block already, row after row.
 */
function gather(
  { starts, indices, values }: Block,
  at: number,
  count: number,
  columns: Int32Array,
  allOnes: boolean,
): void {
  const first = starts[at];
  let next = first;
  for (let row = 0, entry = first; row < count; row++) {
    for (let from = row; from < columns.length; from += count) {
      const index = columns[from];
      indices[next] = index;
      if (!allOnes) values[next] = values[entry++];
      next += 1 + (index >> 31);
    }
    starts[at + row + 1] = next;
  }
  if (allOnes) values.fill(1, first, next);
}

/** The rows that terms make of a table. Nothing is kept for each row, so the table may be of any length. */
export function tableRows(
  table: Table,
  { inputs, terms, features }: { inputs: readonly Input[]; terms: readonly Term[]; features: readonly string[] },
  extras: Extras,
): Rows {
  const sources = inputs.map((input) => columnSource(table, input, extras));
  const add = (feed?: Feed): number =>
    feed ? sources.push(feed instanceof Float64Array ? listSource(feed) : columnSource(table, feed, extras)) - 1 : -1;
  const [target, weights, offset] = [extras.target, extras.weights, extras.offset].map(add);
  const { classFactors } = extras;
  const weighted = weights >= 0 || classFactors !== undefined || sources.some((source) => source.hasGaps);

  const products = planProducts(terms, inputs);
  const dense = products.filter(({ width }) => width === 1);
  const sparse = products.filter(({ width }) => width > 1);
  const allOnes = sparse.every(({ numbers }) => numbers.length === 0);
  let columns = new Int32Array(0);
  const places = new Int32Array(features.length);
  let stored = 0;
  for (const { place, width } of [...dense, ...sparse]) {
    for (let next = 0; next < width; next++) places[stored++] = place + next;
  }

  const read: Rows["read"] = (start, end, block, at) => {
    const count = end - start;
    const raw = sources.map((source) => source.read(start, end));
    const rowWeights = weighted ? weigh(sources, raw, weights, block.weights.subarray(at, at + count)) : undefined;
    const leftOut = rowWeights?.includes(0) ? rowWeights : undefined;
    const values = sources.map((source, index) => source.prepare(raw[index], start, leftOut));
    const write = (
      { numbers, place }: Product,
      into: Float64Array,
      first: number,
      stride: number,
      rest?: Float64Array,
    ) => {
      const row = multiply(
        numbers.map((input) => values[input]),
        count,
        into,
        first,
        stride,
        rest,
        extras.remainderOf,
      );
      if (row >= 0) throw overflow(table.locate(start + row), features[place]);
    };

    dense.forEach((product, column) => {
      write(product, block.dense, at * dense.length + column, dense.length, block.remainders);
    });
    if (sparse.length > 0) {
      if (columns.length !== count * sparse.length) columns = new Int32Array(count * sparse.length);
      let column = 0;
      sparse.forEach((product, entry) => {
        if (!allOnes) write(product, block.values, block.starts[at] + entry, sparse.length);
        locateLevels(product, values, columns.subarray(entry * count, (entry + 1) * count).fill(column));
        column += product.width;
      });
      gather(block, at, count, columns, allOnes);
    }
    if (target >= 0) multiply([values[target]], count, block.targets, at, 1);
    if (offset >= 0) multiply([values[offset]], count, block.offsets, at, 1);
    if (classFactors)
      for (let row = 0; row < count; row++) block.weights[at + row] *= classFactors[values[target][row]];
  };

  return {
    count: table.rowCount,
    denseColumns: dense.length,
    sparseColumns: features.length - dense.length,
    places: places.every((place, position) => place === position) ? undefined : places,
    weighted,
    hasOffset: offset >= 0,
    derived: !!extras.remainderOf,
    isComputed: table.grain === 1,
    grain: table.grain,
    entries: (start, end) => (end - start) * sparse.length,
    read,
    // A table's values were checked when its columns were typed.
    checkFinite() {},
  };
}

/** Each row's own weight, or 0 if it has a gap. */
function weigh(
  sources: readonly Source[],
  raw: readonly Float64Array[],
  weights: number,
  into: Float64Array,
): Float64Array {
  if (weights < 0) into.fill(1);
  else into.set(raw[weights]);
  sources.forEach(({ hasGaps }, index) => {
    const values = raw[index];
    if (hasGaps) for (let row = 0; row < into.length; row++) if (Number.isNaN(values[row])) into[row] = 0;
  });
  return into;
}
