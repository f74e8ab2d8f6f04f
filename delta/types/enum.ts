import type { Primitive } from "../_core/description.ts";
import type { Type } from "../_core/shape.ts";
import { indexCoder } from "../_numbers/coders.ts";
import { numericType } from "../_numbers/numeric.ts";
import { enumShape } from "../_shapes/enum.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";

/** One of a list of values, in the fewest bits that tell them apart. The first is the initial value. */
export function enumeration<const T extends Primitive>(list: readonly T[]): Type<T> {
  return enumType(enumShape(list));
}

export function enumType<T>(definition: NumericDefinition): Type<T> {
  return numericType(definition, indexCoder(definition.values!.length));
}

/** True or false, in one bit. As a field, its changed bit is all that it needs. */
export function bool(): Type<boolean> {
  return enumeration([false, true]);
}
