import { checkOptions } from "@tickpack/bitstream/options";
import { direction as directionQuantizer, type Precision, quaternion as quaternionQuantizer } from "@tickpack/quantize";
import { type Description, unlessDefault } from "../_core/description.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { type FloatOptions, gridOf } from "./grid.ts";
import type { NumericDefinition } from "./numeric.ts";

/** How a vector looks in the game. */
export interface LayoutOptions<Value> {
  /** "array" for `[x, y, z]`. The default is "object". */
  readonly layout?: "object" | "array";
  /** Makes the instance that a read fills, for vectors of your own class. */
  readonly create?: () => Value;
}

const LAYOUT_OPTIONS = ["layout", "create"];

export function gridVectorShape(
  kind: `vec${2 | 3 | 4}`,
  options: FloatOptions & LayoutOptions<object>,
): NumericDefinition {
  const size = +kind[3];
  return vectorShape(kind, gridOf(options, size, kind, LAYOUT_OPTIONS), size, options);
}

export function quaternionShape(options: Precision & LayoutOptions<object>): NumericDefinition {
  const precision = precisionOf(options, "quaternion");
  const { unit, lanes, quantizeInto: quantize, dequantizeInto: dequantize } = quaternionQuantizer(precision);
  const definition = { id: ["quaternion", unit], zero: [0, 0, 0, 1], unit, lanes };
  const kernels = { ...unitLength(options), quantize, dequantize };
  return vectorShape("quaternion", { ...definition, ...kernels, motion: "rotation" }, 4, options);
}

export function directionShape(options: Precision & LayoutOptions<object>): NumericDefinition {
  const precision = precisionOf(options, "direction");
  const { lanes, quantizeInto: quantize, dequantizeInto: dequantize } = directionQuantizer(precision);
  const definition = { id: ["direction"], zero: [0, 0, 1], lanes };
  const kernels = { ...unitLength(options), quantize, dequantize };
  return vectorShape("direction", { ...definition, ...kernels, motion: "direction" }, 3, options);
}

function precisionOf(options: Precision, caller: string): Precision {
  const { step, bits } = checkOptions(options, ["step", "bits", ...LAYOUT_OPTIONS], caller);
  return { step, bits } as Precision;
}

/** What the definitions of a quaternion and a direction have in common. */
function unitLength({ step, bits }: Precision): Pick<NumericDefinition, "kind" | "description" | "expected"> {
  return {
    kind: "numeric",
    description: { kind: "float", step, bits },
    expected: "finite components that are not all zero",
  };
}

function vectorShape(
  kind: Description["kind"],
  definition: NumericDefinition,
  size: number,
  options: LayoutOptions<object>,
): NumericDefinition {
  const { layout = "object", create } = options;
  if (layout !== "object" && layout !== "array") refuseDefinition(layout, 'layout to be "object" or "array"');
  if (create && layout === "array") refuseDefinition(layout, 'create only with the layout "object"');
  return {
    ...definition,
    description: { ...definition.description, kind, layout: unlessDefault(layout, "object") } as Description,
    parts: (layout === "array" ? [0, 1, 2, 3] : [..."xyzw"]).slice(0, size),
    create,
  };
}
