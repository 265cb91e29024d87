import { seededRandom } from "../../src/base/random.ts";

export function normals(seed) {
  const random = seededRandom(seed);
  return () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Correlated columns in very different units, a share of whose cells are 0, and a score that follows them. */
export function makeRows({ rows, columns, seed = 1, filled = 1 }) {
  const normal = normals(seed);
  const random = seededRandom(seed + 100);
  const slopes = Array.from({ length: columns }, (_, column) => (column % 3 === 2 ? 0 : normal()));
  const size = Math.sqrt(columns * filled);
  const scores = [];
  const x = Array.from({ length: rows }, () => {
    const shared = normal();
    const plain = slopes.map(() => (random() < filled ? 0.6 * shared + 0.8 * normal() : 0));
    scores.push(plain.reduce((sum, value, column) => sum + value * slopes[column], 0) / size);
    return plain.map((value, column) => (value === 0 ? 0 : (value + 1) * 10 ** ((column % 4) - 1)));
  });
  return { x, scores };
}

/** A target of the kind that a loss takes. "classes" gives three. */
export function makeTarget(kind, scores, seed = 1) {
  const normal = normals(seed + 200);
  const random = seededRandom(seed + 300);
  return scores.map((score) => {
    if (kind === "squared") return 50 + 10 * (score + 0.5 * normal());
    if (kind === "huber") return 50 + 10 * (score + 0.5 * normal() * (random() < 0.1 ? 15 : 1));
    if (kind === "poisson") return Math.floor(Math.exp(1 + score / 2) * -Math.log(1 - random()));
    if (kind === "gamma") return Math.exp(3 + score / 2 + normal() / 2);
    const noisy = score + normal();
    return kind === "classes" ? Number(noisy > -0.5) + Number(noisy > 0.5) : Number(noisy > 0);
  });
}

export function flat(x, Kind = Float64Array) {
  return { data: Kind.from(x.flat()), rows: x.length, columns: x[0].length };
}

export function sparse(x) {
  const data = [];
  const indices = [];
  const indptr = [0];
  for (const row of x) {
    for (const [column, value] of row.entries()) {
      if (value === 0) continue;
      data.push(value);
      indices.push(column);
    }
    indptr.push(data.length);
  }
  return { data: Float64Array.from(data), indices, indptr, rows: x.length, columns: x[0].length };
}

/** The error that a call throws. */
export function failure(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error("It did not throw.");
}
