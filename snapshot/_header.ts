import { type Coder, reject } from "./_coder.ts";
import { HEADER_COLUMN } from "./_layout.ts";
import type { Mirror } from "./_mirror.ts";
import { CONTEXTS, OTHER } from "./_statistics.ts";
import type { Changes } from "./_track.ts";

/** The statistics keys of the header's column. One for a small count takes the next too. */
const SEQ_GAP = HEADER_COLUMN * CONTEXTS + OTHER, FLAGS = SEQ_GAP + 2, ELAPSED = SEQ_GAP + 3;
export const ITEM_DEPTH = SEQ_GAP + 5, ITEM_ACTION = SEQ_GAP + 7;

const OWN_TICK = 1, PARTIAL = 2, UNKEPT = 4, ITEMIZED = 8;

/** Codes a packet's number, tick and kind, against those of the mirror. */
export function codeHeader(coder: Coder, mirror: Mirror, changes: Changes, isLossy: boolean): void {
  const elapsed = changes.tick - mirror.tick;
  const packets = 1 + (isLossy ? codeSmall(coder, SEQ_GAP, changes.seq - mirror.seq - 1) : 0);
  const kind = (changes.isPartial ? PARTIAL : 0) | (changes.isKept ? 0 : UNKEPT) | (changes.isItemized ? ITEMIZED : 0);
  const flags = coder.symbol(FLAGS, kind | (elapsed === packets ? 0 : OWN_TICK));
  changes.seq = mirror.seq + packets;
  changes.tick = mirror.tick + (flags & OWN_TICK ? codeSmall(coder, ELAPSED, elapsed) : packets);
  changes.isPartial = !!(flags & PARTIAL);
  changes.isKept = !(flags & UNKEPT);
  changes.isItemized = !!(flags & ITEMIZED);
  if (flags >= 2 * ITEMIZED || changes.isItemized && !changes.isPartial || !Number.isSafeInteger(changes.tick)) {
    reject();
  }
}

/** A count that is mostly the same small number. */
export function codeSmall(coder: Coder, key: number, value: number): number {
  const symbol = coder.symbol(key, Math.min(value, 30));
  return symbol < 30 ? symbol : coder.count(key + 1, value);
}
