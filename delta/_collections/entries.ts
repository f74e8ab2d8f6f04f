import type { Codec } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { refuseAt } from "../_core/errors.ts";
import { eachItem, nameOf } from "./items.ts";
import { withScratch } from "../_core/scratch.ts";

/** Orders keys, and is identical for those that are the same on the wire. Those of one type are all of one kind. */
type Identity = number | string | bigint;

/** A collection in the order of its identities, which both sides agree on whatever the order of insertion. */
export interface Entries {
  ids: Identity[];
  keys: unknown[];
  values: unknown[];
}

export function identityOf(codec: Codec, key: unknown, context: Context): Identity {
  if (codec.shape.sortable) {
    // A key counts toward the total size when it is sent, not when it is looked at.
    const { room } = context;
    context.room = Infinity;
    const id = codec.snap(key, context);
    context.room = room;
    return id;
  }
  const all = context.identities ??= new Map();
  const known = all.get(codec) ?? all.set(codec, new Map()).get(codec);
  // A number that rounds to -0 arrives as the key 0.
  if (typeof key === "number" && codec.snap(key, context.aside(true)) === 0) key = 0;
  if (!known.has(key)) known.set(key, packedText(codec, key, context));
  return known.get(key);
}

/** A value's bits as a string, a byte to a character. */
function packedText(codec: Codec, value: unknown, context: Context): string {
  return withScratch((writer) => {
    codec.pack(writer, value, context.aside(true));
    let text = "";
    for (const byte of writer.finish()) text += String.fromCharCode(byte);
    return text;
  });
}

/** A collection's keys as it holds them, and sorted. */
export interface Ordering {
  held: unknown[];
  ids: Identity[];
  keys: unknown[];
  /** The index in `held` of each of `keys`, unless they are in the same order. */
  order?: number[];
}

/** Refuses keys that are one key on the wire. */
export function sortKeys(codec: Codec, held: unknown[], context: Context): Ordering {
  // A number is its own identity, and is checked if it is sent.
  if (codec.shape.sortable && areAscendingNumbers(held)) return { held, ids: held, keys: held, order: undefined };
  const all: Identity[] = [];
  eachItem(0, held.length, (i) => all.push(identityOf(codec, held[i], context)), held);
  const order = held.map((_, i) => i).sort((a, b) => all[a] < all[b] ? -1 : 1);
  const ids = order.map((i) => all[i]), keys = order.map((i) => held[i]);
  const twin = ids.findIndex((id, i) => id === ids[i + 1]);
  if (twin >= 0) {
    refuseAt(nameOf(keys, twin), keys[twin], "a key that differs from the others on the wire", "Remove one");
  }
  return { held, ids, keys, order };
}

function areAscendingNumbers(keys: unknown[]): keys is number[] {
  for (let i = 0; i < keys.length; i++) {
    if (typeof keys[i] !== "number" || i > 0 && !((keys[i - 1] as number) < (keys[i] as number))) return false;
  }
  return true;
}

export function sameItems(a: unknown[], b: unknown[]): boolean {
  if (a === b || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
