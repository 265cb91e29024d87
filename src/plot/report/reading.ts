import { pairs, sum } from "d3";
import { descentMethods } from "../../base/options.ts";
import type { Model, Step } from "../../model/model.ts";
import { formatEnding, formatNumber, formatStatus } from "../../statistics/format.ts";
import { type FailedRun, hasFailed, type Run } from "../scene/run.ts";

/**
 * A run in plain words.
 *
 * @example
 * const { headline, sentences }: Reading = readRun(model);
 */
export interface Reading {
  ending: "converged" | "stopped" | "failed";
  /** Such as "Stopped; oscillating near the stable limit". */
  headline: string;
  sentences: string[];
}

/** A few words for the headline, and what they mean. */
type Finding = [phrase: string, explanation: string];

/** What a reading needs to know of the surface, which is the same for every method. */
type Curvature = Pick<Model, "stableRateLimit" | "conditionNumber" | "scaledConditionNumber">;

/** Above this condition number, plain descent needs hundreds of epochs. */
const narrow = 30;

/** Whether most of the early steps turned back on the step before. A trace keeps those unthinned. */
function zigzags(trace: readonly Step[]): boolean {
  const turns = pairs(trace.slice(0, 40))
    .filter(([before, after]) => after.epoch === before.epoch + 1)
    .map(([before, after]) => sum(before.gradient, (slope, at) => slope * after.gradient[at]) < 0);
  return turns.length >= 4 && turns.filter(Boolean).length > 0.6 * turns.length;
}

function oscillation({ method, rate, epochs, trace = [] }: Model, { stableRateLimit }: Curvature): Finding | undefined {
  if (rate === undefined || epochs === 0) return undefined;
  if (method === "stochastic" || method === "minibatch") return undefined;
  const swing =
    "Each step overshoots the floor of the valley and lands on its other side, so the gradient keeps changing sign.";
  const share = method === "batch" && stableRateLimit ? rate / stableRateLimit : 0;
  if (share < 0.8) return zigzags(trace) ? ["oscillating", `${swing} A lower rate would calm it.`] : undefined;
  const limit = formatNumber(stableRateLimit ?? 0, 4);
  if (share > 1) {
    return [
      "above the stable limit",
      `The rate ${rate} is above the stable limit of ${limit}. ${swing} With more epochs it would not settle.`,
    ];
  }
  const percent = Math.floor(100 * share);
  return [
    "oscillating near the stable limit",
    `The rate ${rate} is ${percent}% of the stable limit of ${limit}. ${swing}`,
  ];
}

function slowness(model: Model, { conditionNumber, scaledConditionNumber }: Curvature): Finding | undefined {
  const { method, rate, status, epochs } = model;
  if (!descentMethods.includes(method) || (status === "converged" && epochs < 200)) return undefined;
  // Adam's steps are about as long as its rate, whatever the slope, so the units' scale is not what holds it back.
  if (method === "adam" && rate !== undefined) return undefined;
  const felt = rate === undefined ? scaledConditionNumber : conditionNumber;
  if (felt === undefined || felt < narrow) return undefined;
  const units = rate === undefined ? "On the scaled columns" : "In the data's own units";
  const valley = `${units}, the objective curves ${formatNumber(felt, 3)} times more sharply across its valley than along it (the condition number), so steps that are safe across it make little headway along it.`;
  if (scaledConditionNumber !== undefined && felt > 10 * scaledConditionNumber) {
    const cure = `With no rate given, the columns are centred and scaled, which brings it down to ${formatNumber(scaledConditionNumber, 3)}.`;
    const intercept = model.features.length === 1 ? " The intercept counts as a column of ones." : "";
    return ["slow because columns differ in scale", `${valley}${intercept} ${cure}`];
  }
  const cure = "Scaling cannot mend that, but lbfgs and newton allow for it.";
  return ["slow because columns are correlated", `${valley} ${cure}`];
}

function timidity({ method, rate, status }: Model, { stableRateLimit }: Curvature): Finding | undefined {
  if (method !== "batch" || status !== "stopped" || !rate || !stableRateLimit || rate > stableRateLimit / 20)
    return undefined;
  const times = formatNumber(stableRateLimit / rate, 2);
  return [
    "slow because the rate is small",
    `The stable limit is ${times} times the rate, so far longer steps would be safe.`,
  ];
}

