import type { AnyType, Type } from "../_core/shape.ts";
import { numericType } from "../_numbers/numeric.ts";
import { structType } from "../_rows/struct.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";
import type { Outline } from "../_shapes/outline.ts";
import { eitherType } from "../types/either.ts";
import { entitiesType } from "../types/entities.ts";
import { maybeType } from "../types/optional.ts";
import { plainDataType } from "../types/plain_data.ts";
import { withMaxSize } from "../types/settings.ts";
import { strictType } from "../types/strict_object.ts";
import { tupleType } from "../types/tuple.ts";
import { withStoredElement } from "../types/typed_array.ts";
import { unionType } from "../types/union.ts";
import { quaternionType } from "../types/vector.ts";
import { readDescription } from "./read.ts";

/** The numeric kinds that `any` has no use for. */
const ROUNDED = ["float", "angle", "vec2", "vec3", "vec4", "quaternion", "direction"];

/**
 * The type that `describe` described. Its objects are plain ones, a custom type gives its bytes, and a quantizer
 * of the user's gives its codes. The description may come from anyone: a bad one throws `TypeError`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const text = JSON.stringify(t.describe(t.object({ x: t.float({ step: 0.1 }) })));
 * assert.deepEqual(t.fromDescription(JSON.parse(text)).snap({ x: 0.31 }), { x: 0.3 });
 * ```
 */
export function fromDescription(description: unknown): Type<unknown> {
  return readDescription(description, fullType);
}

/** Gives any outline its codec. */
function fullType(outline: Outline): AnyType {
  const { maxSize } = outline;
  if (maxSize !== undefined) return withMaxSize(fullType({ ...outline, maxSize: undefined }), maxSize);
  if (outline.kind === "struct") {
    return (outline.form === "tuple" ? tupleType : outline.form === "strict" ? strictType : structType)(outline);
  }
  if (outline.kind === "choice" && !outline.dynamic) {
    return (outline.isMaybe ? maybeType : outline.tag === undefined ? eitherType : unionType)(outline);
  }
  if (outline.kind === "map" && outline.container === "entities") return entitiesType(outline);
  if (outline.kind === "typedArray" && outline.element.shape.description!.kind !== "float32") {
    return plainDataType(withStoredElement(outline));
  }
  if (outline.kind === "numeric" && ROUNDED.includes(outline.description!.kind)) {
    return (outline.motion === "rotation" ? quaternionType : numericType)(outline as NumericDefinition);
  }
  return plainDataType(outline);
}
