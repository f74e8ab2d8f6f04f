import type { Codec } from "./_codec.ts";
import type { Context } from "./_context.ts";
import { refuse } from "./_errors.ts";
import { eachItem } from "./_items.ts";
import { withScratch } from "./_scratch.ts";

/** Orders keys, and is identical for those that are the same on the wire. Those of one type are all of one kind. */
export type Identity = number | string | bigint;

/** A collection in the order of its identities, which both sides agree on whatever the order of insertion. */
export interface Entries {
  ids: Identity[];
  keys: unknown[];
  values: unknown[];
}

export function identityOf(codec: Codec, key: unknown, context: Context): Identity {
  if (codec.sortable) {
    // A key counts toward the total size when it is sent, not when it is looked at.
    const { room } = context;
    context.room = Infinity;
    const id = codec.snap(key, context);
    context.room = room;
    return id;
  }
  const all = context.identities ??= new Map();
  const known = all.get(codec) ?? all.set(codec, new Map()).get(codec);
  // A Map takes -0 for 0, but there too they are one key.
  if (!known.has(key)) known.set(key, packedText(codec, key, context));
  return known.get(key);
}

/** A value's bits as a string, a byte to a character. */
export function packedText(codec: Codec, value: unknown, context: Context): string {
  return withScratch((writer) => {
    codec.pack(writer, value, context.aside(true));
    let text = "";
    for (const byte of writer.finish()) text += String.fromCharCode(byte);
    return text;
  });
}

/** Refuses keys that do not fit, or that are one key on the wire. */
export function sortEntries(codec: Codec, keys: unknown[], values: unknown[], context: Context): Entries {
  let ids = keys as Identity[];
  // A number is its own identity, and is checked if it is sent.
  if (!codec.sortable || !keys.every((key) => typeof key === "number")) {
    ids = [];
    eachItem(0, keys.length, (i) => ids.push(identityOf(codec, keys[i], context)), keys);
  }
  let sorted = 1;
  while (sorted < ids.length && ids[sorted - 1] < ids[sorted]) sorted++;
  if (sorted >= ids.length) return { ids, keys, values };
  const order = keys.map((_, i) => i).sort((a, b) => ids[a] < ids[b] ? -1 : 1);
  const entries = {
    ids: order.map((i) => ids[i]),
    keys: order.map((i) => keys[i]),
    values: order.map((i) => values[i]),
  };
  eachItem(1, keys.length, (i) => {
    if (entries.ids[i] === entries.ids[i - 1]) refuse(entries.keys[i], "keys that differ on the wire", "Remove one");
  }, entries.keys);
  return entries;
}
