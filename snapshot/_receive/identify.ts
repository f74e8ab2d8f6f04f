import { hashOf, matchEqual } from "../_model/match.ts";
import type { Collection, Value } from "../_model/value.ts";

/**
 * Gives an id to each element that a packet has inserted. A lossy link repeats an insertion until it is acknowledged,
 * and a new link repeats everything. So an element first takes the id of a shown one that the packet's baseline lacks.
 */
export function identify({ items, newestBaselineId }: Collection, shown: Value[], newId: () => number): void {
  const inserted = items.filter(({ id }) => id === 0);
  if (!inserted.length) return;
  let orphans = shown.filter(({ id }) => id > newestBaselineId);
  if (orphans.length) {
    const taken = new Set(items.map(({ id }) => id));
    orphans = orphans.filter(({ id }) => !taken.has(id));
    matchEqual(orphans.map(hashOf), inserted.map(hashOf), 0)!.forEach((from, i) => {
      if (from >= 0) taken.add(inserted[i].id = orphans[from].id);
    });
    orphans = orphans.filter(({ id }) => !taken.has(id)).reverse();
  }
  for (const item of inserted) item.id ||= orphans.pop()?.id ?? newId();
}
