import { SAFE_LANE } from "../_numbers/coders.ts";
import { checkOptions, refuse, refuseDefinition } from "../_core/errors.ts";
import { numericType } from "../_numbers/numeric.ts";
import type { Type } from "../_core/shape.ts";

/** The bounds of an integer. With both, a whole value takes the fewest bits that hold the range. */
export interface IntOptions {
  /** The smallest value. */
  min?: number;
  /** The largest value. */
  max?: number;
}

/** Any safe integer, or one within bounds. A change travels as its difference. */
export function int(options: IntOptions = {}): Type<number> {
  const { min = SAFE_LANE.min, max = SAFE_LANE.max } = checkOptions(options);
  if (!Number.isSafeInteger(min)) refuseDefinition(min, "min to be a safe integer");
  if (!Number.isSafeInteger(max) || max < min) refuseDefinition(max, `max to be a safe integer of at least ${min}`);
  const expected = min === SAFE_LANE.min && max === SAFE_LANE.max
    ? "a safe integer"
    : `an integer from ${min} to ${max}`;
  // Adding 0 turns -0 into 0.
  return numericType<number>({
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
  }, {
    sortable: true,
    // A map snaps every key on every call.
    snap: (value) => Number.isInteger(value) && value >= min && value <= max ? value + 0 : refuse(value, expected),
  });
}
