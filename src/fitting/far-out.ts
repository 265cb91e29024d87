import { FallLineError } from "../base/error.ts";
import { zeros } from "../base/vector.ts";
import { ask, type Task } from "../compute/task.ts";
import { show } from "../table/messages.ts";
import type { Setup } from "./setup.ts";

/**
 * A code such as 999999999999 in a column shrinks its other values to nothing, which then looks like separable classes
 * or a flat objective. This throws the true reason, if it holds for one of the three columns with the widest spread.
 */
export function* refuseFarOut({ design, scaling }: Setup): Task<void> {
  const { kept, units, spreads, width, outputs } = scaling;
  // With the target scaled to nothing, the median is that of the column's own distance from a typical value.
  const frame = { shift: scaling.frame.shift, scale: scaling.frame.scale.with(width, 0) };
  for (const place of [...kept.keys()].sort((one, other) => units[other] - units[one]).slice(0, 3)) {
    const parameters = zeros(outputs * width).with(kept[place], 1 / spreads[place]);
    const median = yield* ask({ kind: "median", frame, parameters, delta: 0 });
    if (median > 0 && median < 1e-8) {
      throw new FallLineError(
        "ill-conditioned",
        `Column ${show(design.description.features[kept[place] - 1])} has values 1e8 times as far out as the rest. Correct them, or leave those rows out.`,
      );
    }
  }
}
