import { shapeOf } from "../_core/codec.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { checkLimit, type LengthOptions, maxLengthOf } from "../_core/limits.ts";
import type { AnyType, NumericShape, TypedArrayShape } from "../_core/shape.ts";
import { intShape } from "./int.ts";
import { doubleShape, float32Shape } from "./lossless.ts";
import type { NumericDefinition } from "./numeric.ts";
import type { Outline } from "./outline.ts";

type ArrayClass = TypedArrayShape["of"];

export function typedArrayShape(
  of: ArrayClass,
  element: AnyType,
  { length, maxLength }: LengthOptions & { length?: number } = {},
): Outline<"typedArray"> {
  const shape = shapeOf(element), range = rangeOf(of);
  if (shape.kind !== "numeric" || shape.parts || shape.values || shape.maxSize !== undefined) {
    refuseDefinition(element, "a type of single numbers");
  }
  if (!canStore(of, shape)) refuseDefinition(element, `an int() with bounds from ${range!.min} to ${range!.max}`);
  if (length !== undefined && maxLength !== undefined) refuseDefinition(maxLength, "length or maxLength, not both");
  const minLength = checkLimit(length ?? 0, "length");
  return { kind: "typedArray", element, of, minLength, maxLength: length ?? maxLengthOf({ maxLength }, "typedArray") };
}

/** The elements of an array of this class, exactly. */
export function exactElementShape(of: ArrayClass): NumericDefinition {
  const range = rangeOf(of);
  return range ? intShape(range) : of === Float32Array ? float32Shape() : doubleShape("float64");
}

/** Whether an array of this class stores each value of a type without wrapping it or cutting its fraction. */
export function canStore(of: ArrayClass, { whole, lanes: [{ min, max }] }: NumericShape): boolean {
  const range = rangeOf(of);
  return !range || !!whole && min >= range.min && max <= range.max;
}

/** The integers that a class holds, or undefined if it holds floats. */
function rangeOf(of: unknown): { min: number; max: number } | undefined {
  if (of === Uint8Array || of === Uint8ClampedArray) return { min: 0, max: 0xff };
  if (of === Uint16Array) return { min: 0, max: 0xffff };
  if (of === Uint32Array) return { min: 0, max: 0xffffffff };
  if (of === Int8Array) return { min: -0x80, max: 0x7f };
  if (of === Int16Array) return { min: -0x8000, max: 0x7fff };
  if (of === Int32Array) return { min: -0x80000000, max: 0x7fffffff };
  if (of !== Float32Array && of !== Float64Array) refuseDefinition(of, "a typed array class of numbers");
}
