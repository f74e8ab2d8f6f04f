/** The search may visit this many points for each item, but never more than the cap. */
const WORK_PER_ITEM = 24;
const MAX_WORK = 1 << 21;

/**
 * For each item of `b`, its index in `a` within a longest common subsequence, or -1. This is Myers's algorithm, with
 * a cap that keeps it linear: sequences that differ too much get no matches.
 */
export function match(a: ArrayLike<number>, b: ArrayLike<number>): Int32Array {
  const matches = new Int32Array(b.length).fill(-1);
  const total = a.length + b.length;
  let work = Math.min(total * WORK_PER_ITEM, MAX_WORK + total * 4);
  // reach[d][j] is how far into `a` the best path of d edits has come, if j of them are removals.
  const reach: number[][] = [];
  for (let d = 0; work > 0 && a.length && b.length; d++) {
    const before = reach[d - 1], row = reach[d] = new Array<number>(d + 1);
    for (let j = 0; j <= d; j++, work--) {
      let x = startOf(before, d, j);
      for (; x < a.length && x + d - 2 * j < b.length && a[x] === b[x + d - 2 * j]; x++) work--;
      row[j] = x;
      if (x < a.length || x + d - 2 * j < b.length) continue;
      for (; d >= 0; d--) {
        for (x = startOf(reach[d - 1], d, j); x < reach[d][j]; x++) matches[x + d - 2 * j] = x;
        if (j && (j === d || reach[d - 1][j] <= reach[d - 1][j - 1])) j--;
      }
      return matches;
    }
  }
  return matches;
}

/** Where a path stands after its last edit: an insertion, or a removal, whichever gets further. */
function startOf(before: number[], d: number, j: number): number {
  return Math.max(j < d ? before[j] : 0, j ? before[j - 1] + 1 : 0);
}
