import { isBuiltin } from "../_core/collections.ts";
import { refuse, refuseDefinition } from "../_core/errors.ts";
import type { AnyType } from "../_core/shape.ts";
import { bigintShape } from "./bigint.ts";
import { listShape } from "./collections.ts";
import { numberShape } from "./number.ts";
import type { Define, Outline } from "./outline.ts";
import { bytesShape } from "./sequences.ts";
import { exactElementShape, typedArrayShape } from "./typed_array.ts";

// deno-lint-ignore no-explicit-any
type Class = new (...parameters: any[]) => any;

/** The built-in classes that hold no other values, in the order of their options in `any`. */
export const BUILTINS: readonly Class[] = [
  Date,
  Uint8Array,
  Int8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
];

export function builtinNamed(name: unknown): Class {
  return BUILTINS.find((of) => of.name === name) ?? refuseDefinition(name, "the name of a built-in class");
}

/** The exact type of a built-in class. */
export function builtinShape(define: Define, of: Class): Outline {
  if (of === Uint8Array) return bytesShape();
  if (of === Date) return convertedShape(of, define(numberShape()), (date: Date) => date.getTime());
  if (of !== BigInt64Array && of !== BigUint64Array) return typedArrayShape(of, define(exactElementShape(of)));
  return convertedShape(of, define(listShape(define(bigintShape()))), (all: BigInt64Array) => [...all]);
}

function convertedShape(of: Class, inner: AnyType, open: (value: never) => unknown): Outline {
  return {
    kind: "converted",
    description: { kind: "builtin", class: of.name },
    inner,
    open: (value) => isBuiltin(value, of) ? open(value as never) : refuse(value, `a ${of.name}`),
    close: (inner) => new of(inner),
  };
}
