// A copy of the rows in the kernels' memory, scaled and in single precision.
import { readBlock } from "../compute/blocks.ts";
import type { Rows } from "../compute/rows.ts";
import { blockRows } from "../compute/schedule.ts";
import { roundUp } from "../compute/storage.ts";
import type { Workspace } from "../compute/workspace.ts";
import { DENSE, END_ENTRY, FIRST_ENTRY, LANES, OFFSET, TARGET, WEIGHT } from "../kernels/network/layout.ts";
import type { Scaling } from "../objective/scaling.ts";
import type { Survey } from "../objective/survey.ts";
import type { Design } from "../table/design.ts";

/** What is known of the rows before they are loaded. */
export interface Surveyed {
  design: Design;
  survey: Survey;
  scaling: Scaling;
}

/** A value x stands as (x - centre) * scale. A constant column has the scale 0. */
interface Standard {
  centres: Float64Array;
  scales: Float64Array;
}

/** Its centres and scales follow the stored columns: dense, then sparse. */
export interface Records extends Standard {
  address: number;
  /** How many come first, to be trained on. The rest are held back. */
  trained: number;
  /** A model's score is `shift + unit * output`. */
  shift: number;
  unit: number;
}

/** Rows with no weight are left out, and the others' weights average 1. */
export function loadRecords(
  space: Workspace<unknown>,
  rows: Rows,
  { survey, scaling, design: { loss } }: Surveyed,
  isHeldBack: (row: number) => boolean,
): Records {
  const { denseColumns, sparseColumns, places } = rows;
  const { shift, unit } = scaling.target;
  const centres = new Float64Array(denseColumns + sparseColumns);
  const scales = centres.slice();
  const keptAt = new Map(scaling.kept.map((column, place) => [column - 1, place]));
  for (let column = 0; column < scales.length; column++) {
    const place = keptAt.get(places ? places[column] : column);
    if (!place) continue;
    scales[column] = 1 / scaling.units[place];
    if (column < denseColumns) centres[column] = scaling.means[place];
  }
  const bytes = DENSE + 4 * roundUp(denseColumns, LANES);
  const address = space.allocate((survey.rowCount * bytes) / 8);
  const firstEntry = space.allocate(rows.entries(0, rows.count));
  const { doubles, words } = space;
  const floats = new Float32Array(space.buffer);
  const sizes = new Float64Array(sparseColumns);
  let entry = firstEntry / 4;
  let [trained, held, observed, expected] = [0, 0, 0, 0];
  const hasLogLink = loss === "poisson" || loss === "gamma";

  for (let start = 0, step = blockRows(rows, 0); start < rows.count; start += step) {
    const { dense, starts, indices, values, targets, weights, offsets } = readBlock(
      rows,
      start,
      Math.min(start + step, rows.count),
    );
    for (let row = 0; row < targets.length; row++) {
      if (weights[row] === 0) continue;
      const record = address + bytes * (isHeldBack(trained + held) ? survey.rowCount - ++held : trained++);
      const weight = weights[row] * (survey.rowCount / survey.weight);
      doubles[(record + TARGET) / 8] = (targets[row] - shift) / unit;
      doubles[(record + WEIGHT) / 8] = weight;
      doubles[(record + OFFSET) / 8] = offsets[row] / unit;
      observed += weight * targets[row];
      if (hasLogLink) expected += weight * Math.exp(offsets[row]);
      copyScaled(floats, (record + DENSE) / 4, dense, row * denseColumns, denseColumns, centres, scales);
      words[(record + FIRST_ENTRY) / 4] = 4 * entry;
      for (let at = starts[row]; at < starts[row + 1]; at++, entry += 2) {
        words[entry] = indices[at];
        floats[entry + 1] = values[at] * scales[denseColumns + indices[at]];
        sizes[indices[at]] = Math.max(sizes[indices[at]], Math.abs(floats[entry + 1]));
      }
      words[(record + END_ENTRY) / 4] = 4 * entry;
    }
  }
  // A sparse column is scaled by its largest value, since a rare level over its deviation would swamp the rest.
  for (let at = firstEntry / 4; at < entry; at += 2) floats[at + 1] /= sizes[words[at]] || 1;
  for (const [column, size] of sizes.entries()) scales[denseColumns + column] /= size || 1;
  if (!hasLogLink) return { address, trained, centres, scales, shift, unit };
  const logMean = Math.log(observed / expected);
  for (let row = 0; row < survey.rowCount; row++) doubles[(address + row * bytes + OFFSET) / 8] += logMean;
  return { address, trained, centres, scales, shift: logMean, unit };
}

function copyScaled(
  into: Float32Array,
  at: number,
  from: Float64Array,
  first: number,
  count: number,
  centres: Float64Array,
  scales: Float64Array,
): void {
  for (let column = 0; column < count; column++)
    into[at + column] = (from[first + column] - centres[column]) * scales[column];
}
