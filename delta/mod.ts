/**
 * Types that pack a value, or its difference from an old one. Numbers travel as small quantized differences, and an
 * unchanged value of any size costs one bit. Values are your own plain objects or class instances. Declare a type, or
 * let {@link auto} derive one from a sample. The same type serves `@tickpack/packet` and `@tickpack/snapshot`.
 *
 * ```ts
 * import assert from "node:assert/strict";
 * import * as t from "@tickpack/delta";
 *
 * const Player = t.object({ name: t.string(), position: t.vec3({ step: 0.01 }), health: t.int({ min: 0, max: 100 }) });
 * const old = { name: "Ada", position: { x: 12.5, y: 0, z: -3 }, health: 100 };
 * const moved = { ...old, position: { x: 12.53, y: 0, z: -3 } };
 *
 * const bytes = t.encodeDelta(Player, old, moved);
 * assert.equal(bytes.length, 2);
 * assert.deepEqual(t.decodeDelta(Player, old, bytes), moved);
 * ```
 *
 * @module
 */
export { DecodeError, type DeltaPacker, type Packer } from "@tickpack/bitstream";
export type { Description, Primitive } from "./_core/description.ts";
export { describe } from "./_description/describe.ts";
export { fromDescription } from "./_description/from_description.ts";
export type { FloatOptions } from "./_shapes/grid.ts";
export type { ContainerOptions, LengthOptions } from "./_core/limits.ts";
export type { AnyType, Infer, Type } from "./_core/shape.ts";
export { angle } from "./types/angle.ts";
export { any, type DynamicOptions } from "./types/any.ts";
export { array } from "./types/array.ts";
export { PACKER } from "./_derive/packers.ts";
export { auto, autoFrom, type AutoOptions } from "./types/auto.ts";
export type { BigintOptions } from "./_shapes/bigint.ts";
export { bigint } from "./types/bigint.ts";
export { bytes } from "./types/bytes.ts";
export { checkType } from "./check.ts";
export { custom, type CustomPacker, DECLINE, type Fallback } from "./types/custom.ts";
export { decodeDelta, encodeDelta } from "./delta.ts";
export { bool, enumeration as enum } from "./types/enum.ts";
export { type Entities, entities, type EntitiesOptions, type ENTITY_KEY, type EntityKeyOf } from "./types/entities.ts";
export { either } from "./types/either.ts";
export { flags } from "./types/flags.ts";
export { float } from "./types/float.ts";
export type { IntOptions } from "./_shapes/int.ts";
export { int } from "./types/int.ts";
export type { DepthOptions } from "./_shapes/lazy.ts";
export { lazy } from "./types/lazy.ts";
export { float32, float64 } from "./types/lossless.ts";
export { map } from "./types/map.ts";
export {
  type Fields,
  type Flat,
  object,
  type ObjectOf,
  type ObjectOptions,
  type OptionalKeys,
} from "./types/object.ts";
export { number, numberKey, type NumberOptions } from "./types/number.ts";
export { nullable, optional, type OptionalType, secret } from "./types/optional.ts";
export { PackError } from "./_core/pack_error.ts";
export { record } from "./types/record.ts";
export { set } from "./types/set.ts";
export { train, withMaxSize, withModel } from "./types/settings.ts";
export { strictObject } from "./types/strict_object.ts";
export { string } from "./types/string.ts";
export { tuple } from "./types/tuple.ts";
export { type NumberArray, typedArray, type TypedArrayOptions } from "./types/typed_array.ts";
export { literal, union, type UnionOf } from "./types/union.ts";
export type { LayoutOptions } from "./_shapes/vector.ts";
export {
  direction,
  quaternion,
  type Vec2,
  vec2,
  type Vec3,
  vec3,
  type Vec4,
  vec4,
  type VectorOf,
} from "./types/vector.ts";
export { withDefault } from "./types/with_default.ts";
