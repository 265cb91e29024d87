import type { Repeats } from "../case.ts";

/** Times later calls of `action`, given how long the first took, and returns the seconds of them all. */
export function repeat(action: () => unknown, first: number, { calls, leastSeconds, mostSeconds }: Repeats): number[] {
  const seconds = [first];
  for (let later = 0; first + later < mostSeconds && (seconds.length <= calls || later < leastSeconds); ) {
    const taken = timed(action).seconds;
    seconds.push(taken);
    later += taken;
  }
  return seconds;
}

export function timed<Value>(action: () => Value): { value: Value; seconds: number } {
  const start = performance.now();
  const value = action();
  return { value, seconds: (performance.now() - start) / 1000 };
}
