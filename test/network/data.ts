import { seededRandom } from "../../src/base/random.ts";

/** A surface that no line fits, with uniform noise whose standard deviation is 0.1. */
export function bentRows(count: number, seed: number) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const [a, b, level] = [4 * random() - 2, 2 * random() - 1, Math.floor(3 * random())];
    return { a, b, kind: "pqr"[level], y: Math.abs(a) + (level - 1) * b + Math.sqrt(0.12) * (random() - 0.5) };
  });
}

/** Lang and Witbrock's two spirals of three turns. A `phase` of 0.5 gives the points halfway between. */
export function spirals(count: number, phase: number): [number[][], string[]] {
  const x = Array.from({ length: 2 * count }, (_, at) => {
    const along = (Math.floor(at / 2) + phase) / (count - 1);
    const radius = ((at % 2 ? -6.5 : 6.5) * (104 - 96 * along)) / 104;
    return [radius * Math.sin(6 * Math.PI * along), radius * Math.cos(6 * Math.PI * along)];
  });
  return [x, x.map((_, at) => (at % 2 ? "white" : "black"))];
}
