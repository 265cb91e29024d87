import { dot, ruleX, ruleY } from "@observablehq/plot";
import { formatCount, formatPercent } from "../../statistics/format.ts";
import type { TermSummary } from "../../statistics/summary.ts";
import { linearAxis } from "../draw/axis.ts";
import { largestFew } from "../draw/few.ts";
import type { Figure } from "../draw/figure.ts";
import { mutedInk, paper, seriesStroke } from "../draw/theme.ts";

const mostRows = 30;

/** A term's name, with its class where each class has its own. */
export function termName({ name, class: label }: Pick<TermSummary, "name" | "class">): string {
  return label === undefined ? name : `${label}: ${name}`;
}

/** A coefficient, and the standard deviation of its term. */
export interface Effect extends TermSummary {
  spread: number;
}

/** A summary's terms with their features' spreads. An intercept's is infinite, so that it ranks first. */
export function effectsOf(terms: readonly TermSummary[], spreads: readonly number[], hasIntercept: boolean): Effect[] {
  const each = hasIntercept ? [Number.POSITIVE_INFINITY].concat(spreads) : spreads;
  return terms.map((term, at) => ({ ...term, spread: each[at % each.length] }));
}

/** The positions of the largest effects, in their own order. */
export function largestEffects(effects: readonly Effect[], limit: number): number[] {
  const size = (at: number): number => Math.abs(effects[at].estimate) * effects[at].spread;
  return largestFew(effects.length, limit, size).sort((a, b) => a - b);
}

/**
 * The largest coefficients with their intervals. Several are each multiplied by their term's standard
 * deviation, since otherwise the axis would compare their units.
 */
export function coefficientPlot(all: readonly Effect[], level: number): Figure {
  const count = all.length;
  const effects = largestEffects(all, mostRows).map((at) => all[at]);
  const scaled = count > 1;
  const rows = effects.map((effect, at) => {
    const { estimate, lower = estimate, upper = estimate } = effect;
    const scale = scaled ? effect.spread : 1;
    return { place: -at, text: termName(effect), value: estimate * scale, lower: lower * scale, upper: upper * scale };
  });
  const zeros = rows.filter((_, at) => effects[at].estimate === 0);
  const intervals = effects.some(({ lower }) => lower !== undefined);
  const { stroke } = seriesStroke(0);
  const label = scaled ? "coefficient × its term's standard deviation" : "coefficient";
  return {
    title: intervals ? `Coefficients with ${formatPercent(level)} intervals` : "Coefficients",
    x: linearAxis(label, [0, ...rows.flatMap(({ lower, upper }) => [lower, upper])]),
    y: { label: "", domain: [0.4 - rows.length, 0.6], ticks: rows.map(({ place, text }) => ({ value: place, text })) },
    legend: zeros.length > 0 ? [{ text: "exactly 0", stroke: mutedInk, shape: "circle", hollow: true }] : [],
    notes: rows.length < count ? [`The largest ${rows.length} of ${formatCount(count, "coefficient")}.`] : [],
    height: Math.max(18 * rows.length + 4, Math.min(60 * rows.length, 325)),
    layers: [
      {
        still: () => [
          ruleX([0], { stroke: mutedInk }),
          ruleY(rows, { y: "place", x1: "lower", x2: "upper", stroke, strokeWidth: 2 }),
          dot(rows, { x: "value", y: "place", fill: stroke, r: 3.5 }),
          dot(zeros, { x: "value", y: "place", fill: paper, stroke: mutedInk, strokeWidth: 1.5, r: 3.5 }),
        ],
      },
    ],
  };
}
