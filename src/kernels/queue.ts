// Runs tasks, on whichever thread gets to them. One thread publishes to the queue, and all of them take from it.
import { extendedProducts, residuals } from "./extended";
import {
  AFTER,
  DONE,
  EXTENDED_PRODUCTS_KERNEL,
  HISTOGRAM_KERNEL,
  KERNEL,
  LOSS_KERNEL,
  MOMENTS_KERNEL,
  PRODUCTS_KERNEL,
  QUEUE_HEAD,
  QUEUE_LENGTH,
  QUEUE_TAIL,
  QUEUE_TASKS,
  QUEUE_WORKERS,
  RESIDUALS_KERNEL,
  SANDWICH_KERNEL,
  STATE,
  STOCHASTIC_KERNEL,
  SUM_COUNT,
  SUMS,
  WAITING,
} from "./layout";
import { addPair, address, clear, getPair, word, wordAt } from "./memory";
import { moments } from "./moments";
import { objective } from "./objective";
import { products } from "./products";
import { histogram, sandwich } from "./spread";
import { stochastic } from "./stochastic";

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

export function run(task: usize): void {
  const kernel = word(task, KERNEL);
  clear(address(task, SUMS), word(task, SUM_COUNT));
  if (kernel === MOMENTS_KERNEL) moments(task);
  if (kernel === PRODUCTS_KERNEL) products(task);
  if (kernel === EXTENDED_PRODUCTS_KERNEL) extendedProducts(task);
  if (kernel === RESIDUALS_KERNEL) residuals(task);
  if (kernel === LOSS_KERNEL) objective(task);
  if (kernel === SANDWICH_KERNEL) sandwich(task);
  if (kernel === HISTOGRAM_KERNEL) histogram(task);
  if (kernel === STOCHASTIC_KERNEL) stochastic(task);
  atomic.store<i32>(wordAt(task, STATE), DONE);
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

export function addSums(total: usize, sums: usize, count: i32): void {
  for (let index = 0; index < count; index += 2) addPair(total, index, getPair(sums, index));
}
