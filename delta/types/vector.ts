import type { Precision } from "@tickpack/quantize";
import type { Type } from "../_core/shape.ts";
import { taggedCoder } from "../_numbers/coders.ts";
import { numericType } from "../_numbers/numeric.ts";
import type { FloatOptions } from "../_shapes/grid.ts";
import type { NumericDefinition } from "../_shapes/numeric.ts";
import { directionShape, gridVectorShape, type LayoutOptions, quaternionShape } from "../_shapes/vector.ts";

/** The value of {@link vec2}. */
export type Vec2 = { x: number; y: number };
/** The value of {@link vec3} and {@link direction}. */
export type Vec3 = { x: number; y: number; z: number };
/** The value of {@link vec4} and {@link quaternion}. */
export type Vec4 = { x: number; y: number; z: number; w: number };

/** The value of a vector with these options. */
export type VectorOf<Options, AsObject, AsArray> = Options extends { create(): infer Value } ? Value
  : Options extends { layout: "array" } ? AsArray
  : AsObject;

/** Two numbers that are rounded alike and share one changed bit. */
export function vec2<const Options extends FloatOptions & LayoutOptions<Vec2>>(
  options: Options,
): Type<VectorOf<Options, Vec2, [number, number]>> {
  return numericType(gridVectorShape("vec2", options));
}

/** Three numbers that are rounded alike and share one changed bit. */
export function vec3<const Options extends FloatOptions & LayoutOptions<Vec3>>(
  options: Options,
): Type<VectorOf<Options, Vec3, [number, number, number]>> {
  return numericType(gridVectorShape("vec3", options));
}

/** Four numbers that are rounded alike and share one changed bit. */
export function vec4<const Options extends FloatOptions & LayoutOptions<Vec4>>(
  options: Options,
): Type<VectorOf<Options, Vec4, [number, number, number, number]>> {
  return numericType(gridVectorShape("vec4", options));
}

/** A rotation, as its three smallest components. It is normalized, and q and -q are the same value. */
export function quaternion<const Options extends Precision & LayoutOptions<Vec4>>(
  options: Options,
): Type<VectorOf<Options, Vec4, [number, number, number, number]>> {
  return quaternionType(quaternionShape(options));
}

export function quaternionType<T>(definition: NumericDefinition): Type<T> {
  return numericType(definition, taggedCoder(definition.lanes));
}

/** A unit vector, as two codes. It is normalized, and `step` is the largest error in radians. */
export function direction<const Options extends Precision & LayoutOptions<Vec3>>(
  options: Options,
): Type<VectorOf<Options, Vec3, [number, number, number]>> {
  return numericType(directionShape(options));
}
