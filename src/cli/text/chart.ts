import type { Step } from "../../model/model.ts";
import { formatNumber } from "../../statistics/format.ts";

const bars = "▁▂▃▄▅▆▇█";
const width = 40;

/** The objective by epoch, as one line of bars. */
export function objectiveChart(trace: readonly Step[]): string {
  const count = Math.min(width, trace.length);
  const last = trace[trace.length - 1];
  // A long trace is thinned unevenly, so each bar takes the first step at or after its own epoch.
  const objectives = Array.from({ length: count }, (_, bar) => {
    const epoch = (bar * last.epoch) / Math.max(1, count - 1);
    return (trace.find((step) => step.epoch >= epoch) ?? last).objective;
  });
  const lowest = Math.min(...objectives);
  const range = Math.max(...objectives) - lowest || 1;
  // On a straight scale the first step would take the whole height. This one spans six powers of ten.
  const height = (objective: number): number => Math.log1p((1e6 * (objective - lowest)) / range) / Math.log1p(1e6);
  const line = objectives.map((objective) => bars[Math.round(height(objective) * (bars.length - 1))]).join("");
  return `Objective  ${formatNumber(trace[0].objective)} ${line} ${formatNumber(last.objective)}  (log scale)`;
}
