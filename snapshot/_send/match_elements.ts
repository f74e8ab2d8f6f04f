// Any matching gives the right list. A good one makes packets small, and keeps each client object with its element.
// It must never depend on what a view may hide, or the bytes would tell of that.
import { alignHashes, commonEnds } from "@tickpack/delta/shape";
import type { Field, Layout } from "../_model/layout.ts";
import { hashOf, matchEqual } from "../_model/match.ts";
import type { Collection, Value } from "../_model/value.ts";
import { isSecret } from "./rules.ts";

/** About the bytes of an element. A splice is worthwhile if it saves more than it takes. */
const ELEMENT_BYTES = 2;
/** If this share of some new objects have an equal among the old, they are those in another order. */
const MOSTLY = 0.9;

/** For each element, the index of the old one that it continues, or -1. Undefined means its own index. */
export function matchElements(
  { layouts: [layout] }: Field,
  old: Collection,
  objects: readonly unknown[],
  quantize: (object: unknown) => Value,
): Int32Array | undefined {
  const before = old.objects;
  if (!before?.length || !objects.length || mayBeSecret(layout, [])) return;
  if (holdsSecret(layout)) return matchByLooks(old, objects, objects.map((object) => hashOf(quantize(object))));
  const [head, tail] = commonEnds(before.length, objects.length, (i, j) => before[i] === objects[j]);
  const matches = new Int32Array(objects.length).fill(-1);
  for (let i = 0; i < head; i++) matches[i] = i;
  for (let i = 1; i <= tail; i++) matches[objects.length - i] = before.length - i;

  const [olds, news] = matchByIdentity(before, objects, head, tail, matches);
  if (!olds.length || !news.length) return matches;
  const isSome = olds.length < before.length - head - tail;
  if (olds.length + news.length > 2 || isSome) {
    const oldHashes = olds.map((i) => hashOf(old.items[i])), hashes = news.map((i) => hashOf(quantize(objects[i])));
    const isOfObjects = typeof objects[news[0]] === "object";
    const found = isOfObjects && matchEqual(oldHashes, hashes, isSome ? 0 : MOSTLY) || align(oldHashes, hashes);
    found.forEach((from, i) => matches[news[i]] = from < 0 ? -1 : olds[from]);
  }
  matchReplaced(matches, before.length);
  return matches;
}

/**
 * Matches elements with secrets in them. Those that look alike, as the backs of cards do, have no identity, or a client
 * could follow them through a shuffle.
 */
function matchByLooks(old: Collection, objects: readonly unknown[], hashes: number[]): Int32Array | undefined {
  const oldHashes = old.items.map(hashOf), oldPlaces = placesOfUnique(oldHashes), places = placesOfUnique(hashes);
  const matches = new Int32Array(objects.length).fill(-1), isTaken = new Uint8Array(oldHashes.length);
  const take = (i: number, from = -1) =>
    from >= 0 && matches[i] < 0 && !isTaken[from] && (isTaken[matches[i] = from] = 1);
  const indexOf = new Map(Array.from(oldPlaces.values(), (from) => [old.objects![from], from]));
  objects.forEach((object, i) => take(i, indexOf.get(object)));
  for (const [hash, i] of places) take(i, oldPlaces.get(hash));
  // A list of the very same objects is matched by position, and so must any be that looks like it.
  if (objects.length === oldHashes.length && matches.every((from, i) => from < 0 || from === i)) return;

  const olds = [...oldHashes.keys()].filter((from) => !isTaken[from]),
    news = [...hashes.keys()].filter((i) => matches[i] < 0);
  matchEqual(olds.map((from) => oldHashes[from]), news.map((i) => hashes[i]), 0)!.forEach((at, i) =>
    take(news[i], olds[at])
  );
  matchReplaced(matches, oldHashes.length);
  return matches;
}

/** The index of each hash that occurs once. */
function placesOfUnique(hashes: number[]): Map<number, number> {
  const places = new Map(hashes.map((hash, i) => [hash, i]));
  hashes.forEach((hash, i) => places.get(hash) !== i && places.delete(hash));
  return places;
}

/** Matches the same objects. Returns the indices of the old and the new elements that are left over. */
function matchByIdentity(
  before: unknown[],
  objects: readonly unknown[],
  head: number,
  tail: number,
  matches: Int32Array,
) {
  const indexOf = new Map<unknown, number>(), isTaken = new Uint8Array(before.length);
  const olds: number[] = [], news: number[] = [];
  for (let i = before.length - tail - 1; i >= head; i--) {
    if (typeof before[i] === "object" && before[i]) indexOf.set(before[i], i);
  }
  for (let i = head; i < objects.length - tail; i++) {
    const from = indexOf.size ? indexOf.get(objects[i]) : undefined;
    if (from === undefined || isTaken[from]) news.push(i);
    else isTaken[matches[i] = from] = 1;
  }
  for (let i = head; i < before.length - tail; i++) if (!isTaken[i]) olds.push(i);
  return [olds, news];
}

/** Matches in order, around the insertions and removals that explain the hashes best. */
function align(olds: number[], hashes: number[]): number[] {
  const found: number[] = [];
  let cursor = 0;
  for (const { at, removed, inserted } of alignHashes(olds, hashes, hashes.length * ELEMENT_BYTES, 0)) {
    while (cursor < at) found.push(cursor++);
    for (let i = 0; i < inserted; i++) found.push(-1);
    cursor += removed;
  }
  while (found.length < hashes.length) found.push(cursor++);
  return found;
}

/** A new element that stands where an old one has gone is taken for a change to it, as immutable state makes them. */
function matchReplaced(matches: Int32Array, oldLength: number): void {
  const isTaken = new Uint8Array(oldLength);
  for (const from of matches) if (from >= 0) isTaken[from] = 1;
  let next = 0;
  matches.forEach((from, i) => {
    if (from < 0 && next < oldLength && !isTaken[next]) isTaken[matches[i] = next++] = 1;
    else if (from >= 0) next = from + 1;
  });
}

function holdsSecret(layout: Layout, seen = new Set<Layout>()): boolean {
  if (seen.has(layout)) return false;
  seen.add(layout);
  return layout.codedFields.some((field) => isSecret(field) || field.layouts.some((inner) => holdsSecret(inner, seen)));
}

/** Whether a whole element may be a secret. Even its identity is then hidden. */
function mayBeSecret(layout: Layout, seen: Layout[]): boolean {
  const [field] = layout.fields;
  if (!field || field.keys.length || field.kind !== "choice" || !field.isNamed || seen.includes(layout)) return false;
  return isSecret(field) || field.layouts.some((option) => mayBeSecret(option, [...seen, layout]));
}
