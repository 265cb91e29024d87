export function beale([x, y]: Float64Array, gradient: Float64Array): number {
  const first = 1.5 - x + x * y;
  const second = 2.25 - x + x * y ** 2;
  const third = 2.625 - x + x * y ** 3;
  gradient[0] = 2 * (first * (y - 1) + second * (y ** 2 - 1) + third * (y ** 3 - 1));
  gradient[1] = 2 * x * (first + 2 * second * y + 3 * third * y ** 2);
  return first ** 2 + second ** 2 + third ** 2;
}
