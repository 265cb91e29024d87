// Each smooth loss in SQL. The formulas are those of kernels/losses.ts, and a test holds the two equal.
import type { LossName } from "../../base/options.ts";
import type { Dialect } from "./dialects.ts";
import { joined, type Layer } from "./expressions.ts";

export type SmoothLoss = Exclude<LossName, "hinge">;

/** A loss of one row, in terms of the target `y`, the scores `z0`, `z1` and so on, and the columns of `layers`. */
export interface SpelledLoss {
  layers: Layer[];
  value: string;
  /** For each output, the first and second derivatives in its score. */
  slopes: string[];
  curvatures: string[];
  /** For the softmax: p_a p_b for each pair of classes a > b. */
  pairs?: string[];
}

/**
 * PostgreSQL raises an error where a result would round to 0 or to infinity, so exponents stay within 150. The square
 * of such a power, times the square of a cell, is still a double.
 */
function boundedExp(exponent: string): string {
  return `exp(least(greatest(${exponent}, -150), 150))`;
}

/** -1 for the rows of a class and 1 for the rest, so that a positive product with the score is a mistake. */
function against(positive: number): string {
  return `(CASE WHEN y = ${positive} THEN -1 ELSE 1 END)`;
}

function single(layers: Layer[], value: string, slope: string, curvature: string): SpelledLoss {
  return { layers, value, slopes: [slope], curvatures: [curvature] };
}

/** log(1 + e^m), written in e^-|m|. No engine has log1p, so its series stands in near 0. */
function logistic(): SpelledLoss {
  const logOnePlus = "CASE WHEN small < 1e-5 THEN small * (1 - small / 2 + small * small / 3) ELSE ln(1 + small) END";
  return single(
    [{ m: `${against(1)} * z0`, small: boundedExp("-abs(z0)") }],
    `greatest(m, 0) + ${logOnePlus}`,
    `${against(1)} * CASE WHEN m > 0 THEN 1 ELSE small END / (1 + small)`,
    "small / (1 + small) / (1 + small)",
  );
}

function softmax(outputs: number[]): SpelledLoss {
  const named = (letter: string, spell: (output: number) => string): Layer =>
    Object.fromEntries(outputs.map((output) => [`${letter}${output}`, spell(output)]));
  const shares = named("e", (output) => boundedExp(`z${output} - highest`));
  return {
    layers: [
      { highest: `greatest(${outputs.map((output) => `z${output}`).join(", ")})` },
      shares,
      { total: joined(Object.keys(shares), "+") },
      named("p", (output) => `e${output} / total`),
    ],
    value: `ln(total) + (highest - CASE ${outputs.map((output) => `WHEN y = ${output} THEN z${output}`).join(" ")} END)`,
    slopes: outputs.map((output) => `p${output} - CASE WHEN y = ${output} THEN 1 ELSE 0 END`),
    curvatures: outputs.map((output) => `p${output} * (1 - p${output})`),
    pairs: outputs.flatMap((output) => outputs.slice(0, output).map((other) => `p${output} * p${other}`)),
  };
}

function squaredHinge(outputs: number[], { number }: Dialect): SpelledLoss {
  const signs = outputs.map((output) => against(outputs.length > 1 ? output : 1));
  const margins = outputs.map((output) => `m${output}`);
  return {
    layers: [Object.fromEntries(margins.map((m, output) => [m, `greatest(1 + ${signs[output]} * z${output}, 0)`]))],
    value: joined(
      margins.map((m) => `${m} * ${m}`),
      "+",
    ),
    slopes: margins.map((m, output) => `2 * ${signs[output]} * ${m}`),
    curvatures: margins.map((m) => `CASE WHEN ${m} > 0 THEN ${number(2)} ELSE 0 END`),
  };
}

export function spellLoss(loss: SmoothLoss, outputCount: number, delta: number, dialect: Dialect): SpelledLoss {
  const { number } = dialect;
  const outputs = Array.from({ length: outputCount }, (_, output) => output);
  switch (loss) {
    case "squared":
      return single([{ r: "z0 - y" }], "r * r", "2 * r", number(2));
    case "huber":
      return single(
        [{ r: "z0 - y", clipped: `least(greatest(z0 - y, ${number(-delta)}), ${number(delta)})` }],
        "clipped * (2 * r - clipped)",
        "2 * clipped",
        `CASE WHEN r = clipped THEN ${number(2)} ELSE 0 END`,
      );
    case "logistic":
      return outputCount > 1 ? softmax(outputs) : logistic();
    case "squared-hinge":
      return squaredHinge(outputs, dialect);
    case "poisson":
      return single([{ mean: boundedExp("z0") }], "mean - y * z0", "mean - y", "mean");
    case "gamma":
      return single([{ ratio: `y * ${boundedExp("-z0")}` }], "ratio + z0", "1 - ratio", "ratio");
  }
}

/** Stirling's series for log(gamma(x)), which is right to 15 digits from x = 13. */
function stirling(x: string, { number }: Dialect): string {
  const series = [1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12]
    .map(number)
    .reduce((inner, coefficient) => `(${coefficient} + ${inner} / ${x} / ${x})`);
  return `(${x} - ${number(0.5)}) * ln(${x}) - ${x} + ${number(Math.log(2 * Math.PI) / 2)} + ${series} / ${x}`;
}

/** The lowest loss that any score gives the target, and for Poisson log(y!), which the loss leaves out. */
export function spellSaturated(loss: "poisson" | "gamma", dialect: Dialect): string[] {
  if (loss === "gamma") return ["1 + ln(y)"];
  const rising = Array.from({ length: 12 }, (_, step) => `(y + ${step + 1})`).join(" * ");
  return [
    "CASE WHEN y > 0 THEN y - y * ln(y) ELSE 0 END",
    `CASE WHEN y < 12 THEN ${stirling("(y + 13)", dialect)} - ln(${rising}) ELSE ${stirling("(y + 1)", dialect)} END`,
  ];
}
