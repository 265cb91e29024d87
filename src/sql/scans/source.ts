import { FallLineError } from "../../base/error.ts";
import { zeros } from "../../base/vector.ts";
import { assembleCurvature, readMedian, whitened } from "../../compute/answers.ts";
import type * as requests from "../../compute/requests.ts";
import { illConditioned } from "../../fitting/setup.ts";
import { HISTOGRAM_BINS, TOTALS } from "../../kernels/layout.ts";
import type { Database } from "../database.ts";
import type { Surveyed } from "../design/survey.ts";
import { extend, joined, type Layer, product } from "../spelling/expressions.ts";
import { type SmoothLoss, type SpelledLoss, spellLoss, spellSaturated } from "../spelling/losses.ts";
import { dotWith, type Entry } from "../spelling/terms.ts";
import { changedRows } from "./row-counts.ts";
import type { FramedRows, SqlRows } from "./rows.ts";
import { planSums, type Scan, type Sum } from "./sums.ts";

type Scoring = requests.LossRequest | requests.SandwichRequest | requests.MedianRequest;

const ofOrder =
  (order: Sum["order"]) =>
  (factor: string): Sum => ({ factor, order });
const [alone, timesRow, timesSquare] = ([0, 1, 2] as const).map(ofOrder);

function numbered(letter: string, expressions: readonly string[]): Layer {
  return Object.fromEntries(expressions.map((expression, at) => [`${letter}${at}`, expression]));
}

function vectorsIn(numbers: Float64Array, length: number): Float64Array[] {
  return Array.from({ length: numbers.length / length }, (_, at) => numbers.subarray(at * length, (at + 1) * length));
}

/** Answers requests with SQL. */
export class SqlSource {
  readonly costs: requests.Costs;
  private readonly database: Database;
  private readonly surveyed: Surveyed;
  private readonly rows: SqlRows;
  /** The constant and the features. */
  private readonly size: number;
  private readonly weight: string;
  private lastProducts: requests.Products | undefined;
  /** The sums that depend on the target alone. */
  private saturated: number[] | undefined;

  constructor(database: Database, surveyed: Surveyed, rows: SqlRows) {
    this.costs = { rowCount: surveyed.rowCount, entriesPerRow: rows.products.length, isRemote: true };
    this.database = database;
    this.surveyed = surveyed;
    this.rows = rows;
    this.size = rows.typicalFrame.shift.length - 1;
    this.weight = rows.isWeighted ? "w" : "1";
  }

  answer(request: requests.Request): Promise<requests.Answer> {
    if (request.kind === "rows" || request.kind === "epoch" || request.keep)
      throw new FallLineError(
        "bad-option",
        "This fit needs each row, so it cannot run in a database. Leave the method out.",
      );
    switch (request.kind) {
      case "moments":
        return this.moments(request);
      case "products":
        return this.products(request);
      case "residuals":
        return this.residuals(request);
      case "loss":
        return this.loss(request);
      case "sandwich":
        return this.sandwich(request);
      case "median":
        return this.median(request);
    }
  }

  private async products({
    frame: asked,
    extended,
  }: Omit<requests.ProductsRequest, "kind">): Promise<requests.Products> {
    if (extended)
      throw illConditioned("The terms are too nearly dependent for a database, whose sums have only 16 digits.");
    const frame = this.rows.applied(asked ?? this.rows.typicalFrame);
    const last = this.lastProducts;
    const isSame = (one: Float64Array, other: Float64Array): boolean => one.every((value, at) => value === other[at]);
    if (last && isSame(frame.shift, last.frame.shift) && isSame(frame.scale, last.frame.scale)) return last;
    const rows = this.rows.inFrame(frame);
    const sums = [timesSquare(this.weight), ...(this.rows.isWeighted ? [alone("ln(w)")] : [])];
    const [matrix, logWeights] = await this.sum(rows.sql, this.withTarget(rows), sums);
    this.lastProducts = { frame, rowCount: this.surveyed.usedRows, logWeights: logWeights?.[0] ?? 0, matrix };
    return this.lastProducts;
  }

  /** They come with the products. Only the order of a column's size matters, so its root mean square serves for it. */
  private async moments({ frame }: requests.MomentsRequest): Promise<requests.Moments> {
    const { matrix, ...surveyed } = await this.products({ frame });
    const sums = matrix.slice(0, this.size + 1);
    const squares = sums.map((_, column) => matrix[column * (sums.length + 1)]);
    return { ...surveyed, sums, squares, sizes: squares.map((sum) => Math.sqrt(sum / sums[0]) * surveyed.rowCount) };
  }

  private async residuals({ frame, combination }: requests.ResidualsRequest): Promise<requests.Answers["residuals"]> {
    const { dialect } = this.database;
    const rows = this.rows.inFrame(frame);
    const entries = this.withTarget(rows);
    const sql = extend(rows.sql, [{ r: dotWith(entries, combination, dialect) }], dialect);
    const weighted = product(this.weight, "r");
    const [[squares], products] = await this.sum(sql, entries, [alone(`${weighted} * r`), timesRow(weighted)]);
    return { squares, products };
  }

