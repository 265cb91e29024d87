import { describe, expect, test } from "vitest";
import groups from "./fixtures/hard-inputs.json" with { type: "json" };
import { expectClose, parametersOf } from "./support/agreement.ts";
import { scratchFolder } from "./support/command.ts";
import { interfaces } from "./support/interfaces.ts";

const scratch = scratchFolder();

describe.each(interfaces)("through $name", ({ fitPath }) => {
  describe.each(Object.entries(groups))("%s", (_, group) => {
    test.each(Object.entries(group))("%s", async (_, { csv, options, expected }) => {
      const { fails, mentions, within = 1e-6, intercept, coefficients, ...facts } = expected;
      const fitting = fitPath(scratch("input.csv", csv), options);
      if (fails) {
        const message = expect.stringMatching(new RegExp(mentions, "i"));
        await expect(fitting).rejects.toMatchObject({ name: "FallLineError", message });
        return;
      }
      const model = await fitting;
      expectClose(parametersOf(model), [intercept, ...coefficients], within);
      expect(model).toMatchObject({ status: "converged", ...facts });
      if (mentions) expect(model.notes.join(" ")).toContain(mentions);
    });
  });
});
