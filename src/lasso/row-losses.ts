import { zeros } from "../base/vector.ts";
import type { Frame, LossSums } from "../compute/requests.ts";
import { RowSource } from "../compute/row-source.ts";
import type { Problem } from "../objective/problem.ts";
import type { TargetScale } from "../objective/scaling.ts";
import { matrixRows } from "../table/matrix-rows.ts";
import type { Columns } from "./columns.ts";

/** The mean loss of the scores in the columns' vectors. Each score is replaced by the slope of the mean loss in it. */
export type RowLosses = (problem: Problem) => number;

/** Where each row has a column of its own, the parameters are the scores and the gradient holds each row's slope. */
export function rowLosses({ block, vectors }: Columns, { parts: { loss } }: Problem): RowLosses {
  const count = block.targets.length;
  const identity = matrixRows(
    {
      count,
      denseColumns: 0,
      sparseColumns: count,
      derived: false,
      entries: (start, end) => end - start,
      read(start, end, { starts, indices, values }, at) {
        for (let row = start, entry = starts[at]; row < end; row++) {
          indices[entry] = row;
          values[entry] = 1;
          starts[at + row - start + 1] = ++entry;
        }
      },
      checkFinite() {},
    },
    block.targets,
    block.weights,
    block.offsets,
  );
  const source = new RowSource(identity, loss, vectors.length, 1);
  let frame: Frame;
  let framed: TargetScale | undefined;
  const parameters = zeros(vectors.length * (count + 1));
  return ({ scaling: { target }, delta, parts: { keep } }) => {
    // A source remembers a frame that it has seen, so another scale for the target takes a new one.
    if (target !== framed) {
      framed = target;
      frame = { shift: zeros(count + 2), scale: zeros(count + 2).fill(1) };
      frame.shift[count + 1] = target.shift;
      frame.scale[count + 1] = 1 / target.unit;
    }
    for (const [output, vector] of vectors.entries()) parameters.set(vector, output * (count + 1) + 1);
    const { value, gradient, weight } = source.answer({ kind: "loss", frame, parameters, delta, keep }) as LossSums;
    for (const [output, vector] of vectors.entries())
      for (let row = 0; row < count; row++) vector[row] = gradient[output * (count + 1) + 1 + row] / weight;
    return value / weight;
  };
}
