import { formatCount } from "../../statistics/format.ts";
import type { Figure } from "../draw/figure.ts";
import { html, type Markup } from "../draw/markup.ts";
import { toSvg } from "../draw/svg.ts";
import { type PlotName, sceneFigures } from "../scene/figures.ts";
import type { Scene } from "../scene/scene.ts";
import { contentsOf } from "./contents.ts";
import { equationSection, fitSection, noteSection, type Reword, raceSection, runsSection } from "./sections.ts";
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

function body(scene: Scene, { milliseconds }: ReportDetails, reword?: Reword): Markup {
  const { runs, best, subject } = scene;
  const figures = sceneFigures(scene);
  const { isAboutDescent, descentPlots, fitPlots } = contentsOf(runs);
  const plots = (names: readonly PlotName[]): Markup =>
    html`<div class="plots">${names.map((name) => figures[name] && plotElement(name, figures[name]))}</div>`;
  const answer = subject && html`${equationSection(subject.model)}${noteSection(scene, reword)}`;
  const fit = html`${fitSection(scene)}${plots(fitPlots)}`;
  const reading = runsSection(runs, best, reword);
  const descent = descentPlots.some((name) => figures[name]) && plots(descentPlots);
  if (!isAboutDescent)
    return html`${answer}${fit}<h2>${descent ? "The descent" : "How it was found"}</h2>${reading}${descent}`;

  const rescued = subject && !runs.includes(subject.model);
  return html`${!rescued && answer}
${reading}
${runs.length > 1 && raceSection(runs, best, milliseconds)}
${descent && html`<h2>The descent</h2>${descent}`}
${subject && html`<h2>${rescued ? "The fit that default settings find" : "The fit"}</h2>${rescued && answer}${fit}`}`;
}

/** A whole page, with no script and nothing to fetch. */
export function sceneReport(scene: Scene, details: ReportDetails = {}, reword?: Reword): string {
  const [title, subtitle] = headings(scene, details);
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
${body(scene, details, reword)}
<footer class="muted">Made by fall-line.</footer>
</main>
</body>
</html>
`.markup;
}
