import type { BitReader, BitWriter } from "@tickpack/bitstream";
import { checkOptions } from "@tickpack/bitstream/options";
import { codecOf } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { readCount, writeCount } from "../_core/count.ts";
import { refuse, refuseBytes, refuseDefinition, under } from "../_core/errors.ts";
import { eachItem, padItem, skipPadding } from "../_collections/items.ts";
import { checkLength, type LengthOptions, readLength, spend } from "../_core/limits.ts";
import { withCodes, withScratch } from "../_core/scratch.ts";
import type { Type, TypedArrayShape } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { inFloat32 } from "../_numbers/in_float32.ts";
import { isTypedArray } from "../_core/collections.ts";
import { exactElementShape, typedArrayShape } from "../_shapes/typed_array.ts";
import { scalarType } from "./scalar.ts";

/** The typed arrays that hold numbers. */
export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/** Options of {@link typedArray}. */
export interface TypedArrayOptions extends LengthOptions {
  /** A narrower type for the elements, such as a ranged float. By default they are exact. */
  element?: Type<number>;
  /** The only length allowed, which then need not be sent. */
  length?: number;
}

/**
 * A typed array, exact or quantized. Each element is compared with the one at the same index.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Face = t.typedArray(Float32Array, { length: 52, element: t.float({ min: 0, max: 1, bits: 8 }) });
 * assert.equal(Face.sizeInBits(Face.initial()), 52 * 8);
 * ```
 */
export function typedArray<T extends NumberArray>(
  of: { new (length: number): NumberArray; readonly prototype: T },
  options: TypedArrayOptions = {},
): Type<T> {
  checkOptions(options, ["element", "length", "maxLength"], "typedArray");
  const chosen = options.element, shape = typedArrayShape(of, chosen ?? scalarType(exactElementShape(of)), options);
  // A model around the element would be passed over.
  if (!codecOf(shape.element).numeric) refuseDefinition(chosen, "a type of single numbers");
  return typedArrayType(chosen ? withStoredElement(shape) : shape, options.length !== undefined);
}

/** The same outline, with an element that gives the same codes again once the array has stored it. */
export function withStoredElement(shape: TypedArrayShape): TypedArrayShape {
  return shape.of === Float32Array ? { ...shape, element: inFloat32(shape.element) } : shape;
}

