import { readFile } from "node:fs/promises";
import { FallLineError } from "../../base/error.ts";
import { checkModel } from "../../model/check.ts";
import type { Model } from "../../model/model.ts";
import { systemReason } from "./output.ts";

/** A model that `--save` wrote, or that `--json` printed. */
export async function readModel(path: string): Promise<Model> {
  const bytes = await readFile(path).catch((cause) => {
    throw new FallLineError("bad-file", `Cannot read the model "${path}": ${systemReason(cause)}.`, { cause });
  });
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    const message = `"${path}" is not JSON, so it is no model. Name a file that "fall-line fit --save" wrote.`;
    throw new FallLineError("bad-model", message, { cause });
  }
  return checkModel(value);
}
