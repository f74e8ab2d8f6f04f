import { refuseDefinition } from "../_core/errors.ts";
import type { AnyType, Infer, Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";
import { isList } from "../_core/collections.ts";

/** An array of fixed length with a type for each element. */
export function tuple<const Types extends readonly AnyType[]>(
  types: Types,
): Type<{ -readonly [I in keyof Types]: Infer<Types[I]> }> {
  if (!Array.isArray(types)) refuseDefinition(types, "an array of types");
  const { length } = types;
  const accepts = (value: object) => isList(value) && value.length === length;
  return structType({ kind: "struct", keys: [...types.keys()], types: [...types], create: () => [], accepts });
}
