// Runs tasks, on whichever thread gets to them. One thread publishes to the queue, and all of them take from it.
import {
  AFTER,
  DONE,
  QUEUE_HEAD,
  QUEUE_LENGTH,
  QUEUE_TAIL,
  QUEUE_TASKS,
  QUEUE_WORKERS,
  STATE,
  WAITING,
} from "./layout";
import { address, wordAt } from "./memory";

/** From the module of fitting kernels, on the same memory. */
declare function run(task: usize): void;

/** Waking a thread takes longer than a block does, so a thread looks this many times before it sleeps. */
const PATIENCE = 400_000;
const MILLISECOND: i64 = 1_000_000;

/** Waits until a word is no longer `value`, or for about `nanoseconds`. -1 is for ever. */
function awaitChange(place: usize, value: i32, nanoseconds: i64): void {
  for (let look = 0; look < PATIENCE; look++) if (atomic.load<i32>(place) !== value) return;
  atomic.wait<i32>(place, value, nanoseconds);
}

/** Waits a little for a task, and tells whether it is done. */
export function awaitTask(task: usize): bool {
  awaitChange(wordAt(task, STATE), WAITING, 20 * MILLISECOND);
  return atomic.load<i32>(wordAt(task, STATE)) === DONE;
}

/** Runs the oldest task that nobody has taken, if it can start, and tells whether it did. */
export function runNext(queue: usize): bool {
  const head = atomic.load<i32>(wordAt(queue, QUEUE_HEAD));
  if (head === atomic.load<i32>(wordAt(queue, QUEUE_TAIL))) return false;
  const task = address(queue, QUEUE_TASKS + (head & (QUEUE_LENGTH - 1)));
  const after = address(task, AFTER);
  if (after && atomic.load<i32>(wordAt(after, STATE)) !== DONE) return false;
  if (atomic.cmpxchg<i32>(wordAt(queue, QUEUE_HEAD), head, head + 1) !== head) return false;
  run(task);
  atomic.store<i32>(wordAt(task, STATE), DONE);
  atomic.notify(wordAt(task, STATE));
  return true;
}

/** A worker's whole life. */
export function serve(queue: usize, worker: i32): void {
  for (;;) {
    const tail = atomic.load<i32>(wordAt(queue, QUEUE_TAIL));
    const isWanted = worker < atomic.load<i32>(wordAt(queue, QUEUE_WORKERS));
    if (!isWanted) atomic.wait<i32>(wordAt(queue, QUEUE_TAIL), tail, -1);
    else if (tail === atomic.load<i32>(wordAt(queue, QUEUE_HEAD))) awaitChange(wordAt(queue, QUEUE_TAIL), tail, -1);
    else runNext(queue);
  }
}
