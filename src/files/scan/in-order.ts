import { refuseIfAborted } from "../../base/abort.ts";
import { type Segment, segments } from "../bytes/segments.ts";
import type { Bytes, Host } from "../host.ts";
import { megabyte } from "../limits.ts";
import { type Done, type Job, runJob, type Task } from "./job.ts";

/** Other threads that scan segments. */
export interface Helpers {
  count: number;
  /** Undefined if none is free. */
  offer(job: Job): Promise<Done> | undefined;
  close(): void;
}

/** A segment, and its scan if it had a task. */
export interface Turn<Given extends Task> extends Segment {
  done?: Done<Given>;
}

/** Below this, a thread takes longer to start than it saves. */
const helpedSize = 24 * megabyte;

/**
 * Yields a text's segments in order, scanning ahead on other threads once the text is known to be long. A segment
 * comes unscanned if `nextTask` has no task for it, or if it is the last or paused. Each is valid until the next is asked for.
 */
export async function* scanInOrder<Given extends Task>(
  host: Host,
  bytes: Bytes,
  nextTask: () => Given | undefined,
  isEnough: (start: Uint8Array) => boolean,
): AsyncGenerator<Turn<Given>> {
  const spareInputs: ArrayBuffer[] = [];
  const spareOutputs: ArrayBuffer[] = [];
  const queue: { turn: Turn<Given>; waiting?: Promise<void> }[] = [];
  let helpers: Helpers | undefined;
  let asked = false;
  let total = 0;

  function enqueue(turn: Turn<Given>): void {
    const entry: (typeof queue)[number] = { turn };
    queue.push(entry);
    const task = turn.last || turn.overlong || turn.paused ? undefined : nextTask();
    if (!task) return;
    const job = { task, bytes: turn.bytes, spare: spareOutputs.pop() };
    entry.waiting = helpers?.offer(job)?.then((done) => {
      Object.assign(turn, { done, bytes: done.bytes });
      entry.waiting = undefined;
    });
    // A failure is thrown when its turn comes.
    if (entry.waiting) entry.waiting.catch(() => {});
    else turn.done = runJob(job);
  }

  try {
    for await (const segment of segments(bytes, isEnough, spareInputs)) {
      total += segment.bytes.length;
      if (!asked && Math.max(total, host.source.size ?? 0) > helpedSize) {
        asked = true;
        helpers = await host.startHelpers?.();
      }
      enqueue(segment);
      const most = segment.last || segment.overlong || segment.paused ? 0 : 5 * (helpers?.count ?? 0);
      while (queue.length > most || (queue.length > 0 && !queue[0].waiting)) {
        const [{ turn, waiting }] = queue.splice(0, 1);
        await waiting;
        refuseIfAborted(host.options.signal);
        yield turn;
        if (!turn.paused) spareInputs.push(turn.bytes.buffer);
        if (turn.done) spareOutputs.push(turn.done.scanned.buffer);
      }
    }
  } finally {
    helpers?.close();
  }
}