/** The length of a `fixed` array is not sent. */
export function typedArrayType<T extends NumberArray>(shape: TypedArrayShape, fixed: boolean): Type<T> {
  const { minLength, maxLength } = shape, of = shape.of as new (length: number) => NumberArray;
  const codec = codecOf(shape.element);
  const { shape: { quantize, dequantize, lanes: { length: width } }, coder } = codec.numeric!;
  const number = new Float64Array(1);

  function checked(array: T): T {
    if (!isTypedArray(array, of)) refuse(array, `a ${of.name}`);
    if (fixed && array.length !== minLength) refuse(array.length, `a length of ${minLength}`);
    checkLength(array.length, maxLength);
    return array;
  }

  /** Runs `use` on the array's codes, with room for `length` elements. */
  function withCodesOf<Result>(
    array: T,
    context: Context,
    use: (codes: Float64Array) => Result,
    length = checked(array).length,
  ): Result {
    return withCodes(length * width, (codes) => use(fillCodes(codes, array, Math.min(array.length, length), context)));
  }

  function fillCodes(codes: Float64Array, array: T, count: number, context: Context): Float64Array {
    for (let i = 0; i < count; i++) {
      number[0] = array[i];
      if (!quantize(number, 0, codes, i * width)) explain(array, i, context);
    }
    return codes;
  }

  /** Throws the error for the element that has no codes. */
  function explain(array: T, index: number, context: Context): void {
    eachItem(index, index + 1, () => codec.snap(array[index], context));
  }

  function withBoth(a: T, b: T, context: Context, use: (olds: Float64Array, codes: Float64Array) => boolean): boolean {
    return withCodesOf(a, context, (olds) => withCodesOf(b, context, (codes) => use(olds, codes)));
  }

  function arrayOf(codes: Float64Array, length: number): T {
    const array = new of(length);
    for (let i = 0; i < length; i++) {
      dequantize(codes, i * width, number, 0);
      array[i] = number[0];
    }
    return array as T;
  }

  function differ(olds: Float64Array, codes: Float64Array, index: number): boolean {
    for (let i = index * width, end = i + width; i < end; i++) if (olds[i] !== codes[i]) return true;
    return false;
  }

  function writeLength(writer: BitWriter, length: number, context: Context): void {
    spend(context, length);
    if (!fixed) writeCount(writer, length);
  }

  function writeItems(writer: BitWriter, codes: Float64Array, from: number, to: number, context: Context): void {
    for (let i = from; i < to; i++) {
      const start = writer.bitLength;
      coder.pack(writer, context.model, codes, i * width);
      padItem(writer, start);
    }
  }

  function readItems(reader: BitReader, codes: Float64Array, from: number, to: number, context: Context): T {
    eachItem(from, to, (i) => {
      const start = reader.position;
      coder.unpack(reader, context.model, codes, i * width);
      skipPadding(reader, start);
    });
    return arrayOf(codes, to);
  }

  function pack(writer: BitWriter, array: T, context: Context): void {
    withCodesOf(array, context, (codes) => {
      writeLength(writer, array.length, context);
      writeItems(writer, codes, 0, array.length, context);
    });
  }

  return defineType<T>({
    shape,
    format: () => ["typedArray", fixed && minLength, codec],
    initial: () => new of(minLength).fill(codec.initial()) as T,
    pack,
    unpack(reader, context) {
      const length = fixed ? minLength : readLength(reader, maxLength, context);
      if (fixed) spend(context, length, reader);
      return withCodes(length * width, (codes) => readItems(reader, codes, 0, length, context));
    },
    diff: (writer, old, array, context, skipped) =>
      withBoth(old, array, context, (olds, codes) => {
        const { length } = array, common = Math.min(old.length, length);
        let i = 0;
        while (i < common && !differ(olds, codes, i)) i++;
        if (i === length && old.length === length) return false;
        writeCount(writer, skipped);
        const start = writer.bitLength;
        writer.writeBool(true);
        if (!fixed) writer.writeBool(old.length !== length);
        if (old.length !== length) writeCount(writer, length);
        let next = 0;
        for (; i < common; i++) {
          if (!differ(olds, codes, i)) continue;
          writeCount(writer, i - next);
          coder.diff(writer, context.model, olds, codes, i * width, 1);
          next = i + 1;
        }
        if (next < common) writeCount(writer, common - next);
        writeItems(writer, codes, common, length, context);
        if (isSmallerWhole(codes, length, writer.bitLength - start - 1, context)) {
          writer.rewind(start);
          writer.writeBool(false);
          pack(writer, array, context);
        } else spend(context, length - common);
        return true;
      }),
    patch(reader, old, context) {
      if (!reader.readBool()) return this.unpack(reader, context);
      const length = !fixed && reader.readBool() ? readCount(reader, maxLength, "over-limit") : checked(old).length;
      const common = Math.min(checked(old).length, length);
      if (length - common > reader.bitsLeft) refuseBytes(reader, "too-short", `Expected ${length - common} more items`);
      spend(context, length - common, reader);
      return withCodesOf(old, context, (codes) => {
        let i = 0;
        try {
          for (; i < common && (i += readCount(reader, common - i)) < common; i++) {
            coder.patch(reader, context.model, codes, i * width, 1);
          }
        } catch (error) {
          throw under(i, error);
        }
        return readItems(reader, codes, common, length, context);
      }, length);
    },
    equals: (a, b, context) =>
      withBoth(a, b, context, (olds, codes) => a.length === b.length && !b.some((_, i) => differ(olds, codes, i))),
    snap(array, context) {
      spend(context, checked(array).length);
      return withCodesOf(array, context, (codes) => arrayOf(codes, array.length));
    },
    fill: (into, array) => isTypedArray(into, of) && into.length === array.length ? (into.set(array), into) : array,
  });

  function isSmallerWhole(codes: Float64Array, length: number, bits: number, context: Context): boolean {
    return length < bits && withScratch((writer) => {
      if (!fixed) writeCount(writer, length);
      for (let i = 0; i < length && writer.bitLength < bits; i++) writeItems(writer, codes, i, i + 1, context);
      return writer.bitLength < bits;
    });
  }
}
