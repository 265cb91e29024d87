/** How many single letters must be added, removed or changed to turn one word into the other. */
function editDistance(one: string, other: string): number {
  let costs = Array.from({ length: other.length + 1 }, (_, length) => length);
  for (let at = 0; at < one.length; at++) {
    const next = [at + 1];
    for (let place = 0; place < other.length; place++) {
      next.push(Math.min(next[place] + 1, costs[place + 1] + 1, costs[place] + Number(one[at] !== other[place])));
    }
    costs = next;
  }
  return costs[other.length];
}

/** The name that someone most likely meant, ignoring case. Undefined if none is close. */
export function nearestName(typed: string, names: readonly string[]): string | undefined {
  const word = typed.slice(0, 100).toLowerCase();
  let nearest: string | undefined;
  let least = word.length / 2 + 0.5;
  for (const name of names) {
    const other = name.slice(0, 100).toLowerCase();
    const distance = Math.min(editDistance(word, other), other.includes(word) ? word.length / 2 : least);
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest;
}
