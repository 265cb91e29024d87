import { randomAt } from "../../../src/base/random.ts";

export function uniform(seed) {
  let count = 0;
  return () => randomAt(seed, count++);
}

/** Rows with a column of every kind, gaps, weights of 0, and a target for every loss. */
export function homes(count) {
  const random = uniform(1);
  const orGap = (value) => (random() < 0.05 ? null : value);
  return Array.from({ length: count }, (_, position) => {
    const area = 50 + Math.round(random() * 400) / 4;
    const town = Math.floor(random() * 4);
    const score = (area - 100) / 40 + (town - 1.5) / 3;
    return {
      position,
      home_id: 7 * position,
      owner: `owner ${position}`,
      area,
      twice: 2 * area + 1,
      fixed: 0.1,
      none: 0,
      country: "England",
      age: orGap(Math.floor(random() * 90)),
      rooms: 1 + Math.floor(random() * 3),
      town: orGap(["York", "Bath", "Leeds", "Ely"][town]),
      garden: orGap(random() < 0.4),
      share: position % 17 === 0 ? 0 : 0.5 + random(),
      lift: random() / 2,
      sold: score + 6 * (random() - 0.6) > 0,
      grade: ["low", "middle", "top"][Math.max(0, Math.min(2, Math.round(1 + score / 2 + 3 * (random() - 0.5))))],
      visits: Math.floor(12 * random() * Math.exp(score / 2)),
      rent: Math.exp(score / 2) * (0.2 + random()),
      price: 200 + 40 * score + 30 * random() + (position % 50 === 1 ? 300 : 0),
    };
  });
}

/** Columns `x0`, `x1` and so on, each with its own centre and unit, with a number `y` and a class `label`. */
export function wide(count, columns) {
  const random = uniform(columns);
  return Array.from({ length: count }, (_, position) => {
    const values = Array.from({ length: columns }, () => random() - 0.5);
    const score = values.reduce((sum, value, column) => sum + value * Math.cos(column), 0);
    const cells = values.map((value, column) => [`x${column}`, 1000 * column + value * (1 + column)]);
    return { position, ...Object.fromEntries(cells), y: score + random(), label: score + 20 * (random() - 0.5) > 0 };
  });
}
