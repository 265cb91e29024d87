import type { Triangle } from "../algebra/cholesky.ts";
import { extremeCurvatures } from "../algebra/eigenvalues.ts";
import { largest, zeros } from "../base/vector.ts";
import type { Scaling } from "./scaling.ts";

/** How a textbook descent would fare. A figure too extreme for a double is absent. */
export interface Conditioning {
  stableRateLimit?: number;
  conditionNumber?: number;
}

function usable(figure: number): number | undefined {
  return figure > 0 && figure < Infinity ? figure : undefined;
}

/**
 * A column in the user's units is its mean plus its unit times the standard column. That map is triangular, so it
 * turns the factor of the standard curvature, `multiple` * L L', into the factor of the user's.
 */
export function conditioning(factor: Triangle, multiple: number, scaling: Scaling): Conditioning {
  const { size, stride } = factor;
  if (size === 0) return {};
  const { means, units, kept } = scaling;
  const unit = Math.max(largest(means), largest(units));
  const entries = zeros(size * size);
  for (let row = 0; row < size; row++) {
    const place = row % kept.length;
    const first = row - place;
    for (let column = 0; column <= row; column++) {
      const centre = column <= first ? (means[place] / unit) * factor.entries[first * stride + column] : 0;
      entries[row * size + column] = (units[place] / unit) * factor.entries[row * stride + column] + centre;
    }
  }
  const user = { size, stride: size, entries };
  const { steepest, flattest } = extremeCurvatures(user);
  return {
    stableRateLimit: usable(2 / (multiple * steepest) / unit / unit),
    conditionNumber: usable(Math.max(1, steepest / flattest)),
  };
}
