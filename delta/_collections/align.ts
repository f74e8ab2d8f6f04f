import { type Codec, isShared } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { under } from "../_core/errors.ts";
import { hashBytes } from "../_core/hash.ts";
import { eachItem } from "./items.ts";
import { match } from "./match.ts";
import { withScratch } from "../_core/scratch.ts";
import { commonEnds, type Splice, splicesAround } from "./splices.ts";

/** About the bytes that a splice takes, besides what it inserts. */
const SPLICE_BYTES = 1.5;
/** Up to this many matches for each element without one are put down to chance. */
const CHANCE = 0.0625;

/** How two lists line up. Before `head` and in the last `tail` elements they are equal. */
export interface Alignment {
  head: number;
  tail: number;
  /** Each only removes or only inserts. What they leave pairs up in order. */
  splices: Splice[];
}

/** Any alignment gives the right result, as each pair then gets a delta. A good one makes those deltas empty. */
export function align(codec: Codec, old: unknown[], list: unknown[], context: Context): Alignment {
  const [head, tail] = commonEnds(old.length, list.length, (i, j) => {
    try {
      return isShared(old[i], list[j]) || codec.equals(old[i], list[j], context);
    } catch (error) {
      throw under(j, error);
    }
  });
  const removed = old.length - head - tail, inserted = list.length - head - tail;
  if (!removed || !inserted || removed + inserted === 2) {
    return { head, tail, splices: unpaired([{ at: head, removed, from: head, inserted }]) };
  }
  const before = hashItems(codec, old, head, removed, context).hashes;
  const { hashes, size } = hashItems(codec, list, head, inserted, context);
  return { head, tail, splices: alignHashes(before, hashes, size, head) };
}

/** The splices of an alignment, from a hash of each element from `head` on. `size` is the bytes of the new ones. */
export function alignHashes(before: number[], hashes: number[], size: number, head: number): Splice[] {
  const removed = before.length, inserted = hashes.length;
  const matches = matchCommon(before, hashes);
  const found = unpaired(splicesAround(matches, removed, head, 1));
  // Elements that all moved a little match here and there by chance, which is worse than staying in place.
  const matched = matches.filter((at) => at >= 0).length;
  const inPlace = hashes.filter((hash, i) => hash === before[i]).length;
  const gain = matched - inPlace - (inserted - matched) * CHANCE;
  const isWorthwhile = gain * size / inserted > found.length * SPLICE_BYTES;
  return isWorthwhile ? found : unpaired([{ at: head, removed, from: head, inserted }]);
}

/** An element that replaces another is taken for a change to it. */
function unpaired(splices: Splice[]): Splice[] {
  return splices.filter(({ removed, inserted }) => removed !== inserted).map(({ at, removed, from, inserted }) => {
    const pairs = Math.min(removed, inserted);
    return { at: at + pairs, removed: removed - pairs, from: from + pairs, inserted: inserted - pairs };
  });
}

/** A hash of each element's bits, and their size in bytes. */
function hashItems(codec: Codec, list: unknown[], from: number, count: number, context: Context) {
  return withScratch((writer) => {
    const standalone = context.aside(true);
    const ends = [0];
    eachItem(from, from + count, (i) => {
      codec.pack(writer, list[i], standalone);
      writer.align();
      ends.push(writer.bitLength >> 3);
    });
    const bytes = writer.finish();
    const hashes: number[] = [];
    // Without its lowest bits a hash is a small integer on every engine.
    for (let i = 0; i < count; i++) hashes.push(hashBytes(bytes, ends[i], ends[i + 1]) >> 2);
    return { hashes, size: bytes.length };
  });
}

/**
 * For each number of `b`, its index in `a` within a common subsequence, or -1. Those that the other list lacks are left
 * out of the search, so that new and changed elements use none of its budget.
 */
function matchCommon(a: number[], b: number[]): Int32Array {
  const [inA, inB] = [indicesIn(a, b), indicesIn(b, a)];
  const matches = new Int32Array(b.length).fill(-1);
  match(inA.map((i) => a[i]), inB.map((i) => b[i])).forEach((at, i) => matches[inB[i]] = inA[at] ?? -1);
  return matches;
}

/** The indices of the hashes that `others` has too. */
function indicesIn(hashes: number[], others: number[]): number[] {
  const present = new Set(others);
  const indices: number[] = [];
  for (let i = 0; i < hashes.length; i++) if (present.has(hashes[i])) indices.push(i);
  return indices;
}
