export function himmelblau([x, y]: Float64Array, gradient: Float64Array): number {
  const first = x * x + y - 11;
  const second = x + y * y - 7;
  gradient[0] = 4 * x * first + 2 * second;
  gradient[1] = 2 * first + 4 * y * second;
  return first ** 2 + second ** 2;
}
