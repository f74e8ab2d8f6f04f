import { fromUtf8, toUtf8 } from "@tickpack/bitstream/utf8";
import { readEdits, writeEdits } from "../_collections/byte_edits.ts";
import { writeCount } from "../_core/count.ts";
import { refuse, whileDecoding } from "../_core/errors.ts";
import { checkLength, type LengthOptions, spend } from "../_core/limits.ts";
import type { Type } from "../_core/shape.ts";
import { isKnown, readText, remember, writeText } from "../_collections/string_table.ts";
import { defineType } from "../_core/type.ts";
import type { Outline } from "../_shapes/outline.ts";
import { stringShape } from "../_shapes/sequences.ts";

/** A shorter string is not worth editing. */
const EDITABLE_LENGTH = 8;
/** The most UTF-8 bytes for one UTF-16 unit. */
const BYTES_PER_UNIT = 3;

/**
 * Text, as UTF-8. A string that already stands in the message or its baseline travels as an index, and a small change
 * to a long one as an edit. A lone surrogate becomes U+FFFD.
 */
export function string(options: LengthOptions = {}): Type<string> {
  return stringType(stringShape(options));
}

/** `remedy` is the advice for a value that is no string. */
export function stringType(shape: Outline<"string">, remedy?: string): Type<string> {
  const { maxLength } = shape;

  function checked(value: string): string {
    if (typeof value !== "string") refuse(value, "a string", remedy);
    checkLength(value.length, maxLength);
    return value.toWellFormed();
  }

  return defineType<string>({
    shape,
    format: () => ["string"],
    initial: () => "",
    pack(writer, value, context) {
      const text = checked(value);
      spend(context, text.length);
      writeText(writer, text, context);
    },
    unpack(reader, context) {
      const text = readText(reader, context);
      checkLength(text.length, maxLength, reader);
      spend(context, text.length, reader);
      return text;
    },
    diff(writer, old, value, context, skipped) {
      const before = checked(old), text = checked(value);
      if (before === text) return false;
      writeCount(writer, skipped);
      if (before.length >= EDITABLE_LENGTH) {
        if (isKnown(text, context)) writer.writeBool(false);
        else if (writeEdits(writer, toUtf8(before), toUtf8(text), context)) {
          remember(text, context);
          return true;
        }
      }
      this.pack(writer, text, context);
      return true;
    },
    patch(reader, old, context) {
      if (checked(old).length < EDITABLE_LENGTH || !reader.readBool()) return this.unpack(reader, context);
      const bytes = readEdits(reader, toUtf8(old), maxLength * BYTES_PER_UNIT, context);
      const text = whileDecoding(reader, () => fromUtf8(bytes));
      checkLength(text.length, maxLength, reader);
      remember(text, context);
      return text;
    },
    equals: (a, b) => checked(a) === checked(b),
    snap(value, context) {
      const text = checked(value);
      spend(context, text.length);
      return text;
    },
    collect(value, strings) {
      const text = checked(value);
      if (text && !strings.has(text)) strings.set(text, strings.size);
    },
  });
}
