import { refuse } from "../_core/errors.ts";
import type { Type } from "../_core/shape.ts";
import { numericType } from "../_numbers/numeric.ts";
import { type IntOptions, intShape } from "../_shapes/int.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";

/** Any safe integer, or one within bounds. A change travels as its difference. */
export function int(options: IntOptions = {}): Type<number> {
  return intType(intShape(options));
}

export function intType(definition: NumericDefinition): Type<number> {
  const { lanes: [{ min, max }], expected, sortable } = definition;
  // A map snaps every key on every call.
  const snap = (value: number) =>
    Number.isInteger(value) && value >= min && value <= max ? value + 0 : refuse(value, expected);
  return numericType(definition, undefined, sortable ? { snap } : {});
}
