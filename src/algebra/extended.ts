// Arithmetic to about 32 digits: a number is a double and the remainder that rounding took from it (Dekker 1971).

/** What rounding takes from `a + b`, exactly. */
function sumError(a: number, b: number): number {
  const sum = a + b;
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** The leading 26 bits. The product of two such halves is exact. */
function upperHalf(value: number): number {
  const spread = 134217729 * value;
  return spread - (spread - value);
}

/** What rounding takes from `a * b`: exact, for factors under 1e300 whose product is above 1e-290. */
export function productError(a: number, b: number): number {
  const aUpper = upperHalf(a);
  const bUpper = upperHalf(b);
  const aLower = a - aUpper;
  const bLower = b - bUpper;
  return aUpper * bUpper - a * b + aUpper * bLower + aLower * bUpper + aLower * bLower;
}

/** A running total to about 32 digits. `value` is always the nearest double. */
export class ExtendedSum {
  value: number;
  remainder: number;

  constructor(value = 0, remainder = 0) {
    this.value = value;
    this.remainder = remainder;
  }

  add(value: number, remainder = 0): this {
    const sum = this.value + value;
    const error = sumError(this.value, value) + this.remainder + remainder;
    this.value = sum + error;
    this.remainder = sumError(sum, error);
    return this;
  }

  /** Adds `(a + aRemainder) * (b + bRemainder)`. */
  addProduct(a: number, aRemainder: number, b: number, bRemainder: number): this {
    return this.add(a * b, productError(a, b) + a * bRemainder + aRemainder * b);
  }
}