function noise({ method, rate, status }: Model): Finding | undefined {
  if (rate === undefined || status !== "stopped" || (method !== "stochastic" && method !== "minibatch"))
    return undefined;
  return [
    "noisy",
    "Each step sees only some of the rows, so at a fixed rate the run jitters around the minimum and never rests on it.",
  ];
}

function readFailure({ method, error, code, rate }: FailedRun, best: Model | undefined): Reading {
  if (code !== "diverged") return { ending: "failed", headline: "Failed", sentences: [error] };
  const sentences = [
    error,
    "Each step overshot the valley and landed higher up its other side, where the slope is steeper and the next step longer still.",
  ];
  const stableRateLimit = best?.stableRateLimit;
  if (stableRateLimit && best.loss !== "squared") {
    sentences.push(
      `The curvature changes along the way, and the stable limit with it. At the minimum, that of batch is ${formatNumber(stableRateLimit, 4)}.`,
    );
  } else if (method === "batch" && rate && stableRateLimit && rate > stableRateLimit) {
    const growth = 2 * (rate / stableRateLimit) - 1;
    sentences.push(
      `At this rate the distance from the valley's floor grows by ${formatNumber(100 * (growth - 1), 2)}% with every step.`,
    );
  }
  return { ending: "failed", headline: "Diverged", sentences };
}

function shortfall(model: Model, best: Model | undefined): string[] {
  if (model.status === "converged" || !best) return [];
  const gap = model.objective - best.objective;
  if (gap <= 1e-12 * Math.abs(best.objective)) return ["Its objective is at the minimum, to rounding."];
  return [`Its objective is still ${formatNumber(gap, 3)} above the minimum of ${formatNumber(best.objective, 7)}.`];
}

/** Only least squares has the same curvature everywhere, so with another loss a run may end under another limit. */
function stability({ stableRateLimit }: Curvature, best: Model | undefined): string[] {
  if (!stableRateLimit) return [];
  const [here, lowest] = [stableRateLimit, best?.stableRateLimit ?? stableRateLimit].map((limit) =>
    formatNumber(limit, 4),
  );
  const limits =
    here === lowest
      ? here
      : `${lowest} at the minimum, and ${here} where this run ended, as the curvature changes along the way`;
  return [`The stable limit of batch's rate is ${limits}.`];
}

function conditioning({ conditionNumber, scaledConditionNumber }: Curvature): string[] {
  const figures = [
    ...(conditionNumber ? [`${formatNumber(conditionNumber, 3)} in the data's own units`] : []),
    ...(scaledConditionNumber ? [`${formatNumber(scaledConditionNumber, 3)} on the scaled columns`] : []),
  ];
  return figures.length > 0 ? [`The condition number is ${figures.join(", and ")}.`] : [];
}

/** Where a run ended. There are two of each figure of the curvature, so a reading says which is which. */
function outcome(model: Model, curvature: Curvature, best: Model | undefined): string {
  return [
    formatEnding({ ...model, stableRateLimit: undefined, conditionNumber: undefined }),
    ...shortfall(model, best),
    ...(descentMethods.includes(model.method) ? [...stability(curvature, best), ...conditioning(curvature)] : []),
  ].join(" ");
}

/**
 * Says how a run ended and why it went as it did. `best` is a converged fit of the same problem, if there is one.
 *
 * @example
 * const model = fit([1, 2, 3, 4], [3, 5, 8, 9], { method: "batch", rate: 0.11, epochs: 50, trace: true });
 * console.log(readRun(model, fit([1, 2, 3, 4], [3, 5, 8, 9])).headline);
 */
export function readRun(run: Run, best?: Model): Reading {
  if (hasFailed(run)) return readFailure(run, best);
  const curvature = { ...best, ...run };
  const findings = [oscillation(run, curvature), timidity(run, curvature), slowness(run, curvature), noise(run)].filter(
    (finding) => finding !== undefined,
  );
  const opening = run.method === "exact" ? "Solved exactly" : formatStatus(run);
  return {
    ending: run.status,
    headline: [opening, ...findings.map(([phrase]) => phrase)].join("; "),
    sentences: [outcome(run, curvature, best), ...findings.map(([, explanation]) => explanation)],
  };
}
