import { refuseDefinition } from "../_core/errors.ts";
import type { AnyType, Infer, StructShape, Type } from "../_core/shape.ts";
import { structType } from "../_rows/struct.ts";
import { isList } from "../_core/collections.ts";
import { tupleShape } from "../_shapes/tuple.ts";

/** An array of fixed length with a type for each element. */
export function tuple<const Types extends readonly AnyType[]>(
  types: Types,
): Type<{ -readonly [I in keyof Types]: Infer<Types[I]> }> {
  if (!Array.isArray(types)) refuseDefinition(types, "an array of types");
  return tupleType(tupleShape(types));
}

export function tupleType<T>(outline: StructShape): Type<T> {
  const { length } = outline.keys;
  return structType({ ...outline, accepts: (value) => isList(value) && value.length === length });
}
