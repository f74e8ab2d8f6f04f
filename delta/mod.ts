/**
 * Types that pack a value, or its difference from an old one.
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
export type { FloatOptions } from "./_grid.ts";
export type { LengthOptions } from "./_limits.ts";
export type { AnyType, Infer, Type } from "./_shape.ts";
export { angle } from "./angle.ts";
export { any, type DynamicOptions } from "./any.ts";
export { array } from "./array.ts";
export { auto, PACKER } from "./auto.ts";
export { bigint, type BigintOptions } from "./bigint.ts";
export { bytes } from "./bytes.ts";
export { checkType } from "./check.ts";
export { custom, type CustomPacker, DECLINE, type Fallback } from "./custom.ts";
export { decodeDelta, encodeDelta } from "./delta.ts";
export { bool, enumeration as enum, type Primitive } from "./enum.ts";
export { flags } from "./flags.ts";
export { float } from "./float.ts";
export { int, type IntOptions } from "./int.ts";
export { type DepthOptions, lazy } from "./lazy.ts";
export { float32, float64 } from "./lossless.ts";
export { map } from "./map.ts";
export { type Fields, type Flat, object, type ObjectOf, type ObjectOptions, type OptionalKeys } from "./object.ts";
export { nullable, optional, type OptionalType, secret } from "./optional.ts";
export { PackError } from "./pack_error.ts";
export { record } from "./record.ts";
export { set } from "./set.ts";
export { train, withMaxSize, withModel } from "./settings.ts";
export { string } from "./string.ts";
export { tuple } from "./tuple.ts";
export { type NumberArray, typedArray, type TypedArrayOptions } from "./typed_array.ts";
export { literal, union, type UnionOf } from "./union.ts";
export * from "./vector.ts";
