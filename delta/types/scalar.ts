import type { Type } from "../_core/shape.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";
import { intType } from "./int.ts";
import { float32, float64 } from "./lossless.ts";

/** Gives its codec to an `int`, a `float32` or a `float64`. */
export function scalarType(definition: NumericDefinition): Type<number> {
  const { kind } = definition.description;
  return kind === "int" ? intType(definition) : kind === "float32" ? float32() : float64();
}