  private async loss(request: requests.LossRequest): Promise<requests.LossSums> {
    const { dialect } = this.database;
    const { loss } = this.surveyed.roles;
    const { sql, entries, spelled } = this.scored(request);
    const { slopes, curvatures, pairs } = spelled;
    const weighted = (expression: string): string => product(this.weight, `(${expression})`);
    const total = (spell: (output: number) => string): Sum =>
      alone(
        joined(
          slopes.map((_, output) => spell(output)),
          "+",
        ),
      );
    const layer = { ...numbered("g", slopes), ...numbered("h", curvatures.map(weighted)) };
    const isSaturating = request.withSaturated && !this.saturated && (loss === "poisson" || loss === "gamma");
    const scalars = [
      alone(weighted(spelled.value)),
      alone("w"),
      total((output) => `h${output}`),
      total((output) => weighted(`abs(g${output})`)),
      total((output) => weighted(`g${output} * g${output}`)),
      ...(isSaturating ? spellSaturated(loss, dialect).map(weighted).map(alone) : []),
    ];
    const vectors = slopes.map((_, output) => timesRow(weighted(`g${output}`)));
    const matrices = request.withCurvature ? (pairs?.map(weighted) ?? slopes.map((_, output) => `h${output}`)) : [];
    const sums = await this.sum(extend(sql, [layer], dialect), entries, [
      ...scalars,
      ...vectors,
      ...matrices.map(timesSquare),
    ]);
    const [value, weight, curvatureTotal, slopeSizes, slopeSquares, ...constants] = sums
      .splice(0, scalars.length)
      .map(([sum]) => sum);
    if (isSaturating) this.saturated = constants;
    const [saturated = 0, normaliser = 0] = (request.withSaturated && this.saturated) || [];
    const gradient = Float64Array.from(sums.splice(0, vectors.length).flatMap((vector) => [...vector]));
    const curvature = request.withCurvature
      ? assembleCurvature((index) => sums[index], this.size, slopes.length, pairs !== undefined)
      : undefined;
    return { value, gradient, curvature, weight, curvatureTotal, slopeSizes, slopeSquares, saturated, normaliser };
  }

  /** The engine sums f^2 u u', which needs no more than a curvature does, and that is whitened here. */
  private async sandwich(request: requests.SandwichRequest): Promise<requests.Answers["sandwich"]> {
    const { dialect } = this.database;
    const { sql, entries, spelled } = this.scored(request);
    const whitening = vectorsIn(request.whitening, this.size);
    const white = numbered("v", request.withLeverage ? whitening.map((row) => dotWith(entries, row, dialect)) : []);
    const squares = Object.keys(white).map((name) => `${name} * ${name}`);
    const layers: Layer[] = request.withLeverage
      ? [white, { room: `1 - w * ${joined(squares, "+")}` }]
      : [{ room: "1" }];
    const typical = `sqrt(w) * ${dialect.number(request.delta)}`;
    layers.push({ pull: `CASE WHEN room < 1e-9 THEN ${typical} ELSE w * (${spelled.slopes[0]}) / room END` });
    const sums = [timesSquare("pull * pull"), alone("CASE WHEN room < 1e-9 THEN w / w END")];
    const [middle, [lone]] = await this.sum(extend(sql, layers, dialect), entries, sums);
    return { matrix: whitened(request.whitening, middle), lone };
  }

  /** The kernel's histogram, whose bins are named by the exponent and the six leading bits of the residual's size. */
  private async median(request: requests.MedianRequest): Promise<number> {
    const { dialect } = this.database;
    const least = `greatest(abs(z0 - y), ${dialect.number(2 ** -64)})`;
    const layers: Layer[] = [{ size: "abs(z0 - y)", octave: `floor(ln(${least}) / ${dialect.number(Math.LN2)})` }];
    const bin = `64 * (octave + 63) + floor(64 * size / power(${dialect.number(2)}, octave))`;
    const sql = extend(this.scored(request).sql, [...layers, { bin }], dialect);
    const bins = zeros(TOTALS + 2 * HISTOGRAM_BINS);
    await this.run({
      sql: `SELECT count(*), count(w), bin, sum(w), sum(w * size) FROM (${sql}) AS t GROUP BY bin`,
      copies: 1,
      add([, , named, weight, sizes]) {
        const place = TOTALS + 2 * Math.max(0, Math.min(Number(named), HISTOGRAM_BINS - 1));
        bins[place] += Number(weight);
        bins[place + 1] += Number(sizes);
      },
    });
    return readMedian(bins);
  }

  private withTarget({ entries }: FramedRows): Entry[] {
    return [...entries, { place: this.size, width: 1, value: "y" }];
  }

  /** The rows with their scores, and the columns that the loss is spelled in. */
  private scored({ frame, parameters, delta }: Scoring): FramedRows & { spelled: SpelledLoss } {
    const { dialect } = this.database;
    const rows = this.rows.inFrame(frame);
    const scores = vectorsIn(parameters, this.size).map(
      (own) => dotWith(rows.entries, own, dialect) + (rows.offset ? ` + ${rows.offset}` : ""),
    );
    const spelled = spellLoss(this.surveyed.roles.loss as SmoothLoss, scores.length, delta, dialect);
    return { ...rows, sql: extend(rows.sql, [numbered("z", scores), ...spelled.layers], dialect), spelled };
  }

  private async sum(rows: string, entries: readonly Entry[], sums: readonly Sum[]): Promise<Float64Array[]> {
    const { scans, results } = planSums(rows, entries, sums, this.surveyed.rowCount, this.database.dialect);
    for (const scan of scans) await this.run(scan);
    return results;
  }

  /** Runs a scan, and makes sure that it met the rows that the first one did. */
  private async run({ sql, copies, add }: Scan): Promise<void> {
    const { database, surveyed } = this;
    const reply = await database.scan(sql);
    const [seen, used] = [0, 1].map((place) => reply.reduce((count, row) => count + Number(row[place]), 0) / copies);
    if (reply.length === 0 || !Number.isInteger(seen)) throw database.incomplete();
    if (seen !== surveyed.rowCount) throw changedRows(database, "rows", surveyed.rowCount, seen);
    if (used !== surveyed.usedRows) throw changedRows(database, "rows to fit", surveyed.usedRows, used);
    for (const row of reply) if (Number(row[1]) > 0) add(row);
  }
}
