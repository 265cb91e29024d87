export function ravine([x, y]: Float64Array, gradient: Float64Array): number {
  gradient[0] = 2 * x;
  gradient[1] = 50 * y;
  return x * x + 25 * y * y;
}
