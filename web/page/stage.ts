import type { Figure } from "../../src/plot/draw/figure.ts";
import { type Player, render } from "../../src/plot/draw/render.ts";
import { terrainPlot } from "../../src/plot/figures/contour.ts";
import { stepAt } from "../../src/plot/figures/data.ts";
import { changePlot, gradientPlot, objectivePlot } from "../../src/plot/figures/descent.ts";
import { table } from "../../src/plot/report/sections.ts";
import { descentPlotNames, type Figures, sceneFigures } from "../../src/plot/scene/figures.ts";
import { formatNumber } from "../../src/statistics/format.ts";
import type { Outcome } from "../worker/outcome.ts";
import { byId, create } from "./dom.ts";

/** A figure's place in the page. It follows the descent only while it is in view. */
interface Slot {
  figure: Figure;
  visible: boolean;
  player?: Player;
  width?: number;
  epoch?: number;
}

const mostParameters = 8;
const millisecondsAtATime = 16;
const slots = new Map<Element, Slot>();
let catchingUp: number | undefined;
let shown: Outcome | undefined;
let epoch = Number.POSITIVE_INFINITY;

function wind(holder: Element, slot: Slot): void {
  // The plots of where a fit ended do not follow the descent.
  const wanted = holder.parentElement === byId("plots") ? epoch : Number.POSITIVE_INFINITY;
  if (!slot.player || slot.epoch === wanted) return;
  slot.player.show(wanted);
  slot.epoch = wanted;
}

function windVisible(): void {
  for (const [holder, slot] of slots) if (slot.visible) wind(holder, slot);
}

/** Draws the plots that are new or have changed their width, those in view first, and lets input in now and then. */
function drawDue(): void {
  const began = performance.now();
  const due = [...slots]
    .map(([holder, slot]) => ({ holder, slot, width: holder.clientWidth }))
    .filter(({ slot, width }) => width > 0 && width !== slot.width)
    .sort((a, b) => Number(b.slot.visible) - Number(a.slot.visible));
  for (const { holder, slot, width } of due) {
    const player = render(slot.figure, document, { width: Math.max(width, 280) });
    wind(holder, Object.assign(slot, { player, width, epoch: undefined }));
    holder.replaceChildren(player.element);
    if (performance.now() - began > millisecondsAtATime) break;
  }
  if (due.length > 0) drawSoon();
  else byId("outcome").ariaBusy = "false";
}

function drawSoon(): void {
  byId("outcome").ariaBusy = "true";
  clearTimeout(catchingUp);
  catchingUp = window.setTimeout(drawDue);
}

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) Object.assign(slots.get(target) ?? {}, { visible: isIntersecting });
  windVisible();
});

function figuresOf({ view, descents, names }: Outcome): Figures {
  if ("scene" in view) return sceneFigures(view.scene);
  return {
    contour: terrainPlot(view.terrain),
    objective: objectivePlot(descents),
    gradient: gradientPlot(descents[0], names),
    change: changePlot(descents),
  };
}

function showStandings(): void {
  if (!shown) return;
  const { descents, names } = shown;
  const steps = descents.map((descent) => stepAt(descent, epoch));
  const parameters = names
    .slice(0, mostParameters)
    .flatMap((name, place): [string, string[]][] =>
      name === undefined ? [] : [[name, steps.map((step) => formatNumber(step.parameters[place], 7))]],
    );
  byId("now").innerHTML = table("Where each run stands", [
    ["Method", descents.map(({ name }) => name)],
    ["Epoch", steps.map((step) => `${step.epoch}`)],
    ["Objective", steps.map((step) => formatNumber(step.objective, 7))],
    ...parameters,
  ]).markup;
}

/** Winds every plot, and the table under them, to an epoch. */
export function showEpoch(wanted: number): void {
  epoch = wanted;
  windVisible();
  showStandings();
}

/** Sets out the plots of new runs. */
export function setStage(outcome: Outcome): void {
  shown = outcome;
  const figures = figuresOf(outcome);
  // With no line or boundary to watch, the predictions show how the fit is coming on.
  const moving: string[] = [...(figures.data || figures.boundary ? [] : ["predicted"]), ...descentPlotNames];
  watcher.disconnect();
  slots.clear();
  const holders = (names: string[]): HTMLElement[] =>
    names.flatMap((name) => {
      const figure = figures[name as keyof Figures];
      if (!figure) return [];
      // The old drawing holds the place until the new one is made, so that the page does not jump.
      const holder = document.getElementById(`plot-${name}`) ?? create("figure", { id: `plot-${name}` });
      slots.set(holder, { figure, visible: slots.size < 2 });
      watcher.observe(holder);
      return holder;
    });
  const [first, second] = [moving, Object.keys(figures).filter((name) => !moving.includes(name))].map(holders);
  byId("plots").replaceChildren(...first);
  byId("fit-plots").replaceChildren(...second);
  drawSoon();
}

new ResizeObserver(drawSoon).observe(byId("results"));
