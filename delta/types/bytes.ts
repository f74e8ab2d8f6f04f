import { readEdits, writeEdits } from "../_collections/byte_edits.ts";
import { writeCount } from "../_core/count.ts";
import { checkLength, HIGHEST_LIMIT, type LengthOptions, readLength, spend } from "../_core/limits.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { isTypedArray } from "../_core/collections.ts";
import type { Outline } from "../_shapes/outline.ts";
import { bytesShape } from "../_shapes/sequences.ts";

/** A `Uint8Array` of opaque data. A small change anywhere in it travels as an edit. */
export function bytes(options: LengthOptions = {}): Type<Uint8Array> {
  return bytesType(bytesShape(options));
}

export function bytesType(shape: Outline<"bytes">): Type<Uint8Array> {
  const { toBytes: checked } = shape, maxLength = Math.min(shape.maxLength, HIGHEST_LIMIT);

  function equals(a: Uint8Array, b: Uint8Array): boolean {
    if (checked(a).length !== checked(b).length) return false;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
    return true;
  }

  return defineType<Uint8Array>({
    shape,
    format: () => ["bytes"],
    initial: () => new Uint8Array(0),
    pack(writer, value, context) {
      spend(context, checked(value).length);
      writeCount(writer, value.length);
      writer.writeBytes(value);
    },
    unpack: (reader, context) => reader.readBytes(readLength(reader, maxLength, context)),
    diff(writer, old, value, context, skipped) {
      if (equals(old, value)) return false;
      writeCount(writer, skipped);
      if (!writeEdits(writer, old, value, context)) this.pack(writer, value, context);
      return true;
    },
    patch(reader, old, context) {
      if (!reader.readBool()) return this.unpack(reader, context);
      const value = readEdits(reader, checked(old), maxLength, context);
      checkLength(value.length, maxLength, reader);
      return value;
    },
    equals,
    snap(value, context) {
      spend(context, checked(value).length);
      return new Uint8Array(value);
    },
    fill: (into, value) =>
      isTypedArray(into, Uint8Array) && into.length === value.length ? (into.set(value), into) : value,
  });
}
