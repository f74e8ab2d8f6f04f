import type { BitReader } from "@tickpack/bitstream";
import { defaultModel, type Model, trainModelFromHistogram } from "@tickpack/huffman";
import { type Codec, codecOf } from "../_core/codec.ts";
import type { Context } from "../_core/context.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { checkLimit } from "../_core/limits.ts";
import type { AnyType, Infer } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";

/** The same type, with its numbers coded by `model`. The innermost model applies. Snapshots adapt without one. */
export function withModel<T extends AnyType>(type: T, model: Model): T {
  if (!model?.codeLengths) refuseDefinition(model, "a model");
  return wrap(type, { format: () => ["model", model.codeLengths, codecOf(type)] }, (context, run) => {
    const outer = context.model;
    context.model = model;
    const result = run();
    context.model = outer;
    return result;
  });
}

/**
 * The same type, with another limit on the elements, entries, bytes and characters of one message together. The
 * default is 16,777,216. Inside another type it can only lower the limit.
 */
export function withMaxSize<T extends AnyType>(type: T, maxSize: number): T {
  const codec = codecOf(type);
  const shape = { ...type.shape, maxSize: Math.min(checkLimit(maxSize, "maxSize"), codec.shape.maxSize ?? Infinity) };
  // A wrapped number is coded apart from the others of its struct or map, which gives other bytes.
  const format = codec.numeric ? () => ["apart", codec] : codec.format;
  return wrap(type, { maxSize, shape, format }, (context, run) => {
    // Infinity is for values that were already let through.
    const withheld = context.room < Infinity ? Math.max(context.room - maxSize, 0) : 0;
    context.room -= withheld;
    const result = run();
    context.room += withheld;
    return result;
  });
}

/**
 * The model that best codes the deltas between these successive values, for {@link withModel}.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Clock = t.int();
 * const Trained = t.withModel(Clock, t.train(Clock, [0, 16, 33, 50, 66]));
 * assert.ok(Trained.sizeInBits(83, 66) < Clock.sizeInBits(83, 66));
 * ```
 */
export function train<T extends AnyType>(type: T, values: Iterable<Infer<T>>): Model {
  const histogram = new Map<number, number>();
  const recording = withModel(type, {
    codeLengths: defaultModel.codeLengths,
    read: (reader: BitReader) => defaultModel.read(reader),
    sizeInBits: (value) => defaultModel.sizeInBits(value),
    write(writer, value) {
      histogram.set(value, (histogram.get(value) ?? 0) + 1);
      defaultModel.write(writer, value);
    },
  });
  let old = type.initial();
  for (const value of values) {
    recording.sizeInBits(value, old);
    old = type.snap(value);
  }
  return trainModelFromHistogram(histogram);
}

function wrap<T extends AnyType>(
  type: T,
  extras: Partial<Codec>,
  around: <Result>(context: Context, run: () => Result) => Result,
): T {
  const codec = codecOf(type);
  return defineType({
    ...codec,
    shape: type.shape,
    // A struct would code a numeric field by itself, and a union an object, past the wrapper.
    numeric: undefined,
    isBareStruct: undefined,
    pack: (writer, value, context) => around(context, () => codec.pack(writer, value, context)),
    unpack: (reader, context) => around(context, () => codec.unpack(reader, context)),
    diff: (writer, old, value, context, skipped) =>
      around(context, () => codec.diff(writer, old, value, context, skipped)),
    patch: (reader, old, context) => around(context, () => codec.patch(reader, old, context)),
    snap: (value, context) => around(context, () => codec.snap(value, context)),
    ...extras,
  }) as T;
}
