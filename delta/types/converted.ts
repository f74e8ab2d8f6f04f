import { codecOf } from "../_core/codec.ts";
import type { Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import type { Outline } from "../_shapes/outline.ts";

/** Instances of a class, sent as values of another type. */
export function convertedType(shape: Outline<"converted">): Type<unknown> {
  const { open, close } = shape, codec = codecOf(shape.inner);
  return defineType({
    shape,
    format: () => [(shape.description as { class: string }).class, codec],
    initial: () => close(codec.initial()),
    pack: (writer, value, context) => codec.pack(writer, open(value), context),
    unpack: (reader, context) => close(codec.unpack(reader, context)),
    diff: (writer, old, value, context, skipped) => codec.diff(writer, open(old), open(value), context, skipped),
    patch: (reader, old, context) => close(codec.patch(reader, open(old), context)),
    equals: (a, b, context) => codec.equals(open(a), open(b), context),
    snap: (value, context) => close(codec.snap(open(value), context)),
  });
}
