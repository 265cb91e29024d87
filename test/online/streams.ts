import { seededRandom } from "../../src/base/random.ts";

/** Each loss, spelled out apart from the library. Labels are 0 and 1. */
export const formulas = {
  squared: (y, z) => (z - y) ** 2,
  huber: (y, z) => Math.abs(z - y),
  logistic: (y, z) => Math.log1p(Math.exp(y ? -z : z)),
  hinge: (y, z) => Math.max(0, 1 - (y ? z : -z)),
  "squared-hinge": (y, z) => Math.max(0, 1 - (y ? z : -z)) ** 2,
  poisson: (y, z) => Math.exp(z) - y * z + (y > 0 ? y * Math.log(y) - y : 0),
  gamma: (y, z) => y * Math.exp(-z) + z - Math.log(y) - 1,
};

export function draws(seed) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const wait = () => -Math.log(1 - random());
  function target(loss, score) {
    if (loss === "squared") return 1e6 + score + normal();
    if (loss === "huber") return 1e6 + score + normal() * (random() < 0.05 ? 30 : 1);
    if (loss === "gamma") return (1e4 * Math.exp(score / 2) * (wait() + wait())) / 2;
    if (loss !== "poisson") return Number(random() < 1 / (1 + Math.exp(-1.5 * score)));
    let count = 0;
    for (let left = Math.exp(1 + score / 2) - wait(); left > 0; left -= wait()) count++;
    return count;
  }
  return { random, normal, target };
}

/** Rows of a rising timestamp, a price that follows it, and other columns of every size. */
export function denseStream(loss, count, columns = 4, seed = 1) {
  const { normal, target } = draws(seed);
  const x = [];
  const y = [];
  for (let row = 0; row < count; row++) {
    const units = Array.from({ length: columns }, normal);
    units[0] = (3 * row) / count - 1.5;
    units[1] += units[0];
    x.push(units.map((unit, column) => (column === 0 ? 1.7e12 + 1e8 * unit : (unit + 20) * 10 ** (3 - (column % 7)))));
    y.push(target(loss, 0.5 * units[0] - units[1] + units[2]));
  }
  return { x, y };
}

/** Rows of ten entries among 2,000 columns, each in units of its own. */
export function sparseStream(loss, count, signal = 0.6, seed = 1) {
  const { random, target } = draws(seed);
  const x = [];
  const y = [];
  for (let row = 0; row < count; row++) {
    const chosen = new Set();
    while (chosen.size < 10) chosen.add(Math.floor(2000 * random() ** 3));
    const indices = [...chosen].sort((one, other) => one - other);
    x.push({ indices, data: indices.map((column) => 10 ** ((column % 7) - 3)) });
    y.push(target(loss, signal * indices.reduce((sum, column) => sum + Math.sin(column * column), 0)));
  }
  return { x, y };
}

/** Rows of either kind as one matrix. */
export function matrixOf(rows) {
  if (!rows[0].indices) return rows;
  const indptr = [0];
  for (const { indices } of rows) indptr.push(indptr.at(-1) + indices.length);
  const indices = rows.flatMap((row) => row.indices);
  const columns = indices.reduce((most, index) => Math.max(most, index + 1), 1);
  return { data: rows.flatMap((row) => row.data), indices, indptr, rows: rows.length, columns };
}

export function meanLoss({ loss, intercept, coefficients }, { x, y }) {
  const scoreOf = (row) =>
    (row.data ?? row).reduce((sum, value, at) => sum + value * (coefficients[row.indices?.[at] ?? at] ?? 0), intercept);
  return x.reduce((sum, row, at) => sum + formulas[loss](y[at], scoreOf(row)), 0) / x.length;
}

/** Sales whose towns appear one by one, in no sorted order. */
export function sales(count, towns = 5, seed = 1) {
  const { random, normal } = draws(seed);
  return Array.from({ length: count }, (_, row) => {
    const town = Math.floor(random() * Math.min(towns, 2 + (2 * towns * row) / count));
    const area = 900 + 300 * normal();
    const garden = random() < 0.4;
    const sold = new Date(Date.UTC(2024, 0, 1) + row * 3.6e6);
    const price = 200 * area + 3e4 * Math.sin(town) + 5e3 * Number(garden) + (2e4 * row) / count + 4e3 * normal();
    return { sold, town: `town ${(7 * town + 3) % (7 * towns - 1)}`, area, garden, price };
  });
}
