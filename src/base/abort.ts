import { FallLineError } from "./error.ts";

/** For work that has nothing to show until it is done. A descent instead ends with the status `"stopped"`. */
export function refuseIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new FallLineError("aborted", "The fit was aborted before it had an answer.", { cause: signal.reason });
}
