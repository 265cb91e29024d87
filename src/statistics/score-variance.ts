// The variance of a row's score is the squared length of factor * [1, ...(terms - centre)].
import { addTo, dot } from "../base/vector.ts";
import type { Block, Rows } from "../compute/rows.ts";
import type { Uncertainty } from "../model/model.ts";

type Variance = (block: Block, row: number) => number;

/**
 * Gives each column's coordinates along `count` directions that span the first `count` columns, by Gram-Schmidt, and
 * leaves in the columns what is at right angles to those. Lengths of sums are then the same as before.
 */
function takeLeadingParts(columns: Float64Array[], count: number): Float64Array[] {
  const parts = columns.map(() => new Float64Array(count));
  for (let pivot = 0; pivot < count; pivot++) {
    const length = Math.hypot(...columns[pivot]);
    if (length === 0) continue;
    const direction = columns[pivot].map((value) => value / length);
    for (let other = pivot; other < columns.length; other++) {
      // Last to first, so that a column's zeros come before its other coordinates, as they do in the factor.
      const along = dot(direction, columns[other]);
      parts[other][count - 1 - pivot] = along;
      addTo(columns[other], -along, direction);
    }
  }
  return parts;
}

function planVariance({ centre, factor }: Uncertainty, { denseColumns, sparseColumns, places }: Rows): Variance {
  const features = Array.from({ length: denseColumns + sparseColumns }, (_, stored) => places?.[stored] ?? stored);
  const centres = Float64Array.from(features, (feature) => centre[feature] ?? 0);
  const columns = [-1, ...features].map((feature) => Float64Array.from(factor, (list) => list[feature + 1] ?? 0));
  // Sparse columns are centred here, once, so that a row costs only its own entries.
  for (let stored = denseColumns; stored < features.length; stored++) {
    addTo(columns[0], -centres[stored], columns[stored + 1]);
  }
  // With many levels, a row would cost their number. Split, it costs the square of its own entries.
  const isSplit = sparseColumns > 4 * denseColumns + 16;
  const [base, ...parts] = isSplit ? takeLeadingParts(columns, denseColumns + 1) : columns;
  const firsts = parts.map((values) => Math.max(0, values.findIndex(Boolean)));
  const product = base.slice();
  const rests = columns.slice(denseColumns + 1);
  /** The products of the sparse columns' rests, each made when it is first needed. */
  const products = new Array<Float64Array | undefined>(sparseColumns).fill(undefined);
  function restProduct(one: number, other: number): number {
    products[one] ??= new Float64Array(one + 1).fill(Number.NaN);
    const known = products[one];
    if (Number.isNaN(known[other])) known[other] = dot(rests[one], rests[other]);
    return known[other];
  }

  return ({ dense, starts, indices, values }, row) => {
    for (let at = 0; at < product.length; at++) product[at] = base[at];
    for (let stored = 0; stored < denseColumns; stored++) {
      addTo(product, dense[row * denseColumns + stored] - centres[stored], parts[stored], firsts[stored]);
    }
    let rest = 0;
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      const stored = denseColumns + indices[entry];
      addTo(product, values[entry], parts[stored], firsts[stored]);
      for (let other = starts[row]; isSplit && other <= entry; other++) {
        rest += (other < entry ? 2 : 1) * values[entry] * values[other] * restProduct(indices[entry], indices[other]);
      }
    }
    return dot(product, product) + Math.max(0, rest);
  };
}

const plans = new WeakMap<Uncertainty, { layout: string; variance: Variance }>();

/** The variance of each row's score. What it works out of the model is kept for the next batch of rows. */
export function scoreVariance(uncertainty: Uncertainty, rows: Rows): Variance {
  const layout = `${rows.denseColumns} ${rows.sparseColumns} ${rows.places}`;
  const known = plans.get(uncertainty);
  if (known?.layout === layout) return known.variance;
  const variance = planVariance(uncertainty, rows);
  plans.set(uncertainty, { layout, variance });
  return variance;
}
