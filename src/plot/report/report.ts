import { formatCount } from "../../statistics/format.ts";
import type { Figure } from "../draw/figure.ts";
import { html, type Markup } from "../draw/markup.ts";
import { toSvg } from "../draw/svg.ts";
import { descentPlotNames, fitPlotNames, type PlotName, sceneFigures } from "../scene/figures.ts";
import { descentsOf } from "../scene/run.ts";
import type { Scene } from "../scene/scene.ts";
import { equationSection, fitSection, raceSection, runsSection } from "./sections.ts";
import { reportStyle } from "./style.ts";

/** What a report is told beyond the options of the fit. */
export interface ReportDetails {
  /** The heading. Default: what predicts what. */
  title?: string;
  /** Where the data came from, such as its file's name. */
  source?: string;
  /** How long each run took. */
  milliseconds?: readonly number[];
}

const kinds = {
  squared: "Least squares",
  huber: "Huber regression",
  logistic: "Logistic regression",
  hinge: "A support vector machine",
  "squared-hinge": "A support vector machine with the squared hinge",
  poisson: "Poisson regression",
  gamma: "Gamma regression",
};

function headings({ subject }: Scene, { title, source }: ReportDetails): [title: string, subtitle: string] {
  if (!subject) return [title ?? "No fit was found", source ?? ""];
  const { target, features, inputs, loss, rows, l1, l2, layers } = subject.model;
  const names = inputs?.map(({ name }) => name) ?? features;
  const predictors = names.length <= 2 ? names.join(" and ") : formatCount(names.length, "feature");
  const penalty =
    l1 && l2 ? " with lasso and ridge penalties" : l1 ? " with a lasso penalty" : l2 ? " with a ridge penalty" : "";
  return [
    title ?? `${target} by ${predictors}`,
    `${layers ? `A neural network with the ${loss} loss` : kinds[loss]}${penalty} on ${formatCount(rows, "row")}${source ? ` of ${source}` : ""}.`,
  ];
}

function plotElement(name: PlotName, figure: Figure): Markup {
  const [wide, narrow] = [560, 360].map((width): Markup => ({ markup: toSvg(figure, { width }) }));
  return html`<figure id="plot-${name}"><div class="wide">${wide}</div><div class="narrow">${narrow}</div></figure>`;
}

/** A whole page, with no script and nothing to fetch. */
export function sceneReport(scene: Scene, details: ReportDetails = {}): string {
  const { runs, best, subject } = scene;
  const figures = sceneFigures(scene);
  const plots = (names: readonly PlotName[]): Markup =>
    html`<div class="plots">${names.map((name) => figures[name] && plotElement(name, figures[name]))}</div>`;
  const descended = descentsOf(runs).length > 0;
  const [title, subtitle] = headings(scene, details);
  const rescued = subject && !runs.includes(subject.model);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${{ markup: reportStyle }}</style>
</head>
<body>
<main>
<header><h1>${title}</h1><p class="muted">${subtitle}</p></header>
${subject && !rescued && equationSection(subject.model)}
${runsSection(runs, best)}
${runs.length > 1 && raceSection(runs, best, details.milliseconds)}
${descended && html`<h2>The descent</h2>${plots(descentPlotNames)}`}
${subject && html`<h2>${rescued ? "The fit that default settings find" : "The fit"}</h2>`}
${subject && rescued && equationSection(subject.model)}
${fitSection(scene)}
${plots(descended ? fitPlotNames : [...descentPlotNames, ...fitPlotNames])}
<footer class="muted">Made by fall-line.</footer>
</main>
</body>
</html>
`.markup;
}
