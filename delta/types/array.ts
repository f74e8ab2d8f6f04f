import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { align, type Alignment } from "../_collections/align.ts";
import { codecOf, fillPart } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { writeCount } from "../_core/count.ts";
import { refuse } from "../_core/errors.ts";
import { eachItem, equalItems, padItem, readChanges, skipPadding, writeChanges } from "../_collections/items.ts";
import { checkLength, type ContainerOptions, readLength, spend } from "../_core/limits.ts";
import { withScratch } from "../_core/scratch.ts";
import type { ListShape, Type } from "../_core/shape.ts";
import { readSplices, writeSplices } from "../_collections/splices.ts";
import { defineType } from "../_core/type.ts";
import { asArray, isList } from "../_core/collections.ts";
import { listShape } from "../_shapes/collections.ts";

/**
 * A list. An insert, removal or edit anywhere costs about the size of the edit.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const old = Array.from({ length: 1000 }, (_, i) => i * i);
 * assert.equal(t.encodeDelta(t.array(t.int()), old, [-1, ...old]).length, 4);
 * ```
 */
export function array<T>(element: Type<T>, options: ContainerOptions<NoInfer<T[]>> = {}): Type<T[]> {
  return listType(listShape(element, options));
}

export function listType<T>(shape: ListShape): Type<T[]> {
  const { maxLength, create } = shape, codec = codecOf(shape.element);

  function checked(value: T[]): T[] {
    const list = asArray(value) as T[] ?? refuse(value, "an array");
    checkLength(list.length, maxLength);
    return list;
  }

  /** The items in the user's own kind of array, if there is one. */
  function held(items: T[]): T[] {
    if (!create) return items;
    const list = create() as T[];
    for (const item of items) list.push(item);
    return list;
  }

  /** Skips what is left once the writer is past `stop`. */
  function writeItems(writer: BitWriter, list: T[], from: number, to: number, context: Context, stop = Infinity): void {
    eachItem(from, to, (i) => {
      const start = writer.bitLength;
      if (start > stop) return;
      codec.pack(writer, list[i], context);
      padItem(writer, start);
    });
  }

  function readItems(reader: BitReader, list: T[], count: number, context: Context): T[] {
    eachItem(list.length, list.length + count, () => {
      const start = reader.position;
      list.push(codec.unpack(reader, context));
      skipPadding(reader, start);
    });
    return list;
  }

  function pack(writer: BitWriter, value: T[], context: Context, stop?: number): void {
    const list = checked(value);
    spend(context, list.length);
    writeCount(writer, list.length);
    writeItems(writer, list, 0, list.length, context, stop);
  }

  /** Whether the whole list takes fewer than `bits`. Each element takes one at least. */
  function isSmallerWhole(list: T[], bits: number, context: Context): boolean {
    return list.length < bits && withScratch((writer) => {
      pack(writer, list, context.aside(false), bits);
      return writer.bitLength < bits;
    });
  }

  return defineType<T[]>({
    shape,
    format: () => ["list", codec],
    initial: () => held([]),
    pack,
    unpack: (reader, context) => held(readItems(reader, [], readLength(reader, maxLength, context), context)),
    diff(writer, baseline, value, context, skipped) {
      const old = checked(baseline), list = checked(value);
      const alignment = align(codec, old, list, context);
      if (alignment.head === old.length && old.length === list.length) return false;
      writeCount(writer, skipped);
      const start = writer.bitLength;
      const { room } = context, stringCount = context.strings?.length ?? 0;
      writer.writeBool(true);
      writeSplices(writer, alignment.splices, context, (from, to) => writeItems(writer, list, from, to, context));
      writeChanges(writer, codec, baselinesOf(old, list, alignment), list, context);
      if (isSmallerWhole(list, writer.bitLength - start - 1, context)) {
        writer.rewind(start);
        context.room = room;
        if (context.strings) context.strings.length = stringCount;
        writer.writeBool(false);
        context.apart((apart) => pack(writer, list, apart));
      }
      return true;
    },
    patch(reader, old, context) {
      if (!reader.readBool()) return context.apart((apart) => this.unpack(reader, apart));
      const list: T[] = [];
      readSplices(reader, checked(old).length, maxLength, context, (from, to) => {
        while (from < to) list.push(old[from++]);
      }, (count) => readItems(reader, list, count, context));
      checkLength(list.length, maxLength, reader);
      readChanges(reader, codec, list, context);
      return held(list);
    },
    equals: (a, b, context) => checked(a).length === checked(b).length && equalItems([codec], a, b, context),
    snap(list, context) {
      spend(context, checked(list).length);
      const copy: T[] = [];
      eachItem(0, list.length, (i) => copy.push(codec.snap(list[i], context)));
      return held(copy);
    },
    fill(into, list, taken) {
      if (!isList(into)) return list;
      list.forEach((item, i) => into[i] = fillPart(codec, into[i], item, taken));
      into.length = list.length;
      return into;
    },
    eachPart(list, visit) {
      if (codec.fill && isList(list)) list.forEach((item) => visit(codec, item));
    },
    collect: codec.collect && ((list, strings, context) => {
      for (const item of checked(list)) codec.collect!(item, strings, context);
    }),
  });
}

/** The old element that each new one is a change to. One that is inserted or known to be equal is its own baseline. */
function baselinesOf<T>(old: T[], list: T[], { head, tail, splices }: Alignment): T[] {
  const baselines = list.slice();
  let at = head, i = head;
  for (const { from, removed, inserted } of splices) {
    while (i < from) baselines[i++] = old[at++];
    at += removed;
    i += inserted;
  }
  while (i < list.length - tail) baselines[i++] = old[at++];
  return baselines;
}
