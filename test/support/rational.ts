// Least squares in exact arithmetic, on the inputs as doubles.

/** A double as an integer times a power of two. */
function split(value) {
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0];
  const exponent = Number((bits >> 52n) & 0x7ffn);
  const digits = (bits & ((1n << 52n) - 1n)) | (exponent > 0 ? 1n << 52n : 0n);
  return [value < 0 ? -digits : digits, value === 0 ? Infinity : Math.max(exponent, 1) - 1075];
}

/** A column as integers that share one power of two. */
function integers(values) {
  const parts = values.map(split);
  const lowest = Math.min(...parts.map(([, exponent]) => exponent), 1000);
  return {
    whole: parts.map(([digits, exponent]) => (digits === 0n ? 0n : digits << BigInt(exponent - lowest))),
    exponent: lowest,
  };
}

function toDouble(numerator, denominator, exponent) {
  const length = (value) => (value < 0n ? -value : value).toString(2).length;
  const shift = 80 + length(denominator) - length(numerator);
  const quotient =
    shift >= 0 ? (numerator << BigInt(shift)) / denominator : numerator / (denominator << BigInt(-shift));
  const half = Math.trunc((exponent - shift) / 2);
  return numerator === 0n ? 0 : Number(quotient) * 2 ** half * 2 ** (exponent - shift - half);
}

/** `[intercept, ...coefficients]`, by Bareiss elimination on the normal equations. Nothing if they are singular. */
export function exactLeastSquares(x, y, { weights = y.map(() => 1), intercept = true, degree = 1 } = {}) {
  const terms = x[0].flatMap((_, column) => {
    const { whole, exponent } = integers(x.map((row) => row[column]));
    return Array.from({ length: degree }, (_, lower) => ({
      whole: whole.map((value) => value ** BigInt(lower + 1)),
      exponent: exponent * (lower + 1),
    }));
  });
  const columns = [...(intercept ? [integers(y.map(() => 1))] : []), ...terms, integers(y)];
  const w = integers(weights).whole;
  const size = columns.length - 1;
  const matrix = columns
    .slice(0, size)
    .map((a) => columns.map((b) => w.reduce((sum, weight, at) => sum + weight * a.whole[at] * b.whole[at], 0n)));
  let last = 1n;
  for (let pivot = 0; pivot < size; pivot++) {
    const own = matrix[pivot];
    if (own[pivot] === 0n) return undefined;
    for (let row = 0; row < size; row++) {
      const factor = matrix[row][pivot];
      if (row !== pivot)
        matrix[row] = matrix[row].map((entry, column) => (entry * own[pivot] - factor * own[column]) / last);
    }
    last = own[pivot];
  }
  const solved = matrix.map((row, at) => toDouble(row[size], row[at], columns[size].exponent - columns[at].exponent));
  return intercept ? solved : [0, ...solved];
}
