import { refuseIfAborted } from "../base/abort.ts";
import type { FitOptions } from "../base/options.ts";
import type { Answer, Request } from "../compute/requests.ts";
import { answerInTurns } from "../compute/turns.ts";
import type { Model } from "../model/model.ts";
import { driveAsync, turnTaker } from "./drive.ts";
import { fitting } from "./fitting.ts";
import { checkOptions } from "./options.ts";
import { type Data, prepareData } from "./prepare.ts";

/** Which pass over the rows is under way, counted from 1, and how much of it is done. */
export interface PassProgress {
  pass: number;
  share: number;
}

/** Gives the same bits as `fit`, but lets the event loop run meanwhile, so that progress shows and a signal is heard. */
export async function fitAsync(
  data: Data,
  options: FitOptions,
  onProgress?: (progress: PassProgress) => void,
): Promise<Model> {
  const { job, source, complete } = prepareData(data, checkOptions(options));
  const giveWay = turnTaker();
  async function answer(request: Request, pass: number): Promise<Answer> {
    const turns = answerInTurns(source, request);
    for (;;) {
      const turn = turns.next();
      if (turn.done) return turn.value;
      onProgress?.({ pass, share: turn.value });
      await giveWay();
      refuseIfAborted(options.signal);
    }
  }
  return complete(await driveAsync(fitting(job, false), answer, options.signal));
}
