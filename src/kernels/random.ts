import { setWord, word } from "./memory";

/** Puts a list of 32-bit words in a random order, drawing on the upper bits of Knuth's 64-bit congruential generator. */
export function shuffle(list: usize, count: i32, seed: u64): void {
  const multiplier = ((<u64>0x5851f42d) << 32) | 0x4c957f2d;
  let state = (seed + 1) * multiplier;
  for (let last = count - 1; last > 0; last--) {
    state = state * multiplier + 1;
    const place = <i32>(((state >> 32) * <u64>(last + 1)) >> 32);
    const chosen = word(list, place);
    setWord(list, place, word(list, last));
    setWord(list, last, chosen);
  }
}
