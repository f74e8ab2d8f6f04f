import { codecOf } from "../_core/codec.ts";
import { refuse } from "../_core/errors.ts";
import type { AnyType, Type } from "../_core/shape.ts";
import { defineType } from "../_core/type.ts";
import { array } from "./array.ts";
import { bigint } from "./bigint.ts";
import { bytes } from "./bytes.ts";
import { exactNumber } from "./lossless.ts";
import { typedArray } from "./typed_array.ts";
import { isBuiltin } from "../_core/collections.ts";

// deno-lint-ignore no-explicit-any
type Class<T = object> = (new (...parameters: any[]) => T) & { name: string };

/** The built-in classes that hold no other values, each with a function that makes its exact type. */
export function builtins(): [Class, () => AnyType][] {
  const ofNumbers = [Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
  return [
    [Date, () => converted(Date, exactNumber(), (date) => date.getTime(), (time) => new Date(time))],
    [Uint8Array, bytes],
    ...[...ofNumbers, Float32Array, Float64Array].map((
      of,
    ): [Class, () => AnyType] => [of, () => typedArray<never>(of as never)]),
    [
      BigInt64Array,
      () => converted(BigInt64Array, array(bigint()), (all) => [...all], (all) => BigInt64Array.from(all)),
    ],
    [
      BigUint64Array,
      () => converted(BigUint64Array, array(bigint()), (all) => [...all], (all) => BigUint64Array.from(all)),
    ],
  ];
}

/** Instances of a class, sent as values of another type. */
function converted<T, Inner>(
  of: Class<T>,
  type: Type<Inner>,
  open: (value: T) => Inner,
  close: (inner: Inner) => T,
): Type<T> {
  const codec = codecOf(type);
  const opened = (value: T) => isBuiltin(value, of) ? open(value) : refuse(value, `a ${of.name}`);
  return defineType<T>({
    shape: { kind: "converted", inner: type, open: opened, close, description: { kind: "builtin", class: of.name } },
    format: () => [of.name, codec],
    initial: () => close(codec.initial()),
    pack: (writer, value, context) => codec.pack(writer, opened(value), context),
    unpack: (reader, context) => close(codec.unpack(reader, context)),
    diff: (writer, old, value, context, skipped) => codec.diff(writer, opened(old), opened(value), context, skipped),
    patch: (reader, old, context) => close(codec.patch(reader, opened(old), context)),
    equals: (a, b, context) => codec.equals(opened(a), opened(b), context),
    snap: (value, context) => close(codec.snap(opened(value), context)),
  });
}
