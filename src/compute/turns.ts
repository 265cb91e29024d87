import { copy } from "../base/vector.ts";
import { runPass } from "./pass.ts";
import type { Answer, Request } from "./requests.ts";
import type { RowSource } from "./row-source.ts";

/** An asynchronous fit gives way after about this many multiplications. */
export const turnWork = 3e8;

/** A source's answer, bit for bit, a little at a time. It yields the share that is done. */
export function* answerInTurns(source: RowSource, request: Request): Generator<number, Answer, void> {
  if (request.kind === "rows") return source.answer(request);
  const { pass, plan, threads } = source.prepare(request);
  const { blocks, runRows, runsPerBlock } = pass.schedule;
  const turn = Math.max(Math.ceil(turnWork / (plan.work * runRows * runsPerBlock)), 2 * threads);
  let sums = request.kind === "epoch" ? request.state : undefined;
  for (let first = 0; first < blocks; first += turn) {
    sums = copy(runPass(pass, first, Math.min(first + turn, blocks), threads, sums));
    yield Math.min(1, (first + turn) / blocks);
  }
  return plan.read(sums as Float64Array);
}
