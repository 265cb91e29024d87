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
  const excesses = objectives.map((objective) => objective - lowest);
  const range = Math.max(...excesses) || 1;
  // On a straight scale the first step would take the whole height. This one spans up to six powers of ten.
  const unit = Math.max(Math.min(range, ...excesses.filter((excess) => excess > 0)), range / 1e6);
  const height = (excess: number): number => Math.log1p(excess / unit) / Math.log1p(range / unit);
  const line = excesses.map((excess) => bars[Math.round(height(excess) * (bars.length - 1))]).join("");
  return `Objective  ${formatNumber(trace[0].objective)} ${line} ${formatNumber(last.objective)}  (log scale)`;
}
