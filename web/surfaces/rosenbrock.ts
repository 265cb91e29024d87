export function rosenbrock([x, y]: Float64Array, gradient: Float64Array): number {
  const across = y - x * x;
  gradient[0] = 2 * (x - 1) - 400 * x * across;
  gradient[1] = 200 * across;
  return (1 - x) ** 2 + 100 * across ** 2;
}
