// Measures the way from a point to the minimum, by the method of conjugate directions (Hestenes and Stiefel 1952) with
// curvature taken from short probes. Each probe goes downhill by the tolerance, so it also shows whether the slope
// turns within that distance, which curvature at the point cannot tell of a cube or a corner.
import { seededRandom } from "../base/random.ts";
import { addTo, copy, dot, largest, times, zeros } from "../base/vector.ts";
import type { Evaluation } from "../objective/objective.ts";
import { extrapolate, isFiniteAt, type Surface } from "./surface.ts";

/** Up to this many coordinates, every one is probed. */
const mostForAxes = 16;

/** A direction, how the gradient changes along it, and the product of the two. All are in the coordinates' units. */
interface Probe {
  direction: Float64Array;
  change: Float64Array;
  bend: number;
  /** Whether it had to go beyond the tolerance to find a bend, which may then be on one side only. */
  isLong?: boolean;
}

function dotOfSizes(sizes: Float64Array, vector: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < sizes.length; index++) sum += sizes[index] * Math.abs(vector[index]);
  return sum;
}

function addSizes(sizes: Float64Array, factor: number, vector: Float64Array): void {
  for (let index = 0; index < sizes.length; index++) sizes[index] += factor * Math.abs(vector[index]);
}

export class Survey {
  /** The step to the minimum of the local quadratic. */
  readonly way: Float64Array;
  /** The longest part of that step, in the coordinates' units. */
  readonly distance: number;
  /** A way down along which the function does not curve up. With one, the point is no minimum. */
  exit: Float64Array | undefined;
  /** In how many directions nothing changes. */
  flatCount = 0;
  /** Whether the function is not finite just downhill. */
  isAtEdge = false;
  /** Whether a probe's value went against its gradients. */
  isInconsistent = false;
  private readonly surface: Surface;
  private readonly from: Evaluation;
  private readonly units: Float64Array;
  private readonly length: number;
  private readonly isLast: boolean;
  private readonly slope: Float64Array;
  private readonly probes: Probe[] = [];
  private readonly step: Float64Array;
  /** How far rounding may have moved each component of the slope. */
  private readonly noise: Float64Array;
  /** For differences: how the slope changes when they are taken wider, and the step that this is worth. */
  private readonly bias: Float64Array;
  private readonly doubt: Float64Array;

  /**
   * @param length How far to probe, in units.
   * @param isLast Whether the descent can go no further, so that all that may be rounding is taken to be.
   */
  constructor(surface: Surface, from: Evaluation, units: Float64Array, length: number, isLast: boolean) {
    const { point, value, gradient } = from;
    const size = point.length;
    this.surface = surface;
    this.from = from;
    this.units = units;
    this.length = length;
    this.isLast = isLast;
    this.slope = this.inUnits(gradient);
    [this.step, this.noise, this.bias, this.doubt] = [zeros(size), zeros(size), zeros(size), zeros(size)];
    for (let index = 0; !surface.hasGradient && index < size; index++) {
      const [narrow, middle, wide] = [1, 2, 4].map((stretch) => surface.difference(point, value, index, stretch));
      const slope = extrapolate(narrow, middle);
      this.slope[index] = slope * units[index];
      this.bias[index] = ((extrapolate(middle, wide) - slope) * units[index]) / 2;
      this.noise[index] = 2 * narrow.noise * units[index];
    }
    if (size <= mostForAxes) {
      for (let index = 0; index < size && !this.isCutShort; index++) this.probe(zeros(size).fill(1, index, index + 1));
    } else {
      this.solve(this.slope, 1e-3);
      // The gradient can miss a flat or falling direction altogether. A random vector has a part in every one.
      const random = seededRandom(1);
      if (largest(this.step) <= length)
        this.solve(
          zeros(size).map(() => 2 * random() - 1),
          0.01,
        );
    }
    this.way = this.inUnits(this.step);
    this.distance = this.isCutShort ? Infinity : largest(this.step) + largest(this.doubt);
  }

  /** Whether nothing changes in any direction that was tried. */
  get isLevel(): boolean {
    return this.flatCount > 0 && this.probes.length === 0 && !this.isCutShort;
  }

  private get isCutShort(): boolean {
    return this.exit !== undefined || this.isAtEdge;
  }

