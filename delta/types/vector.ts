import { checkOptions } from "@tickpack/bitstream/options";
import { direction as directionQuantizer, type Precision, quaternion as quaternionQuantizer } from "@tickpack/quantize";
import { taggedCoder } from "../_numbers/coders.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { type FloatOptions, gridOf } from "../_numbers/grid.ts";
import { type NumericDefinition, numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";
import { type Description, unlessDefault } from "../_core/description.ts";

/** The value of {@link vec2}. */
export type Vec2 = { x: number; y: number };
/** The value of {@link vec3} and {@link direction}. */
export type Vec3 = { x: number; y: number; z: number };
/** The value of {@link vec4} and {@link quaternion}. */
export type Vec4 = { x: number; y: number; z: number; w: number };

/** How a vector looks in the game. */
export interface LayoutOptions<Value> {
  /** "array" for `[x, y, z]`. The default is "object". */
  readonly layout?: "object" | "array";
  /** Makes the instance that a read fills, for vectors of your own class. */
  readonly create?: () => Value;
}

/** The value of a vector with these options. */
export type VectorOf<Options, AsObject, AsArray> = Options extends { create(): infer Value } ? Value
  : Options extends { layout: "array" } ? AsArray
  : AsObject;

/** Two numbers that are rounded alike and share one changed bit. */
export function vec2<const Options extends FloatOptions & LayoutOptions<Vec2>>(
  options: Options,
): Type<VectorOf<Options, Vec2, [number, number]>> {
  return gridVector("vec2", 2, options);
}

/** Three numbers that are rounded alike and share one changed bit. */
export function vec3<const Options extends FloatOptions & LayoutOptions<Vec3>>(
  options: Options,
): Type<VectorOf<Options, Vec3, [number, number, number]>> {
  return gridVector("vec3", 3, options);
}

/** Four numbers that are rounded alike and share one changed bit. */
export function vec4<const Options extends FloatOptions & LayoutOptions<Vec4>>(
  options: Options,
): Type<VectorOf<Options, Vec4, [number, number, number, number]>> {
  return gridVector("vec4", 4, options);
}

/** A rotation, as its three smallest components. It is normalized, and q and -q are the same value. */
export function quaternion<const Options extends Precision & LayoutOptions<Vec4>>(
  options: Options,
): Type<VectorOf<Options, Vec4, [number, number, number, number]>> {
  const precision = precisionOf(options, "quaternion");
  const { unit, lanes, quantizeInto: quantize, dequantizeInto: dequantize } = quaternionQuantizer(precision);
  const definition = { id: ["quaternion", unit], zero: [0, 0, 0, 1], coder: taggedCoder(lanes), unit, lanes };
  const kernels = { ...unitLength(options), quantize, dequantize };
  return vectorType("quaternion", { ...definition, ...kernels, motion: "rotation" }, 4, options);
}

/** A unit vector, as two codes. It is normalized, and `step` is the largest error in radians. */
export function direction<const Options extends Precision & LayoutOptions<Vec3>>(
  options: Options,
): Type<VectorOf<Options, Vec3, [number, number, number]>> {
  const precision = precisionOf(options, "direction");
  const { lanes, quantizeInto: quantize, dequantizeInto: dequantize } = directionQuantizer(precision);
  const definition = { id: ["direction"], zero: [0, 0, 1], lanes };
  const kernels = { ...unitLength(options), quantize, dequantize };
  return vectorType("direction", { ...definition, ...kernels, motion: "direction" }, 3, options);
}

const LAYOUT_OPTIONS = ["layout", "create"];

function gridVector<T>(
  kind: Description["kind"],
  size: number,
  options: FloatOptions & LayoutOptions<object>,
): Type<T> {
  return vectorType(kind, gridOf(options, size, kind, LAYOUT_OPTIONS), size, options);
}

function precisionOf(options: Precision, caller: string): Precision {
  const { step, bits } = checkOptions(options, ["step", "bits", ...LAYOUT_OPTIONS], caller);
  return { step, bits } as Precision;
}

/** What the definitions of a quaternion and a direction have in common. */
function unitLength({ step, bits }: Precision): Pick<NumericDefinition, "description" | "expected"> {
  return { description: { kind: "float", step, bits }, expected: "finite components that are not all zero" };
}

function vectorType<T>(
  kind: Description["kind"],
  definition: NumericDefinition,
  size: number,
  options: LayoutOptions<object>,
): Type<T> {
  const { layout = "object", create } = options;
  if (layout !== "object" && layout !== "array") refuseDefinition(layout, 'layout to be "object" or "array"');
  if (create && layout === "array") refuseDefinition(layout, 'create only with the layout "object"');
  return numericType({
    ...definition,
    description: { ...definition.description, kind, layout: unlessDefault(layout, "object") } as Description,
    parts: (layout === "array" ? [0, 1, 2, 3] : [..."xyzw"]).slice(0, size),
    create,
  });
}
