import { hashOf, matchEqual } from "../_model/match.ts";
import { type Collection, Value } from "../_model/value.ts";

/** How many places from its own an element that has changed is looked for. */
const REACH = 8;

/**
 * Gives an id to each element that a packet has inserted. A lossy link repeats an insertion until it is acknowledged,
 * and a new link repeats everything. So an element first takes the id of a shown one that the packet's baseline lacks:
 * the one that had its tag, or else one without a tag that looks like it. `idByTag` has the tags of the list's last
 * insertions on this link, and is given those of these.
 */
export function identify(list: Collection, shown: Value[], idByTag: Map<number, number>, newId: () => number): void {
  const inserted = list.items.filter(({ id }) => id <= 0), tags = inserted.map(({ id }) => 0 - id);
  if (!inserted.length) return;
  const orphans = new Map(shown.filter(({ id }) => id > list.newestBaselineId).map((value) => [value.id, value]));
  if (orphans.size) list.items.forEach(({ id }) => orphans.delete(id));
  inserted.forEach((item, i) => {
    const id = idByTag.get(tags[i]) ?? 0;
    item.shell.id = orphans.delete(id) ? id : 0;
  });
  for (const id of idByTag.values()) orphans.delete(id);
  if (orphans.size) guessIds(inserted, orphans);
  idByTag.clear();
  inserted.forEach((item, i) => {
    item.shell.id ||= newId();
    if (tags[i]) idByTag.set(tags[i], item.id);
  });
}

function guessIds(inserted: Value[], orphans: Map<number, Value>): void {
  for (const match of [matchSame, matchAlike, matchInOrder]) {
    const olds = [...orphans.values()], items = inserted.filter(({ id }) => id === 0);
    match(olds, items).forEach((from, i) => {
      if (from >= 0) orphans.delete(items[i].shell.id = olds[from].id);
    });
  }
}

function matchInOrder(olds: Value[], items: Value[]): number[] {
  return items.map((_, i) => i < olds.length ? i : -1);
}

function matchSame(olds: Value[], items: Value[]): number[] {
  return matchEqual(olds.map(hashOf), items.map(hashOf), 0)!;
}

/** Gives each old element the first item near it that alone shares one of its traits, such as an id or a name. */
function matchAlike(olds: Value[], items: Value[]): number[] {
  const found = items.map(() => -1), traits = items.map(traitsOf);
  olds.forEach((old, from) => {
    const end = Math.min(from + REACH + 1, items.length);
    let first = end;
    traitsOf(old).forEach((trait, index) => {
      let count = 0, place = end;
      for (let i = Math.max(from - REACH, 0); i < end; i++) {
        if (found[i] < 0 && traits[i][index] === trait) count++, place = i;
      }
      if (count === 1) first = Math.min(first, place);
    });
    if (first < end) found[first] = from;
  });
  return found;
}

/** The codes and strings of a value and of its options. */
function traitsOf({ codes, parts }: Value): (number | string)[] {
  return [
    ...codes,
    ...parts.flatMap((part) => part instanceof Value ? traitsOf(part) : typeof part === "string" ? part : []),
  ];
}
