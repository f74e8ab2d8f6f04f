/** The search may visit this many points for each item, but never more than the cap. */
const WORK_PER_ITEM = 64;
const MAX_WORK = 1 << 22;

/**
 * For each item of `b`, its index in `a` within a longest common subsequence, or -1. This is Myers's algorithm, with
 * a cap that keeps it linear: sequences that differ too much get no matches.
 */
export function match(a: ArrayLike<number>, b: ArrayLike<number>): Int32Array {
  const matches = new Int32Array(b.length).fill(-1);
  const total = a.length + b.length;
  let work = Math.min(total * WORK_PER_ITEM, MAX_WORK + total * 4);
  // After d edits, reach[d (d + 1) / 2 + j] is how far into `a` the best path with j removals has come.
  const reach: number[] = [];
  const inserts = (row: number, d: number, j: number) => !j || j < d && reach[row - d + j] > reach[row - d + j - 1];
  const start = (row: number, d: number, j: number) =>
    d && (inserts(row, d, j) ? reach[row - d + j] : reach[row - d + j - 1] + 1);

  for (let d = 0, row = 0; work > 0 && a.length && b.length; row += ++d) {
    for (let j = 0; j <= d; j++, work--) {
      let x = start(row, d, j);
      for (; x < a.length && x + d - 2 * j < b.length && a[x] === b[x + d - 2 * j]; x++) work--;
      reach.push(x);
      if (x < a.length || x + d - 2 * j < b.length) continue;
      for (; d >= 0; row -= d--) {
        for (x = start(row, d, j); x < reach[row + j]; x++) matches[x + d - 2 * j] = x;
        if (!inserts(row, d, j)) j--;
      }
      return matches;
    }
  }
  return matches;
}
