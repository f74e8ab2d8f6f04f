import { checkOptions } from "@tickpack/bitstream/options";
import { ifSet, unlessDefault } from "../_core/description.ts";
import { refuseDefinition } from "../_core/errors.ts";
import { SAFE_LANE } from "../_numbers/coders.ts";
import type { NumericDefinition } from "./numeric.ts";

/** The bounds of an integer. With both, a whole value takes the fewest bits that hold the range. */
export interface IntOptions {
  /** The smallest value. */
  min?: number;
  /** The largest value. */
  max?: number;
  /** Moves an integer outside the bounds to the nearer one instead of refusing it. */
  clamp?: boolean;
}

export function intShape(options: IntOptions): NumericDefinition {
  const { min = SAFE_LANE.min, max = SAFE_LANE.max, clamp } = checkOptions(options, ["min", "max", "clamp"], "int");
  if (!Number.isSafeInteger(min)) refuseDefinition(min, "min to be a safe integer");
  if (!Number.isSafeInteger(max) || max < min) refuseDefinition(max, `max to be a safe integer of at least ${min}`);
  const bounds = { min: unlessDefault(min, SAFE_LANE.min), max: unlessDefault(max, SAFE_LANE.max) };
  const expected = (bounds.min ?? bounds.max) === undefined ? "a safe integer" : `an integer from ${min} to ${max}`;
  // Adding 0 turns -0 into 0.
  const definition: NumericDefinition = {
    kind: "numeric",
    description: { kind: "int", ...bounds, clamp: ifSet(clamp) },
    id: ["int"],
    expected,
    bounds: [min, max],
    lanes: [{ min, max }],
    motion: "linear",
    scale: 1,
    whole: true,
    quantize(numbers, from, codes, to) {
      const value = codes[to] = numbers[from] + 0;
      return value >= min && value <= max && Math.floor(value) === value;
    },
    dequantize(codes, from, numbers, to) {
      numbers[to] = codes[from];
    },
  };
  return clamp ? clamping(definition) : { ...definition, sortable: true };
}

function clamping(definition: NumericDefinition): NumericDefinition {
  const [{ min, max }] = definition.lanes;
  return {
    ...definition,
    expected: "an integer",
    // The shortcuts that a scale allows refuse what is out of bounds, so every number must go through the kernel.
    scale: undefined,
    quantize(numbers, from, codes, to) {
      const value = numbers[from];
      codes[to] = Math.min(Math.max(value, min), max) + 0;
      return Math.floor(value) === value;
    },
  };
}
