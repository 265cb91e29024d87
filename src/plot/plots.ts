import type { FitOptions } from "../base/options.ts";
import { optionsIn } from "../fitting/prepare.ts";
import type { MatrixInput, TableInput, TargetInput } from "../table/input.ts";
import type { DrawOptions, Figure } from "./draw/figure.ts";
import { toSvg } from "./draw/svg.ts";
import { type ReportDetails, sceneReport } from "./report/report.ts";
import { type PlotName, sceneFigures } from "./scene/figures.ts";
import type { Run } from "./scene/run.ts";
import { buildScene } from "./scene/scene.ts";

type Runs = Run | readonly Run[];
type ByName<Value> = Partial<Record<PlotName, Value>>;

/**
 * The options that the runs were fitted with, and the report's own.
 *
 * @example
 * const options: ReportOptions = { weights: "count", title: "House prices" };
 */
export interface ReportOptions extends FitOptions, ReportDetails {}

/**
 * The options that the runs were fitted with, and how to draw.
 *
 * @example
 * const options: PlotOptions = { width: 800, theme: "light" };
 */
export interface PlotOptions extends FitOptions, DrawOptions {}

function optionsAmong<Options>([first, second, third]: readonly unknown[]): Options | undefined {
  return optionsIn(first, second, third) as Options | undefined;
}

/**
 * Every plot that applies to a run, or to several on the same data, ready for `toSvg`, `toElement` or `animate`.
 * After the runs come `fit`'s own arguments. The plots of a descent need `trace: true`.
 *
 * @example
 * const { data, contour } = figures(fit(x, y, { method: "batch", trace: true }), x, y);
 */
export function figures(runs: Runs, x: MatrixInput, y: TargetInput, options?: FitOptions): ByName<Figure>;
export function figures<Data extends TableInput<Data>>(runs: Runs, table: Data, options?: FitOptions): ByName<Figure>;
export function figures(runs: Runs, ...fitArguments: unknown[]): ByName<Figure> {
  return sceneFigures(buildScene(runs, fitArguments, false));
}

/**
 * Every plot that applies, by name, as the text of a standalone SVG file.
 *
 * @example
 * for (const [name, svg] of Object.entries(plots(model, table))) await writeFile(`${name}.svg`, svg);
 */
export function plots(runs: Runs, x: MatrixInput, y: TargetInput, options?: PlotOptions): ByName<string>;
export function plots<Data extends TableInput<Data>>(runs: Runs, table: Data, options?: PlotOptions): ByName<string>;
export function plots(runs: Runs, ...fitArguments: unknown[]): ByName<string> {
  const named = Object.entries(sceneFigures(buildScene(runs, fitArguments, false)));
  return Object.fromEntries(named.map(([name, figure]) => [name, toSvg(figure, optionsAmong(fitArguments))]));
}

/**
 * One HTML file that needs no network: the equation, a plain reading of each run, the tables and the plots.
 *
 * @example
 * await writeFile("report.html", report(model, table, { title: "House prices" }));
 */
export function report(runs: Runs, x: MatrixInput, y: TargetInput, options?: ReportOptions): string;
export function report<Data extends TableInput<Data>>(runs: Runs, table: Data, options?: ReportOptions): string;
export function report(runs: Runs, ...fitArguments: unknown[]): string {
  return sceneReport(buildScene(runs, fitArguments, true), optionsAmong(fitArguments));
}
