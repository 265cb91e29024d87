/** To three significant digits, or to as many as are asked for. */
export function rounded(value: number, digits = 3): string {
  return value.toLocaleString("en", { maximumSignificantDigits: digits });
}

export function duration(seconds: number): string {
  if (seconds >= 1) return `${rounded(seconds)} s`;
  return seconds >= 1e-3 ? `${rounded(seconds * 1e3)} ms` : `${rounded(seconds * 1e6)} µs`;
}

export function memory(megabytes: number): string {
  return `${Math.round(megabytes).toLocaleString("en")} MB`;
}

export function gapText(gap: number | undefined): string {
  if (gap === undefined) return "";
  // Sums over a million rows differ by this much from rounding alone.
  return gap < 1e-12 ? "0" : gap.toExponential(0);
}