  private inUnits(vector: Float64Array): Float64Array {
    const { units } = this;
    const result = zeros(units.length);
    for (let index = 0; index < units.length; index++) result[index] = vector[index] * units[index];
    return result;
  }

  /** Conjugate gradients: probes until the directions account for all but a share of `wanted`. */
  private solve(wanted: Float64Array, share: number): void {
    const left = copy(wanted);
    const account = ({ direction, change, bend }: Probe): Float64Array =>
      addTo(left, -dot(direction, left) / bend, change);
    this.probes.forEach(account);
    const enough = share * largest(wanted);
    for (let count = 0; count < Math.min(left.length, 5000) && largest(left) > enough; count++) {
      const probe = this.probes.length < left.length && !this.isCutShort ? this.probe(copy(left)) : undefined;
      if (!probe) return;
      account(probe);
    }
  }

  /** Makes a direction conjugate to those before, and adds its part of the way. */
  private probe(seed: Float64Array): Probe | undefined {
    const { probes, slope, noise } = this;
    for (const { direction, change, bend } of probes) addTo(seed, -dot(seed, change) / bend, direction);
    if (!(largest(seed) > 0)) return undefined;
    const direction = times((dot(slope, seed) > 0 ? -1 : 1) / largest(seed), seed);
    const fall = -dot(slope, direction);
    const rounding = dotOfSizes(noise, direction);
    let probe = this.measure(direction, rounding);
    if (probe && probe.bend > 0 && (probe.isLong || fall <= (this.surface.hasGradient ? 0 : rounding))) {
      const behind = this.measure(times(-1, direction), rounding);
      if (!behind || behind.bend <= 0) probe = behind;
    }
    if (!probe) this.isAtEdge = true;
    else if (probe.bend < 0 || (probe.bend === 0 && -dot(slope, probe.direction) > rounding))
      this.exit = this.inUnits(probe.direction);
    else if (probe.bend === 0) this.flatCount++;
    else {
      addTo(this.step, fall / probe.bend, direction);
      if (!this.surface.hasGradient) addTo(this.doubt, dot(this.bias, direction) / probe.bend, direction);
      addSizes(noise, 8 * Number.EPSILON, probe.change);
      // Past what is cheap to keep, the latest directions are the ones that conjugate gradients need.
      if (probes.push(probe) > Math.max(4, 2e6 / noise.length)) probes.shift();
      return probe;
    }
    return undefined;
  }

  /** A probe goes further while rounding hides its bend, and less far if it leaves where the function is finite. */
  private measure(direction: Float64Array, rounding: number): Probe | undefined {
    const { from, surface, units } = this;
    const slope = dot(this.slope, direction);
    let found: Probe | undefined;
    for (let length = this.length; length > 1e-15 && (!found || length < 0.5); ) {
      const point = zeros(units.length);
      for (let index = 0; index < units.length; index++)
        point[index] = from.point[index] + length * (direction[index] * units[index]);
      const reached = surface.at(point);
      if (!isFiniteAt(reached)) {
        if (found) break;
        length /= 16;
        continue;
      }
      const change = zeros(units.length);
      for (let index = 0; index < units.length; index++)
        change[index] = (1 / length) * ((reached.gradient[index] - from.gradient[index]) * units[index]);
      const bend = dot(direction, change);
      const foreseen = length * (Math.abs(slope) + length * Math.abs(bend));
      const rise = reached.value - from.value;
      const surprise = rise / (2 * foreseen + 1e-13 * Math.abs(from.value));
      // The bound on rounding is cautious. A bend that the values bear out is real, however slight.
      const isBorneOut = Math.abs(rise / length - slope - (length * bend) / 2) < 0.3 * length * bend;
      const isClear = (isBorneOut && !this.isLast) || Math.abs(bend) * length > 4 * rounding;
      if (Math.abs(surprise) > 1) this.isInconsistent = true;
      // Differences reach across a ridge or a pole, and make either look like a smooth floor. Values do not.
      const depth = surface.start.value - from.value;
      const isPole = surprise > 10 && rise > 1e-3 * depth && (isClear || depth > Math.abs(surface.start.value));
      if (!surface.hasGradient && (isPole || (isClear && surprise < -1))) return { direction, change, bend: -1 };
      found = { direction, change, bend: isClear ? bend : 0, isLong: length > this.length };
      if (isClear || length < this.length) break;
      length *= 30;
    }
    return found;
  }
}
