/**
 * The places of the elements that left `before` and of those that joined `after`, both ascending. What remains of the
 * two lists is the same, so an element that moved is in both.
 */
export function listEdits(before: readonly unknown[], after: readonly unknown[]): [number[], number[]] {
  let start = 0, oldEnd = before.length, end = after.length;
  while (start < oldEnd && start < end && Object.is(before[start], after[start])) start++;
  while (start < oldEnd && start < end && Object.is(before[oldEnd - 1], after[end - 1])) oldEnd--, end--;

  // Equal elements pair off in order. The longest rising run of those pairs stays.
  const places = new Map<unknown, number[]>();
  for (let i = oldEnd - 1; i >= start; i--) {
    if (!places.get(before[i])?.push(i)) places.set(before[i], [i]);
  }
  const runs: Pair[] = [];
  for (let to = start; to < end; to++) {
    const from = places.get(after[to])?.pop();
    if (from === undefined || !Object.is(before[from], after[to])) continue;
    let low = 0;
    for (let high = runs.length; low < high;) {
      const middle = low + high >> 1;
      if (runs[middle].from < from) low = middle + 1;
      else high = middle;
    }
    runs[low] = { from, to, previous: low ? runs[low - 1] : undefined };
  }

  const removed: number[] = [], added: number[] = [];
  for (let pair = runs.at(-1);; pair = pair.previous) {
    while (--oldEnd > (pair?.from ?? start - 1)) removed.push(oldEnd);
    while (--end > (pair?.to ?? start - 1)) added.push(end);
    if (!pair) return [removed.reverse(), added.reverse()];
  }
}

interface Pair {
  from: number;
  to: number;
  previous: Pair | undefined;
}
