import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { type Codec, isShared } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { readCount, writeCount } from "../_core/count.ts";
import { under } from "../_core/errors.ts";
import type { Key } from "../_core/shape.ts";

/** Gives an item that wrote nothing since `start` one bit, so that a count can be checked against the bits left. */
export function padItem(writer: BitWriter, start: number): void {
  if (writer.bitLength === start) writer.writeBits(0, 1);
}

export function skipPadding(reader: BitReader, start: number): void {
  if (reader.position === start) reader.skip(1);
}

/** An entry's name in a path: its key if that is a string or a number, and else its index. */
export function nameOf(keys: unknown[] | undefined, index: number): Key {
  const key = keys?.[index];
  return typeof key === "string" || typeof key === "number" ? key : typeof key === "bigint" ? `${key}` : index;
}

/** Writes the items that changed, each after the run of idle ones before it, and then the run at the end. */
export function writeChanges(
  writer: BitWriter,
  codec: Codec,
  olds: unknown[],
  values: unknown[],
  context: Context,
  keys?: unknown[],
): boolean {
  let next = 0;
  let i = 0;
  try {
    for (; i < values.length; i++) {
      if (!isShared(olds[i], values[i]) && codec.diff(writer, olds[i], values[i], context, i - next)) next = i + 1;
    }
  } catch (error) {
    throw under(nameOf(keys, i), error);
  }
  if (next < i) writeCount(writer, i - next);
  return next > 0;
}

/** Turns the old items into the new ones, in place. */
export function readChanges(
  reader: BitReader,
  codec: Codec,
  values: unknown[],
  context: Context,
  keys?: unknown[],
): void {
  const { length } = values;
  for (let i = 0; i < length && (i += readCount(reader, length - i)) < length; i++) {
    try {
      values[i] = codec.patch(reader, values[i], context);
    } catch (error) {
      throw under(nameOf(keys, i), error);
    }
  }
}

/** Runs `visit` on each index in a range, with the item's name in the path of an error. */
export function eachItem(from: number, to: number, visit: (index: number) => void, keys?: unknown[]): void {
  try {
    for (; from < to; from++) visit(from);
  } catch (error) {
    throw under(nameOf(keys, from), error);
  }
}

/** Whether two arrays of the same length hold the same items. There is one codec for all, or one for each. */
export function equalItems(codecs: Codec[], a: unknown[], b: unknown[], context: Context, keys?: unknown[]): boolean {
  for (let i = 0; i < b.length; i++) {
    try {
      if (!isShared(a[i], b[i]) && !codecs[i % codecs.length].equals(a[i], b[i], context)) return false;
    } catch (error) {
      throw under(nameOf(keys, i), error);
    }
  }
  return true;
}
