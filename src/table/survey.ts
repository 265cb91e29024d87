import { FallLineError } from "../base/error.ts";
import type { DataOptions, LossName } from "../base/options.ts";
import { zeros } from "../base/vector.ts";
import { levelLimit } from "./cell-reader.ts";
import { badData, counted, listSome, show } from "./messages.ts";
import type { Column, Table } from "./table.ts";
import { checkSomeCount, checkTarget, checkTotalWeight, checkWeight, limitsTarget } from "./targets.ts";

/** What to find out, with columns by their positions in the table. */
export interface Questions {
  /** A row with a gap in one of these is dropped. */
  required: readonly number[];
  categories: readonly number[];
  /** Those whose mean is wanted. */
  averaged: readonly number[];
  target: number;
  weights?: number | Float64Array;
  loss: LossName;
  missing: DataOptions["missing"];
}

/** What the rows that are kept show. A row of weight 0 is not dropped, but it adds no level and moves no mean. */
export interface Findings {
  droppedRows: number;
  /** For each of `categories`, the total weight of each stored value. */
  levelWeights: Map<number, number>[];
  /** For each of `averaged`. NaN if it has no value. */
  means: number[];
  /** For each of `averaged`, how many cells the mean stands in for. */
  filled: number[];
}

export interface Survey extends Findings {
  /** The first row that counts. */
  firstRow: number;
}

const chunkRows = 8192;

/** The weight of each value of a category. Codes and small whole numbers, which most are, skip the hash table. */
class LevelTally {
  private readonly small: Float64Array;
  private readonly others = new Map<number, number>();
  private readonly name: string;

  constructor(name: string, codeCount: number) {
    this.name = name;
    this.small = zeros(codeCount || 256);
  }

  add(values: Float64Array, weights: Float64Array): void {
    const { small, others } = this;
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (value >>> 0 === value && value < small.length) small[value >>> 0] += weights[row];
      else if (weights[row] > 0) others.set(value, (others.get(value) ?? 0) + weights[row]);
    }
    if (others.size > levelLimit) {
      throw new FallLineError(
        "too-large",
        `Column ${show(this.name)} has more than ${levelLimit} levels, the limit for a category.`,
      );
    }
  }

  totals(): Map<number, number> {
    return new Map([...this.small.entries(), ...this.others].filter(([, weight]) => weight > 0));
  }
}

/** A weighted mean, taken about the first value so that a large constant part costs no digits. */
class MeanTally {
  filled = 0;
  private origin = Number.NaN;
  private sum = 0;
  private weight = 0;

  add(values: Float64Array, weights: Float64Array): void {
    for (let row = 0; row < values.length; row++) {
      if (weights[row] === 0) continue;
      if (Number.isNaN(values[row])) this.filled++;
      else {
        if (this.weight === 0) this.origin = values[row];
        this.sum += weights[row] * (values[row] - this.origin);
        this.weight += weights[row];
      }
    }
  }

  get mean(): number {
    return this.origin + this.sum / this.weight;
  }
}

/** Such as `"age" (177), "port" (2)`: the columns with gaps, those with the most first. */
export function listGaps(columns: readonly Column[], among: readonly number[]): string {
  const gappy = among.map((column) => columns[column]).filter(({ missingCount }) => missingCount > 0);
  gappy.sort((one, other) => other.missingCount - one.missingCount);
  return listSome(gappy.map(({ name, missingCount }) => `${show(name)} (${missingCount})`));
}

function refuseGap(table: Table, gappy: readonly number[], row: number): never {
  const column = gappy.find((candidate) => Number.isNaN(table.read(candidate, row, row + 1)[0])) as number;
  throw missingCell(table.locate(row), table.columns[column].name);
}

export function missingCell(place: string, name: string): FallLineError {
  return badData(
    `${place}, column ${show(name)}: the cell is missing. Fill it in, or set \`missing\` to "drop" or "mean".`,
  );
}

/** Refuses rows that leave too little to fit. */
export function checkTotals(
  { columns, rowCount }: Pick<Table, "columns" | "rowCount">,
  { required, target, loss, missing }: Questions,
  { droppedRows, totalWeight, largestTarget }: Record<"droppedRows" | "totalWeight" | "largestTarget", number>,
): void {
  if (droppedRows > rowCount / 2) {
    const fill = missing === "mean" ? "" : ', or set `missing` to "mean"';
    throw badData(
      `${droppedRows} of ${counted(rowCount, "row")} would be dropped for missing cells, in ${listGaps(columns, required)}. Name the columns to keep in \`features\`${fill}.`,
    );
  }
  checkTotalWeight(totalWeight);
  if (limitsTarget(loss)) checkSomeCount(largestTarget, columns[target].name);
}

/** Reads once the columns that have something to tell, and refuses bad weights, targets and too many gaps. */
export function survey(table: Table, questions: Questions): Survey {
  const { required, categories, averaged, target, weights, loss, missing } = questions;
  const { rowCount, columns } = table;
  const locate = (row: number): string => table.locate(row);
  const gappy = required.filter((column) => columns[column].missingCount > 0);
  const levels = categories.map((column) => new LevelTally(columns[column].name, columns[column].levels.length));
  const means = averaged.map(() => new MeanTally());
  const step = Math.max(chunkRows, table.grain);
  const room = zeros(Math.min(step, rowCount));
  let droppedRows = 0;
  let firstRow = -1;
  let totalWeight = 0;
  let largestTarget = 0;

  for (let start = 0; start < rowCount; start += step) {
    const end = Math.min(rowCount, start + step);
    const rowWeights = room.subarray(0, end - start);
    if (typeof weights === "number") {
      rowWeights.set(table.read(weights, start, end));
      for (let row = start; row < end; row++) checkWeight(rowWeights[row - start], columns[weights].name, row, locate);
    } else if (weights) rowWeights.set(weights.subarray(start, end));
    else rowWeights.fill(1);
    for (const column of gappy) markGaps(table.read(column, start, end), rowWeights);
    for (let row = 0; row < rowWeights.length; row++) {
      if (Number.isNaN(rowWeights[row])) {
        if (missing === "error") refuseGap(table, gappy, start + row);
        droppedRows++;
        rowWeights[row] = 0;
      } else if (firstRow < 0 && rowWeights[row] > 0) firstRow = start + row;
      totalWeight += rowWeights[row];
    }
    for (const [index, column] of categories.entries()) levels[index].add(table.read(column, start, end), rowWeights);
    for (const [index, column] of averaged.entries()) means[index].add(table.read(column, start, end), rowWeights);
    if (!limitsTarget(loss)) continue;
    const targets = table.read(target, start, end);
    for (let row = 0; row < targets.length; row++) {
      if (rowWeights[row] === 0) continue;
      checkTarget(targets[row], loss, columns[target].name, start + row, locate);
      largestTarget = Math.max(largestTarget, targets[row]);
    }
  }

  checkTotals(table, questions, { droppedRows, totalWeight, largestTarget });
  return {
    droppedRows,
    firstRow,
    levelWeights: levels.map((tally) => tally.totals()),
    means: means.map((tally) => tally.mean),
    filled: means.map((tally) => tally.filled),
  };
}

function markGaps(values: Float64Array, weights: Float64Array): void {
  for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) weights[row] = Number.NaN;
}
