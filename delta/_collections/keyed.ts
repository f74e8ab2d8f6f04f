import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { type Codec, codecOf, isConstant } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { readCount, writeCount } from "../_core/count.ts";
import { type Entries, identityOf, type Ordering, sameItems, sortKeys } from "./entries.ts";
import { refuse, refuseBytes, whileDecoding } from "../_core/errors.ts";
import { eachItem, equalItems, padItem, readChanges, skipPadding, writeChanges } from "./items.ts";
import { checkLength, readLength, spend } from "../_core/limits.ts";
import type { MapShape } from "../_core/shape.ts";

/** What sets a map, a record and a set apart. */
export interface Collection<T> {
  name: string;
  is(value: unknown): boolean;
  keys(collection: T): unknown[];
  values(collection: T): unknown[];
  make(keys: unknown[], values: unknown[]): T;
  fill: Codec<T>["fill"];
}

/** Entries are addressed by their rank among the sorted keys, so that a key travels only once. */
export function keyedCodec<T>(collection: Collection<T>, shape: MapShape): Codec<T> {
  const { container, maxLength } = shape, key = codecOf(shape.key), element = codecOf(shape.element);
  // Sorted numbers are near each other, so each is a difference from the one before.
  const chained = key.shape.sortable && key.numeric;
  const hasChanges = !isConstant(element);
  let last: Ordering | undefined;

  /** The keys are most often those of the baseline, `like`, which are sorted already. */
  function entriesOf(value: T, context: Context, like?: Ordering): Entries & Ordering {
    if (!collection.is(value)) refuse(value, collection.name);
    const held = collection.keys(value), values = collection.values(value);
    checkLength(held.length, maxLength);
    const { ids, keys, order } = like && sameItems(like.held, held) ? like : orderOf(held, context);
    return { held, ids, keys, order, values: order ? order.map((i) => values[i]) : values };
  }

  /** Most collections have the string keys that the last one had, and sorting those takes most of a delta's time. */
  function orderOf(held: unknown[], context: Context): Ordering {
    if (!key.shape.sortable || key.numeric) return sortKeys(key, held, context);
    return last && sameItems(last.held, held) ? last : last = sortKeys(key, held, context);
  }

  function writeEntries(writer: BitWriter, { keys, values }: Omit<Entries, "ids">, context: Context): void {
    writeCount(writer, keys.length);
    spend(context, keys.length);
    eachItem(0, keys.length, (i) => {
      const start = writer.bitLength;
      if (i && chained) key.diff(writer, keys[i - 1], keys[i], context, 0);
      else key.pack(writer, keys[i], context);
      element.pack(writer, values[i], context);
      padItem(writer, start);
    }, keys);
  }

  function readEntries(reader: BitReader, context: Context): Entries {
    const entries: Entries = { ids: [], keys: [], values: [] };
    const { ids, keys, values } = entries;
    eachItem(0, readLength(reader, maxLength, context), (i) => {
      const start = reader.position;
      if (i && chained && !reader.readBool()) refuseKeys(reader);
      const found = i && chained ? key.patch(reader, keys[i - 1], context) : key.unpack(reader, context);
      // A Map takes -0 for 0.
      keys.push(found === 0 ? 0 : found);
      ids.push(whileDecoding(reader, () => identityOf(key, keys[i], context)));
      if (i && !(ids[i - 1] < ids[i])) refuseKeys(reader);
      values.push(element.unpack(reader, context));
      skipPadding(reader, start);
    }, keys);
    return entries;
  }

  /** Writes which keys went and came, and returns the baseline of each entry of `after`. */
  function writeMembers(writer: BitWriter, before: Entries, after: Entries, context: Context): unknown[] {
    const removed: number[] = [];
    const added = { keys: [] as unknown[], values: [] as unknown[] };
    const olds = after.values.slice(), { ids } = before;
    let from = 0;
    for (let i = 0; i < olds.length; i++) {
      while (from < ids.length && ids[from] < after.ids[i]) removed.push(from++);
      if (from < ids.length && ids[from] === after.ids[i]) olds[i] = before.values[from++];
      else added.keys.push(after.keys[i]), added.values.push(olds[i]);
    }
    while (from < ids.length) removed.push(from++);
    writeCount(writer, removed.length);
    removed.forEach((rank, i) => writeCount(writer, i ? rank - removed[i - 1] - 1 : rank));
    writeEntries(writer, added, context);
    return olds;
  }

  function readMembers(reader: BitReader, before: Entries, context: Context): Omit<Entries, "ids"> {
    const { length } = before.ids;
    const removed: number[] = [];
    for (let left = readCount(reader, length), rank = 0; left; left--, rank++) {
      removed.push(rank += readCount(reader, length - rank - left));
    }
    removed.push(length);
    const added = readEntries(reader, context);
    const keys: unknown[] = [], values: unknown[] = [];
    for (let i = 0, j = 0, next = 0; i <= length; i++) {
      for (; j < added.ids.length && (i === length || added.ids[j] <= before.ids[i]); j++) {
        if (i < length && added.ids[j] === before.ids[i]) refuseKeys(reader);
        keys.push(added.keys[j]), values.push(added.values[j]);
      }
      if (i === removed[next]) next++;
      else keys.push(before.keys[i]), values.push(before.values[i]);
    }
    checkLength(keys.length, maxLength, reader);
    return { keys, values };
  }

  return {
    shape,
    format: () => [container === "map" ? "keyed" : container, key, element],
    initial: () => collection.make([], []),
    pack: (writer, value, context) => writeEntries(writer, entriesOf(value, context), context),
    unpack(reader, context) {
      const { keys, values } = readEntries(reader, context);
      return collection.make(keys, values);
    },
    diff(writer, old, value, context, skipped) {
      const before = entriesOf(old, context), after = entriesOf(value, context, before);
      const start = writer.bitLength;
      let changed = !sameItems(before.ids, after.ids);
      writeCount(writer, skipped);
      writer.writeBool(changed);
      const olds = changed ? writeMembers(writer, before, after, context) : before.values;
      if (hasChanges && writeChanges(writer, element, olds, after.values, context, after.keys)) changed = true;
      if (!changed) writer.rewind(start);
      return changed;
    },
    patch(reader, old, context) {
      const before = entriesOf(old, context);
      const { keys, values } = reader.readBool() ? readMembers(reader, before, context) : before;
      if (hasChanges) readChanges(reader, element, values, context, keys);
      return collection.make(keys, values);
    },
    equals(a, b, context) {
      const before = entriesOf(a, context), after = entriesOf(b, context, before);
      return sameItems(before.ids, after.ids) &&
        equalItems([element], before.values, after.values, context, after.keys);
    },
    snap(value, context) {
      const { keys, values } = entriesOf(value, context);
      spend(context, keys.length);
      eachItem(0, keys.length, (i) => {
        values[i] = element.snap(values[i], context);
        keys[i] = key.snap(keys[i], context);
      }, keys);
      return collection.make(keys, values);
    },
    fill: collection.fill,
    eachPart(value, visit) {
      if (element.fill && collection.is(value)) collection.values(value).forEach((item) => visit(element, item));
    },
    collect: (key.collect ?? element.collect) && ((value, strings, context) => {
      const { keys, values } = entriesOf(value, context);
      for (let i = 0; i < keys.length; i++) {
        key.collect?.(keys[i], strings, context);
        element.collect?.(values[i], strings, context);
      }
    }),
  };
}

function refuseKeys(reader: BitReader): never {
  refuseBytes(reader, "malformed", "Expected new keys in ascending order");
}
